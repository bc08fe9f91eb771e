(define (problem week) (:domain viewing)
  (:objects
    d0301 d0302 d0303 d0304 d0305 d0306 d0307 d0308 d0309 d0310 d0311 d0312 d0313 d0314 - date)
  (:init (ringing))
  (:goal (fixed)))
