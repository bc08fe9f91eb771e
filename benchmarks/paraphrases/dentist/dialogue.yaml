ends-when: (over)
roles:
  patient:
    private: {can-come: {pick: 3}}
    says:
      request: ["I'd like an appointment at {t}.", "Do you have anything at {t}?"]
      accept: ["Yes, {t} is fine.", "That works for me."]
      decline: ["No, I can't make {t}.", "That doesn't suit me."]
      counter: ["No, how about {u}?", "Not {t}. Could I come at {u}?"]
      thank: ["Thank you, goodbye.", "Great, see you then."]
      give-up: ["Never mind, I'll try elsewhere.", "Then I'll leave it."]
  desk:
    private: {free: {chance: 0.4}}
    says:
      grant: ["Yes, you're booked for {t}.", "Certainly, I've put you down."]
      refuse: ["Sorry, {t} is taken.", "We have nothing at that time."]
      offer: ["{t} is taken, but I can do {u}.", "How about {u} instead?"]
words: {
  t0900: 9 am, t0915: 9:15 am, t0930: 9:30 am, t0945: 9:45 am,
  t1000: 10 am, t1015: 10:15 am, t1030: 10:30 am, t1045: 10:45 am,
  t1100: 11 am, t1115: 11:15 am, t1130: 11:30 am, t1145: 11:45 am,
  t1200: 12 pm, t1215: 12:15 pm, t1230: 12:30 pm, t1245: 12:45 pm,
  t1300: 1 pm, t1315: 1:15 pm, t1330: 1:30 pm, t1345: 1:45 pm,
  t1400: 2 pm, t1415: 2:15 pm, t1430: 2:30 pm, t1445: 2:45 pm,
  t1500: 3 pm, t1515: 3:15 pm, t1530: 3:30 pm, t1545: 3:45 pm,
  t1600: 4 pm, t1615: 4:15 pm, t1630: 4:30 pm, t1645: 4:45 pm,
  t1700: 5 pm, t1715: 5:15 pm, t1730: 5:30 pm, t1745: 5:45 pm,
  t1800: 6 pm, t1815: 6:15 pm, t1830: 6:30 pm, t1845: 6:45 pm,
  t1900: 7 pm, t1915: 7:15 pm, t1930: 7:30 pm, t1945: 7:45 pm,
}
