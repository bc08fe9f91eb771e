about: A tenant arranges to view a flat.
ends-when: (hung-up)
roles:
  tenant:
    private: {convenient: {pick: 3}}
    says:
      enquire: ["Can I view the flat on {d}?", "I'd like a viewing on {d}, please."]
      confirm-day: ["Yes, {d} is good.", "Fine by me."]
      reject-day: ["No, I'm away on {d}.", "That day is no good."]
      swap-day: ["No, make it {other}.", "Could we do {other} rather than {d}?"]
      sign-off: ["Thank you, goodbye.", "Great, until then."]
  agent:
    private: {gap: {chance: 0.4}}
    says:
      schedule: ["Your viewing is scheduled for {d}.", "Done, I'll meet you there."]
      unavailable: ["Sorry, nobody can show it on {d}.", "That isn't possible."]
      propose-day: ["{d} is booked up. Would {other} do?", "I could show it on {other}."]
words: {
  d0301: ["Friday, March 1", today], d0302: ["Saturday, March 2", tomorrow],
  d0303: ["Sunday, March 3", the day after tomorrow], d0304: ["Monday, March 4"],
  d0305: ["Tuesday, March 5"], d0306: ["Wednesday, March 6"],
  d0307: ["Thursday, March 7"], d0308: ["Friday, March 8"],
  d0309: ["Saturday, March 9"], d0310: ["Sunday, March 10"],
  d0311: ["Monday, March 11"], d0312: ["Tuesday, March 12"],
  d0313: ["Wednesday, March 13"], d0314: ["Thursday, March 14"],
}
