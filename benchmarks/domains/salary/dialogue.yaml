ends-when: (over)
roles:
  applicant:
    private: {minimum: {pick: 1}}
    says:
      demand: ["I was thinking of {a}.", "I'd like {a} a year."]
      sign: ["{a} will do.", "I accept."]
      decline: ["{a} is too little.", "I can't accept that."]
  employer:
    private: {ceiling: {pick: 1}}
    says:
      offer: ["We can't pay {a}, but we can pay {b}.", "Our limit is {b}."]
      hire: ["{a} is fine.", "Agreed, welcome aboard."]
