# yaml-language-server: $schema=bargain.schema.json
name: starter
about: A tenant and a landlord agree on a lease.

issues:
  rent:                           # A range of numbers.
    from: 900
    to: 1400
    step: 25
    called: the rent              # Optional: how the issue is named, and how one of its values is said.
    say: ["${value} a month", "a rent of ${value}"]
  lease:                          # A list. Neighbouring values are the most alike.
    values: [six months, one year, two years]
    called: the length of the lease
    say: "a lease of {value}"
  parking:                        # Items to divide. Each side wants as many as it can get.
    divide: 2
    say: "{value} parking space(s)"

roles:                            # The first role speaks first.
  tenant:
    about: You want to rent this flat.
    points:                       # [least, most] is drawn for each dialogue. The worst value is worth 0.
      rent: {wants: low, each: [2, 5]}            # Points for each step.
      lease: {wants: any, worth: [10, 40]}        # A favourite is drawn, and is worth this much.
      parking: {each: [2, 15]}
    walk-away: [20%, 50%]         # Points with no deal, as a part of the way from the worst deal to the best.
    reasons:                      # Optional.
      parking: We have two cars.
  landlord:
    about: You want to let this flat.
    points:
      rent: {wants: high, each: [2, 5]}
      lease: {table: {six months: 0, one year: 18, two years: 25}}
      parking: {each: [2, 15]}
    walk-away: [25, 55]           # Or as points.
    styles: [tough, reciprocating]                # Optional. There are also yielding and cooperative.
