(define (problem town) (:domain booking) (:init) (:goal (booked)))
