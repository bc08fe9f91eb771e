ends-when: (over)
roles:
  customer:
    private: {needs: {pick: [1, 3]}, affords: {chance: 0.6}}
    says:
      ask-for: ["I need a tariff with {f}.", "Do you have something with {f}?"]
      miss: ["I need {f} as well.", "{t} has no {f}, has it?"]
      too-dear: ["{t} costs too much.", "That's over my budget."]
      buy: ["I'll take {t}.", "Sign me up."]
  seller:
    private: {on-sale: {chance: 0.7}}
    says:
      pitch: ["I'd suggest {t}.", "How about {t}?"]
      apologise: I'm afraid we have nothing for you.
