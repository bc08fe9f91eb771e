(define (problem appointment) (:domain clinic)
  (:objects mon tue wed thu - day patel okafor lind - doctor)
  (:init)
  (:goal (booked)))
