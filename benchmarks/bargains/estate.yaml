# Written after the planner was tuned, and never tuned on.
name: estate
about: Two heirs divide what is left in a house, and settle when it is to be sold.
issues:
  painting: {divide: [2, 4], called: the paintings, say: "{value} painting(s)"}
  chair: {divide: 6, called: the chairs, say: "{value} chair(s)"}
  piano: {divide: 1, called: the piano, say: "{value} piano(s)"}
  rug: {divide: [1, 3], called: the rugs, say: "{value} rug(s)"}
  sale: {values: [spring, summer, autumn, winter], called: the sale, say: "a sale in {value}"}
roles:
  elder: &heir
    points:
      painting: {each: [0, 12]}
      chair: {each: [1, 4]}
      piano: {each: [0, 25]}
      rug: {each: [1, 8]}
      sale: {wants: any, worth: [3, 15]}
    walk-away: [25%, 45%]
  younger: *heir
