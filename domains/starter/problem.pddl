; The things to talk about, the public start, and what counts as a deal.
(define (problem dinner)
  (:domain starter)
  (:objects curry pasta soup tacos - dish)
  (:init (choosing))
  (:goal (agreed)))
