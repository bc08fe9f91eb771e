name: million
about: Six issues of ten values each, which make a million possible deals.
issues:
  width: &scale {from: 1, to: 10}
  depth: *scale
  height: *scale
  weight: *scale
  speed: *scale
  range: *scale
roles:
  buyer:
    points: {width: &more {wants: high, each: [1, 9]}, depth: *more, height: *more, weight: *more, speed: *more, range: *more}
    walk-away: [25%, 55%]
  maker:
    points: {width: &less {wants: low, each: [1, 9]}, depth: *less, height: *less, weight: *less, speed: *less, range: *less}
    walk-away: [25%, 55%]
