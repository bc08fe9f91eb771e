about: A customer takes a broken kettle back to the shop.
ends-when: (over)
roles:
  customer:
    private:
      would-take: {pick: [2, 4]}
    says:
      ask: "I'd like a {r} for this kettle."
      leave: "Then I'll write to head office."
  clerk:
    private:
      may-give: {chance: 0.4}
    says:
      grant: "Yes, you can have a {r}."
      refuse: "I can't give you a {r}."
