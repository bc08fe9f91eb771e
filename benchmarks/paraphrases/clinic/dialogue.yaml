ends-when: (over)
roles:
  patient:
    private: {can-come: {pick: 2}, would-see: {pick: 2}}
    says:
      ask: ["Do you have an appointment on {d}?", "Could I see someone on {d}?"]
      accept: ["Yes, I'll see {x} on {d}.", "That suits me."]
      decline: ["I'd rather not see {x}."]
      hang-up: ["Then I'll try another practice."]
  receptionist:
    private: {on-duty: {chance: 0.25}}
    says:
      offer: ["{x} can see you on {d}.", "I have a slot with {x}."]
      no-slot: ["I'm sorry, there are no appointments on {d}."]
words:
  mon: [Monday]
  tue: [Tuesday]
  wed: [Wednesday]
  thu: [Thursday]
  patel: [Dr Patel]
  okafor: [Dr Okafor]
  lind: [Dr Lind]
