ends-when: (over)
roles:
  shopper:
    private: {wants: {pick: 1}, likes: {pick: [1, 4]}, trusts: {chance: 0.6}}
    says:
      ask-for: ["I'm looking for {k}.", "Do you sell {k}?"]
      wrong-colour: ["Not in {c}.", "I don't like that colour."]
      wrong-brand: ["Nothing by {b}, please.", "I don't trust that brand."]
      buy: ["I'll take {p}.", "That's just right."]
  assistant:
    private: {in-stock: {chance: 0.3}}
    says:
      show: ["Here is {p} by {b}, in {c}.", "We have {p}, in {c}."]
      sold-out: We have no other {k}.
