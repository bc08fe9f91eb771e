"""Everyday ways to say yes and no."""

AGREE = """you got it | you've got yourself a sale | it's wide open, and I've noted it | there's plenty of space
    | you've talked me into it | I don't care about the price | no need to argue, I'll have it | price is no object
    | yum | I love rice | salad would be nice | 45 works for me | 70 suits me | Thursday is ok with me | yes
    | yes please | sure | sure thing | ok | ok then | fine | fine by me | all right | absolutely | definitely
    | certainly | of course | agreed | deal | it's a deal | you've got a deal | done | sold | perfect | great
    | sounds good | sounds like a plan | that's fine | that works for me | that would be lovely | that suits me
    | that will do | works for us | good idea | I'd love that | I like that | I'm happy with that
    | I can live with that | I accept | we'll take it | I'll take it | let's do it | let's go with that | go ahead
    | go on then | count me in | I'm in | why not | no problem | not a problem at all | I don't mind that
    | I can't say no to that | I have no objection | fair enough, I agree | Monday is good | Friday works
    | 7 pm is perfect | I can do Thursday | I'm free on Monday | I'm not busy then | see you on Friday then
    | ok, 40 dollars it is | 50 is fine, you have a deal | fine, I'll pay 30 | all right, I'll accept 60
    | you drive a hard bargain, but ok | yes, we can do that | yes, that is available | we do have one
    | you're in luck, there is one left | good news, we have space | we can manage that | it's all yours
    | that's possible | yes, put us down for that | please book it | the cost doesn't matter, we'll have it
    | not ideal, but we'll take it | that isn't too much, I'll have it | yes, thank you, that would be great
    | you're booked | it's confirmed | you're all set | I've made the reservation | consider it done
    | I have you down for 3 pm | I've noted that | your booking is in the system | I'll hold it for you
    | it isn't taken, so you can have it | no problem, 9 am is open | we can fit you in | I guess that's ok
    | all sorted, we look forward to seeing you | happy to | mmm, yes, my favourite | ok, I'll include it | very well
    | so be it | as you wish | I suppose so | if you insist | you win | that's acceptable | that's reasonable
    | that's a fair price | let's shake on it | we have an agreement | I agree to your offer | offer accepted
    | here's the money | take it, it's yours | you can have it | be my guest | help yourself | gladly | with pleasure
    | by all means | excellent choice | that's ideal | that's even better | that's exactly what we need
    | we'd be delighted | sign me up | lock it in | put it in the calendar | I'll be there | I'm available
    | my diary is clear that day | we'll manage with that | it's worth the extra
    | I don't care about the cost, go ahead | can't see why not | no complaints here | that can be done
    | that's doable | we've got room for you | we can accommodate that | there's one open, I've saved it for you
    | I've put your name on it | it's reserved under your name | I've pencilled you in | you're on the list | booked!
    | confirmed for 3 on Friday | everything is arranged | that's all taken care of | we'll expect you at 8 pm
    | it happens to be free | we have just had a cancellation, so yes | yes indeed | right, 75 then, it's a sale
    | 60 will do | ok, ok, have it for 45 | fine, I'll buy it | it comes with one, yes | delicious, yes please | cool
    | awesome | you bet | heck yes | totally | for sure | yes, totally | oh, go on | right you are | righto
    | roger that | aye | grand | sweet | nice one, I'll have it | brill | smashing | splendid | fab, let's do that
    | spot on | bingo | you're on | I'm game | I'm down | I'm down for that | I'm up for it | I'm all for it
    | I'm sold | say no more | twist my arm | you had me at free | music to my ears | just the ticket
    | just what I was after | that does the trick | that hits the spot | right up my street
    | suits me down to the ground | that'll do nicely | good enough for me | better than nothing, so yes
    | beggars can't be choosers, I'll take it | needs must, so ok | we'll make it work | we'll make do with it
    | I can work with that | I can swing that | I can manage that | we can stretch to that
    | what the heck, let's do it | you only live once | let's splash out | let's treat ourselves
    | it's a special occasion, so yes | money is no object | hang the expense | we'll pay the extra
    | worth every penny | that's a bargain | that's a steal | put me down | put us down for it | book it | book us in
    | book me on it | reserve it for us | hold it for me, please | we'll grab it | I'll snap that up | I'll have it
    | wrap it up | ring it up | here's the cash | here you go | here you are | take my money
    | hand over the cash and it's yours | charge it to my card | I'll pay it | I'll pay what you ask | ugh, fine
    | fine, whatever | fine, have it your way | all right, you've worn me down | I give in, it's a deal
    | it hurts, but ok | it's less than I wanted, but I'll take it | it's more than I planned, but ok
    | a bit late, but we'll manage | it's earlier than we wanted, but that's fine
    | it isn't my first choice, but it will do | it's pricey, but let's do it
    | I was hoping for better, but all right | I won't haggle any more, it's a deal | I won't argue with that
    | I won't say no | I can't refuse | I can't turn that down | how could I say no? | who could refuse that?
    | I can't see any reason not to | I don't see why not | I don't see a problem | there's no reason we can't
    | that shouldn't be a problem | nothing would please me more | I couldn't agree more | it couldn't be better
    | I couldn't ask for more | I never say no to that | I never get tired of it | not bad at all
    | no objections from me | no issue with that | it doesn't bother me | I'm not fussy, that's fine
    | we're not picky, so yes | it makes no difference to us, go ahead | I have nothing on that day
    | nothing clashes, so yes | I've no plans then | I'm wide open on Friday | Monday it is | 8 pm it is, then
    | Thursday is great | Friday is ideal | it's a date | see you there | I'll put it in my diary
    | I'm looking forward to it already, yes | consider it booked | consider it yours | it has your name on it
    | you're in | you're good to go | you're sorted | sorted | done and dusted | all booked | that's in the book
    | it's in the diary | locked in | I've got you down | I've put you in | I've jotted that down
    | I've set it aside for you | I've blocked it off for you | I'll pop you in | I'll save it for you
    | I'll keep it for you | we'll have it ready | it will be waiting for you | come on down | come on in
    | we'd love to have you | we'd be glad to have you | easy | piece of cake | no sweat | not an issue | can do
    | will do | we sure do | we certainly can | we have plenty | there are loads | we have lots of room
    | there's bags of room | it's quiet then, so yes | it's empty | it's free | it's vacant | it's still available
    | it's up for grabs | one just opened up | one has just come free | someone just cancelled, so it's yours
    | you got the last one | there are a few left | there are two spots left on it
    | nobody has booked it, so it's yours | no one has claimed it yet | we're not full | it isn't sold out
    | we aren't busy then | as luck would have it, we do | as it happens, yes | today is your lucky day
    | I checked, and it's free | let me see, yes, there is | I can squeeze you in | I can arrange that
    | I'll see to it | I'll sort that out for you | I'll make it happen | right away | that's allowed
    | you're entitled to it | you qualify for that | that's covered | it's included | it comes as standard
    | it's on the house | it's on us | we'll cover it | you won't pay a thing | no extra charge | approved | granted
    | I'll make an exception | I've authorised it | I'll process that now | I've put it through
    | the money is on its way back to you | I'll throw it in | I'll chuck one in | I'll toss that in too
    | I have a spare you can have | you can have both | knock yourself out | feel free | go for it | go right ahead
    | have at it | take it | keep it | you take it | you keep it, then | it's yours | all yours
    | you're welcome to it | take as much as you like | I don't need it, so take it | I have no use for it, go ahead
    | I don't want it anyway, it's yours | I won't be using it | I can do without it, you have it | I can spare it
    | I've got plenty, take it | I'll manage without, it's yours | you need it more than I do
    | if you need it that badly, have it | I won't fight you for it | I won't stand in your way
    | I'll let you have it | I'll let it go | it's no big deal, keep it | I'll survive, take it
    | it's not important to me, you have it | that's a fair swap | fair trade | fair's fair | half each it is
    | I'm happy to share | I don't mind sharing | I can get by on half | that sounds wonderful | that sounds amazing
    | that's my favourite | I adore it | I'd kill for that | I've been craving that | ooh, yes
    | we would be pleased to accept | I gladly accept your terms | that is most satisfactory | that is agreeable
    | your request has been approved | I am pleased to confirm it | kindly proceed | please go ahead and reserve it
    | affirmative | that's correct, book it | yes, I've booked it for 4 at 7 pm | certainly, that's 2 of you at 6 pm
    | of course, I've reserved that for you at 8 pm | I've put you down for 3 on Monday | you're booked for 5 at 1 pm
    | yes, 9 am is free | sure, we have one for you at 5 pm | 6 pm is available, it's yours
    | that's reserved for 7 pm | yes, I can give you that | yes, you can have that | deal, 60 with that included
    | all right, 80 and you get that too | yes, that is included | both are yours for 70 | 50 works
    | 90 is good, I'll get my wallet | fine, 40, where do I pay? | ok, take it for 55 | I accept at 65 | I'll take 75
    | here's 30 | I'll still buy it at your price | I suppose that will have to do | where do I sign?
    | great, when do I start? | sounds good, can you book it? | yes, I'll come on Monday | I'll take that at 7 pm
    | deal, that for me and that for you | ok, I'll take that and you take that | 8 pm has space
    | there's room on that | we have one then | you'll get your money back | I've refunded you | here's your ticket
    | I have no objection to 7 pm | accept | agree | grant | confirm | allow | approve | give | concede | yield
    | take | buy | sell | pay | book | include | I've gone ahead and reserved it | I don't mind 6 pm at all
    | no problem, I don't need it that much | you've got yourself a deal | fifty-fifty is fine"""

