(define (domain returns)
  (:requirements :strips :typing :negative-preconditions)
  (:types remedy)
  (:predicates
    (would-take ?r - remedy)  ; Only the customer knows this.
    (may-give ?r - remedy)    ; Only the clerk knows this.
    (complaining)
    (asked ?r - remedy)
    (given ?r - remedy)
    (settled)
    (over))

  (:action ask
    :parameters (?r - remedy)
    :precondition (and (complaining) (would-take ?r))
    :effect (and (not (complaining)) (asked ?r)))

  (:action leave
    :precondition (complaining)
    :effect (over))

  (:action grant
    :parameters (?r - remedy)
    :precondition (and (asked ?r) (may-give ?r))
    :effect (and (not (asked ?r)) (given ?r) (settled) (over)))

  (:action refuse
    :parameters (?r - remedy)
    :precondition (and (asked ?r) (not (may-give ?r)))
    :effect (and (not (asked ?r)) (complaining))))
