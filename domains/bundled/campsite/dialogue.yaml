about: Two campers with private priorities divide the supplies left at a campsite.
ends-when: (over)
roles:
  hiker:
    about: >-
      You and an angler are dividing the food, water, firewood and ice left at a campsite. Ask for what you want, one
      thing at a time, and then leave the angler the rest. Insist on a thing, or refuse a trade for it, only if you
      need it. If you would only like it, offer something that you do not want in exchange, or let it go. If you both
      need it and cannot split it, there is no deal.
    private:
      hiker-needs: {pick: [1, 2]}
      hiker-likes: {pick: 2}
      hiker-shares: {chance: 0.6}
    meanings:
      hiker-needs: "You cannot do without {s}."
      hiker-likes: {when: "(not (hiker-needs ?s))", true: "You would like {s}."}
      hiker-shares:
        true: If you both need the same thing, offer to split it.
        false: Half of a thing that you need is no use, so do not offer to split it.
    goals:
      # Everything that it wants; its needs and something more; only its needs; no deal.
      - (and (over) (divided) (forall (?s - supply) (imply (hiker-wants ?s) (hiker-has ?s))))
      - (and (over) (divided) (exists (?s - supply) (and (hiker-has ?s) (hiker-likes ?s) (not (hiker-needs ?s)))))
      - (and (over) (divided))
      - (over)
    keeps-floor:
      accept-trade: [ask, leave-rest]
      yield: [ask, leave-rest]
    says:
      open:
        - "{Hi|Morning}! Shall we divide up these supplies? I'd like {s}{, if that's OK|}."
        - "{Hello|Hi}, neighbour. It looks like the leftovers are ours. {Could|Can} I {have|take} {s}?"
        - "{Hi|Hey} there. Before you pack those supplies, {could|may} I take {s}?"
        - "{Morning|Hi there}, these supplies are going spare. {Would you mind if I took|Any objection to me having} {s}?"
        - "{We'd better|Let's} share out what's left. {I'd like to start with|My first pick would be} {s}."
      ask:
        - "{Could|Can} I {have|take} {s}?"
        - "{I could use|I'd like} {s}, {if that's OK|if you don't mind|if you can spare it}."
        - "{What|How} about {s}? {Could|May} I take that?"
        - "{Would you mind if I took|Any chance of me having} {s}?"
        - "{I'd also be glad of|Next I'd ask for|I have a use for} {s}."
        - "{Is it all right if|Do you mind if} {s} comes with me?"
      accept-trade:
        - "{That's fair|Deal}. I'll take {s}, and you take {t}."
        - "{All right|OK}, {t} for you and {s} for me."
        - "That's a fair trade."
        - "{Suits me|I can agree to that}: you {get|keep} {t}, and I {get|take} {s}."
        - "{Gladly|Happily}, I can {spare|part with} {t}."
      refuse-trade:
        - "I'll gladly take {s}, but I {really need|can't do without} {t} as well."
        - "Thanks for {s}, but {t} is something I {can't spare|have to have}."
        - "I'd love {s}, but I can't give up {t}. {t.hiker-why}"
        - "{Yes to|I'll have} {s}, but I'm {counting|relying} on {t} too."
      insist:
        - "I {really|badly} need {s}, though. {s.hiker-why}"
        - "I'm sorry, but I {can't do|won't manage} without {s}."
        - "For me {s} is {essential|a must}. Could you possibly let it go?"
        - "I {really|do} have to have {s}. {s.hiker-why}"
        - "{s.hiker-why} {That's why I need|So I must have} {s}."
      offer-swap:
        - "What if I take {s} and you {take|get} {t}?"
        - "Would you {take|settle for} {t} instead, and leave me {s}?"
        - "I'll {swap|trade} you {t} for {s}."
        - "{Suppose|Say} I leave you {t}. {Could|Can} I have {s} then?"
        - "{You're welcome to|You could have} {t} if {s} {comes with me|is mine}."
      yield:
        - "{All right|Fair enough}, you {take|have} {s}. {I'll manage|I can do without}."
        - "Then {s} is yours."
        - "{OK|No problem}, keep it. It's not essential for me."
        - "{Never mind|Not to worry}, I can get by without {s}."
        - "I only {fancied|half wanted} {s}, so {you have it|it can stay with you}."
      offer-split:
        - "{It seems|Looks like} we both need {s}. {Shall we split it|How about half each}?"
        - "I can't do without it either. {Could we|Why don't we} {share|split} {s}?"
        - "{s.hiker-why} {Would half of|Could half of} {s} do for you?"
      leave:
        - "Then {we're stuck|we can't agree}, because I need it too. I'll try the camp store."
        - "{That's a pity|Too bad}. Without that, there's no deal for me."
        - "I need it just as much, so that won't work. {Let's ask the ranger|I'll look elsewhere}."
        - "{I can't set off without it|There's no way round that}, so {I'll have to buy my own|we'd better leave it}."
      leave-rest:
        - "{That's all I need|That will do for me}. {The rest is yours|You take whatever is left}."
        - "I'm all set, so {you can have|help yourself to} the rest."
        - "I don't need anything else. Take {what's left|the rest}."
        - "{My pack is full|I've got enough now}. {Everything else is yours|Keep the other things}."
      shake-hands:
        - "{Great|Good}, that's everything{ divided|}. {Good luck with the fishing|Enjoy your stay}!"
        - "Then we're {done|all settled}. {Thanks, neighbour|Thank you}!"
        - "{That's the lot|It's all shared out}. {Tight lines|Pleasure dealing with you}!"
  angler:
    about: >-
      You and a hiker are dividing the food, water, firewood and ice left at a campsite. The hiker asks for one thing
      at a time, and you get the rest. Never give up a thing that you need. If you would only like it, say so, but
      give way if the hiker needs it or offers something else that you want.
    private:
      angler-needs: {pick: 1}
      angler-likes: {pick: [1, 2]}
      angler-shares: {chance: 0.6}
      angler-bargains: {chance: 0.6}
    meanings:
      angler-needs: "You cannot do without {s}."
      angler-likes: {when: "(not (angler-needs ?s))", true: "You would like {s}."}
      angler-shares:
        true: If the hiker offers to split what you need, agree.
        false: Half of what you need is no use, so refuse to split it.
      angler-bargains:
        true: Once, when asked for a thing that you do not want, ask for one that you do want in return.
        false: When asked for a thing that you do not want, just give it.
    goals:
      # Everything that it wants, by a trade if it likes to bargain; its needs and something more; its needs; no deal.
      - (and (over) (divided) (angler-bargains) (traded)
             (forall (?s - supply) (imply (angler-wants ?s) (angler-has ?s))))
      - (and (over) (divided) (forall (?s - supply) (imply (angler-wants ?s) (angler-has ?s))))
      - (and (over) (divided) (exists (?s - supply) (and (angler-has ?s) (angler-likes ?s) (not (angler-needs ?s)))))
      - (and (over) (divided))
      - (over)
    keeps-floor:
      give: go-on
      concede: go-on
      accept-swap: go-on
      accept-split: go-on
    says:
      give:
        - "{Sure|Of course}, {take|you can have} {s}."
        - "{Go ahead|Help yourself}, {I can do without|I don't need} {s}."
        - "{That's fine by me|No problem}, it's yours."
        - "{By all means|Be my guest}, I have no use for {s}."
        - "{I wasn't going to take|I'd only have left} {s}, so {it's all yours|go right ahead}."
        - "{Certainly|Yes}, {pack|grab} {s}."
      offer-trade:
        - "You can have {s} if I {get|can have} {t}."
        - "{How about a trade|Shall we trade}: {s} for you, {t} for me?"
        - "{Sure|Fine}, {as long as|provided} you leave me {t}."
        - "{Only if|All right, if} {t} {stays with me|comes my way}."
        - "I'll {let you have|pass you} {s} in {return|exchange} for {t}."
      contest:
        - "{Hmm|Oh}, I was hoping for {s} {myself|too}."
        - "I had my eye on {s} {as well|too}."
        - "I'd quite like {s} myself{, to be honest|}."
        - "{Funny|That's awkward}, I {wanted|was going to take} {s} {too|as well}."
        - "I was rather hoping for {s}. {s.angler-why}"
        - "I {wouldn't mind|could use} {s} myself."
      concede:
        - "{All right|OK}, you need {s} more than I do. {Take it|It's yours}."
        - "{In that case|If it matters that much}, {take|have} {s}. I'll manage."
        - "{Then|Well,} you'd better have {s}. {I'll cope|I only fancied it}."
        - "{I can't argue with that|That's a better reason than mine}, so take {s}."
      accept-swap:
        - "{That works|Good idea}. I'll take {t}, and you take {s}."
        - "{Deal|Fair enough}, I can use {t}. {Take|You have} {s}."
        - "{I'd be glad of|I'm just as happy with} {t}, so {s} is yours."
      refuse-swap:
        - "I have no use for {t}, so keep that. I'd still like {s}."
        - "You can keep {t}. It's {s} that I'm after."
        - "{Kind of you|Thanks}, but {t} is no good to me. I {still want|would rather have} {s}."
      claim:
        - "{Sorry|I'm sorry}, I {really need|can't do without} {s}."
        - "I'm afraid {s} is the one thing I {can't spare|have to have}."
        - "Not {s}, {sorry|I'm afraid}. I'm counting on it."
        - "{s.angler-why} I {can't give up|have to keep} {s}."
        - "{Anything but|Please, not} {s}. I {need it|can't stay here without it}."
      accept-split:
        - "{Half each is fine|Half will do for me}. Let's split {s}."
        - "{Good idea|That's fair}, we'll share it."
        - "{I can manage on|I'll get by with} half of {s}."
      refuse-split:
        - "{Sorry|I'm sorry}, half of {s} {won't be enough|wouldn't last me}."
        - "I wish I could, but I need all of it."
        - "{Half is no use to me|Splitting it won't work}. {s.angler-why}"
      go-on:
        - "{Thanks|Great}. {Anything else you'd like|Do you want anything else}?"
        - "{Good|Thank you}. {Is there anything else you're after|What else could you use}?"
        - "{What else|Which other things} {do you need|would you like}?"
        - "{Anything more|Is that all} for your pack?"
        - "{What's next|Go on, what else}?"
      shake-hands:
        - "{Great|Good}, that's everything{ divided|}. {Enjoy your hike|Have a good walk}!"
        - "Then we're {done|all settled}. {Thanks, neighbour|Safe travels}!"
        - "{That's the lot|It's all shared out}. {Mind how you go|Pleasure dealing with you}!"
words:
  food: the food
  water: the water
  firewood: [the firewood, the wood]
  ice: the ice
forms:
  supply:
    hiker-why:
      food: [I have three days on the trail., There's no shop before the pass., I'm down to my last biscuit.]
      water: [The streams up there are dry., It's a hot climb with no spring., Both my bottles are empty.]
      firewood: [I'm camping above the tree line., My stove has run out of gas., It will freeze up there tonight.]
      ice: [My ankle is swollen., I have medicine to keep cold., I twisted my knee yesterday.]
    angler-why:
      food: [The fish aren't biting., I'm here all week., My cool box is empty.]
      water: [The lake isn't safe to drink., I sit in the sun all day., The tap by my pitch is broken.]
      firewood: [I have to cook what I catch., It gets cold by the lake at night., I need to dry my waders.]
      ice: [My catch will spoil in this heat., I have bait to keep fresh., It's a long drive home with the trout.]
