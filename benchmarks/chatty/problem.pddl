(define (problem next-week) (:domain chatty)
  (:objects monday tuesday wednesday thursday friday saturday sunday - day) (:init (open)) (:goal (settled)))
