(define (problem tomorrow)
  (:domain restaurant)
  (:objects t11 t12 t17 t18 - time
            two four six - party)
  (:init (calling)
         (near t11 t12) (near t12 t11) (near t17 t18) (near t18 t17))
  (:goal (booked)))
