ends-when: (hung-up)
roles:
  client:
    private: {convenient: {pick: 4}}
    says:
      ask-slot: ["Hi, could I get a haircut at {t}?", "I was hoping to come in at {t}."]
      agree: ["{t} suits me, thanks.", "Lovely, put me down."]
      turn-down: ["I can't manage {t}, sorry.", "No, that won't do."]
      ask-other: ["I'm busy then. What about {other}?", "Is {other} possible instead?"]
      finish: ["Thanks a lot, bye!", "Brilliant, see you."]
  stylist:
    private: {gap: {chance: 0.3}}
    says:
      book: ["You're in the diary for {t}.", "That's free, so I've reserved it."]
      say-full: ["I'm afraid we're full at {t}.", "Sorry, no gaps then."]
      suggest: ["Not at {t}, but {other} is open.", "Could you come at {other}?"]
words: {
  t0800: "8:00 am", t0815: "8:15 am", t0830: "8:30 am", t0845: "8:45 am",
  t0900: "9:00 am", t0915: "9:15 am", t0930: "9:30 am", t0945: "9:45 am",
  t1000: "10:00 am", t1015: "10:15 am", t1030: "10:30 am", t1045: "10:45 am",
  t1100: "11:00 am", t1115: "11:15 am", t1130: "11:30 am", t1145: "11:45 am",
  t1200: "12:00 pm", t1215: "12:15 pm", t1230: "12:30 pm", t1245: "12:45 pm",
  t1300: "13:00", t1315: "13:15", t1330: "13:30", t1345: "13:45",
  t1400: "14:00", t1415: "14:15", t1430: "14:30", t1445: "14:45",
  t1500: "15:00", t1515: "15:15", t1530: "15:30", t1545: "15:45",
  t1600: "16:00", t1615: "16:15", t1630: "16:30", t1645: "16:45",
  t1700: "17:00", t1715: "17:15", t1730: "17:30", t1745: "17:45",
  t1800: "18:00", t1815: "18:15", t1830: "18:30", t1845: "18:45",
  t1900: "19:00", t1915: "19:15", t1930: "19:30", t1945: "19:45",
  t2000: "20:00", t2015: "20:15", t2030: "20:30", t2045: "20:45",
}
