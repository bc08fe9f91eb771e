ends-when: (over)
roles:
  guest:
    private: {likes: {pick: 2}, stays: {pick: 1}, pays-deposit: {chance: 0.8}}
    says:
      ask: ["I need {r} for {n}.", "Do you have {r} for {n}?"]
      take: ["Fine, I'll take {r}."]
      turn-down: ["No, I don't want {r}."]
      pay: ["Here is my card for the deposit."]
      balk: ["I won't pay a deposit."]
      leave: ["I'll try the hotel next door."]
  clerk:
    private: {vacant: {chance: 0.5}}
    says:
      grant: ["Yes, we have {r} for you."]
      refuse: ["Sorry, we don't have {r}.", "There's no vacancy."]
      suggest: ["Not {r}, but I can offer you {q}.", "Would {q} do?"]
      ask-deposit: ["We'll need a deposit to hold the room."]
words:
  single: [a single room]
  double: [a double room]
  suite: [a suite]
  n1: [one night]
  n2: [two nights]
  n3: [three nights]
