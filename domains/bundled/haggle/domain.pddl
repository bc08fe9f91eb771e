; A buyer and a seller haggle over a used bicycle. Offers only ever move towards each other.
; Preconditions hold the hard limits. When to concede and when to hold firm is left to the ladders in dialogue.yaml.
(define (domain haggle)
  (:requirements :adl :derived-predicates)
  (:types price)
  (:predicates
    ; The buyer's private facts.
    (budget ?p - price)
    (buyer-hopes ?p - price)
    (buyer-stubborn)
    (needs-lock)
    ; The seller's private facts.
    (reserve ?p - price)
    (seller-hopes ?p - price)
    (seller-stubborn)
    (has-lock)
    ; Public facts.
    (next ?p ?q - price)  ; ?q is one step dearer than ?p.
    (browsing)
    (price-asked)
    (haggling)
    (asking ?p - price)
    (bid ?p - price)
    (buyer-moved)
    (seller-moved)
    (buyer-firm)
    (seller-firm)
    (lock-asked)
    (lock-refused)
    (lock-included)
    (sold-for ?p - price)
    (over)
    ; Derived facts.
    (below ?p ?q - price)
    (in-the-gap ?p - price)
    (halfway ?p - price)
    (affordable ?p - price)
    (worth-selling ?p - price)
    (buyer-gets ?p - price)
    (seller-gets ?p - price))

  (:derived (below ?p ?q - price)
    (or (next ?p ?q) (exists (?r - price) (and (next ?p ?r) (below ?r ?q)))))

  ; Above the last bid, if there is one, and below the asking price.
  (:derived (in-the-gap ?p - price)
    (and (exists (?q - price) (and (asking ?q) (below ?p ?q)))
         (forall (?q - price) (imply (bid ?q) (below ?q ?p)))))

  (:derived (halfway ?p - price)
    (exists (?low ?high - price) (and (next ?low ?p) (next ?p ?high) (bid ?low) (asking ?high))))

  ; Naming a price reveals that the speaker's limit is not on the wrong side of it, and no more.
  (:derived (affordable ?p - price)
    (forall (?q - price) (imply (below ?q ?p) (not (budget ?q)))))

  (:derived (worth-selling ?p - price)
    (forall (?q - price) (imply (below ?p ?q) (not (reserve ?q)))))

  ; The rungs of the ladders. A planner expects its partner to give in, so it would hold firm at once if that counted.
  ; It counts only at the speaker's limit or, for a stubborn speaker, after one concession.
  ; To the buyer, a lock is worth one step of the price.
  (:derived (buyer-gets ?p - price)
    (or (and (sold-for ?p)
             (imply (buyer-firm) (or (budget ?p) (and (buyer-stubborn) (buyer-moved)))))
        (and (lock-included) (exists (?q - price) (and (next ?p ?q) (sold-for ?q))))))

  (:derived (seller-gets ?p - price)
    (and (sold-for ?p)
         (imply (seller-firm) (or (reserve ?p) (and (seller-stubborn) (seller-moved))))))

  ; The opening prices.
  (:action ask-price
    :precondition (browsing)
    :effect (and (not (browsing)) (price-asked)))

  (:action name-price
    :parameters (?p - price)
    :precondition (and (price-asked) (worth-selling ?p))
    :effect (and (not (price-asked)) (haggling) (asking ?p)))

  (:action offer
    :parameters (?p - price)
    :precondition (and (haggling) (not (seller-firm)) (not (exists (?q - price) (bid ?q)))
                       (in-the-gap ?p) (affordable ?p))
    :effect (bid ?p))

  ; Concessions.
  (:action raise-offer
    :parameters (?p - price)
    :precondition (and (haggling) (not (seller-firm)) (exists (?q - price) (bid ?q))
                       (in-the-gap ?p) (affordable ?p))
    :effect (and (forall (?q - price) (when (bid ?q) (not (bid ?q)))) (bid ?p) (buyer-moved)))

  (:action counter
    :parameters (?p - price)
    :precondition (and (haggling) (not (buyer-firm)) (not (seller-moved)) (in-the-gap ?p) (worth-selling ?p))
    :effect (and (forall (?q - price) (when (asking ?q) (not (asking ?q)))) (asking ?p) (seller-moved)))

  (:action lower-price
    :parameters (?p - price)
    :precondition (and (haggling) (not (buyer-firm)) (seller-moved) (in-the-gap ?p) (worth-selling ?p))
    :effect (and (forall (?q - price) (when (asking ?q) (not (asking ?q)))) (asking ?p)))

  ; When a single price is left between them, either side may offer to split the difference.
  (:action come-up-halfway
    :parameters (?p - price)
    :precondition (and (haggling) (not (seller-firm)) (halfway ?p) (affordable ?p))
    :effect (and (forall (?q - price) (when (bid ?q) (not (bid ?q)))) (bid ?p) (buyer-moved)))

  (:action come-down-halfway
    :parameters (?p - price)
    :precondition (and (haggling) (not (buyer-firm)) (halfway ?p) (worth-selling ?p))
    :effect (and (forall (?q - price) (when (asking ?q) (not (asking ?q)))) (asking ?p) (seller-moved)))

  ; Holding firm. The partner can then only take it or leave it, and cannot tell a real limit from a bluff.
  (:action hold-offer
    :parameters (?p - price)
    :precondition (and (haggling) (not (seller-firm)) (bid ?p))
    :effect (buyer-firm))

  (:action hold-price
    :parameters (?p - price)
    :precondition (and (haggling) (not (buyer-firm)) (asking ?p))
    :effect (seller-firm))

  ; The buyer may once offer the asking price in return for a lock.
  (:action ask-lock
    :parameters (?p - price)
    :precondition (and (haggling) (not (lock-refused)) (asking ?p) (affordable ?p) (needs-lock))
    :effect (and (not (haggling)) (lock-asked)))

  (:action include-lock
    :parameters (?p - price)
    :precondition (and (lock-asked) (asking ?p) (has-lock))
    :effect (and (not (lock-asked)) (lock-included) (sold-for ?p) (over)))

  (:action refuse-lock
    :precondition (and (lock-asked) (not (has-lock)))
    :effect (and (not (lock-asked)) (lock-refused) (haggling)))

  ; The end.
  (:action buy
    :parameters (?p - price)
    :precondition (and (haggling) (asking ?p) (affordable ?p))
    :effect (and (sold-for ?p) (over)))

  (:action sell
    :parameters (?p - price)
    :precondition (and (haggling) (bid ?p) (worth-selling ?p))
    :effect (and (sold-for ?p) (over)))

  (:action walk-away
    :precondition (haggling)
    :effect (over)))
