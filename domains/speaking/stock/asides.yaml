# What any role says for an aside, unless its domain words that aside itself.
aside:greet:
  - "{hello}{.|!}"
  - "Good {morning|afternoon|evening}."
aside:thank:
  - "{thanks}{.|!}"
  - "{That's|That is} {kind|good} of you."
  - "{Much appreciated|I appreciate it|I appreciate that}."
aside:acknowledge:
  - "{okay}."
  - "{Noted|I've got that|That's noted|I have that down}."
aside:wait:
  - "{One|Just a|Just one} {moment|second|minute}{please}."
  - "{Bear with me|Hold on|Hang on}{ a moment| a second|}."
  - "Let me {check|see|have a look|think}."
aside:chat:
  - "{I hope|Hope} your {day|week} is going {well|nicely}."
  - "It's {nice|good} to {talk to|speak with} you."
  - "{What a|It's been quite a} {day|week}."
aside:chat reply:
  - "{That's|How} {nice|good|lovely} to hear."
  - "{Likewise|The same to you|I know what you mean}."
aside:question:
  - "{Do you happen to know|Any idea} {what the weather will do tomorrow|where the nearest cash machine is|if the buses are running}?"
  - "{By the way|Out of interest}, {is it going to be busy later|who else should I talk to about this|does this come up often}?"
aside:answer:
  - "{sorry} I {can't tell you|don't know|couldn't say}{ offhand|}."
  - "I'd have to {look into|find out about} that{ later| another time|}."
  - "{That's|That is} not something I can {answer|help with} {here|right now}."
aside:ask-again:
  - "{Sorry, could|Could|Can|Would} you {repeat that|say that again|go over that again}{please}?"
  - "{Pardon|Sorry, what was that|What was that again}?"
  - "I didn't {quite |}{catch|get} that."
aside:repeat:
  - "{As I said|Once more|To repeat|Here it is again|I'll say it again}:"
aside:repeat nothing:
  - "{Please go ahead|Go ahead|I'm listening|Over to you}."
aside:bye:
  - "{bye}{.|!}"
aside:greet alone:
  - "{hello}, {how can I help|what can I do for you}?"
  - "{hello}. {Go ahead|I'm listening}."
aside:acknowledge read-back:
  - "{Yes, that's|That's|Yes, that is} {right|correct|it}."
  - "{Correct|Exactly|Spot on}."
