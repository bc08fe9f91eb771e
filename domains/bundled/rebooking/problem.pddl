(define (problem lisbon)
  (:domain rebooking)
  (:objects afternoon evening - same-day
            dawn midday - next-day
            partner - partner-flight
            meal lounge - comfort)
  (:init (queueing)
         (= (total-cost) 0)
         (= (expense afternoon) 1) (= (expense evening) 1)
         (= (expense dawn) 2) (= (expense midday) 2)
         (= (expense partner) 5))
  (:goal (rebooked))
  (:metric minimize (total-cost)))
