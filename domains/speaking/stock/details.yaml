# Talk about details, by the Faker methods that make them. `any` serves for every other detail.
# {it} is the value and {called} is what the detail is called. An answer comes right after the question.
any:
  detail:ask:
    - "{Could|Can|May} I {have|take|get} the {called}{please}?"
    - "{What is|What's} the {called}?"
    - "{Could|Would|Can} you {tell|give} me the {called}{please}?"
    - "I {just |still |}need the {called}."
  detail:tell:
    - "The {called} {is|will be|would be} {it}."
    - "{For|As for} the {called}, {it's|put down|please note} {it}."
  detail:answer:
    - "{It's|That's|That would be|That will be} {it}."
    - "{^it}."
    - "{sure}, {it's |}{it}."
  detail:correct:
    - "{Sorry|No, wait|Actually|My mistake}, the {called} {is|should be} {it}."
    - "{Sorry|Oops|Hang on}, {make that|I mean|I meant|that should be} {it}{ for the {called}|}."
  detail:read-back:
    - "{So|I have it that|Just to confirm,} the {called} is {it}."
    - "{I have|I have noted|I've got} {it} {for|as} the {called}."
first_name last_name:
  detail:ask:
    - "{Could|Can|May} I {have|take|get} your {full |}name{please}?"
    - "{What is|What's} your {full name|name|first and last name}?"
    - "{What|Which} name {shall|should} I {put down|use|note}?"
  detail:tell:
    - "{My name is|My name's|The name is|This is|I'm} {first_name} {last_name}."
    - "{Please put|Put|You can put} it under {the name |}{first_name} {last_name}."
  detail:answer:
    - "{first_name} {last_name}."
    - "{It's|I'm|My name is|That's|The name is} {first_name} {last_name}."
    - "{sure}, {it's |}{first_name} {last_name}."
  detail:read-back:
    - "{So that's|I have|I've noted|That's under} {first_name} {last_name}."
first_name:
  detail:ask:
    - "{Could|Can|May} I {have|take|get} your first name{please}?"
    - "{What is|What's|And} your first name?"
  detail:tell:
    - "My first name{ is|'s} {it}."
    - "{You can call me|I go by} {it}."
last_name:
  detail:ask:
    - "{Could|Can|May} I {have|take|get} your {last name|surname|family name}{please}?"
    - "{What is|What's|And} your {last name|surname}?"
  detail:tell:
    - "{My|The} {last name|surname|family name} is {it}."
name:
  detail:ask:
    - "{Could|Can|May} I {have|take|get} your name{please}?"
    - "{What is|What's} your name?"
  detail:tell:
    - "{My name is|My name's|The name is|This is} {it}."
phone_number:
  detail:ask:
    - "{Could|Can|May} I {have|take|get} {a|your} {phone|contact} number{please}?"
    - "{What|Which} number can we {reach|call|contact} you on?"
  detail:tell:
    - "My {phone |}number is {it}."
    - "You can {reach|call|get} me on {it}."
email:
  detail:ask:
    - "{Could|Can|May} I {have|take|get} your email{ address|}{please}?"
    - "{What|Which} email address {shall|should} I use?"
  detail:tell:
    - "My email{ address|} is {it}."
    - "You can {write to|email} me at {it}."
