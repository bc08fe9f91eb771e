; A wide table, typed into the problem: each product has a kind, a colour and a brand.
(define (domain shop)
  (:requirements :strips :typing :negative-preconditions)
  (:types product kind colour brand)
  (:predicates (wants ?k - kind) (likes ?c - colour) (trusts ?b - brand) (in-stock ?p - product)
               (is ?p - product ?k - kind ?c - colour ?b - brand)
               (entering) (seeking ?k - kind) (shown ?p - product) (sold) (over))
  (:action ask-for
    :parameters (?k - kind)
    :precondition (and (entering) (wants ?k))
    :effect (and (not (entering)) (seeking ?k)))
  (:action show
    :parameters (?p - product ?k - kind ?c - colour ?b - brand)
    :precondition (and (seeking ?k) (is ?p ?k ?c ?b) (in-stock ?p))
    :effect (and (not (seeking ?k)) (shown ?p)))
  (:action sold-out
    :parameters (?k - kind)
    :precondition (seeking ?k)
    :effect (over))
  (:action wrong-colour
    :parameters (?p - product ?k - kind ?c - colour ?b - brand)
    :precondition (and (shown ?p) (is ?p ?k ?c ?b) (not (likes ?c)))
    :effect (and (not (shown ?p)) (seeking ?k)))
  (:action wrong-brand
    :parameters (?p - product ?k - kind ?c - colour ?b - brand)
    :precondition (and (shown ?p) (is ?p ?k ?c ?b) (not (trusts ?b)))
    :effect (and (not (shown ?p)) (seeking ?k)))
  (:action buy
    :parameters (?p - product ?k - kind ?c - colour ?b - brand)
    :precondition (and (shown ?p) (is ?p ?k ?c ?b) (likes ?c) (trusts ?b))
    :effect (and (sold) (over))))
