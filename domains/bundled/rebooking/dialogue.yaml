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
        true: If you need a room and the airline refuses, you would pay for it yourself.
        false: You will not pay for a room yourself. If you need one and the airline refuses, do not fly tomorrow.
    goals:
      - (and (rebooked) (exists (?p - perk) (given ?p)))
      - (rebooked)
      - (over)
    says:
      report:
        - "{Hello|Hi}, my flight to Lisbon has {just |}been cancelled. {Can|Could} you {rebook me|find me another}?"
        - "Excuse me, I was booked on the cancelled Lisbon flight. What are my options?"
        - "{Hello|Hi}, the board says my Lisbon flight is cancelled. {I need another one.|What can you do for me?}"
      report-as-member:
        - "{Hello|Hi}, my flight to Lisbon has been cancelled. I'm a gold member. {Can|Could} you rebook me?"
        - "Excuse me, I was booked on the cancelled Lisbon flight. Here's my gold card. What are my options?"
        - "{Hello|Hi}, I have gold status, and I need a new flight to Lisbon. Mine {was|has just been} cancelled."
      decline:
        - "{Sorry,|I'm afraid} {f} {doesn't work for me|is no good to me}. {Is there anything else|What else is there}?"
        - "{That one doesn't suit me|I can't take that one}. {Do you have another|Any other options}?"
        - "No, not {f}. {Could you look again|What else do you have}?"
      counter:
        - "{I can't take that one|That doesn't work for me}. {Is there a seat on|What about} {g}?"
        - "Not {f}, {sorry|I'm afraid}. Could you put me on {g} instead?"
      request:
        - "{Then what|What} about {f}?"
        - "{Could|Can} you {get|put} me on {f}{, then|}?"
        - "Is there any chance of a seat on {f}?"
      ask-hotel:
        - "That means staying overnight. Will you {pay for|cover} a hotel?"
        - "I could take {f}, but I'd need a hotel{ room|} tonight. Can you arrange that?"
        - "I live {hours|a long way} from here. {Do I get|Can you give me} a room for the night?"
      ask-comfort:
        - "That {could work|would do}. {Could|Can} I have {c} {while I wait|for the wait}?"
        - "I could take {f}. Any chance of {c} {for my trouble|in the meantime}?"
      refuse-to-stay:
        - "{I'm not paying for|I can't afford} a room myself, so tomorrow is out. Is there anything today?"
        - "Without a hotel I can't wait until tomorrow. {I need to leave today|It has to be today}."
      accept:
        - "{All right|OK}, I'll take {f}."
        - "{All right|OK}, {please book it|put me on that one}."
        - "{Fine|That will do}, I'll go with {f}."
      ask-refund:
        - "Then {I give up|forget the trip}. I'd like {a refund|my money back}{, please|}."
        - "{In that case|Then} I'll {cancel the trip|make my own way}. {Can|Could} I have a refund?"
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
      run-out:
        - "{I'm sorry|I'm very sorry}, I can't find you another flight of ours."
        - "I'm afraid I have nothing {more|else} to offer on our own flights."
      find-seat:
        - "{Yes|You're in luck}, there's {a seat|room} on {f}."
        - "{Let me check|One moment}. Yes, I can do that one."
      find-no-seat:
        - "{I'm sorry,|I'm afraid} {f} is {full|sold out}."
        - "{Let me check|One moment}. No, there are no seats left on that one."
      allow-partner:
        - "{Yes|Good news}, your ticket lets me move you to {f}, and it has a seat."
        - "I'm allowed to do that, and {they have a seat|there's room on it}. Shall I book it?"
      forbid-partner:
        - "{I'm sorry,|I'm afraid} our rules don't let me move you to another airline."
        - "I can't transfer your ticket to {f}. It's against our policy, {I'm afraid|I'm sorry}."
      grant-perk:
        - "{Certainly|Of course}, I can give you {p}."
        - "Yes, you're entitled to {p}."
        - "{Yes|No problem}, that's on us."
      substitute-comfort:
        - "I can't give you {c}, but {I can offer|you can have} {d}."
        - "Not {c}, I'm afraid. I can give you {d} instead."
      refuse-perk:
        - "{I'm sorry,|I'm afraid} I'm not allowed to give you {p}."
        - "{Unfortunately,|I'm sorry, but} our policy doesn't cover {p} for this cancellation."
      confirm:
        - "{Done|All set}. You're {booked|confirmed} on {f}. {Sorry for the trouble|Have a good trip}."
        - "Here's your new boarding pass{ for {f}|}. {Thank you for your patience|Safe travels}."
      refund:
        - "{Of course|Certainly}. The {fare|full amount} will go back to your card{ within a week|}."
        - "I've refunded your ticket. I'm sorry {we couldn't get you there|about all this}."
      give-credit:
        - "I can't refund {this fare|it in cash}, but I've {issued|given you} travel credit for the full amount."
        - "{I'm sorry,|Unfortunately,} our rules only allow travel credit. I've added it to your account."
words:
  afternoon: [this afternoon's flight, the 3 pm flight today]
  evening: [tonight's flight, the 9 pm flight tonight]
  dawn: [the first flight tomorrow, the 6 am flight tomorrow]
  midday: [tomorrow's midday flight, the noon flight tomorrow]
  partner: [the partner airline's flight today, today's partner flight]
  hotel: [a hotel room, a room for the night]
  meal: [a meal voucher, a food voucher]
  lounge: [a lounge pass, lounge access]
