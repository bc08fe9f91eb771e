(define (problem hiring) (:domain job)
  (:objects s50 s55 s60 s65 - salary car remote bonus - perk)
  (:init)
  (:goal (hired)))
