; A passenger's flight is cancelled. The agent at the desk looks for another, within rules that only the airline knows.
(define (domain rebooking)
  (:requirements :adl :derived-predicates :action-costs)
  (:types flight perk tier - object
          own-flight partner-flight - flight
          same-day next-day - own-flight
          comfort - perk)
  (:constants hotel - perk
              basic gold - tier)
  (:predicates
    ; The passenger's private facts.
    (status ?t - tier)
    (suits ?f - flight)
    (has-timetable)
    (wants ?c - comfort)
    (far-from-home)
    (would-pay-for-room)
    ; The airline's private facts and rules.
    (has-seat ?f - flight)
    (partners-open-to ?t - tier)
    (may-give ?p - perk)
    (refunds-cash)
    ; Public facts.
    (queueing)
    (flies-as ?t - tier)
    (searching)  ; The agent is looking for a flight.
    (deciding)   ; The passenger is to say what next.
    (offered ?f - flight)
    (requested ?f - flight)
    (ruled-out ?f - flight)
    (perk-asked ?p - perk)
    (perk-answered)
    (given ?p - perk)
    (refund-asked)
    (accepted ?f - flight)
    (rebooked)
    (over)
    ; Derived facts.
    (on-the-table ?f - flight)
    (overnight)
    (partners-allowed))
  (:functions (total-cost) - number
              (expense ?f - flight) - number)

  (:derived (on-the-table ?f - flight)
    (and (offered ?f) (not (exists (?p - perk) (perk-asked ?p)))))
  (:derived (overnight) (exists (?f - next-day) (offered ?f)))
  (:derived (partners-allowed) (forall (?t - tier) (imply (flies-as ?t) (partners-open-to ?t))))

  ; Every act costs 1, except that naming a flight costs its expense. So the cheap flights come up first.
  (:action report
    :precondition (and (queueing) (status basic))
    :effect (and (not (queueing)) (flies-as basic) (searching) (increase (total-cost) 1)))

  (:action report-as-member
    :precondition (and (queueing) (status gold))
    :effect (and (not (queueing)) (flies-as gold) (searching) (increase (total-cost) 1)))

  ; The agent volunteers only the airline's own flights.
  (:action offer
    :parameters (?f - own-flight)
    :precondition (and (searching) (not (ruled-out ?f)) (has-seat ?f))
    :effect (and (not (searching)) (offered ?f) (increase (total-cost) (expense ?f))))

  (:action run-out
    :precondition (and (searching) (forall (?f - own-flight) (or (ruled-out ?f) (not (has-seat ?f)))))
    :effect (and (not (searching)) (deciding) (forall (?f - own-flight) (ruled-out ?f)) (increase (total-cost) 1)))

  (:action decline
    :parameters (?f - flight)
    :precondition (and (on-the-table ?f) (not (suits ?f)))
    :effect (and (not (offered ?f)) (ruled-out ?f) (searching) (increase (total-cost) 1)))

  ; A passenger with the timetable names a flight straight away.
  (:action counter
    :parameters (?f - flight ?g - own-flight)
    :precondition (and (on-the-table ?f) (not (= ?f ?g)) (not (ruled-out ?g))
                       (has-timetable) (not (suits ?f)) (suits ?g))
    :effect (and (not (offered ?f)) (ruled-out ?f) (requested ?g) (increase (total-cost) (expense ?g))))

  (:action request
    :parameters (?f - flight)
    :precondition (and (deciding) (not (ruled-out ?f)) (suits ?f))
    :effect (and (not (deciding)) (requested ?f) (increase (total-cost) (expense ?f))))

  (:action find-seat
    :parameters (?f - own-flight)
    :precondition (and (requested ?f) (has-seat ?f))
    :effect (and (not (requested ?f)) (offered ?f) (increase (total-cost) 1)))

  (:action find-no-seat
    :parameters (?f - flight)
    :precondition (and (requested ?f) (not (has-seat ?f)))
    :effect (and (not (requested ?f)) (ruled-out ?f) (deciding) (increase (total-cost) 1)))

  ; Another airline's flight is open only to some tiers.
  (:action allow-partner
    :parameters (?f - partner-flight)
    :precondition (and (requested ?f) (partners-allowed) (has-seat ?f))
    :effect (and (not (requested ?f)) (offered ?f) (increase (total-cost) 1)))

  (:action forbid-partner
    :parameters (?f - partner-flight)
    :precondition (and (requested ?f) (not (partners-allowed)))
    :effect (and (not (requested ?f)) (forall (?g - partner-flight) (ruled-out ?g)) (deciding)
                 (increase (total-cost) 1)))

  ; The passenger may ask for one perk with a flight: a hotel before one tomorrow, or a comfort before one today.
  (:action ask-hotel
    :parameters (?f - next-day)
    :precondition (and (on-the-table ?f) (not (perk-answered)) (suits ?f) (far-from-home))
    :effect (and (perk-asked hotel) (increase (total-cost) 1)))

  (:action ask-comfort
    :parameters (?f - flight ?c - comfort)
    :precondition (and (on-the-table ?f) (not (perk-answered)) (not (overnight)) (suits ?f) (wants ?c))
    :effect (and (perk-asked ?c) (increase (total-cost) 1)))

  (:action grant-perk
    :parameters (?p - perk)
    :precondition (and (perk-asked ?p) (may-give ?p))
    :effect (and (not (perk-asked ?p)) (perk-answered) (given ?p) (increase (total-cost) 1)))

  (:action substitute-comfort
    :parameters (?c ?d - comfort)
    :precondition (and (perk-asked ?c) (not (= ?c ?d)) (not (may-give ?c)) (may-give ?d))
    :effect (and (not (perk-asked ?c)) (perk-answered) (given ?d) (increase (total-cost) 1)))

  (:action refuse-perk
    :parameters (?p - perk)
    :precondition (and (perk-asked ?p) (not (may-give ?p))
                       (or (= ?p hotel) (forall (?c - comfort) (not (may-give ?c)))))
    :effect (and (not (perk-asked ?p)) (perk-answered) (increase (total-cost) 1)))

  (:action refuse-to-stay
    :parameters (?f - next-day)
    :precondition (and (on-the-table ?f) (perk-answered) (not (given hotel))
                       (far-from-home) (not (would-pay-for-room)))
    :effect (and (not (offered ?f)) (not (perk-answered)) (forall (?g - next-day) (ruled-out ?g)) (searching)
                 (increase (total-cost) 1)))

  ; The end: a new flight, or the fare back.
  (:action accept
    :parameters (?f - flight)
    :precondition (and (on-the-table ?f) (suits ?f)
                       (or (not (overnight)) (given hotel) (not (far-from-home)) (would-pay-for-room)))
    :effect (and (not (offered ?f)) (accepted ?f) (increase (total-cost) 1)))

  (:action confirm
    :parameters (?f - flight)
    :precondition (accepted ?f)
    :effect (and (rebooked) (over) (increase (total-cost) 1)))

  (:action ask-refund
    :precondition (deciding)
    :effect (and (not (deciding)) (refund-asked) (increase (total-cost) 1)))

  (:action refund
    :precondition (and (refund-asked) (refunds-cash))
    :effect (and (over) (increase (total-cost) 1)))

  (:action give-credit
    :precondition (and (refund-asked) (not (refunds-cash)))
    :effect (and (over) (increase (total-cost) 1))))
