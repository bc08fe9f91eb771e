ends-when: (over)
roles:
  host:
    private: {host-free: {pick: [2, 5]}}
    says:
      propose: ["Could we meet on {d}?", "How about {d}?"]
      chat: ["How is your week going?", "Have you been busy?"]
      wait: ["Take your time.", "Sure, have a look at {d}."]
      give-up: ["Then it won't work next week."]
  guest:
    private: {guest-free: {chance: 0.4}}
    says:
      chat-back: ["Oh, the usual.", "I can't complain."]
      stall: ["Let me look at my diary.", "Hmm, {d}. One moment."]
      accept: ["Yes, {d} suits me.", "That works."]
      decline: ["Sorry, I'm busy on {d}.", "No, not then."]
