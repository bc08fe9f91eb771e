# The rules of CaSiNo (Chawla et al., 2021).
name: casino
about: Two campers divide three packs each of food, water and firewood.

issues:
  food:
    divide: 3
    called: [food, meals]
    say: ["{value} food", "{value} {pack|package}(s) of food"]
  water:
    divide: 3
    say: ["{value} water", "{value} {pack|package}(s) of water"]
  firewood:
    divide: 3
    called: [firewood, wood]
    say: ["{value} firewood", "{value} {pack|package}(s) of {firewood|wood}"]

roles:
  first: &camper
    about: You are camping, and want extra supplies. So does your neighbour.
    priorities: [5, 4, 3]
    walk-away: 5
    reasons:
      food:
        - "{We are a big group|My teenagers eat all day|We forgot our cool box}, so {we need|I could use} {more|extra} food."
        - "I need {more|extra} food, because {we are staying all week|the nearest shop is an hour away}."
      water:
        - "{We have long hikes planned|It is going to be very hot|The stream has dried up}, so {we need|I could use} {more|extra} water."
        - "I need {more|extra} water, because {the dog drinks a lot|our tank has a leak}."
      firewood:
        - "{The nights are cold here|We cook everything on the fire|Our stove is broken}, so {we need|I could use} {more|extra} firewood."
        - "I need {more|extra} firewood, because {the wood on the ground is wet|the children feel the cold}."
  second: *camper
