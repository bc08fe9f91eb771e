; Many parameters: a proposal names a day, an hour, a room and a length.
(define (domain meeting)
  (:requirements :strips :typing :negative-preconditions)
  (:types day hour room length)
  (:predicates (host-free ?d - day ?h - hour) (bookable ?r - room) (needs ?l - length)
               (guest-free ?d - day ?h - hour) (can-reach ?r - room)
               (open) (proposed ?d - day ?h - hour ?r - room ?l - length) (fixed) (over))
  (:action propose
    :parameters (?d - day ?h - hour ?r - room ?l - length)
    :precondition (and (open) (host-free ?d ?h) (bookable ?r) (needs ?l))
    :effect (and (not (open)) (proposed ?d ?h ?r ?l)))
  (:action accept
    :parameters (?d - day ?h - hour ?r - room ?l - length)
    :precondition (and (proposed ?d ?h ?r ?l) (guest-free ?d ?h) (can-reach ?r))
    :effect (and (fixed) (over)))
  (:action busy
    :parameters (?d - day ?h - hour ?r - room ?l - length)
    :precondition (and (proposed ?d ?h ?r ?l) (not (guest-free ?d ?h)))
    :effect (and (not (proposed ?d ?h ?r ?l)) (open)))
  (:action too-far
    :parameters (?d - day ?h - hour ?r - room ?l - length)
    :precondition (and (proposed ?d ?h ?r ?l) (not (can-reach ?r)))
    :effect (and (not (proposed ?d ?h ?r ?l)) (open)))
  (:action postpone
    :precondition (open)
    :effect (over)))
