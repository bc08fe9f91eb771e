ends-when: (over)
roles:
  driver:
    private: {needs: {pick: 1}, can-come: {pick: [1, 4]}, prefers: {pick: [1, 2]}}
    says:
      describe: ["{Hello|Hi}, could you look at my {j}?", "I need someone to see to the {j} on my car."]
      ask: ["Could I come on {d}, at {s}?", "{How|What} about {s} on {d}?"]
      agree: ["{d} is fine.", "Yes, that will do."]
      turn-down: ["I can't come on {d}.", "Not that day, sorry."]
      thank: ["Thanks, see you then.", "Thank you. Bye."]
      hang-up: I'll try another garage.
  garage:
    private: {bay-free: {chance: 0.3}}
    says:
      ask-when: ["Certainly. When would suit you?", "When can you bring it in?"]
      book: ["You're booked in for {d}, at {s}.", "Yes, I've put you down."]
      full: ["We're full on {d} at {s}.", "Sorry, that's taken."]
      suggest: ["Not on {d}, but I could do {e}.", "That's taken. Would {e} at {s} do?"]
      ask-again: When else could you come?
      confirm: Good, that's booked.
