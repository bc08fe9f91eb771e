# How the caller and the desk talk. See docs/wording.md.
details:
  people: {of: caller, from: 1 to 10, called: party size, weights: {1: 0.7, 2: 4, 3: 2, 4: 3, 5: 1.5, 6: 2}, needed-by: [confirm, refuse, offer-time, offer-date, offer-venue]}
  first_name: {of: caller, fake: first_name, locale: [en_US, en_GB, en], needed-by: confirm}
  last_name: {of: caller, fake: last_name, locale: [en_US, en_GB, en_IE, de_DE], needed-by: confirm}
  phone: {of: caller, fake: phone_number, locale: en_GB, called: phone number, needed-by: confirm}

personas:
  caller: all
  desk: {manner: {plain: 5, terse: 2, chatty: 3}}

forms:
  people:
    party:
      any: ["{it}", "{it}", "{it} people", "{it} people", "{it} people", "{it} guests", "{it} adults", "{it} persons", "a party of {it}", "a group of {it}", "the {it} of us"]
      1: [one, "1", one person, 1 person, myself, just me]
    heads:
      any: ["{it}", "{it} people", "{it} people", "{it} of us", "{it} of us", "{it} adults", "{it} in total", "{it} altogether", "{it} in the party"]
      1: [just me, only me, just myself, one person, only one]
    covers:
      any: ["{it}", "{it} people", "{it} guests", "a party of {it}"]
      1: [one, one person, one guest]
    company:
      any: ["{it} of us", "{it} friends from work", "our family of {it}"]
      1: [me on my own, myself alone]
      2: [me and my wife, my husband and I, me and a friend, my partner and me, me and my dad, myself and one other, a couple]
      3: [me and two friends, my parents and me, 2 adults and 1 child, myself and two colleagues, me plus two]
      4: [me and three friends, two couples, 2 adults and 2 kids, myself and three others, me plus 3]
      5: [me and four friends, 3 adults and 2 children, myself plus four, two adults and three kids]
      6: [three couples, 4 adults and 2 children, me and five others, half a dozen of us]
      7: [me and six colleagues, 5 adults and 2 kids, myself plus 6]
      8: [four couples, 6 adults and 2 children, me and seven friends]

phrases:
  want: ["I'd like", "I would like", "I want", "I need", "I'm after", "We'd like", "I was hoping for", "We need", "I'm looking for"]
  want-to: ["I'd like to", "I would like to", "I want to", "I need to", "I'm hoping to", "We'd like to", "I'm calling to", "I was hoping to", "I'm trying to", "We want to"]
  can-i: [Can I, Could I, May I, Can we, Could we, Is it possible to, Would it be possible to, Am I able to]
  can-you: [Can you, Could you, Would you, Could you please, Would you be able to, Any chance you could]
  book: [book a table, reserve a table, make a reservation, make a booking, get a table, book, have a table, get a reservation, book a spot]
  table: [a table, a table, a table, a reservation, a booking]
  hunt: ["I'm looking for", "I'm after", "I'd like", "We fancy", "I want", "I'm trying to find", "We're in the mood for", "I need", "We were thinking of", "I'm interested in"]
  find-me: [Can you find me, Could you suggest, Do you know, Is there, Can you recommend, Have you got, Could you look up, Would you know of]
  place: [restaurant, place, restaurant, spot]
  eatery: ["{food} food", "a good {food} {place}", "somewhere that does {food} food", "a place serving {food} food", "some {food} cuisine"]
  a-place: ["a good {food} {place}", "somewhere that does {food} food", "a {place} that serves {food} food", "a decent {food} restaurant"]
  in-area: ["in the {area}", "in the {area} of town", "around the {area}", "somewhere in the {area}"]
  at-price: ["in the {price} price range", "on the {price} side", "in the {price} range"]
  at-time: ["at {time}", "at {time.hour}", "at {time.hour}", "around {time.hour}", "at about {time.hour}", "for {time}"]
  for-party: [" for {people.party}", ""]
  under-name: [" under {first_name} {last_name}", " under the name {first_name} {last_name}", " in the name of {first_name} {last_name}", " for {first_name} {last_name}", "", ""]
  their-name: [" under {first_name} {last_name}", " in the name of {last_name}", "", ""]
  full-name: ["{first_name} {last_name}"]
  on-date: ["{date.on}", "{date.on}", "for {date.day}"]
  when: ["{on-date} {at-time}", "{at-time} {date.on}", "{on-date}, {time}", "{on-date} at {time}"]
  slot: ["{for-party} {when}", " {when}{for-party}", " {on-date}{for-party} {at-time}"]
  if-so: ["", "", ", if possible", ", if you can", ", ideally", ", please", ", if that's doable"]
  sounds-good: [sounds good, sounds great, sounds perfect, will do nicely, works for me, is fine, sounds like just the thing, should be fine]
  yes: ["Yes,", "Yeah,", "Yes please,", "Sure,", "OK,", "Yep,", "Oh good,", "Go on then,", "All right,"]
  no: ["No,", "No, sorry,", "Sorry,", "Hmm, no,", "I'm afraid", "Ah,", "Unfortunately", "Nope,"]
  oops: ["Sorry,", "Oh, wait,", "No, hang on,", "Actually,", "Oops,", "My mistake,", "Sorry, I got that wrong,", "Scratch that,", "What am I saying,"]
  by-the-way: ["By the way,", "Quick question,", "Before I forget,", "Just wondering,", "One thing first,", "Oh, and", "While I have you,", "Out of interest,"]
  landmark: [Victoria Park, Central Station, Castle Hill, Market Square, the Grand Hotel, Queen Street, Northgate, the Royal Theatre, Riverside Walk, Old Town]
  their-party: [" for {people.covers}", ""]
  full: [fully booked, full, booked up, completely full, all booked, solidly booked]
  would-it: ["Would that work?", "Would that suit you?", "Is that any good?", "Shall I take it?", "How does that sound?", "Any use to you?", "Could you manage that?", "Do you want it?", "Would you like that instead?"]
  about-it: ["It serves {venue.food} food", "They do {venue.food} cooking", "It's in the {venue.area}", "You'll find it at {venue.address}", "It's over in the {venue.area} of town", "Their kitchen is {venue.food}"]
  what-else: ["Is there another time you could do?", "What other time would suit you?", "Would you like to try a different time?", "Shall I try something else?", "Can you be flexible at all?", "Do you have a second choice?"]
  drop-wish: ["Shall I widen the search?", "Could you be flexible on that?", "Would something else do?", "Do you want me to try without one of those?", "Is there anything you could drop?"]

