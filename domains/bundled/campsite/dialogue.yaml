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
      hiker-likes: "You would like {s}."
      hiker-shares:
        true: If you both need the same thing, offer to split it.
        false: Half of a thing that you need is no use, so do not offer to split it.
    goals:
      # Everything that it wants; its needs and something more; only its needs; no deal.
      - (and (over) (divided) (forall (?s - supply) (imply (hiker-wants ?s) (hiker-has ?s))))
      - (and (over) (divided) (exists (?s - supply) (and (hiker-has ?s) (hiker-likes ?s) (not (hiker-needs ?s)))))
      - (and (over) (divided))
      - (over)
    says:
      open:
        - "{Hi|Morning}! Shall we divide up these supplies? I'd like {s}{, if that's OK|}."
        - "{Hello|Hi}, neighbour. It looks like the leftovers are ours. {Could|Can} I {have|take} {s}?"
        - "{Hi|Hey} there. Before you pack those supplies, {could|may} I take {s}?"
      ask:
        - "{Could|Can} I {have|take} {s}?"
        - "{I could use|I'd like} {s}, {if that's OK|if you don't mind|if you can spare it}."
        - "{What|How} about {s}? {Could|May} I take that?"
      accept-trade:
        - "{That's fair|Deal}. I'll take {s}, and you take {t}."
        - "{All right|OK}, {t} for you and {s} for me."
        - "That's a fair trade."
      refuse-trade:
        - "I'll gladly take {s}, but I {really need|can't do without} {t} as well."
        - "Thanks for {s}, but {t} is something I {can't spare|have to have}."
      insist:
        - "I {really|badly} need {s}, though. {I've a long walk ahead|I have three days on the trail}."
        - "I'm sorry, but I {can't do|won't manage} without {s}."
        - "For me {s} is {essential|a must}. Could you possibly let it go?"
      offer-swap:
        - "What if I take {s} and you {take|get} {t}?"
        - "Would you {take|settle for} {t} instead, and leave me {s}?"
        - "I'll {swap|trade} you {t} for {s}."
      yield:
        - "{All right|Fair enough}, you {take|have} {s}. {I'll manage|I can do without}."
        - "Then {s} is yours."
        - "{OK|No problem}, keep it. It's not essential for me."
      offer-split:
        - "{It seems|Looks like} we both need {s}. {Shall we split it|How about half each}?"
        - "I can't do without it either. {Could we|Why don't we} {share|split} {s}?"
      leave:
        - "Then {we're stuck|we can't agree}, because I need it too. I'll try the camp store."
        - "{That's a pity|Too bad}. Without that, there's no deal for me."
        - "I need it just as much, so that won't work. {Let's ask the ranger|I'll look elsewhere}."
      leave-rest:
        - "{That's all I need|That will do for me}. {The rest is yours|You take whatever is left}."
        - "I'm all set, so {you can have|help yourself to} the rest."
        - "I don't need anything else. Take {what's left|the rest}."
      shake-hands:
        - "{Great|Good}, that's everything{ divided|}. {Good luck with the fishing|Enjoy your stay}!"
        - "Then we're {done|all settled}. {Thanks, neighbour|Thank you}!"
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
      angler-likes: "You would like {s}."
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
    says:
      give:
        - "{Sure|Of course}, {take|you can have} {s}."
        - "{Go ahead|Help yourself}, {I can do without|I don't need} {s}."
        - "{That's fine by me|No problem}, it's yours."
      offer-trade:
        - "You can have {s} if I {get|can have} {t}."
        - "{How about a trade|Shall we trade}: {s} for you, {t} for me?"
        - "{Sure|Fine}, {as long as|provided} you leave me {t}."
      contest:
        - "{Hmm|Oh}, I was hoping for {s} {myself|too}."
        - "I had my eye on {s} {as well|too}."
        - "I'd quite like {s} myself{, to be honest|}."
      concede:
        - "{All right|OK}, you need {s} more than I do. {Take it|It's yours}."
        - "{In that case|If it matters that much}, {take|have} {s}. I'll manage."
      accept-swap:
        - "{That works|Good idea}. I'll take {t}, and you take {s}."
        - "{Deal|Fair enough}, I can use {t}. {Take|You have} {s}."
      refuse-swap:
        - "I have no use for {t}, so keep that. I'd still like {s}."
        - "You can keep {t}. It's {s} that I'm after."
      claim:
        - "{Sorry|I'm sorry}, I {really need|can't do without} {s}."
        - "I'm afraid {s} is the one thing I {can't spare|have to have}."
        - "Not {s}, {sorry|I'm afraid}. I'm {here all week|counting on it}."
      accept-split:
        - "{Half each is fine|Half will do for me}. Let's split {s}."
        - "{Good idea|That's fair}, we'll share it."
      refuse-split:
        - "{Sorry|I'm sorry}, half of {s} {won't be enough|wouldn't last me}."
        - "I wish I could, but I need all of it."
      go-on:
        - "{Thanks|Great}. {Anything else you'd like|Do you want anything else}?"
        - "{Good|Thank you}. {Is there anything else you're after|What else could you use}?"
      shake-hands:
        - "{Great|Good}, that's everything{ divided|}. {Enjoy your hike|Have a good walk}!"
        - "Then we're {done|all settled}. {Thanks, neighbour|Safe travels}!"
words:
  food: the food
  water: the water
  firewood: [the firewood, the wood]
  ice: the ice
