(define (domain rooms)
  (:requirements :adl)
  (:types house area rate night)
  (:predicates
    (in ?h - house ?a - area) (costs ?h - house ?r - rate) (takes-dogs ?h - house) (within ?r ?q - rate)
    (wants ?a - area) (needs ?n - night) (budget ?r - rate) (has-dog)  ; Only the guest knows these.
    (vacant ?h - house ?n - night)                                     ; Only the office knows this.
    (start) (asked ?a - area ?n - night) (offered ?h - house) (declined ?h - house) (booked) (over))

  (:action ask
    :parameters (?a - area ?n - night)
    :precondition (and (start) (wants ?a) (needs ?n))
    :effect (and (not (start)) (asked ?a ?n)))

  (:action offer
    :parameters (?h - house ?a - area ?n - night)
    :precondition (and (asked ?a ?n) (in ?h ?a) (vacant ?h ?n) (not (declined ?h)))
    :effect (offered ?h))

  (:action take
    :parameters (?h - house)
    :precondition (and (offered ?h) (imply (has-dog) (takes-dogs ?h))
                       (exists (?r ?q - rate) (and (costs ?h ?r) (budget ?q) (within ?r ?q))))
    :effect (and (booked) (over)))

  (:action decline
    :parameters (?h - house)
    :precondition (offered ?h)
    :effect (and (not (offered ?h)) (declined ?h)))

  (:action apologise
    :precondition (not (start))
    :effect (over)))
