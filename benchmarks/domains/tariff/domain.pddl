; Derived predicates: a tariff has the features of those that it extends, and suits whoever lacks nothing in it.
(define (domain tariff)
  (:requirements :adl :derived-predicates)
  (:types tariff feature)
  (:predicates (needs ?f - feature) (affords ?t - tariff) (on-sale ?t - tariff)
               (adds ?t - tariff ?f - feature) (extends ?t ?u - tariff) (has ?t - tariff ?f - feature)
               (suits ?t - tariff) (wanted ?f - feature) (covers-wishes ?t - tariff)
               (calling) (listening) (pitched ?t - tariff) (sold) (over))
  (:derived (has ?t - tariff ?f - feature)
    (or (adds ?t ?f) (exists (?u - tariff) (and (extends ?t ?u) (has ?u ?f)))))
  (:derived (suits ?t - tariff) (forall (?f - feature) (imply (needs ?f) (has ?t ?f))))
  (:derived (covers-wishes ?t - tariff) (forall (?f - feature) (imply (wanted ?f) (has ?t ?f))))
  (:action ask-for
    :parameters (?f - feature)
    :precondition (and (calling) (needs ?f))
    :effect (and (not (calling)) (wanted ?f) (listening)))
  (:action pitch
    :parameters (?t - tariff)
    :precondition (and (listening) (on-sale ?t) (covers-wishes ?t))
    :effect (and (not (listening)) (pitched ?t)))
  (:action apologise
    :precondition (listening)
    :effect (over))
  (:action miss
    :parameters (?t - tariff ?f - feature)
    :precondition (and (pitched ?t) (needs ?f) (not (has ?t ?f)))
    :effect (and (not (pitched ?t)) (wanted ?f) (listening)))
  (:action too-dear
    :parameters (?t - tariff)
    :precondition (and (pitched ?t) (not (affords ?t)))
    :effect (and (not (pitched ?t)) (listening)))
  (:action buy
    :parameters (?t - tariff)
    :precondition (and (pitched ?t) (suits ?t) (affords ?t))
    :effect (and (sold) (over))))
