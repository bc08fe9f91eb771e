ends-when: (over)
roles:
  tenant:
    private: {cares-about: {pick: [0, 3]}, likes: {chance: 0.25}}
    says:
      ask: ["What about {t}?", "Can you tell me about {t}?"]
      ask-to-see: Could I see a flat?
      pass: ["{f} isn't for me.", "Not this one."]
      rent: ["I'll take {f}.", "This is the one."]
  agent:
    private: {vacant: {pick: [2, 6]}}
    says:
      answer: ["There's no trouble with {t}.", "That's all in the brochure."]
      show: ["This is {f}.", "Have a look at {f}."]
      run-out: That's all that I have.