roles:
  caller:
    says:
      ask-for:
        - "{want-to} {book} at {venue}{for-party}{please}."
        - "{can-i} {book}{for-party} at {venue}{please}?"
        - "{want} {table}{for-party} at {venue}."
        - "{can-you} get {me|us} {table} at {venue}{for-party}?"
        - "{I'm calling|I'm ringing|It's} about {table} at {venue}."
        - "Do you {take bookings|handle reservations} for {venue}? {I'd love to eat there|That's where I want to go}."
        - "{A friend recommended|I keep hearing about|I've read good things about} {venue}, {so I'd like|and I want} {table} there{for-party}."
        - "{venue}{please}{. Table for {people.party}|}."
        - "{This is|My name is|I'm|It's} {full-name}{,|} and {I'd like|I need|I want} {table} at {venue}{for-party}."
        - "{want} {table} at {venue}{under-name}."
        - "{Is there|Would there be} any chance of {table}{for-party} at the {restaurant|place} called {venue}?"
      ask-for after ask-venue:
        - "{venue}{please}."
        - "{At|I was thinking of|It's for|We'd like to go to|The one called|I had my heart set on} {venue}{if-so}."
        - "{I'd like|We want} to {eat|dine|book} at {venue}{for-party}."
      ask-for + name-date:
        - "{want-to} {book} at {venue} {on-date}{for-party}."
        - "{can-i} {book}{for-party} at {venue} {on-date}{please}?"
        - "{Does|Would} {venue} have {anything|a table|any space|room}{for-party} {on-date}?"
        - "{^table} at {venue} {on-date}{for-party}{please}."
        - "{want} {table} {on-date} at {venue}{under-name}."
      ask-for + name-time:
        - "{want-to} {book} at {venue} {at-time}{for-party}."
        - "{can-you} {get|book|find} {me|us} {table}{for-party} {at-time} at {venue}?"
        - "{want} the {time} {sitting|slot} at {venue}{for-party}."
      ask-for + name-date + name-time:
        - "{want-to} {book} at {venue}{slot}{please}."
        - "{can-i} {book}{slot} at {venue}?"
        - "{want} {table} at {venue}{under-name}{slot}."
        - "{Is there|Do you have|Have you got} {a table|anything|space} at {venue}{slot}?"
        - "{venue}, {date.day}, {time}{, {people.heads}|}{please}."
        - "{Please book|Book|Please reserve} {venue}{slot}."
      seek:
        - "{hunt} {eatery} {in-area}, {at-price}."
        - "{find-me} {a-place} {in-area}, {something|ideally|preferably} {at-price}?"
        - "{hunt} something {at-price}: {food} {food|cooking}, {in-area}."
        - "{^food} food, {in-area}, {at-price}{please}."
        - "{want} {table}{for-party} at {a-place}. {It should be|It has to be|Preferably} {in-area} and {at-price}."
        - "What {have you got|is there|can you suggest} {in-area} for {food} food {at-price}?"
      seek-in-area:
        - "{hunt} {eatery} {in-area}."
        - "{find-me} {a-place} {in-area}?"
        - "{Are there any|Do you list any|What about} {food} {restaurants|places} {in-area}?"
        - "{We're staying|I work|I'll be|We live} {in-area}, and {we'd love|I feel like|I could really go for} some {food} food."
        - "{want} {table}{for-party} at {a-place} {in-area}. {Any price is fine|The price doesn't matter|I don't mind what it costs}."
        - "{^food}, {in-area}{please}."
      seek-in-area after find-none:
        - "{Never mind|Forget|I can be flexible on} the price, then. {Anything|Is there anything} {food} {in-area}?"
        - "{What if|Suppose} {the cost doesn't matter|I don't mind the price}, as long as it's {food} and {in-area}?"
        - "{In that case|OK then|All right}, just {find me|look for|try} {a-place} {in-area}."
      seek-at-price:
        - "{hunt} {eatery}, {at-price}."
        - "{find-me} {a-place} {at-price}?"
        - "{hunt} {food} food {at-price}, {anywhere in town|and I don't mind where|in any part of town}."
        - "{want} {table}{for-party} at {a-place}, {something|preferably} {at-price}."
        - "Which {food} {places|restaurants} {are|do you have} {at-price}?"
      seek-at-price after find-none:
        - "{Never mind|Forget about|I'm not fussy about} the area, then. {Anything|Is there anything} {food} {at-price}?"
        - "{We can travel|I could drive|Another part of town is fine}, as long as it's {food} and {at-price}."
        - "{In that case|OK then|All right}, {try|look for} {food} food {at-price} {anywhere|wherever it is}."
      seek-food:
        - "{hunt} {eatery}{if-so}."
        - "{find-me} {a-place}?"
        - "Where {can I|could we|do people go to} get {good|decent|proper} {food} food {around here|in this town}?"
        - "{want-to} {book}{for-party} {somewhere that serves|at a place that does} {food} food."
        - "{My name is|This is|It's} {full-name}{ here|}{,|} and {I'm after|I'm looking for|I'd like} {eatery}."
        - "{^food} food{please}. {Anywhere will do|I don't mind where|Any area is fine}."
        - "{I've got a craving for|I've never tried|My family loves} {food} food, so {what do you suggest|where should I book|what have you got}?"
      seek-food after find-none find-none-in-area find-none-at-price:
        - "{In that case|OK then|Well}, {any|whichever} {food} {place} {will do|is fine|you have}."
        - "{What|How} about {food} food {anywhere at all|with no other conditions|wherever you can find it}?"
        - "{Forget the rest|I won't be fussy|Let's keep it simple}, {just find me|just look for|I only want} {eatery}."
      choose:
        - "{venue} {sounds-good}."
        - "{yes} {let's try|let's go with|I'll go for|we'll take|I like the sound of} {venue}."
        - "That {one |}{sounds-good}."
        - "{great}, {I'd like to|let's|I want to|I'd love to} {book|reserve a table|eat} there{for-party}."
        - "{can-you} {book|reserve|get us a table at} {that one|that place|{venue}}{for-party}?"
        - "{I've been meaning to try|I've heard good things about|I've walked past} {that place|{venue}}, so {yes please|let's do that|go ahead}."
        - "{yes} {please book it|book me in there|reserve it for me}{for-party}{under-name}."
      choose + name-date:
        - "{great}, {can I|could we} {book} there {on-date}{for-party}?"
        - "{venue} {sounds-good}, and {it's|we'd want it|that would be} {on-date}."
        - "{yes} {try|book|let's have} {venue}{for-party} {on-date}{please}."
        - "{Do they have|Have they got} {a table|anything|room}{for-party} {on-date}? {I'd take it|That place {sounds-good}}."
      choose + name-time:
        - "{great}, {I'd like|we'd like|let's get} {table} there {at-time}{for-party}."
        - "{yes} {see if they can do|ask them for|book it for} {time}{please}."
      choose + name-date + name-time:
        - "{great}, {I'd like|we'll have|please get me|I need} {table} there{slot}."
        - "{yes} {book|reserve|try} {venue}{under-name}{slot}."
        - "That {sounds-good}. {Do they have|Is there|Can they do} a table{slot}?"
        - "{can-you} {book|reserve} {it|that one|{venue}}{slot}?"
      name-date:
        - "{want} {table}{for-party}{under-name} {on-date}{if-so}."
        - "{can-i} {book} {on-date}{for-party}?"
        - "{want-to} {book}{ somewhere|} {on-date}{for-party}."
        - "{Is there|Do you have|Have you got} {anything|a table} {free|available} {on-date}?"
        - "{We're planning|I'm organising|I'm arranging} a meal{ out|} {date.on}{, and we need a table|}."
        - "{This is|My name is|I'm} {full-name}{.|,| and} I {need|want|would like} {table} {on-date}."
      name-date continued:
        - "{It's|That's|It would be|The booking is|We want it|I need it} {on-date}."
        - "{The day|The date} {I have in mind|we want|I'm after} is {date.day}."
        - "{We're thinking of|I'm aiming for|Let's say} {date.day}{for-party}."
      name-date after ask-date:
        - "{^date.day}{please}."
        - "{^date.day}{if-so}."
        - "{^date.on}{please}."
        - "{It's|We'd like to come|I want to go|We'll be in town|The dinner is|The get-together is} {date.on}."
        - "{For|It's for|That would be|Let's say|Make it|I was thinking|We'd like|Put it down for} {date.day}{please}."
        - "{^date.day} {would be best|would be ideal|suits us|is the day|works for me|if they have room}."
        - "{Is {date.day}|Would {date.day} be} {possible|available|an option}?"
        - "{^date.day}, for {people.party}."
        - "{It's a birthday|It's our anniversary|I have visitors coming|It's my day off}, so {it has to be|I'm hoping for|ideally} {date.day}."
      name-date after refuse decline-time decline-date:
        - "{What|How} about {date.day}{ instead| then|}?"
        - "{can-you} {try|check|look at} {date.day}{ instead|}?"
        - "{Let's change|Change|Switch} the {day|date} to {date.day}{please}."
        - "{We could|I could|We can} {also |}{do|manage|make} {date.day}."
        - "Is {date.day} {any better|less busy|a possibility}?"
      name-date + name-time:
        - "{want} {table}{slot}."
        - "{can-i} {book}{slot}?"
        - "{want-to} {book}{under-name}{slot}."
        - "{Is there|Do you have} {anything|a table}{slot}?"
      name-date + name-time continued:
        - "{It's|That's|It would be|We want it|I need it} {when}."
        - "{want} {table}{slot}."
        - "{^date.day} {at-time}{for-party}{please}."
      name-date + name-time after ask-date:
        - "{^date.day} {at-time}{for-party}{please}."
        - "{It's|It would be|We want it} {when}."
        - "{^time}, {date.day}{if-so}."
        - "{Could|Can} we {do|have|say} {date.day}, {at-time}?"
      name-date + name-time after refuse decline-time decline-date:
        - "{What|How} about {date.day} {at-time}{ instead| then|}?"
        - "{can-you} {try|check|look at} {date.day} {at-time}?"
        - "{We could|I could|We can} {do|manage|make} {time} if it's {on-date}."
        - "{Let's try|Then make it|Move it to} {date.day}, {time}."
      name-time:
        - "{want} {table}{for-party} {at-time}{if-so}."
        - "{can-i} {book}{for-party} {at-time}?"
        - "{want-to} {book}{ somewhere|} {at-time}{for-party}."
        - "{want} {table}{under-name} {at-time}{for-party}."
        - "{Is there|Do you have} {anything|a table} {free|available} {at-time}?"
      name-time continued:
        - "{We'd|I'd} like to {come|eat|arrive|be seated} {at|around|at about} {time.hour}."
        - "{The time|The slot} {I have in mind|we want|I'm after} is {time}."
        - "{^time} {would be ideal|would be good|suits us best|is what I had in mind}."
      name-time after ask-time:
        - "{^time}{please}."
        - "{^time}{if-so}."
        - "{At|Around|About|Let's say|Make it|I was thinking|We'd like|Put us down for|Try} {time}{please}."
        - "{^time} {would be best|would be ideal|suits us|should be fine|works for me|if they have it}."
        - "{Is {time}|Would {time} be} {possible|available|free}?"
        - "{^time}, for {people.party}."
        - "{Around|Some time around|Ideally at|Close to|Say} {time.hour}{ or so|}."
        - "{We can be there|I can get there|We should arrive} {at|by} {time.hour}."
      name-time after refuse decline-time:
        - "{What|How} about {time}{ instead| then|}?"
        - "{can-you} {try|check|see about} {time}{ instead|}?"
        - "{Let's change|Change|Move} {the time|it|the booking} to {time}{please}."
        - "{We could|I could|We can} {also |}{do|manage|make|come at} {time}."
        - "Is {time} {any better|taken too|free|still open}?"
        - "{Do they have|Is there} {anything|a table} {at-time}{, then|}?"
      take:
        - "{yes} {that works|that's fine|we'll take it|that will do|I can live with that|go ahead and book it|that suits us too}."
        - "{^time} {sounds-good}{, thanks|}."
        - "{great}, {let's do that|please put us down for that|I'll have that one|grab it before it goes}."
        - "{It's not what I planned|It's not ideal|I suppose so}, but {that's all right|we can make it work|yes, book it}."
        - "{yes} {we can do|I'll take|let's go with} {time} {on-date}."
        - "{I don't see why not|No problem at all|That's close enough}, {please reserve it|we'll be there}."
      take after offer-date:
        - "{yes} {date.day} {sounds-good}."
        - "{We can|I can} {do|make|manage} {date.day}{ too| as well|}, so {please book it|go ahead|yes}."
        - "{That day|The other day} {sounds-good}{, thanks|}."
        - "{great}, {move it to|let's say|put us down for} {date.day}."
      take after offer-venue:
        - "{yes} {venue} {sounds-good}."
        - "{I don't mind|I'm happy|We're happy} {going|eating} there instead."
        - "{great}, {let's try|book us into|we'll go to} {venue}{ then|}."
      decline-time:
        - "{no} {we can't make|I can't do|we couldn't manage} {time}."
        - "{no} {time} {doesn't work for us|is no good|won't suit|is awkward for me}."
        - "{no} that time {doesn't work|clashes with something|isn't possible for us|is no use to me}."
        - "{Not|Anything but} {time}{, sorry|, I'm afraid|}."
        - "{I have to be somewhere else|I'm tied up|I've got something on} {at {time}|at that hour}."
      decline-date:
        - "{no} {we can't make|I can't do|we couldn't manage} {date.day}."
        - "{no} {date.day} {doesn't work for us|is no good|is out|won't suit}."
        - "{no} {I'm away|we're busy|I'm working|I have other plans} that day."
        - "{Not|I'd rather not move it to} {date.day}{, sorry|, thanks|}."
      close:
        - "{great}, {thanks for your help|thank you|thanks a lot|many thanks}. {bye}{.|!}"
        - "{thanks}, {that's all I needed|that's everything|you've been very helpful|I'm glad that's sorted}."
        - "{I'm|We're} {really |}looking forward to it. {thanks}!"
        - "{thanks}. {bye}."
        - "{That was easy|That's a weight off my mind|I'll put it in my calendar|I've made a note of that}, {thank you|thanks|cheers}. {bye}."
        - "{Cheers|Ta|Nice one}, {bye|goodbye}."
        - "{Nothing else|That will be all|That's it} for {now|today}, {thanks|thank you}. {Enjoy the rest of your day|Have a good one}."
      give-up:
        - "{Never mind|Oh well|That's a shame|What a pity|Too bad}, {I'll leave it|we'll make other plans|I'll try another time|we'll cook at home|I won't book anything}. {bye}."
        - "{I'll have to|I think I'll|We'd better} {leave it there|give it a miss|call it off}. Thanks {anyway|for trying|for looking}."
        - "{In that case|Then} {forget it|don't worry about it|I'll pass}{, thanks|}."
        - "{Nothing else works for me|I'm out of options|I can't be any more flexible}, so {I won't book today|let's leave it}. {bye}."
      detail:tell:
        - "{It's|It will be|That's|The table is|The booking is|Make it} for {people.party}."
        - "{It'll be|It will be|It's going to be|It should be} {people.company}."
        - "{We'll need|I need|Please make sure there's} {seating|room|space} for {people.party}."
        - "{The party size|The number of guests|The head count|The number of people} is {people}."
        - "{My name is|My name's|The name is|This is|I'm|You're speaking to} {first_name} {last_name}."
        - "{Please put|Put|You can put} {it|the booking|the reservation|the table} {under|down for|in the name of|under the name} {first_name} {last_name}."
        - "{The reservation|The booking|It} {is|will be|should be} {under|for|listed under} {first_name} {last_name}."
        - "{It's|That's} for {people.party}, {under|and the name is|booked by} {first_name} {last_name}."
        - "{full-name} {is the name|is my name|here|speaking}{, in case you need it|}."
        - "{Make it|Book it|Save it|Hold it|It's a booking} for {full-name}{ if you would| please|}."
        - "{I'm called|I'm known as|They know me as|It goes under|I'm booking for} {full-name}{ by the way| if you need that|}."
        - "{It's|The table is|The booking is|That's} {for|under} {full-name}{,| and it's|} for {people.party}."
        - "{full-name}{,|} {party of|table for} {people}."
        - "{My|The} first name{ is|'s} {first_name}."
        - "{You can call me|I go by|People call me} {first_name}."
        - "{My|The} {last name|surname|family name} is {last_name}."
        - "{My|The} {phone |mobile |contact |}number is {phone}{, if you need it|}."
        - "{You|They} can {reach|call|get|text} me on {phone}{ if anything changes|}."
        - "{I'm|The name is|It's} {first_name} {last_name}, {and my number is|and I'm on|phone} {phone}."
      detail:answer:
        - "{^people.heads}{please}."
        - "{^people}."
        - "{We need a table for|I'd like it for|Expect|We'll have|I'm booking for} {people.covers}{please}."
        - "{For|It's for|A table for|Make it for|Book it for} {people.party}{please}."
        - "{It'll be|It will be|It's|That would be|Probably|It should be} {people.heads}."
        - "{It's|It'll be|Just|Let's see,} {people.company}."
        - "{^people.company}."
        - "{full-name}."
        - "{full-name}."
        - "{full-name} {is the name|is my name|will do|is fine}."
        - "{It's|I'm|My name is|That's|The name is|Under|Put it under|Book it under|Please use} {first_name} {last_name}."
        - "{sure}, {it's |my name is |}{first_name} {last_name}."
        - "{first_name} {last_name}{, please|, thanks|, spelled how it sounds|, that's me}."
        - "{It's for|That's for|Put down|It'll be|Maybe use} {full-name} {if that's OK|I suppose|this time|and that's me|as usual}."
        - "{First name|My first name is} {first_name}, {last name|surname} {last_name}."
        - "{first_name}."
        - "{last_name}."
        - "{It's |That's |I'm |}{first_name}."
        - "{It's |That's |That would be |}{last_name}."
        - "{It's |That's |Yes, it's |Use |Try |Sure, |}{phone}."
        - "{The best one|My mobile|The easiest way to get me} is {phone}."
        - "{first_name} {last_name}, {and it's |and I'm on |}{phone}."
      detail:correct:
        - "{oops} {make that|I meant|it's actually|it should be|better say} {people.party}."
        - "{oops} {it will be|it's going to be|we'll be} {people.heads}{ after all|}."
        - "{oops} {I miscounted, it's|plans have changed, so it's|change the number to} {people}."
        - "{oops} {that's my old number, use|the right number is|it's really|I should have said} {phone}."
      aside:acknowledge:
        - "{Okay|OK|I see|Right|Got it|Fair enough|All right}{, thanks|, thank you|}."
        - "{Good to know|That's useful to know|Thanks for that|That makes sense|I'll bear that in mind}."
      aside:acknowledge read-back:
        - "{Yes, that's|That's|Yep, that's|Yes, that is} {right|correct|it|the one}."
        - "{Correct|Exactly|Spot on|You've got it|Yes|Yep|Uh-huh}."
      aside:question parking:
        - "{by-the-way} {is there|will I find|do you know if there's} {anywhere to park|parking nearby|a car park}?"
        - "{I'll be driving|We're coming by car}, so {what's the parking like|is parking a problem|where do people park}?"
      aside:question access:
        - "{by-the-way} {is there|would there be|can you check for} {wheelchair|step-free|disabled} access?"
        - "{One of us|My mother|A friend of mine} uses a wheelchair, so {will that be a problem|are there any stairs}?"
      aside:question diet:
        - "{by-the-way} {will there be|are there|can I expect} {any |}{vegan|vegetarian|gluten-free|dairy-free|halal} {options|dishes|choices}{ on the menu|}?"
        - "{I'm allergic to|I can't eat|I have to avoid} {nuts|shellfish|eggs|sesame|gluten}. {Can the kitchen cope with that|Is that going to be an issue}?"
      aside:question children:
        - "{by-the-way} {are children welcome|is there a kids' menu|would they have a high chair|is there room for a pushchair}?"
        - "{Is it OK|Would it be all right} to bring {a baby|a toddler|a 2 year old|my 6 month old}?"
      aside:question seating:
        - "{by-the-way} {can we sit|is it possible to sit|could we be seated} {outside|inside|by a window|in the garden|somewhere quiet|on the terrace}?"
        - "I'd {prefer|rather have|love} {an outdoor table|a table indoors|a booth|a corner table}. {Can that be arranged|Is that something you can request}?"
      aside:question cancelling:
        - "{by-the-way} {what happens if I need to|how do I|is there a fee to} {cancel|change the booking later|amend a reservation}?"
        - "{If something comes up|If my plans change}, {can I cancel|could I move the reservation|who do I call}?"
      aside:question lateness:
        - "{by-the-way} {would they hold the table|does it matter|is it a problem} if {we're|I'm} {5|10|15|20|ten|a few} minutes late?"
        - "How long {can we keep|do we get|will they hold} the table{ for|}? {Is there a 2 hour limit?|I'd hate to be rushed.}"
      aside:question paying:
        - "{by-the-way} {can I pay by card|is a deposit needed|is service included|can the bill be split|do you charge for booking}?"
        - "I have a {voucher|gift card|10 percent discount code}. {Can I use it|Will that be accepted}?"
      aside:question getting there:
        - "{We'll be coming from|I'm setting off from|We're staying near|I'll be driving in from} {landmark}. {Is that far|How long would that take|Is there a bus}?"
        - "{by-the-way} {is anything on your list|will it be|would we be} {close to|near|within walking distance of} {landmark}?"
      aside:question hours:
        - "{by-the-way} {are you|is this line} open {at weekends|on bank holidays|over Easter|all through August|around Christmas}?"
      aside:question dress:
        - "{by-the-way} {is there a dress code|do I need to dress up|are jeans acceptable|how formal will it be}?"
      aside:question dogs:
        - "{by-the-way} {are dogs allowed|can I bring my dog|is a guide dog all right}?"
      aside:question ratings:
        - "{by-the-way} {can you see reviews|do you have star ratings|can you tell what's rated above 4 stars|do you know what's popular}?"
      aside:question contact:
        - "{by-the-way} {do you have|can I get|is there} {an email address|a website|a menu I could look at|a list of opening hours}?"
        - "{by-the-way} {does anywhere deliver|can you do takeaway orders too|is delivery an option}?"
      aside:question cake:
        - "{by-the-way} {could I bring|is it OK to bring|would anyone mind if I brought} {a birthday cake|my own wine|some balloons}?"
      aside:chat weather:
        - "The weather's been {awful|miserable|dreadful}{ lately| this week|}{, honestly|}."
        - "It {hasn't stopped raining|has been freezing|has been so grey} {all day|since the weekend|for 3 weeks} here."
      aside:chat busy reply:
        - "{That's all right|No worries|I can imagine}{, take your time|, I'm in no hurry|}."
      aside:chat noise:
        - "{Sorry about|Excuse|Please ignore} the noise, {I'm on the bus|the dog is barking|I'm walking through the station|the neighbours are drilling}."
      aside:chat treat:
        - "{I haven't eaten out|I've not been to a restaurant|I haven't had a night off} {in ages|for months|since last summer|in about 6 weeks}."
        - "{This is|It's meant to be} a {little |bit of a |}{treat|celebration|surprise}{, you see|, you know}."
      aside:chat new:
        - "{I've only just moved here|I'm new in town|I'm only visiting}, so I {don't know my way around|hardly know anywhere} yet."
      aside:chat thanks:
        - "{It's so nice|It makes a change|What a relief} to {talk to a real person|get through so quickly|not sit in a queue}."
  desk:
    says:
      suggest:
        - "{There's|I have|I can suggest|I'd recommend|You could try|One option is} {venue}. {about-it}."
        - "{venue} {would fit|matches that|fits the bill|should suit you|comes up first}. {Shall I try there|Would you like a table there|Does that appeal|Are you interested}?"
        - "{How|What} about {venue}{, at {venue.address}|, in the {venue.area}|}?"
        - "I've found {venue}, {which does|which serves|known for its} {venue.food} food{ in the {venue.area}|}."
        - "{You might like|You may enjoy|It's worth trying} {venue}. {about-it}. {Shall I check for a table|Do you want me to book it}?"
        - "{venue} is {a good match|just what you describe|on my list}."
      find-none:
        - "{sorry} {I have no|I can't find any|there are no} {food} {places|restaurants} {in-area} {at-price}. {drop-wish}"
        - "{Nothing comes up|I get no results|I'm drawing a blank} for {food} food {in-area} {at-price}."
        - "{sorry} {nothing matches|no restaurant fits} all {three of those|of that}."
      find-none-in-area:
        - "{sorry} {I have no|I can't find any|there are no} {food} {places|restaurants} {in-area}. {drop-wish}"
        - "{Nobody|Nowhere} in the {area} {serves|does} {food} food{, I'm afraid|, as far as I can see}."
        - "{sorry} that part of town {has nothing like that|doesn't have one}."
      find-none-at-price:
        - "{sorry} {I have no|I can't find any|there are no} {food} {places|restaurants} {at-price}. {drop-wish}"
        - "{None of|Not one of} our {food} restaurants is {at-price}{, I'm afraid|, unfortunately}."
        - "{sorry} {I've nothing|there's nothing} of that kind at that price."
      ask-venue:
        - "{Where|Whereabouts} would you like to {eat|go|dine}?"
        - "Do you have a {restaurant|place} in mind, or {shall I suggest one|a kind of food|would you like me to search}?"
        - "{Which restaurant|What sort of place|What kind of food} {are you after|did you have in mind|do you fancy}?"
        - "{Is there|Have you got} somewhere {in particular|special} {you'd like to try|you were thinking of}?"
      ask-date:
        - "{What|Which} {day|date} {would you like|is it for|did you have in mind|are you thinking of|suits you|should I look at}?"
        - "{For|And for|On} {what|which} {day|date}?"
        - "{When|And when} would you like to {go|come|visit}, {which day|what date}?"
        - "{Could|Can} you {tell me|give me|let me know} the {date|day}{please}?"
        - "{I just need|All I need now is|Next I need} the {day|date} of your {visit|meal|booking}."
        - "{Is that|Would that be} for this week or next, and {which|what} day?"
      ask-time:
        - "{What|Which} time {would you like|did you have in mind|suits you|were you thinking of|shall I try|works best for you}?"
        - "{At|And at|For} what time?"
        - "{When|What time} {would you like|do you want|are you hoping} to {sit down|arrive|eat|be seated}?"
        - "{Could|Can} you {tell me|give me|let me know} {a|your preferred|the} time{please}?"
        - "{Is it|Would that be} lunch or dinner, and {at what time|when exactly}?"
        - "{Do you have|Is there} a {particular|preferred} time{ in mind|}?"
      confirm:
        - "{You're|You are} {booked|all set|confirmed|down}{their-party} at {venue} {on-date} at {time}."
        - "{That's|It's} {booked|done|confirmed|gone through}: {venue}, {date.day}, {time}{, {people.covers}|}{, under {last_name}|}."
        - "{I've|I have} {reserved|booked|secured|got you} a table{their-party} at {venue} {on-date} at {time}{their-name}."
        - "{Good news|All done|There we go}, {first_name}, {your table|the table} at {venue} is {booked|confirmed|reserved} for {time}."
        - "{venue} {will expect you|is expecting you|has a table waiting for you} at {time}. {Enjoy your meal|Have a lovely time|I hope you enjoy it}{, {first_name}|}!"
        - "Your {reservation|booking} for {date.day} at {time} {is confirmed|has been made|is in the system}. {The address is|They're at|You'll find them at} {venue.address}."
        - "{All booked|That's all arranged|You're in}{their-party}. {If anything changes|Should you be delayed|If you need them}, {do let them know|just give {venue} a ring}."
        - "{They had a table free|There was space|It's available}, so {I've booked it|it's now yours|I've put your name on it}. {Just give your name at the door|Just ask for {last_name} when you arrive|There's nothing more you need to do}."
      refuse:
        - "{sorry} {venue} is {full} at {time}{ that day|}. {what-else}"
        - "{sorry} {there's nothing|I have nothing|they have no table|I can't get a table}{their-party} {{date.on} at {time}|at {time}|at that time}."
        - "{^time} {has already gone|is taken|isn't available} {at {venue}|for {date.day}|there}{, I'm afraid|, sorry}. {what-else}"
        - "{It looks like|It seems|My screen says} {they're|{venue} is} {full} {then|at that time|at {time}}."
        - "{No luck|Nothing doing|No joy} {there|with that one|for {time}}{, I'm sorry to say|, unfortunately|}."
        - "{I wish I could, but|I've checked, and} {every table is spoken for|the last table has gone|they can't fit you in} {at {time}|at that hour}."
      offer-time:
        - "{sorry} {that time is taken|they're {full} then|that slot has gone}, but {I have|there's|I could do|they can offer} {time}. {would-it}"
        - "{The nearest|The closest|The best} {I can get|they have|on offer} is {time}. {would-it}"
        - "{Not at that time|Not then|Not exactly then}{, I'm afraid|}, {though|but} {venue} {has a table|has room|could seat you}{their-party} at {time}."
        - "{That's gone|That one's booked|Someone beat you to it}. {Would|Might} {time} {do|work|suit you} instead?"
        - "{Could you|Would you be able to} {come at|make it|shift to} {time}? {They're {full} when you asked|Your first choice is taken}."
      offer-date:
        - "{sorry} {that day is taken|they're {full} that day|there's nothing then}, but {I have|there's|I could do} the same time {date.on}. {would-it}"
        - "{Not on that date|Not that day}{, I'm afraid|}, {though|but} {time} is {free|open|available} {date.on}."
        - "{Could you|Would you be able to} {move|switch} to {date.day}? {They have a table at {time} then|The day you asked for is {full}}."
        - "{That date is busy|That day has filled up}. {Would|Might} {date.day} {do|work|suit you} instead?"
      offer-venue:
        - "{sorry} {they're {full}|there's no room there|that one has nothing}, but {venue} {has a table|is free|can take you} at {time}. {would-it}"
        - "{That place is|They are} {full} then. {venue} {is similar|also matches|is another option}, and {it has room|there's a table|they have space}."
        - "{Would you consider|Could I tempt you with|How would you feel about} {venue} instead? {The first place is {full}|I can't get you in at the other one}."
      detail:ask people:
        - "How many {people|guests|of you} {will there be|are coming|should they expect|will be dining}?"
        - "{For|And for|That's for} how many{ people| guests|}?"
        - "How {big|large} is your {party|group}?"
        - "{What size|What size of} table {do you need|should I look for|are you after}?"
        - "{Could|Can} you tell me how many {are in your party|seats you need|it's for}?"
        - "{Before I check|So that I can check}, {how many are you?|I need the number of guests.}"
      detail:ask first_name last_name:
        - "{Could|Can|May} I {have|take|get} {your|a} {full |}name{ for the booking| for the reservation|}{please}?"
        - "{What|Which|Whose} name {shall|should} I {put it under|put down|give the restaurant|use}?"
        - "{And who|Who} {am I speaking to|is the booking for|shall I say is coming}?"
        - "{To hold the table|To book that|To finish off}, {I need|I'll need|I just need} your {name|first and last name|full name}."
      detail:ask first_name:
        - "{Could|Can|May} I {have|take} your first name{please}?"
        - "{Let's start with|First I need} your first name."
      detail:ask last_name:
        - "{And|And what's|Could I have} your {surname|last name|family name}?"
      detail:ask first_name last_name phone:
        - "{Could|Can|May} I {have|take|get} {a|your} name and {phone |contact |}number{please}?"
        - "{To hold the table|To book that}, {I need|I'll need} your name and a number{ to reach you on|}."
      detail:ask phone:
        - "{Could|Can|May} I {have|take|get} {a|your} {phone|contact|mobile} number{please}?"
        - "{What|Which} number {can|should} {they|we|the restaurant} {reach|call|contact} you on?"
        - "{Is there|Do you have} a number {I can pass on|they can ring}{, just in case| if anything changes|}?"
        - "{I'll also need a|Lastly, I need a} {phone|contact} number{ for you|}{please}."
      detail:read-back:
        - "{So that's|That's|So you want} a table for {people.covers}."
        - "{I've put you down for|So it's for|I'll make it for} {people.covers}."
        - "{So that's|I have|I've got you down as|That's under|I've written} {first_name} {last_name}."
        - "{Thank you|Thanks}, {first_name}."
        - "{The surname is|I have the last name as} {last_name}."
        - "{So that's|I have|Let me read that back:|I've noted|The number I have is} {phone}."
      aside:greet:
        - "{Hello|Hi there|Good day|Hi}{.|!}"
        - "{Hello, and thanks|Thanks|Thank you} for {calling|ringing|your call}."
        - "{Hello|Hi}, {I'd be glad to|I can certainly|I'm happy to} help{ with that|}."
      aside:greet alone:
        - "{Hello|Hi|Good day}, {you're through to|this is|you've reached} the {booking|reservations} desk. {How can I help|What can I do for you}{ today|}?"
        - "{Hello|Hi there}, {are you after a table|how may I help you|what can I book for you}?"
      aside:acknowledge:
        - "{Thank you|Thanks|Lovely|Great|Perfect|Very good|Right|Okay|Super|Excellent}."
        - "{Got it|Noted|I've got that|That's fine|No problem|Thanks for that|I have that down}."
      aside:wait:
        - "{One|Just a|Give me a} {moment|second|minute}{ while I check| while I look|, please|}."
        - "{Let me|I'll just|I'll} {have a look|check that for you|see what there is|pull that up|look in the system}."
        - "{Bear with me|Hold the line|Hang on}{ a moment| a second|, please}."
      aside:answer parking:
        - "I {don't have|can't see} {parking details|anything about parking}{ here|}, so {it's best to ask the restaurant|I'd allow some extra time}."
        - "{That varies|It depends on the street}, and I {couldn't promise you|wouldn't count on} a space."
      aside:answer access:
        - "{I'd rather not guess about access|My list doesn't cover access}, so {please check with the restaurant|do ring them before you go}."
      aside:answer diet:
        - "I {can't see|don't have} the menus{ from here|}, so {do tell the staff when you arrive|please check that with the kitchen}."
        - "{That's one for|You'd need to ask} the chef{, I'm afraid|, to be safe}."
      aside:answer children:
        - "{Each place has its own policy on children|I have nothing here about children}, so {it's worth asking them|I'd mention it when you get there}."
      aside:answer seating:
        - "I can't {choose|reserve|guarantee} {particular seats|where you sit}, but {you can ask on the day|the staff will do their best}."
        - "{Seating is|Tables are} {up to|assigned by} the restaurant{, I'm afraid|}."
      aside:answer cancelling:
        - "{Changes and cancellations|Things like that} {go through|are handled by} the restaurant{ itself| directly}."
        - "{You'd have to|Just} {ring|contact} them {about that|if it comes to it}, as I only make new bookings."
      aside:answer lateness:
        - "{That's up to the restaurant|Each place has its own rules on timing}, so {it's best to give them a quick call|do ask them on the day}."
      aside:answer paying:
        - "{I don't deal with payments|Nothing about the bill comes through me}, so {you'd have to ask them|I couldn't say}."
      aside:answer getting there:
        - "{I don't have a map here|I'm no good with directions}, {I'm afraid|sorry}, {only the addresses|so do look it up first}."
      aside:answer hours:
        - "{I don't have our holiday hours to hand|The rota isn't out yet}, so {I couldn't say|do try us nearer the time}."
      aside:answer dress:
        - "{There's no note of a dress code here|I don't have that information}, {though smart casual is usually safe|so wear what you like to go out in}."
      aside:answer dogs:
        - "{I'm not sure about dogs|Pets aren't mentioned on my list}, so {do check before you set off|best to ask them first}."
      aside:answer ratings:
        - "{I don't have reviews or ratings|We don't keep scores}{ here|}, only {the food, the area and the prices|the basic details}."
      aside:answer contact:
        - "{sorry} {I only handle table bookings|that isn't something I have here}{, but you may find it online|}."
      aside:answer cake:
        - "{Some places allow that and some don't|That's the manager's decision}, so {I'd ask ahead|do give them a ring}."
      aside:chat weather reply:
        - "{Tell me about it|I know|It really has been grim}, {roll on spring|a good meal should help|I'm glad to be indoors}."
      aside:chat noise reply:
        - "{Not to worry|That's all right|No trouble}, I can hear you {fine|well enough|perfectly}."
      aside:chat treat reply:
        - "{How lovely|Good for you|Well then}, {let's make it a good one|you deserve a nice meal|I'll do my best for you}."
      aside:chat new reply:
        - "{Welcome|Welcome to town}, {there's plenty of good food here|you've called the right number}."
      aside:chat thanks reply:
        - "{Glad to hear it|We do try|That's what we're here for}."
      aside:chat busy:
        - "{The phones have been busy|It's been non-stop here|Everyone seems to be eating out} {today|this week}."
        - "{Sorry if I'm slow|Thanks for your patience}, {the computer is taking its time|we have a new system}."
