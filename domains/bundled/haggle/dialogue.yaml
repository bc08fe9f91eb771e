about: A buyer and a seller, each with a secret limit, haggle over a used bicycle.
ends-when: (over)
roles:
  buyer:
    about: >-
      Buy a used bicycle as cheaply as you can: you score what you save on your limit. Ask its price, then offer $100
      to $180 in steps of $10, each time more, but below the asking price. Either of you may call a price final, and
      the other must then take it or leave it.
    private:
      budget: {one-of: [p120, p130, p140, p150, p160, p170, p180]}
      buyer-hopes: {one-of: [p100, p110, p120]}
      buyer-stubborn: {chance: 0.2}
      needs-lock: {chance: 0.4}
    meanings:
      budget: "You cannot pay more than {p}."
      buyer-hopes: "You hope to pay no more than {p}, so start there or lower."
      buyer-stubborn:
        true: You are stubborn. Raise your offer once, and call it final.
        false: You keep conceding, and call an offer final only at your limit.
      needs-lock:
        true: You need a lock, worth $10 to you. If you can afford the asking price, you may offer it once for both.
        false: You own a lock, so do not ask for one.
    points:
      (and (sold-for ?p) (budget ?q)): "?q - ?p"
      (and (lock-included) (needs-lock)): 10
    goals:
      - (exists (?hope ?p - price) (and (buyer-hopes ?hope) (not (below ?hope ?p)) (buyer-gets ?p)))
      - (buyer-gets p110)
      - (buyer-gets p120)
      - (buyer-gets p130)
      - (buyer-gets p140)
      - (buyer-gets p150)
      - (buyer-gets p160)
      - (buyer-gets p170)
      - (buyer-gets p180)
      - (over)
    keeps-floor:
      offer: hold-offer
      raise-offer: hold-offer
      come-up-halfway: hold-offer
    says:
      ask-price:
        - "{Hi|Hello}, how much {do you want|are you asking} for the {bike|bicycle}?"
        - "{Nice|That's a good-looking} bike. {What do you want for it|How much is it}?"
        - "{Hi|Hello}, I'm here about the {bike|bicycle}. What's {the|your} price?"
        - "{hello}, I saw your {ad|listing}. What {does the bike cost|are you hoping to get}?"
        - "Is {this|the} bike still for sale? {How much would you want|What's it going for}?"
      offer:
        - "{Hmm, that's|That's} {a bit steep|more than I had in mind}. Would you take {p}?"
        - "{The saddle looks worn|It has a few scratches|It'll need a new chain}. I'll give you {p}{ for it|}."
        - "I was thinking more like {p}."
        - "I've seen {them|similar ones} for less. {How|What} about {p}?"
        - "{Honestly|To be fair}, {it's worth|I'd put it at} {about|nearer} {p}."
        - "{The tyres are nearly bald|The gears feel stiff|There's some rust on it}. {Could you do|Would you accept} {p}?"
        - "{Let me start at|My first offer is|I came here to spend} {p}."
      raise-offer:
        - "I {could|can} {go up|stretch} to {p}."
        - "{That's still a bit much|Still too high for me}. {How|What} about {p}?"
        - "{All right|OK}, {let's say|make it} {p}{, in cash|}."
        - "What if I {gave you|came up to} {p}?"
        - "{I do like it|It's the right size|It is a nice colour}, so I'll {go to|offer} {p}."
        - "{Would|Will} {p} {get us there|change your mind|do it}?"
        - "{Let me|I'll} {add a bit|come up a little}: {p}."
        - "{Fine|Well|Look}, I {have|can find} {p}{ on me| for it|}."
        - "Suppose I {paid|handed you} {p} {right now|today}?"
      come-up-halfway:
        - "{Shall we|Why don't we} split the difference {and say|at} {p}?"
        - "We're {so close|nearly there}. Meet me {halfway|in the middle} at {p}?"
        - "There's {hardly anything|not much} between us. {Call it|Halfway is} {p}."
      hold-offer:
        - "{Sorry|No}, {p} is my {final|last} offer."
        - "I'm not going above {p}. {Take it or leave it|It's up to you}."
        - "I'm sticking {at|with} {p}. That's as high as I'll go."
        - "I {won't|can't} {go past|do better than} {p}."
        - "{My offer stands|I'm staying} at {p}, and that's {final|the end of it}."
      hold-offer continued:
        - "{That's|And that's} my {final offer|last word|limit}."
        - "I {won't|can't} go {any higher|above that}."
        - "{Take it or leave it|Not a dollar more}."
      ask-lock:
        - "I'll pay {p} if you {throw in|include} a lock."
        - "{Throw in|Add} a lock and {I'll give you|you can have your} {p}."
        - "Could you {include|throw in} a lock? Then I'd pay {p}."
        - "{With|If it comes with} a lock, I'd {pay|go to} {p}."
      buy:
        - "{All right|OK|Fine}, {p} it is. I'll take it."
        - "{It's a deal|You've got a deal}. Here's {p}."
        - "{Go on, then|Fair enough}, I'll {take|buy} it for {p}."
        - "{Done|Agreed|You win}, {p}. {I'll ride it home|I'll take it with me now}."
        - "{I can live with|I'm happy with} {p}. {Let's shake on it|We have a deal}."
      walk-away:
        - "{That's too much for me|I won't pay that much}. {Thanks anyway|I'll keep looking}."
        - "Then I'll have to {pass|leave it}. {Thanks for your time|Good luck with the sale}."
        - "{Sorry|That's a pity}, no deal. I'll look elsewhere."
        - "{We're too far apart|It's more than I'll spend}, {I'm afraid|sorry}. {bye}."
        - "I'll {think again|see what else is around}. {No hard feelings|Thanks for showing me}."
    examples:
      ask-price:
        - "What does the bike cost?"
        - "How much are you selling it for?"
      offer:
        - "I can offer {p}."
        - "Would you sell it for {p}?"
        - "That's too much. I'd pay {p}."
      raise-offer:
        - "I'll raise my offer to {p}."
        - "Would you take {p}, then?"
        - "I can do {p}."
      come-up-halfway:
        - "Let's go halfway: {p}."
      hold-offer:
        - "I can't pay more than {p}."
        - "My offer stays at {p}."
        - "That's my limit, and I won't go higher."
      ask-lock:
        - "{p} is fine if it comes with a lock."
        - "Would you add a lock at that price?"
      buy:
        - "{p} is fine, I'll buy the bike."
        - "I accept your price."
        - "Deal, I'll pay that."
      walk-away:
        - "I'm not buying it. Goodbye."
        - "That's over my budget, so I'll find another bike."
  seller:
    about: >-
      Sell your used bicycle for as much as you can: you score what you get above your limit. Name prices from $100 to
      $180 in steps of $10, each time less, but above the buyer's offer. Either of you may call a price final, and the
      other must then take it or leave it.
    private:
      reserve: {one-of: [p110, p120, p130, p140, p150, p160]}
      seller-hopes: {one-of: [p160, p170, p180]}
      seller-stubborn: {chance: 0.2}
      has-lock: {chance: 0.5}
    meanings:
      reserve: "You cannot sell for less than {p}."
      seller-hopes: "You hope to get at least {p}, so start there or higher."
      seller-stubborn:
        true: You are stubborn. Lower your price once, and call it final.
        false: You keep conceding, and call a price final only at your limit.
      has-lock:
        true: You have a spare lock. Include it if the buyer asks for one.
        false: You have no lock to include.
    points:
      (and (sold-for ?p) (reserve ?q)): "?p - ?q"
    goals:
      - (exists (?hope ?p - price) (and (seller-hopes ?hope) (not (below ?p ?hope)) (seller-gets ?p)))
      - (seller-gets p170)
      - (seller-gets p160)
      - (seller-gets p150)
      - (seller-gets p140)
      - (seller-gets p130)
      - (seller-gets p120)
      - (seller-gets p110)
      - (over)
    keeps-floor:
      name-price: hold-price
      counter: hold-price
      lower-price: hold-price
      come-down-halfway: hold-price
      refuse-lock: [counter, lower-price, hold-price]
    says:
      name-price:
        - "I'm asking {p}{ for it|}."
        - "It's {p}. {It rides beautifully|I've just had it serviced|It's only two years old}."
        - "{It's yours|You can have it} for {p}."
        - "{I've listed it at|The price is|I was hoping for} {p}."
        - "{I'd want|I'm looking for} {p}, and {it's in good shape|it's ready to ride}."
      counter:
        - "It's worth more than that. I could do {p}."
        - "{The brakes are new|It's a good frame|It's been kept indoors}, you know. {Let's say|Make it} {p}."
        - "{Oh, come on|Be fair}, I paid a lot more for it. I'd take {p}."
        - "There's a little room in the price. You can have it for {p}."
        - "{I can't go that low|That's well short}, but {I'd do|I'll say} {p}."
        - "{It's hardly been ridden|The wheels alone cost that|I've looked after it}. {How about|Could you manage} {p}?"
      lower-price:
        - "I {could|can} {come down|drop it} to {p}."
        - "{That's still a bit low|We're not there yet}. {How|What} about {p}?"
        - "{Tell you what|Look}, I'll let it go for {p}."
        - "{All right|OK}, I'll knock off a bit more: {p}."
        - "{I'd like it gone today|I need the space|You seem keen}, so {call it|let's say} {p}."
        - "{Would|Will} {p} {get us there|make you happy|do it}?"
        - "{Let me|I'll} {take a little off|move a bit}: {p}."
        - "{Fine|Well|Go on}, {give me|hand over} {p} and it's yours."
        - "Suppose I {asked for|went down to} {p}?"
      come-down-halfway:
        - "{Shall we|Why don't we} split the difference {and say|at} {p}?"
        - "I'll meet you {halfway|in the middle}. Call it {p}."
        - "There's {hardly anything|not much} between us. Halfway {is|would be} {p}."
      hold-price:
        - "{Sorry|No}, {p} is my {final|last} price."
        - "I'm not going below {p}. {Take it or leave it|It's up to you}."
        - "The price stays at {p}. That's as low as I'll go."
        - "I {won't|can't} {go under|do better than} {p}."
        - "{My price stands|I'm staying} at {p}, and that's {final|the end of it}."
      hold-price after name-price counter lower-price come-down-halfway:
        - "{That's|And that's} my {final price|last word|limit}."
        - "I {won't|can't} go {any lower|below that}."
        - "{Take it or leave it|Not a dollar less}."
      include-lock:
        - "{All right|Deal}, {p} with {a|my spare} lock."
        - "I {do have|have} a spare one. {Both are yours|Take them both} for {p}."
        - "{Why not|You're in luck}, I'll put {a|my old} lock in. That's {p} for both."
      refuse-lock:
        - "{Sorry,|I'm afraid} I don't have a lock{ to give you|}."
        - "There's no lock, {sorry|I'm afraid}. It's just the bike."
        - "I {haven't got|don't own} a spare lock{, sorry|}."
      sell:
        - "{All right|OK|Fine}, {p} it is. {It's yours|Enjoy the ride}."
        - "You drive a hard bargain. {Sold|It's yours} for {p}."
        - "{Go on, then|Fair enough}, I'll take {p}."
        - "{Done|Agreed|You win}, {p}. {Look after it|Happy cycling}."
        - "{I can live with|I'm happy with} {p}. {Let's shake on it|We have a deal}."
      walk-away:
        - "{I won't let it go for that|That's too little for me}. I'll wait for another buyer."
        - "Then I'd rather keep it. Thanks for {coming by|your interest}."
        - "{Sorry|That's a pity}, no deal at that price."
        - "{We're too far apart|It's less than I'll take}, {I'm afraid|sorry}. {bye}."
        - "I'll {hang on to it|leave the ad up} for now. {No hard feelings|Thanks for looking}."
    examples:
      name-price:
        - "The bike costs {p}."
        - "I'd like {p} for it."
      counter:
        - "That's too low. How about {p}?"
        - "I can come down to {p}."
        - "Would you pay {p}?"
      lower-price:
        - "I'll reduce it to {p}."
        - "I can do {p}."
        - "Would you pay {p}, then?"
      come-down-halfway:
        - "Let's go halfway: {p}."
      hold-price:
        - "I can't take less than {p}."
        - "It's {p}, firm."
        - "That's my bottom price, and I won't go lower."
      include-lock:
        - "Yes, I'll throw in a lock."
        - "Sure, the lock comes with it."
      refuse-lock:
        - "I can't include a lock."
        - "No, a lock isn't part of the deal."
      sell:
        - "{p} is fine, the bike is yours."
        - "I accept that offer."
        - "Deal, it's sold."
      walk-away:
        - "I'm not selling it. Goodbye."
        - "We're too far apart, so I'll keep the bike."
words:
  p100: [$100, 100 dollars, 100]
  p110: [$110, 110 dollars, 110]
  p120: [$120, 120 dollars, 120]
  p130: [$130, 130 dollars, 130]
  p140: [$140, 140 dollars, 140]
  p150: [$150, 150 dollars, 150]
  p160: [$160, 160 dollars, 160]
  p170: [$170, 170 dollars, 170]
  p180: [$180, 180 dollars, 180]
