; A booking by phone in which each time and seating is free or not by itself, and the server makes counter-offers.
(define (domain restaurant-large)
  (:requirements :strips :typing :negative-preconditions)
  (:types time seating party)
  (:predicates
    ; The customer's private facts.
    (party-of ?n - party)
    (accepts-time ?t - time)
    (accepts-seating ?s - seating)
    ; The server's private facts.
    (free ?t - time ?s - seating)
    ; Public facts.
    (near ?t ?u - time)
    (alike ?s ?r - seating)
    (calling)
    (greeted)
    (searching)
    (requested ?t - time ?s - seating)
    (offered ?t - time ?s - seating)
    (declined)
    (taken)
    (booked)
    (over))

  ; After calling or declining, the customer may keep the floor and go on searching. If not, the server prompts.
  (:action call
    :parameters (?n - party)
    :precondition (and (calling) (party-of ?n))
    :effect (and (not (calling)) (greeted) (searching)))

  (:action ask-wishes
    :precondition (greeted)
    :effect (not (greeted)))

  (:action request
    :parameters (?t - time ?s - seating)
    :precondition (and (searching) (accepts-time ?t) (accepts-seating ?s))
    :effect (and (not (searching)) (not (greeted)) (not (declined)) (requested ?t ?s)))

  (:action grant
    :parameters (?t - time ?s - seating)
    :precondition (and (requested ?t ?s) (free ?t ?s))
    :effect (and (not (requested ?t ?s)) (booked)))

  (:action refuse
    :parameters (?t - time ?s - seating)
    :precondition (and (requested ?t ?s) (not (free ?t ?s)))
    :effect (and (not (requested ?t ?s)) (searching)))

  ; Counter-offers: the same seating at a time close by, or a like seating at the same time.
  (:action offer-time
    :parameters (?t - time ?s - seating ?u - time)
    :precondition (and (requested ?t ?s) (near ?t ?u) (not (free ?t ?s)) (free ?u ?s))
    :effect (and (not (requested ?t ?s)) (offered ?u ?s)))

  (:action offer-seating
    :parameters (?t - time ?s - seating ?r - seating)
    :precondition (and (requested ?t ?s) (alike ?s ?r) (not (free ?t ?s)) (free ?t ?r))
    :effect (and (not (requested ?t ?s)) (offered ?t ?r)))

  (:action take
    :parameters (?t - time ?s - seating)
    :precondition (and (offered ?t ?s) (accepts-time ?t) (accepts-seating ?s))
    :effect (and (not (offered ?t ?s)) (taken)))

  (:action decline-time
    :parameters (?t - time ?s - seating)
    :precondition (and (offered ?t ?s) (not (accepts-time ?t)))
    :effect (and (not (offered ?t ?s)) (declined) (searching)))

  (:action decline-seating
    :parameters (?t - time ?s - seating)
    :precondition (and (offered ?t ?s) (not (accepts-seating ?s)))
    :effect (and (not (offered ?t ?s)) (declined) (searching)))

  (:action ask-alternative
    :precondition (declined)
    :effect (not (declined)))

  (:action confirm
    :precondition (taken)
    :effect (and (not (taken)) (booked)))

  (:action thank
    :precondition (booked)
    :effect (over))

  (:action give-up
    :precondition (searching)
    :effect (over)))
