about: A customer phones a restaurant to book a table for tomorrow.
ends-when: (over)
roles:
  customer:
    about: You are phoning a restaurant to book a table for tomorrow.
    private:
      wants-time: {pick: 1}
      party-of: {pick: 1}
      accepts-bar: {chance: 0.65}
      accepts-dearer: {chance: 0.65}
      accepts-bigger: {chance: 0.65}
      accepts-vip: {chance: 0.6}
      accepts-other-time: {chance: 0.7}
      proposes-times: {chance: 0.5}
    meanings:
      wants-time: "You want a table at {t}."
      party-of: "Your party has {n} people."
      accepts-bar: {true: You would sit at the bar., false: You will not sit at the bar.}
      accepts-dearer: {true: You would take a more expensive table., false: You will not take a more expensive table.}
      accepts-bigger: {true: You would take a bigger table., false: You do not want a bigger table.}
      accepts-vip: {true: You would pay for the VIP room., false: You will not pay for the VIP room.}
      accepts-other-time:
        true: You could come an hour earlier or later (11 am or 12 pm for lunch, 5 pm or 6 pm for dinner).
        false: You cannot come at any other time.
      proposes-times:
        when: (accepts-other-time)
        true: To change the time, name the new time yourself; do not ask what is free.
        false: To change the time, ask what else is free; do not name a time yourself.
    says:
      request-table:
        - "{Hello|Hi}, {may|can|could} I {reserve|book} a table for {n} people at {t} tomorrow?"
        - "{Hello|Hi}, I'd like a table for {n} at {t} tomorrow{, please|}."
        - "Do you have a table for {n} {people |}tomorrow at {t}?"
        - "{hello}, {I'm after|we need|I was hoping for} a table for {n} at {t} tomorrow."
        - "{Is there|Have you got|Would you have} {room|space} for {n} {of us |guests |}at {t} tomorrow?"
        - "A table for {n}{please}, tomorrow at {t}."
        - "{Good morning|Good afternoon}. {Can|Could} you {fit in|seat} {n} of us tomorrow at {t}?"
        - "{I'm calling|I'm ringing} {to book|about a table} for {n}, tomorrow at {t}."
      ask-bar:
        - "{Can|Could} we sit at the bar {then|instead}?"
        - "Would there be room for us at the bar?"
        - "{What|How} about seats at the bar?"
        - "{Is|And is} there {anything|space|a spot} at the bar{, by any chance|}?"
        - "We {don't mind|wouldn't mind} {eating|sitting} at the bar. Is that {free|possible}?"
        - "{Could|Can} you {seat|put} us at the bar{, perhaps|}?"
      ask-dearer:
        - "{Can|Could} I have a more expensive table{ then|}?"
        - "We'd pay more. Are any of your premium tables free?"
        - "Do you have any pricier tables left?"
        - "{What|How} about one of {the|your} {dearer|premium|pricier} tables?"
        - "{Would|Could} paying {extra|a little more} get us a table?"
        - "Is a {premium|more expensive} table {an option|still open}{, then|}?"
      ask-bigger:
        - "In {that|this} case, {can|could} I {reserve|book} a bigger table?"
        - "Would you have a larger table{ for us|}?"
        - "Is one of your bigger tables still {free|available}?"
        - "{Could|Can} you {put|seat} us at a {bigger|larger} table{ instead|}?"
        - "{What|How} about a table for a {larger|bigger} {group|party}?"
        - "A {large|big} table would {do|suit us} too. Is one free?"
      take-vip:
        - "{That's fine|No problem}, we'll take the VIP room."
        - "Yes, I want that{, please|}."
        - "The price is fine. Please book {it|the room} for us."
        - "{Go on then|Why not|That's all right}, we'll {have|go for} the VIP room."
        - "We {don't mind|can manage} the extra cost. {Please reserve it|Put us in there}."
        - "The VIP room {sounds lovely|will do nicely}{, thank you|}."
      decline-vip:
        - "No, the VIP room is too expensive for us."
        - "{Thanks, but|Sorry,} that's more than we want to spend."
        - "{No thanks|I think not}, {that's over|it's beyond} our budget."
        - "We'd rather not pay {for the VIP room|that much|the extra}."
        - "The VIP room is a bit {much|dear} for us{, I'm afraid|}."
      propose-time:
        - "{How|What} about {t}? That {works for|suits} us too."
        - "Could we come at {t} instead?"
        - "We could also do {t}. Is that possible?"
        - "{Is there|Would there be|Have you got} a table at {t} {instead|then}?"
        - "{What if|Suppose} we came at {t}?"
        - "We {can|could} move it to {t}, if {that helps|you have room}."
      ask-times:
        - "What other times {are available|do you have} around then?"
        - "Is anything free a little earlier or later?"
        - "When else could you fit us in?"
        - "{Do you have|Is there} {another time|a different time} {close to that|near then}?"
        - "We {can be|are a bit} flexible. {What's|Which times are} free?"
        - "{When|What time} {could|can} you {seat|take} us, then?"
      take-time:
        - "{All right|Good}, we'll take the table at {t}."
        - "{Yes|Great}, {t} {works for us|suits us fine}."
        - "All right, we want that time."
        - "{Perfect|Lovely|Fine}, {put us down for|let's say|book us for} {t}."
        - "We can {make|do|manage} {t}. {Please book it|Thank you}."
        - "{That suits us|That'll do nicely}, we'll come at {t}."
      thank:
        - "{Great|Perfect|Wonderful}, thank you{ very much|}. {Bye|See you tomorrow}!"
        - "Thanks for your help. {Goodbye|Bye}."
        - "That's {great|lovely}, we'll see you {then|tomorrow}. Bye."
        - "{great}, {thanks for sorting that out|thanks a lot|many thanks}. {bye}!"
        - "{thanks}, we're looking forward to {it|tomorrow}."
        - "{You've been very helpful|That's all I needed}. {See you tomorrow|Bye now}."
      give-up:
        - "{Never mind|That's a pity}, we'll try somewhere else. {Bye|Goodbye}."
        - "Then I'll have to leave it. Thanks anyway{, bye|}."
        - "{OK|All right}, maybe another day. {Goodbye|Bye}."
        - "{Oh well|No matter|What a shame}, we'll {eat|go|look} {elsewhere|somewhere else}. {bye}."
        - "{I'll leave it|We'll give it a miss} this time. Thanks for {checking|looking|trying}."
        - "{In that case|Then} we won't book{ after all|}. {Thanks all the same|Goodbye}."
    examples:
      request-table:
        - "I want to make a reservation for {n} at {t}."
        - "There are {n} of us. Can we come at {t}?"
        - "Is {t} available for a party of {n}?"
      ask-bar:
        - "Is there any space at the {bar|counter}?"
        - "We'd be happy to eat at the bar."
        - "A couple of bar stools would do, if you have them."
      ask-dearer:
        - "Is there a {nicer|fancier} table that costs more?"
        - "I don't mind paying extra for a table."
        - "What about your {high-end|top-priced} tables?"
        - "Could we upgrade to a premium table?"
      ask-bigger:
        - "What about a table with more seats?"
        - "We'd take a large table, if there is one."
        - "Could you put us at a table meant for more people?"
      take-vip:
        - "Yes, book the VIP room."
        - "We'll pay the extra."
        - "The private room sounds good."
      decline-vip:
        - "No thanks, not the VIP room."
        - "We can't afford that."
        - "I'd rather not pay more for a room."
      propose-time:
        - "Is {t} free?"
        - "Do you have a table at {t}, then?"
        - "Let's make it {t}."
      ask-times:
        - "Which {times|slots} are still open?"
        - "Could we come at another time?"
        - "When do you have a free table?"
      take-time:
        - "{t} is fine, please book it."
        - "Yes, we'll come then."
        - "That time is good for us."
      thank:
        - "Thank you, see you at the restaurant."
        - "Much appreciated. Have a nice day."
      give-up:
        - "Forget it, we'll find another restaurant."
        - "Then we won't book. Goodbye."
        - "None of that works for us, so I'll leave it."
  server:
    about: You answer the phone at a restaurant and take bookings for tomorrow.
    private:
      table-free: {chance: 0.25}
      bar-free: {chance: 0.3}
      dearer-free: {chance: 0.3}
      bigger-free: {chance: 0.2}
      vip-free: {chance: 0.5}
    meanings:
      table-free: {true: "An ordinary table is free at {t}.", false: "No ordinary table is free at {t}."}
      bar-free: {true: There are seats at the bar., false: There are no seats at the bar.}
      dearer-free: {true: You can offer a more expensive table., false: You cannot offer a more expensive table.}
      bigger-free: {true: A bigger table is free., false: No bigger table is free.}
      vip-free:
        true: The VIP room is free. It costs more; offer it if you are asked for a bigger table and have none.
        false: The VIP room is taken.
    says:
      grant-table:
        - "{Certainly|Of course}, I've {booked|reserved} a table for {n} at {t}."
        - "Yes, {t} is fine. I've put you down for {n}."
        - "{No problem|You're in luck|With pleasure}, a table for {n} is yours at {t}."
        - "{We do have room|We have space} at {t}, so that's {booked|reserved} for {n}."
        - "Yes, {that's free|I can do that}. {You're booked in|I've saved you a table}."
      refuse-table:
        - "{Sorry|I'm sorry}, we don't have a table at {t}."
        - "I'm afraid our regular tables are all {reserved|taken} at {t}."
        - "{Sorry|Unfortunately}, we don't have a table at that time."
        - "{sorry} {every ordinary table is|the dining room is fully} booked at {t}."
        - "{sorry} {there's no|I can't find a} {regular|standard} table for {t}."
        - "Our {usual|regular} tables have {all gone|been snapped up} for {t}{, sorry|}."
      grant-bar:
        - "Yes, there's room at the bar. I've saved you the seats."
        - "{Certainly|Of course}, I've {booked|reserved} seats at the bar for you."
        - "The bar {is free|has room}, so I've {put you down there|held the seats}."
        - "{No problem|You're in luck}, {those|the bar} seats are yours."
      refuse-bar:
        - "{Sorry|I'm sorry}, we don't have any seats at the bar."
        - "I'm afraid the bar is {full|fully booked} {too|as well}."
        - "{sorry} every {seat|stool} at the bar is {taken|spoken for}."
        - "There's no {space|room} at the bar either{, I'm afraid|, sorry}."
      grant-dearer:
        - "Yes, one of our premium tables is free. It's yours."
        - "{Certainly|Of course}, I've {booked|reserved} a premium table for you."
        - "{You're in luck|As it happens}, one is {left|free}. I've {reserved|held} it for you."
        - "I {do have|can give you} a premium table, and it's now {booked|yours}."
      refuse-dearer:
        - "{My apologies|I'm sorry}, I can't offer you one of those."
        - "I'm afraid our premium tables are {all |}{taken|reserved} too."
        - "{sorry} the {dearer|pricier|premium} tables {have gone|are booked} as well."
        - "I have no premium table {to give you|left}{, I'm afraid|, sorry}."
      grant-bigger:
        - "Yes, a bigger table is free. I've {booked|reserved} it for you."
        - "{Certainly|Of course}, I've put you down for a large table."
        - "{You're in luck|As it happens}, a {large|bigger} one is left. {It's yours|I've held it}."
        - "I {do have|can give you} a larger table, and it's now {booked|reserved}."
      refuse-bigger:
        - "{Sorry|I'm sorry}, all of our bigger tables are {taken|booked}."
        - "I'm afraid we have nothing larger {left|available} either."
        - "{sorry} the {large|big} tables {have gone|are spoken for} too."
        - "There isn't a bigger one {free|left}{, I'm afraid|, sorry}."
      offer-vip:
        - "We have a VIP room, but it's more expensive."
        - "Only our VIP room, which costs {extra|a bit more}. Would you like it?"
        - "{Those are taken|None is left}, but the VIP room is free{ at extra cost| for a surcharge}."
        - "I {can|could} offer the VIP room, {though it costs more|at a higher price}."
      acknowledge:
        - "{I understand|Of course}. Is there anything else I can check?"
        - "No problem. Would anything else work for you?"
        - "{That's quite all right|Fair enough|Not to worry}. {What else|Anything else} {can|shall} I {try|look for}?"
        - "{Understood|I see}. {Shall I|Would you like me to} try something else?"
      grant-time:
        - "Yes, {t} is free. I've {booked|reserved} it for you."
        - "{Certainly|That works}, I've put you down for {t}."
        - "{We do have room|There is a table} at {t}, {and it's yours|so you're booked in}."
        - "{No problem|You're in luck}, I've {moved you to|booked you for} {t}."
      refuse-time:
        - "{Sorry|I'm sorry}, we're {full|fully booked} at {t} {too|as well}."
        - "I'm afraid there's no table at {t} either."
        - "{sorry} {t} {has gone|is booked up} {too|as well}."
        - "I have nothing for {t} either{, I'm afraid|, sorry}."
      offer-time:
        - "We {still |}have a table free at {t}."
        - "I could {offer you|fit you in at} {t}. Would that suit you?"
        - "{There's|I do have} {one table|a table|space} {left |}at {t}{, if that helps|}."
        - "Would {t} {do|work for you|be any good}? That's {still free|open}."
      refuse-times:
        - "{Sorry|I'm sorry}, nothing else is free around that time."
        - "I'm afraid we have no other times close to that."
        - "{sorry} we're {full|booked up} {both before and after|either side of that}."
        - "{sorry} I can't {find|see} another {time|slot} near that."
      confirm:
        - "{OK|Very good}, I've written down your reservation."
        - "{Excellent|All right}, that's booked for you."
        - "{Lovely|Thank you|Splendid}, {you're booked in|it's all arranged|your booking is made}."
        - "{That's|It's} {in the book|reserved for you}{ now|}. {See you tomorrow|We'll expect you}."
    examples:
      grant-table:
        - "Yes, we have a table for you at {t}."
        - "That's available. Your table for {n} is booked."
        - "Sure, I have one free then."
      refuse-table:
        - "We're fully booked at {t}."
        - "There are no tables left then."
        - "I can't seat you at that hour."
      grant-bar:
        - "The bar is free, so you're booked there."
        - "Yes, I can give you {stools|places} at the counter."
      refuse-bar:
        - "All the bar {stools|seats} are taken."
        - "There's no room at the counter."
      grant-dearer:
        - "We do have a more expensive table, and I've booked it."
        - "Yes, I can upgrade you to a pricier table."
      refuse-dearer:
        - "The more expensive tables are gone as well."
        - "No, there are no pricier tables left."
      grant-bigger:
        - "We have a larger table, and it's yours."
        - "Yes, there's a big one available."
      refuse-bigger:
        - "We have no large tables free."
        - "The big tables are gone too."
      offer-vip:
        - "No bigger tables, but the VIP room is free for an extra charge."
        - "I could give you our private room at a higher price."
        - "Would you like the VIP room? There's a surcharge."
      acknowledge:
        - "That's all right. What else can I try for you?"
        - "Understood."
      grant-time:
        - "We have a table at {t}, so you're booked."
        - "Yes, that time is available."
      refuse-time:
        - "{t} is taken as well."
        - "No, we have nothing then either."
      offer-time:
        - "There's an opening at {t}."
        - "How about {t}?"
        - "The only other time I have is {t}."
      refuse-times:
        - "All the other {times|slots} are booked."
        - "No, there's nothing earlier or later."
      confirm:
        - "Your reservation is confirmed."
        - "You're all set. We look forward to seeing you."
        - "Done, the {table|room} is yours."
words:
  t11: [11 am, 11 o'clock, 11:00]
  t12: [12 pm, 12 o'clock, noon, 12:00]
  t17: [5 pm, 5 o'clock, 17:00]
  t18: [6 pm, 6 o'clock, 18:00]
  two: [two, 2]
  four: [four, 4]
  six: [six, 6]
