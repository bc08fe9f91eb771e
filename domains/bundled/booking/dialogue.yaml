about: A caller books a restaurant table through a desk that serves a whole town.
ends-when: (over)
tables:
  venue:
    file: venues.csv
    name: name
    facts: {serves: food, located: area, priced: price}
    known-to: desk
scales:
  date: {values: 2027-03-01 to 2027-03-14, today: 2027-03-01, facts: {day-before: next}}
  time: {values: 11:30 to 22:00 by 30 minutes, facts: {near: within 1}}
shortlists: {venue: 3, food: 1, area: 1, price: 1, date: 3, time: 5}
roles:
  caller:
    about: You are phoning a desk that books tables at the town's restaurants. Today is Monday, March 1.
    private:
      has-favourite: {chance: 0.3}
      favourite: {pick: 1, when: (has-favourite)}
      wants-food: {pick: 1, when: (not (has-favourite))}
      minds-area: {chance: 0.6, when: (not (has-favourite))}
      wants-area: {pick: 1, when: (minds-area)}
      minds-price: {chance: 0.4, when: (not (has-favourite))}
      wants-price: {pick: 1, when: (minds-price)}
      flexible: {chance: 0.8, when: (or (minds-area) (minds-price))}
      accepts-date: {pick: [1, 2], neighbours: true, weights: {friday to sunday: 2}}
      accepts-time: {pick: [1, 3], neighbours: true, weights: {"12:00 to 13:30": 2, "18:00 to 20:30": 4}}
    meanings:
      has-favourite: {true: You know where you want to eat.}
      favourite: "You want a table at {venue}, and nowhere else."
      wants-food: "You want {food} food."
      minds-area: {true: The part of town matters to you.}
      wants-area: "You want to eat in this area: {area}."
      minds-price: {true: The price matters to you.}
      wants-price: "You want this price range: {price}."
      flexible: {true: "If nothing matches, you may drop the area or the price."}
      accepts-date: "You can come on {date}."
      accepts-time: "You can come at {time}."
    keeps-floor:
      {ask-for: &when [name-date, name-time], seek: *when, seek-in-area: *when, seek-at-price: *when, seek-food: *when,
       choose: *when, decline-time: *when, decline-date: *when, name-date: name-time}
  desk:
    about: You take bookings for the town's restaurants. Today is Monday, March 1. Look up venues and free tables.
    private:
      free: {chance: 0.65, weights: {"friday, saturday": 0.7, "19:00 to 20:00": 0.7}}
    meanings: {free: "{venue} has a table on {date} at {time}."}