REFUSE = """we're swamped that night, sorry | money is tight, sorry | it's heaving then, I'm afraid
    | we need something earlier | we have to be elsewhere by then | we can't stretch to that | that one's a no-go
    | I hate rice | I don't eat salad | 45 doesn't work for me | no | no thanks | no, sorry | no way | not a chance
    | absolutely not | of course not | certainly not | I'm afraid not | sadly not | unfortunately not
    | I'd rather not | I don't think so | not really | no deal | not for me | I'll pass | we'll pass on that
    | I have to decline | I must say no | that doesn't work | that won't do | that's no good | that's not fine
    | that is not ok | that doesn't suit me | that's impossible | I can't | I can't make it | no can do
    | I can't accept that | I don't agree | I don't want that | I don't like it | I'm not interested
    | I'm not keen on that | I'm not a fan | we won't take it | I hate that | Monday is bad for me
    | I can't do Friday | not on Thursday | I'm not free then | I'm busy that day | I have other plans
    | I'm away on Monday | Friday is out | I've got something else on | 7 pm is too late | that's too early for us
    | that's too expensive | 90 dollars is too much | that's over my budget | I can't afford that | that's too low
    | 20 is not enough | you must be joking | that's a bit steep | you'll have to do better | we're full
    | we're fully booked | it's sold out | that one has gone | that's already taken | there's nothing left
    | none are available | we don't have any | we have no space | we've run out | I wish I could, but no
    | I'd love to, but I can't | thanks, but no thanks | no luck, sorry | sorry, 3 pm is unavailable
    | I can't confirm that | I can't offer that | we don't do that | apologies, all gone
    | it sounds nice, but it's more than we can pay | someone else has reserved it | anything but that | yuck
    | there are no other options | we'd prefer not to | that's not possible | I won't include it | negative
    | regrettably not | sorry | I'm so sorry, we can't | no, that's out of the question | that's a no from me
    | I reject that | that's unacceptable | I'm against it | I disagree | that's inconvenient
    | that clashes with something | I have a meeting then | I have an appointment that day, sorry | I'm working then
    | I'm out of town | I'm already booked | I won't be around | I'll be travelling | if only I could
    | that's a bad time | that's awkward for us | I doubt we could manage that | I don't think that will work
    | it wouldn't suit us | I'd prefer something different | I'd rather have something else | I don't fancy that
    | I'm not in the mood | that doesn't appeal to me | I can't stand it | we wouldn't be comfortable there
    | it's too cold for that | it's not what we wanted | it isn't worth the money | we're not paying extra
    | that's out of our price range | we'll give that a miss | leave that one | we're completely booked
    | we're at capacity | every one is reserved | they've all been snapped up | the last one just went
    | it's occupied | there's a private event then | we're closed then | there's no availability
    | we can't fit you in | I can't accommodate that | I don't have one | it doesn't come with one
    | it's sold without that | that's not included | that is not free either | nothing else is open
    | I checked, and there's nothing | bad news, I'm afraid | I can't spare it | hard pass | pass | no chance
    | fat chance | not likely | not happening | not on your life | over my dead body | in your dreams | dream on
    | as if | you wish | nice try | come off it | get real | give me a break | you've got to be kidding
    | are you kidding me? | you can't be serious | that's a joke | don't make me laugh | that's an insult
    | that's daylight robbery | that's a rip-off | that's outrageous | ouch, that's a lot | yikes, no | meh | ugh, no
    | gross | ew | I'm good, thanks | we're all right without it | I'll do without | I'll skip it | count me out
    | I'll sit this one out | I'll give it a miss | I'll have to turn that down | it's not my thing
    | not my cup of tea | I'm sick of it | I'm fed up with that | I've gone off it | it makes me ill
    | it disagrees with me | I'm allergic to it | I loathe it | I detest that | I had a bad experience with that
    | anyone but him | anywhere but there | that's the last thing I want | I have no use for that
    | what would I do with that? | that's useless to me | that's no help | too rich for my blood
    | that's out of my league | that's beyond our means | that would break the bank | that blows our budget
    | we're on a tight budget | we're watching our spending | I'm broke | I'm not made of money
    | that costs a fortune | that's way above our range | that's more than we want to spend | that's a bit much
    | that's far too dear | it's overkill for us | that's too fancy for us | I'd be losing money
    | it's worth far more than that | that's well below what I need | that's a lowball | half is not enough
    | we'd miss our train | I'd miss my connection | the kids will be in bed by then | we'll still be at work then
    | we have tickets for a show then | I'm tied up then | I'm swamped that day | I'm snowed under | my day is packed
    | I've got the dentist then | I'm in meetings all day | I have a prior commitment | I'm otherwise engaged
    | I'm on holiday that week | I'm picking up the kids then | that's cutting it too fine | that's past our bedtime
    | we'd be starving by then | that gets in too late | Monday is tricky | Thursday is a nightmare
    | Friday is a write-off | that time is a problem | the timing is off | that's a deal-breaker | that rules it out
    | it's too noisy there | we'd freeze out there | it's too cramped | that would be hard on my back
    | my mother can't manage that | we'd prefer to be somewhere else | I'd prefer someone else | we're slammed
    | we're rammed | it's jammed | it's chock-a-block | it's packed to the rafters | we're bursting at the seams
    | we're maxed out | we're booked solid | it's overbooked | it's a full house | it's standing room only
    | there's a waiting list | we're stretched to the limit | it has filled up | that slot has been filled
    | they've all been claimed | they're all spoken for | they're all in use | they all went this morning
    | those went weeks ago | the last one went a minute ago | I just gave away the last one | you just missed it
    | you're too late | someone beat you to it | somebody got there first | another customer grabbed it
    | another party has it | a big group has taken the lot | a wedding has booked the whole place
    | it's been hired out | it's reserved for a function | it's promised to someone else | it's being repaired
    | it's closed for renovation | it's out of order | it's out of stock | we're all out | we're fresh out
    | we sold the last one | everyone is away that day | we're short of staff then | you're out of luck | tough luck
    | no joy | no dice | I've drawn a blank | I came up empty | zero availability | zilch | nada | same story there
    | same problem, I'm afraid | those are gone too | that's full as well | that was all we had
    | that's the only one we had | I've looked everywhere, sorry | not a single one | there isn't one to be had
    | we have nothing at all | alas | alas, no | I'm afraid that's gone | I hate to disappoint you
    | sorry to let you down | I have bad news | I wish we had one | if only | I'd help if I could | my hands are tied
    | rules are rules | it's against the rules | our policy forbids it | that's prohibited | I'm not allowed to
    | I'm not authorised to do that | my boss would kill me | management would never approve it
    | it's out of my hands | that's for members only | that's reserved for premium customers | you don't qualify
    | you aren't eligible | your ticket rules that out | that's excluded | that isn't covered
    | that would be at your own expense | you'd have to pay for that yourself | you'll have to get your own
    | all sales are final | the deadline has passed | that offer has expired | we stopped doing that
    | we scrapped that last year | it's been discontinued | not without proof | request denied | I must turn you down
    | it's sold as is | that's sold separately | it's just the item by itself | I lost it | mine was stolen
    | mine broke | I gave it away | I already sold it | I never had one | I'm keeping that for myself
    | I need it for my other one | that stays with me | I can't part with it | I can't give that up
    | I can't let it go | hands off | we regret that we are unable to | I must respectfully decline
    | regrettably, it is unavailable | that will not be feasible | that is unsuitable | that's kind of you, but no
    | tempting, but no | it sounds lovely, but we'll pass | nice idea, but it won't work
    | I appreciate the offer, but I'll decline | normally yes, but not this time | usually we do, but they're gone
    | I'd like to say yes, but I can't | yes, well, that's not going to work | I wouldn't say that's fine
    | I can't say I like it | that's hardly ideal | that's far from perfect | I'm not happy with that
    | that isn't great for me | I won't pay that | I'm not paying in advance | I refuse to pay for that
    | I'd rather not have that | I don't want that one | we don't offer that | we can't go to 60
    | 70 is way above our limit | 6 pm is all booked up | we have nothing at 7 pm | I can't give you that
    | there's no room on that | I can't be there at 6 am | 7 pm is fine, but that isn't
    | that is fine, but not at 8 pm | the time is ok, but I don't like the place | I like it, but the time is wrong
    | that ended last month | it's being refurbished this week | refuse | decline | reject | deny | forbid
    | turn down | object | unavailable | refuse offer | decline request | reject deal | that's pushing it
    | that's way above what we can do"""
