; What the two sides can say. Each action is one turn of the dialogue.
; Here two friends choose a dish to share: the cook suggests one, and the guest takes it or turns it down.
(define (domain starter)
  (:requirements :strips :typing :negative-preconditions)
  (:types dish)
  (:predicates
    ; Private facts. dialogue.yaml says who knows them and how they are drawn. They never change.
    (can-cook ?d - dish)
    (likes ?d - dish)
    ; Public facts: where the conversation stands. Whose turn it is needs no fact.
    (choosing)
    (suggested ?d - dish)
    (agreed)
    (over))

  ; Saying an act reveals the private facts that its precondition needs: here, that the cook can cook ?d.
  (:action suggest
    :parameters (?d - dish)
    :precondition (and (choosing) (can-cook ?d))
    :effect (and (not (choosing)) (suggested ?d)))

  (:action accept
    :parameters (?d - dish)
    :precondition (and (suggested ?d) (likes ?d))
    :effect (and (not (suggested ?d)) (agreed) (over)))

  ; This reveals (not (likes ?d)), so the cook will not suggest ?d again.
  (:action refuse
    :parameters (?d - dish)
    :precondition (and (suggested ?d) (not (likes ?d)))
    :effect (and (not (suggested ?d)) (choosing)))

  ; Some scenarios have no deal, so there must be a way to end without one.
  (:action give-up
    :parameters ()
    :precondition (choosing)
    :effect (over)))
