about: A customer takes a broken kettle back to the shop.
ends-when: (over)
roles:
  customer:
    private:
      would-take: {pick: [2, 4]}
    goals:
      - (given refund)
      - (given replacement)
      - (settled)
      - (over)
    says:
      ask:
        - "I'd like {r} for this kettle{, please|}."
        - "{Can|Could} I {get|have} {r} for this kettle?"
      leave: "Then I'll write to head office."
  clerk:
    private:
      may-give: {chance: 0.4}
    says:
      grant: "{Yes|Of course}, you can have {r}."
      refuse:
        - "{Sorry,|I'm afraid} I can't give you {r}."
        - "That's against our policy."
words:
  refund: [a refund, a full refund]
  replacement: [a replacement, an exchange]
  repair: [a repair, a free repair]
  voucher: [a voucher, store credit]
