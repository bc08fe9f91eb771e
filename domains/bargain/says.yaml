# The wording of every bargain, unless its own `says` replaces an act's.
offer:
  - "{How|What} about {terms}?"
  - "{Would|Could} you {agree to|accept|live with|go for} {terms}?"
  - "I {propose|suggest|can do|could agree to|would be happy with} {terms}."
  - "{Here is|This is} my {offer|proposal}: {terms}."
  - "{Let's|We could} {say|settle on|go with} {terms}."
partial-offer:
  - "{I would like|To start with, I would like|First of all, I would like} {terms}."
  - "{Can|Could} we {start|begin} with {terms}?"
  - "I was hoping for {terms}."
accept:
  - "{Deal|It's a deal|Agreed|We have a deal}{.|!}"
  - "{Yes, that|That} {works for me|suits me|is fine with me}. {Deal|I accept}."
  - "{All right|Okay|Good}, {I accept|I'll take it|let's do that}."
reject:
  - "{No, that|That|Sorry, that} {doesn't|won't} work for me."
  - "I {can't|cannot} {accept|agree to} that."
  - "{That's|I'm afraid that's} not {enough|good enough} for me."
hold:
  - "I {can't|cannot} {go any further|move any more|give up any more}."
  - "{I'm|I am} {staying where I am|holding firm|sticking with my offer}."
  - "My {offer|position} {stands|hasn't changed}."
walk-away:
  - "{I don't think|It doesn't look like} we can agree. {I'm walking away|No deal}."
  - "{We're|We are} too far apart, so {I'll have to walk away|there is no deal}."
  - "{Sorry|I'm sorry}, {I'm walking away|I have to walk away}."
ask-priority:
  - "{What|Which part} {matters most|is most important} to you?"
  - "What {do you care about most|do you need most|is your top priority}?"
priority:
  - "{I care most about|What matters most to me is|My top priority is} {issue}."
  - "{Above all,|More than anything,} I care about {issue}."
low-priority:
  - "{I care least about|What matters least to me is|My lowest priority is} {issue}."
  - "I {can be|am} {most flexible|easiest} {on|about} {issue}."
reason:
  - "{A lot depends on|My plans depend on|I am counting on} {issue}."
prefer:
  - "{Ideally I would have|My first choice is|What suits me best is} {terms}."
trade:
  - "I {can|could} {give ground|move} on {give} if you {give ground|move} on {get}."
  - "{I'll|I will} be flexible on {give}, in {return|exchange} for {get}."
