# Written after the planner was tuned, and never tuned on.
name: supply
about: A shop and a wholesaler agree on a year's supply of coffee.
issues:
  price: {from: 11.5, to: 16, step: 0.25, called: the price, say: "${value} a kilo"}
  delivery: {values: [daily, weekly, fortnightly, monthly], called: deliveries, say: "{value} deliveries"}
  credit: {from: 0, to: 90, step: 15, called: the time to pay, say: "{value} days to pay"}
  grinder: {values: [a free grinder, a rented grinder, no grinder], called: the grinder, say: "{value}"}
roles:
  shop:
    points:
      price: {wants: low, worth: [30, 70]}
      delivery: {wants: [daily, weekly], worth: [5, 30]}
      credit: {wants: high, worth: [5, 40]}
      grinder: {table: [{a free grinder: 20, a rented grinder: 12, no grinder: 0}, {a free grinder: 4, a rented grinder: 1, no grinder: 0}]}
    walk-away: [20%, 55%]
  wholesaler:
    points:
      price: {wants: high, worth: [30, 70]}
      delivery: {wants: monthly, worth: [5, 30]}
      credit: {wants: low, worth: [5, 40]}
      grinder: {wants: no grinder, worth: [4, 20]}
    walk-away: [20, 55]
