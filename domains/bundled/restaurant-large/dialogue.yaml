about: A customer phones a restaurant where each time and seating is free or not by itself.
ends-when: (over)
roles:
  customer:
    about: >-
      You are phoning a restaurant to book a table for tomorrow. Say how many you are, and when and where you would like to sit.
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
    keeps-floor:
      call: request
      decline-time: [request, give-up]
      decline-seating: [request, give-up]
    says:
      call:
        - "{Hello|Hi}, I'd like to {book|reserve} a table for {n} tomorrow."
        - "{Hello|Good morning}, could I make a booking for {n} people?"
        - "{Hello|Hi there}, {we need|I'm after} a table for {n} tomorrow."
      request:
        - "{Could|Can} we sit {s} at {t}?"
        - "Do you have {anything|a table} {s} at {t}?"
        - "We'd like {t}, {s}, if possible."
        - "{Is there|Have you got} {room|space} {s} at {t}?"
        - "{What|How} about {t}, {s}?"
        - "{I was hoping|We'd love} to {sit|eat} {s} at {t}."
        - "Would {t} {s} be {possible|free}?"
      call + request:
        - "{Hello|Hi}, {I'd like|we need|I'm after} a table for {n} tomorrow at {t}, {s}."
        - "{Hello|Good morning}, {can|could} I book for {n} people {s} at {t} tomorrow?"
        - "{Do you have|Is there} room for {n} of us {s} tomorrow at {t}?"
      take:
        - "{Yes|Great}, {t} {s} is fine."
        - "{That works|That suits us}, we'll take it."
        - "{That'll do|Lovely|Fine by us}, {put us down for|let's say} {t}."
        - "{All right|Why not}, we're happy {s}."
      decline-time:
        - "{Sorry|No}, we can't make {t}."
        - "I'm afraid that time doesn't {work for|suit} us."
        - "{Hmm|Ah}, {t} is {no good|awkward} for us."
        - "We {couldn't|won't be able to} come {then|at that time}."
      decline-seating:
        - "{Sorry|No}, we don't want to sit {s}."
        - "I'm afraid we'd rather not sit there."
        - "{Thanks, but|To be honest,} we wouldn't {enjoy|like} sitting {s}."
        - "That {spot|seating} isn't {for us|what we want}{, sorry|}."
      thank:
        - "{Great|Perfect}, thank you. {Bye|See you tomorrow}!"
        - "Thanks for your help. {Goodbye|Bye}."
        - "{Wonderful|Lovely|Excellent}, we're looking forward to {it|tomorrow}."
        - "{Many thanks|Thanks a lot}, {that's all I needed|you've been very helpful}."
      give-up:
        - "{Never mind|That's a pity}, we'll try somewhere else. {Bye|Goodbye}."
        - "Then I'll have to leave it. Thanks anyway."
        - "{Oh well|No matter}, we'll {eat|look} elsewhere. Thanks for {checking|trying}."
        - "{In that case|Then} we won't book{ after all|}. {Goodbye|Bye}."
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
        - "{Gladly|No problem}. When would you like to come, and {which seats|where shall I put you}?"
      grant:
        - "{Yes|Certainly}, I've {booked|reserved} you a place {s} at {t}."
        - "Yes, that's free. I've put you down for {t}."
        - "{You're in luck|No problem}, a table {s} is yours at {t}."
        - "We {do have room|have space} then, so {you're booked in|it's reserved}."
      refuse:
        - "{Sorry,|I'm afraid} there's nothing {s} at {t}."
        - "{Sorry|Unfortunately}, that's already {taken|booked}."
        - "{Sorry,|Unfortunately,} we're {full|booked up} {s} at {t}."
        - "I {have no|can't find a} table {s} for {t}{, I'm afraid|}."
        - "{I'm afraid|I'm sorry,} {that one has gone|someone has that table|I can't do that}."
      offer-time:
        - "Not at {t}, I'm afraid, but I could do {u}."
        - "{Sorry, that's taken|That's booked}. Would {u} {s} suit you?"
        - "We're full at {t}, but {I have|there's} a table {s} at {u}."
        - "The {nearest|closest} I have {s} is {u}."
        - "{Could|Can} you make {u} instead? {We're full|I have nothing} at {t}."
      offer-seating:
        - "There's nothing {s} then, but I could seat you {r}."
        - "{Sorry, that's taken|That's booked}. At {t} I have room {r}."
        - "It's {full|all taken} {s}, but {there's space|I have a table} {r}."
        - "{At that time|For {t}} I can {only|still} seat you {r}."
        - "{Would you mind|How about} sitting {r} instead?"
      ask-alternative:
        - "{I understand|No problem}. What else would suit you?"
        - "{I see|All right}. Is there anything else I can check?"
        - "{Fair enough|Not to worry}. {What else shall I try|Do you have a second choice}?"
      confirm:
        - "{Very good|Excellent}, that's booked for you."
        - "{OK|All right}, I've written down your reservation."
        - "{Lovely|Thank you|Splendid}, {you're booked in|it's all arranged}."
        - "{That's|It's} in the book. {See you tomorrow|We'll expect you}."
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
