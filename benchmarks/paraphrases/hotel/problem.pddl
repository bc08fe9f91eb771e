(define (problem booking) (:domain hotel)
  (:objects single double suite - room n1 n2 n3 - stay)
  (:init)
  (:goal (booked)))
