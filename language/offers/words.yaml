# The general words of bargaining, by what they do in a sentence. Contractions are written out, as tokens have them.
me: i, we, me, us, myself, ourselves, mine, ours, my side, my end, my group, my family, our group, our side, my way
you: you, yourself, yours, your side, your end, your group, your family, you guys, your way
take: >
  take, takes, taking, took, get, gets, getting, got, keep, keeps, keeping, kept, receive, receiving, grab, claim,
  obtain, secure, accept, accepting, end up with, settle for, settle with, do with, live with, ok with, fine with,
  happy with, good with, go with, left with, stay with, get by with, pick up, walk away with, welcome to, retain,
  hang on to, hold on to
have: have, has, had, having
want: >
  need, needs, needed, needing, want, wants, wanted, like, love, prefer, use, require, request, requesting,
  hoping for, looking for, asking for, ask for, interested in
give: >
  give, gives, giving, gave, given, offer, offering, offered, spare, provide, part with, concede, trade, trading, swap,
  exchange, leave, leaves, leaving, send, share, sacrifice, forgo, forego, throw in, allow, donate, let go of, hand over
swap: in exchange for, in return for, in exchange of, in trade for
modal: can, could, would, will, may, might, shall, should, to, let, if, about, must, then
all: all, every, whole, entire
both: both
none: no, none, zero, any
couple: a couple, couple, a pair
one: a, an, another, a single, single
half: half, split, halve, divide
rest: rest, remaining, remainder, other, others, everything else, all else, whatever is left, what is left, leftover, balance
everything: everything
each: each, of each, of everything, apiece
more: more, another, extra, additional, higher, longer, up, add, plus, raise, increase
less: less, fewer, lower, shorter, off, down, cut, reduce, minus
filler: of, the, your, my, our, those, these, that, them, it, just, only, whole, full, available, left, out
not: not, never, neither, nor, without, instead of, rather than, no way, out of, too, impossible, unable
harmless: not mind, why not, not a problem, not have a problem, if not, not bad, not wait, not argue, not complain
pause: but, so, because, since, though, although, however, while, if, unless, as long as, provided, which, when, as
or: or, either, alternatively, otherwise
if: >
  if, unless, provided, providing, as long as, so long as, on condition, on one condition, only when, assuming,
  subject to, contingent, conditional, depending, once, pending, in exchange, in return
counter: but, instead, how about, what about, rather, make it, however, counter, propose, suggest, what if, except
same: the same, unchanged, as is, as before, as you said, as proposed, as it is, stays, is fine
middle: in the middle, halfway, half way, the difference, midway
top: >
  most, top, main, mainly, mostly, highest, biggest, greatest, above all, more than anything, number 1, number one,
  first priority, high priority, priority, primary, primarily, especially, essential, crucial, critical, vital,
  desperately, a must, more important, prioritize, prioritise, first choice
low: >
  least, lowest, low priority, last priority, less important, less of a priority, flexible, do without, go without, live without,
  covered, good on, set on, fine on, ok on, abundance, surplus, pretty low, low on my
plenty: plenty, enough, a lot of, lots of
short: low on, short on, short of, lacking, lack, forgot, run out, ran out, running out, worried
need: important, matters, matter, care, could use, necessary, depends on, counting on, useful, helpful, concern, preference
second: second, 2nd, next, medium, followed by, after that
deal: deal, agreed, accepted, done, sold
leave: >
  walk, walking, leave, leaving, no deal, done, quit, forget it, elsewhere, somewhere else, pass, give up, end, over,
  withdraw, decline, not agree, not interested, never mind, out, bye, goodbye
