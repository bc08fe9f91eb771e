; A long scale: each side names amounts, and may only move towards the other.
(define (domain salary)
  (:requirements :adl :derived-predicates)
  (:types amount)
  (:predicates (minimum ?a - amount) (ceiling ?a - amount)
               (next ?a ?b - amount) (less ?a ?b - amount) (enough ?a - amount) (payable ?a - amount)
               (start) (demanded ?a - amount) (offered ?a - amount) (hired) (over))
  (:derived (less ?a ?b - amount) (or (next ?a ?b) (exists (?c - amount) (and (next ?a ?c) (less ?c ?b)))))
  (:derived (enough ?a - amount) (exists (?m - amount) (and (minimum ?m) (not (less ?a ?m)))))
  (:derived (payable ?a - amount) (exists (?c - amount) (and (ceiling ?c) (not (less ?c ?a)))))
  (:action demand
    :parameters (?a - amount)
    :precondition (and (start) (enough ?a))
    :effect (and (not (start)) (demanded ?a)))
  (:action offer
    :parameters (?a ?b - amount)
    :precondition (and (demanded ?a) (less ?b ?a) (not (payable ?a)) (ceiling ?b))
    :effect (and (not (demanded ?a)) (offered ?b)))
  (:action hire
    :parameters (?a - amount)
    :precondition (and (demanded ?a) (payable ?a))
    :effect (and (hired) (over)))
  (:action sign
    :parameters (?a - amount)
    :precondition (and (offered ?a) (enough ?a))
    :effect (and (hired) (over)))
  (:action decline
    :parameters (?a - amount)
    :precondition (and (offered ?a) (not (enough ?a)))
    :effect (over)))
