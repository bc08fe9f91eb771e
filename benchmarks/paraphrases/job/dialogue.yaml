ends-when: (over)
roles:
  employer:
    private: {affords: {pick: 2}, may-give: {chance: 0.5}}
    says:
      offer: ["We can offer you {s} a year."]
      meet-demand: ["Agreed, we'll pay {s}.", "Very well. Welcome to the team."]
      refuse-demand: ["We can't go to {s}.", "That's outside our range."]
      grant-perk: ["Yes, you can have {p}."]
      refuse-perk: ["We don't offer {p}."]
  candidate:
    private: {would-take: {pick: 2}, wants: {pick: 1}}
    says:
      demand: ["I was hoping for {s}.", "Could you make it {s}?"]
      ask-perk: ["Does the job come with {p}?"]
      sign: ["I accept the job at {s}.", "Where do I sign?"]
      withdraw: ["I'm withdrawing my application."]
words:
  s50: ["$50,000"]
  s55: ["$55,000"]
  s60: ["$60,000"]
  s65: ["$65,000"]
  car: [a company car]
  remote: [remote work, working from home]
  bonus: [a signing bonus]
