# The items and the planner's wording of Deal or No Deal (Lewis et al., 2017). The bundled task of this name draws
# its points by the rules of the public data, and ends with a statement from each side.
name: dealornodeal
about: Two sides divide books, hats and balls.

issues:
  book: {divide: [1, 4], called: the books, say: "{value} book(s)"}
  hat: {divide: [1, 4], called: the hats, say: "{value} hat(s)"}
  ball: {divide: [1, 4], called: the balls, say: "{value} ball(s)"}

roles:
  first: &side
    points:
      book: {each: [0, 10]}
      hat: {each: [0, 10]}
      ball: {each: [0, 10]}
  second: *side

says:
  offer: ["{how|what} about {terms} ?", "i {propose|suggest|can do} {terms} .", "{can|could} we do {terms} ?"]
  partial-offer: ["i {would like|was hoping for} {terms} ."]
  accept: ["{deal|ok , deal|that works|sounds good , deal} ."]
  reject: ["{no|sorry} , that {doesn't|won't} work for me .", "i can't do that ."]
  hold: ["i can't go any lower .", "that is the best i can do ."]
  walk-away: ["no deal ."]
  ask-priority: ["what do you {need|want} most ?"]
  priority: ["i {need|want} {issue} most ."]
  low-priority: ["i care least about {issue} ."]
  reason: ["i {can't|won't} get far without {issue} ."]
  trade: ["i can move on {give} if you move on {get} ."]
