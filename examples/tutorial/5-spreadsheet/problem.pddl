(define (problem summer) (:domain rooms) (:init (start)) (:goal (booked)))
