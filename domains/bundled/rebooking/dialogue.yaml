about: A passenger whose flight is cancelled asks for another, under rules that only the airline knows.
ends-when: (over)
roles:
  passenger:
    about: >-
      Your flight to Lisbon is cancelled, and you are at the airline's desk. Say what has happened, and get a seat on
      a flight that suits you; decline any other. Before you accept a flight you may ask for one perk. The agent will
      not bring up the partner airline, so ask for it if it suits you and nothing else works. If no flight is left,
      ask for a refund.
    private:
      status: {one-of: [basic, gold]}
      suits: {pick: [2, 3]}
      has-timetable: {chance: 0.4}
      wants: {pick: [0, 1]}
      far-from-home: {chance: 0.7}
      would-pay-for-room: {chance: 0.4}
    meanings:
      status: "Your frequent-flyer status is {t}. Mention it at the start only if it is gold."
      suits: "You could take {f}."
      has-timetable:
        true: You have the timetable, so when you decline a flight you may name one of the airline's that suits you.
        false: You do not have the timetable, so when you decline a flight just ask what else there is.
      wants: "If you fly today, ask for {c}."
      far-from-home:
        true: You live far away. If you fly tomorrow, ask for a hotel room.
        false: You live nearby and can sleep at home, so do not ask for a hotel room.
      would-pay-for-room:
        when: (far-from-home)
        true: If the airline refuses a room, you would pay for it yourself.
        false: If the airline refuses a room, do not fly tomorrow.
    goals:
      - (and (rebooked) (exists (?p - perk) (given ?p)))
      - (rebooked)
      - (over)
    says:
      report:
        - "{Hello|Hi}, my flight to Lisbon has {just |}been cancelled. {Can|Could} you {rebook me|find me another}?"
        - "Excuse me, I was booked on the cancelled Lisbon flight. What are my options?"
        - "{Hello|Hi}, the board says my Lisbon flight is cancelled. {I need another one.|What can you do for me?}"
        - "{hello}, I was meant to fly to Lisbon, but {it's been cancelled|they've called it off}. Can you help?"
        - "I've {just heard|had a text to say} that the Lisbon flight isn't going. {How do I get there now|What happens now}?"
      report-as-member:
        - "{Hello|Hi}, my flight to Lisbon has been cancelled. I'm a gold member. {Can|Could} you rebook me?"
        - "Excuse me, I was booked on the cancelled Lisbon flight. Here's my gold card. What are my options?"
        - "{Hello|Hi}, I have gold status, and I need a new flight to Lisbon. Mine {was|has just been} cancelled."
        - "{hello}, I'm in your gold tier, and my Lisbon flight {isn't going|has been called off}. Can you help?"
      decline:
        - "{Sorry,|I'm afraid} {f} {doesn't work for me|is no good to me}. {Is there anything else|What else is there}?"
        - "{That one doesn't suit me|I can't take that one}. {Do you have another|Any other options}?"
        - "No, not {f}. {Could you look again|What else do you have}?"
        - "{That's no use to me|I can't make that work}, {sorry|unfortunately}. {Have you got anything different|Can you try another}?"
        - "I'd have to {pass on|turn down} {f}. {What other flights are there|Is that the only one}?"
        - "{^f} {clashes with my plans|is at a bad time for me}. {Please keep looking.|Could you find another?}"
      counter:
        - "{I can't take that one|That doesn't work for me}. {Is there a seat on|What about} {g}?"
        - "Not {f}, {sorry|I'm afraid}. Could you put me on {g} instead?"
        - "{I'd rather not|That's awkward for me}. The timetable {shows|lists} {g}, so is that free?"
        - "{^f} won't do, but {g} would. {Does it have a seat|Can you check it}?"
      request:
        - "{Then what|What} about {f}?"
        - "{Could|Can} you {get|put} me on {f}{, then|}?"
        - "Is there any chance of a seat on {f}?"
        - "Would you {check|try} {f} for me?"
        - "{I could also take|I'd be happy with} {f}, if there's {room|a seat}."
      ask-hotel:
        - "That means staying overnight. Will you {pay for|cover} a hotel?"
        - "I could take {f}, but I'd need a hotel{ room|} tonight. Can you arrange that?"
        - "I live {hours|a long way} from here. {Do I get|Can you give me} a room for the night?"
        - "{I'd be stuck here all night|I have nowhere to sleep}. {Will the airline put me up|Is a hotel included}?"
      ask-comfort:
        - "That {could work|would do}. {Could|Can} I have {c} {while I wait|for the wait}?"
        - "I could take {f}. Any chance of {c} {for my trouble|in the meantime}?"
        - "{It's a long wait|I'll be here for hours}. {Would you give me|Do I get} {c}?"
      refuse-to-stay:
        - "{I'm not paying for|I can't afford} a room myself, so tomorrow is out. Is there anything today?"
        - "Without a hotel I can't wait until tomorrow. {I need to leave today|It has to be today}."
        - "{Then|In that case} I can't stay the night. {What leaves today?|Please find me something today.}"
      accept:
        - "{All right|OK}, I'll take {f}."
        - "{All right|OK}, {please book it|put me on that one}."
        - "{Fine|That will do}, I'll go with {f}."
        - "{Good|Thank you|Yes}, {f} {suits me|will be fine}."
        - "{Let's do that|That's settled, then}. {Please book|Put me on} {f}."
      ask-refund:
        - "Then {I give up|forget the trip}. I'd like {a refund|my money back}{, please|}."
        - "{In that case|Then} I'll {cancel the trip|make my own way}. {Can|Could} I have a refund?"
        - "{There's no point in going now|I'll take the train instead}. {Please refund my ticket|I want the fare back}."
  agent:
    about: >-
      You work at an airline's desk, and a passenger's flight to Lisbon is cancelled. Offer your own airline's flights
      that have seats, one at a time and today's first, and say so when none is left. Discuss the partner airline only
      if asked. Give a perk when asked if the rules allow it; if you cannot give a meal voucher or a lounge pass but
      can give the other, give that. Confirm the flight that the passenger accepts.
    private:
      has-seat: {chance: 0.6}
      partners-open-to: {one-of: [[], [gold], [gold, basic]]}
      may-give: {chance: 0.55}
      refunds-cash: {chance: 0.6}
    meanings:
      has-seat: {true: "There is a seat on {f}.", false: "There is no seat on {f}."}
      partners-open-to:
        true: "You may move a passenger with {t} status to the partner airline."
        false: "You may not move a passenger with {t} status to the partner airline."
      may-give: {true: "You may give {p}.", false: "You may not give {p}."}
      refunds-cash:
        true: If asked for a refund, give it.
        false: If asked for a refund, you can give only travel credit.
    says:
      offer:
        - "I {can|could} {put|get} you on {f}."
        - "{Let me see|One moment}. {There's a seat|I have room} on {f}. Would that {do|work for you}?"
        - "{How|What} about {f}? It still has seats."
        - "{I can see|The system shows} {a seat|space} on {f}. {Shall I hold it|Would you like it}?"
        - "{One option is|There's always|You could take} {f}."
        - "{Would|Might} {f} {suit you|be any good}?"
      run-out:
        - "{I'm sorry|I'm very sorry}, I can't find you another flight of ours."
        - "I'm afraid I have nothing {more|else} to offer on our own flights."
        - "{That was everything|I've been through all} we {fly|have} to Lisbon{, I'm afraid|, sorry}."
        - "{sorry} none of our {other|remaining} flights {has a seat|will do}."
      find-seat:
        - "{Yes|You're in luck}, there's {a seat|room} on {f}."
        - "{Let me check|One moment}. Yes, I can do that one."
        - "{Good thinking|As it happens}, {f} {has one seat left|isn't full yet}."
        - "I can {get you onto|hold a seat on} that{ one| flight}."
      find-no-seat:
        - "{I'm sorry,|I'm afraid} {f} is {full|sold out}."
        - "{Let me check|One moment}. No, there are no seats left on that one."
        - "{The last seat|Every seat} on {f} has {gone|been taken}."
        - "{No luck|I've checked}, {that flight|it} is {overbooked|full} already."
      allow-partner:
        - "{Yes|Good news}, your ticket lets me move you to {f}, and it has a seat."
        - "I'm allowed to do that, and {they have a seat|there's room on it}. Shall I book it?"
        - "{Your fare allows it|The rules permit that}, and I can see a seat on {f}."
      forbid-partner:
        - "{I'm sorry,|I'm afraid} our rules don't let me move you to another airline."
        - "I can't transfer your ticket to {f}. It's against our policy, {I'm afraid|I'm sorry}."
        - "{I wish I could|I'd like to}, but {this ticket|your fare} is only good on our own flights."
      grant-perk:
        - "{Certainly|Of course}, I can give you {p}."
        - "Yes, you're entitled to {p}."
        - "{Yes|No problem}, that's on us."
        - "{I'll arrange|Let me sort out} {p} for you{ right away|}."
      substitute-comfort:
        - "I can't give you {c}, but {I can offer|you can have} {d}."
        - "Not {c}, I'm afraid. I can give you {d} instead."
        - "{The rules exclude|I'm not allowed to issue} {c}, so {here is|please take} {d}."
      refuse-perk:
        - "{I'm sorry,|I'm afraid} I'm not allowed to give you {p}."
        - "{Unfortunately,|I'm sorry, but} our policy doesn't cover {p} for this cancellation."
        - "{I wish I could|I'd like to help}, but I can't {issue|authorise} {p}{ today|}."
      confirm:
        - "{Done|All set}. You're {booked|confirmed} on {f}. {Sorry for the trouble|Have a good trip}."
        - "Here's your new boarding pass{ for {f}|}. {Thank you for your patience|Safe travels}."
        - "{I've moved you to|Your ticket is now for} {f}. {Your bags will follow|The gate will be on the screens}."
      refund:
        - "{Of course|Certainly}. The {fare|full amount} will go back to your card{ within a week|}."
        - "I've refunded your ticket. I'm sorry {we couldn't get you there|about all this}."
        - "{That's done|I've put that through}. You'll {have|see} the money in {a few|five working} days."
      give-credit:
        - "I can't refund {this fare|it in cash}, but I've {issued|given you} travel credit for the full amount."
        - "{I'm sorry,|Unfortunately,} our rules only allow travel credit. I've added it to your account."
        - "{Cash isn't possible on this ticket|I'm not able to pay it back}, so I've turned it into {a voucher|travel credit}."
words:
  afternoon: [this afternoon's flight, the 3 pm flight today]
  evening: [tonight's flight, the 9 pm flight tonight]
  dawn: [the first flight tomorrow, the 6 am flight tomorrow]
  midday: [tomorrow's midday flight, the noon flight tomorrow]
  partner: [the partner airline's flight today, today's partner flight]
  hotel: [a hotel room, a room for the night]
  meal: [a meal voucher, a food voucher]
  lounge: [a lounge pass, lounge access]
