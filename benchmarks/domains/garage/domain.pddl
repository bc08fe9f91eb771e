; A plain domain of the size of restaurant-large: booking a car in for a job.
(define (domain garage)
  (:requirements :strips :typing :negative-preconditions)
  (:types day slot job)
  (:predicates (needs ?j - job) (can-come ?d - day) (prefers ?s - slot) (bay-free ?d - day ?s - slot)
               (later ?d ?e - day) (calling) (described) (choosing) (asked ?d - day ?s - slot)
               (suggested ?d - day ?s - slot) (turned-down) (agreed) (booked) (over))
  (:action describe
    :parameters (?j - job)
    :precondition (and (calling) (needs ?j))
    :effect (and (not (calling)) (described)))
  (:action ask-when
    :precondition (described)
    :effect (and (not (described)) (choosing)))
  (:action ask
    :parameters (?d - day ?s - slot)
    :precondition (and (choosing) (can-come ?d) (prefers ?s))
    :effect (and (not (choosing)) (asked ?d ?s)))
  (:action book
    :parameters (?d - day ?s - slot)
    :precondition (and (asked ?d ?s) (bay-free ?d ?s))
    :effect (and (not (asked ?d ?s)) (booked)))
  (:action full
    :parameters (?d - day ?s - slot)
    :precondition (and (asked ?d ?s) (not (bay-free ?d ?s)))
    :effect (and (not (asked ?d ?s)) (choosing)))
  (:action suggest
    :parameters (?d ?e - day ?s - slot)
    :precondition (and (asked ?d ?s) (later ?d ?e) (not (bay-free ?d ?s)) (bay-free ?e ?s))
    :effect (and (not (asked ?d ?s)) (suggested ?e ?s)))
  (:action agree
    :parameters (?d - day ?s - slot)
    :precondition (and (suggested ?d ?s) (can-come ?d))
    :effect (and (not (suggested ?d ?s)) (agreed)))
  (:action turn-down
    :parameters (?d - day ?s - slot)
    :precondition (and (suggested ?d ?s) (not (can-come ?d)))
    :effect (and (not (suggested ?d ?s)) (turned-down)))
  (:action ask-again
    :precondition (turned-down)
    :effect (and (not (turned-down)) (choosing)))
  (:action confirm
    :precondition (agreed)
    :effect (and (not (agreed)) (booked)))
  (:action thank
    :precondition (booked)
    :effect (over))
  (:action hang-up
    :precondition (choosing)
    :effect (over)))
