about: A customer phones a restaurant where each time and seating is free or not by itself.
ends-when: (over)
roles:
  customer:
    about: You are phoning a restaurant to book a table for tomorrow. Start by saying how many you are.
    private:
      party-of: {pick: 1}
      accepts-time:
        one-of:
          - [t1230]
          - [t1300]
          - [t1830]
          - [t1900]
          - [t1930]
          - [t1200, t1230]
          - [t1230, t1300]
          - [t1300, t1330]
          - [t1730, t1800]
          - [t1800, t1830]
          - [t1830, t1900]
          - [t1900, t1930]
          - [t1930, t2000]
          - [t2000, t2030]
          - [t2030, t2100]
          - [t1200, t1230, t1300]
          - [t1230, t1300, t1330]
          - [t1730, t1800, t1830]
          - [t1800, t1830, t1900]
          - [t1830, t1900, t1930]
          - [t1900, t1930, t2000]
          - [t1930, t2000, t2030]
          - [t2000, t2030, t2100]
      accepts-seating: {pick: [1, 3]}
    meanings:
      party-of: "Your party has {n} people."
      accepts-time: "You can come at {t}."
      accepts-seating: "You would sit {s}."
    says:
      call:
        - "{Hello|Hi}, I'd like to {book|reserve} a table for {n} tomorrow."
        - "{Hello|Good morning}, could I make a booking for {n} people?"
      request:
        - "{Could|Can} we sit {s} at {t}?"
        - "Do you have {anything|a table} {s} at {t}?"
        - "We'd like {t}, {s}, if possible."
      take:
        - "{Yes|Great}, {t} {s} is fine."
        - "{That works|That suits us}, we'll take it."
      decline-time:
        - "{Sorry|No}, we can't make {t}."
        - "I'm afraid that time doesn't {work for|suit} us."
      decline-seating:
        - "{Sorry|No}, we don't want to sit {s}."
        - "I'm afraid we'd rather not sit there."
      thank:
        - "{Great|Perfect}, thank you. {Bye|See you tomorrow}!"
        - "Thanks for your help. {Goodbye|Bye}."
      give-up:
        - "{Never mind|That's a pity}, we'll try somewhere else. {Bye|Goodbye}."
        - "Then I'll have to leave it. Thanks anyway."
    examples:
      call:
        - "There are {n} of us, and we need a table tomorrow."
        - "A reservation for a party of {n}, please."
      request:
        - "Is anything free {s} at {t}?"
        - "{t} {s}, please."
        - "How about {s} at {t}?"
      take:
        - "Sure, {t} is good."
        - "We'd be happy {s}."
        - "Yes, book that."
      decline-time:
        - "{t} is too {late|early} for us."
        - "We need an {earlier|later} time than that."
        - "The place is fine, but the time is no good."
        - "We can't come then."
      decline-seating:
        - "Not {s}, thanks."
        - "The time is fine, but we don't like that {spot|seating}."
        - "It's too {noisy|cold|cramped} {s}."
        - "We'd prefer to sit somewhere else."
      thank:
        - "Thank you, see you at the restaurant."
        - "Much appreciated. Have a nice day."
      give-up:
        - "Forget it, we'll find another restaurant."
        - "Then we won't book. Goodbye."
  server:
    about: >-
      You answer the phone at a restaurant and take bookings for tomorrow. If a wish is not free, you may offer
      the same seating half an hour earlier or later, or at the same time swap window and terrace, or booth and bar.
    private:
      free: {chance: 0.35}
    meanings:
      free: "There is room {s} at {t}."
    says:
      ask-wishes:
        - "{Certainly|Of course}. What time, and where would you like to sit?"
        - "{With pleasure|Sure}. Which time and seating did you have in mind?"
      grant:
        - "{Yes|Certainly}, I've {booked|reserved} you a place {s} at {t}."
        - "Yes, that's free. I've put you down for {t}."
      refuse:
        - "{Sorry,|I'm afraid} there's nothing {s} at {t}."
        - "{Sorry|Unfortunately}, that's already {taken|booked}."
      offer-time:
        - "Not at {t}, I'm afraid, but I could do {u}."
        - "{Sorry, that's taken|That's booked}. Would {u} {s} suit you?"
      offer-seating:
        - "There's nothing {s} then, but I could seat you {r}."
        - "{Sorry, that's taken|That's booked}. At {t} I have room {r}."
      ask-alternative:
        - "{I understand|No problem}. What else would suit you?"
        - "{I see|All right}. Is there anything else I can check?"
      confirm:
        - "{Very good|Excellent}, that's booked for you."
        - "{OK|All right}, I've written down your reservation."
    examples:
      ask-wishes:
        - "When would you like to come, and which seats?"
        - "Do you have a time and a seating preference?"
      grant:
        - "That's available, and it's yours."
        - "I have a table {s} at {t}, so you're booked."
        - "Done, that's reserved for you."
      refuse:
        - "We're fully booked at {t}."
        - "I have no table {s} then."
        - "That isn't available."
      offer-time:
        - "{t} is full, but {u} is free."
        - "How about {u} instead?"
        - "I have a table {s} at {u}."
      offer-seating:
        - "It's full {s}, but there's a table {r}."
        - "Would you sit {r} instead?"
        - "I can offer {t} {r}."
      ask-alternative:
        - "What would you like instead?"
        - "Shall I try another time or another table?"
      confirm:
        - "Your reservation is confirmed."
        - "You're all set. We look forward to seeing you."
        - "Done, the table is yours."
words:
  t1200: [12:00, 12 pm]
  t1230: [12:30, 12:30 pm]
  t1300: [13:00, 1 pm]
  t1330: [13:30, 1:30 pm]
  t1730: [17:30, 5:30 pm]
  t1800: [18:00, 6 pm]
  t1830: [18:30, 6:30 pm]
  t1900: [19:00, 7 pm]
  t1930: [19:30, 7:30 pm]
  t2000: [20:00, 8 pm]
  t2030: [20:30, 8:30 pm]
  t2100: [21:00, 9 pm]
  window: [by the window]
  terrace: [on the terrace, outside]
  booth: [in a booth]
  bar: [at the bar]
  two: [two, 2]
  three: [three, 3]
  four: [four, 4]
  six: [six, 6]
