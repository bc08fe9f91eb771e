(define (problem meeting)
  (:domain meeting)
  (:objects mon tue wed thu fri - day
            h9 h10 h11 h12 h13 h14 h15 h16 - hour
            atrium library loft annex studio cellar - room
            short medium long - length)
  (:init (open))
  (:goal (fixed)))
