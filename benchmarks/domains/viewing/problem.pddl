(define (problem street)
  (:domain viewing)
  (:objects no1 no2 no3 no4 no5 no6 no7 no8 no9 no10 no11 no12 - flat
            pets parking deposit bills noise - topic)
  (:init (asking))
  (:goal (rented)))
