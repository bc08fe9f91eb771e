; Flags for history: the state remembers each question asked and each flat shown, and later acts need those flags.
(define (domain viewing)
  (:requirements :adl)
  (:types flat topic)
  (:predicates (vacant ?f - flat) (cares-about ?t - topic) (likes ?f - flat)
               (asking) (asked ?t - topic) (answered ?t - topic) (pending ?t - topic)
               (showing) (current ?f - flat) (shown ?f - flat) (rented) (over))
  (:action ask
    :parameters (?t - topic)
    :precondition (and (asking) (not (asked ?t)) (cares-about ?t))
    :effect (and (not (asking)) (asked ?t) (pending ?t)))
  (:action answer
    :parameters (?t - topic)
    :precondition (pending ?t)
    :effect (and (not (pending ?t)) (answered ?t) (asking)))
  (:action ask-to-see
    :precondition (and (asking) (forall (?t - topic) (imply (cares-about ?t) (answered ?t))))
    :effect (and (not (asking)) (showing)))
  (:action show
    :parameters (?f - flat)
    :precondition (and (showing) (vacant ?f) (not (shown ?f)))
    :effect (and (not (showing)) (current ?f) (shown ?f)))
  (:action pass
    :parameters (?f - flat)
    :precondition (and (current ?f) (not (likes ?f)))
    :effect (and (not (current ?f)) (showing)))
  (:action rent
    :parameters (?f - flat)
    :precondition (and (current ?f) (likes ?f))
    :effect (and (rented) (over)))
  (:action run-out
    :precondition (and (showing) (forall (?f - flat) (imply (vacant ?f) (shown ?f))))
    :effect (over)))
