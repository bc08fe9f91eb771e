about: A guest asks a tourist office for a room.
ends-when: (over)
tables:
  house:
    file: guesthouses.csv
    facts: {in: area, costs: rate, takes-dogs: dogs}
scales:
  rate: {values: £60 to £120 by 10, facts: {within: at-most}}
  night: 2027-06-01 to 2027-06-30
shortlists: {house: 4, night: 1}
roles:
  guest:
    private:
      wants: {pick: 1, weights: {harbour: 2}}
      needs: {pick: 1, weights: {"friday, saturday": 3}}
      has-dog: {chance: 0.2}
      budget: {pick: 1, weights: {£60: 0}}
    says:
      ask: "Do you have a room near the {a} for {n}?"
      take: "{h} sounds fine, thank you."
      decline: "{h} won't suit us, I'm afraid."
  office:
    private:
      vacant: {chance: 0.7, weights: {"friday, saturday": 0.6}}
    says:
      offer: "There is a room at {h}, for {h.rate} a night."
      apologise: "I'm sorry, I have nothing to suggest."
