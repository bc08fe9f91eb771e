; A hiker and an angler divide the supplies left at a campsite. The hiker asks for one thing at a time, and
; whatever is left goes to the angler. Each has things that it needs, and things that it would only like.
(define (domain campsite)
  (:requirements :adl :derived-predicates)
  (:types supply)
  (:predicates
    ; The hiker's private facts.
    (hiker-needs ?s - supply)
    (hiker-likes ?s - supply)
    (hiker-shares)  ; Half of a needed supply would do.
    ; The angler's private facts.
    (angler-needs ?s - supply)
    (angler-likes ?s - supply)
    (angler-shares)
    (angler-bargains)
    ; Public facts: who has what. Both have a supply that they have split.
    (hiker-has ?s - supply)
    (angler-has ?s - supply)
    ; Public facts: where the conversation stands.
    (meeting)
    (choosing)
    (asked ?s - supply)
    (trade-offered ?for-hiker ?for-angler - supply)
    (traded)
    (contested ?s - supply)
    (swap-offered ?for-hiker ?for-angler - supply)
    (insisted ?s - supply)
    (claimed ?s - supply)
    (split-offered ?s - supply)
    (deadlock)
    (settled)
    (over)
    ; Derived facts.
    (free ?s - supply)
    (divided)
    (hiker-wants ?s - supply)
    (angler-wants ?s - supply))

  (:derived (free ?s - supply) (not (or (hiker-has ?s) (angler-has ?s))))
  (:derived (divided) (forall (?s - supply) (not (free ?s))))
  (:derived (hiker-wants ?s - supply) (or (hiker-needs ?s) (hiker-likes ?s)))
  (:derived (angler-wants ?s - supply) (or (angler-needs ?s) (angler-likes ?s)))

  ; The hiker asks.
  (:action open
    :parameters (?s - supply)
    :precondition (and (meeting) (hiker-wants ?s))
    :effect (and (not (meeting)) (asked ?s)))

  (:action ask
    :parameters (?s - supply)
    :precondition (and (choosing) (free ?s) (hiker-wants ?s))
    :effect (and (not (choosing)) (not (settled)) (asked ?s)))

  ; The angler may give away what it does not need, or try once to get something in return.
  (:action give
    :parameters (?s - supply)
    :precondition (and (asked ?s) (not (angler-needs ?s)))
    :effect (and (not (asked ?s)) (hiker-has ?s) (choosing)))

  (:action offer-trade
    :parameters (?s ?t - supply)
    :precondition (and (asked ?s) (not (traded)) (not (= ?s ?t)) (free ?t) (not (angler-wants ?s)) (angler-wants ?t))
    :effect (and (not (asked ?s)) (trade-offered ?s ?t) (traded)))

  (:action accept-trade
    :parameters (?s ?t - supply)
    :precondition (and (trade-offered ?s ?t) (not (hiker-needs ?t)))
    :effect (and (not (trade-offered ?s ?t)) (hiker-has ?s) (angler-has ?t) (settled) (choosing)))

  (:action refuse-trade
    :parameters (?s ?t - supply)
    :precondition (and (trade-offered ?s ?t) (hiker-needs ?t))
    :effect (and (not (trade-offered ?s ?t)) (hiker-has ?s) (insisted ?t)))

  ; If the angler would like it too: the hiker insists, offers something else for it, or lets it go.
  (:action contest
    :parameters (?s - supply)
    :precondition (and (asked ?s) (angler-likes ?s) (not (angler-needs ?s)))
    :effect (and (not (asked ?s)) (contested ?s)))

  (:action insist
    :parameters (?s - supply)
    :precondition (and (contested ?s) (hiker-needs ?s))
    :effect (and (not (contested ?s)) (insisted ?s)))

  (:action concede
    :parameters (?s - supply)
    :precondition (and (insisted ?s) (not (angler-needs ?s)))
    :effect (and (not (insisted ?s)) (hiker-has ?s) (choosing)))

  (:action offer-swap
    :parameters (?s ?t - supply)
    :precondition (and (contested ?s) (not (= ?s ?t)) (free ?t) (not (hiker-needs ?s)) (not (hiker-wants ?t)))
    :effect (and (not (contested ?s)) (swap-offered ?s ?t)))

  (:action accept-swap
    :parameters (?s ?t - supply)
    :precondition (and (swap-offered ?s ?t) (angler-wants ?t))
    :effect (and (not (swap-offered ?s ?t)) (hiker-has ?s) (angler-has ?t) (choosing)))

  ; Neither wants ?t, so it stays with the hiker and is not offered again.
  (:action refuse-swap
    :parameters (?s ?t - supply)
    :precondition (and (swap-offered ?s ?t) (not (angler-wants ?t)))
    :effect (and (not (swap-offered ?s ?t)) (hiker-has ?t) (contested ?s)))

  (:action yield
    :parameters (?s - supply)
    :precondition (and (or (contested ?s) (claimed ?s)) (not (hiker-needs ?s)))
    :effect (and (not (contested ?s)) (not (claimed ?s)) (angler-has ?s) (settled) (choosing)))

  ; If the angler needs it: the hiker yields or, needing it too, splits it or leaves.
  (:action claim
    :parameters (?s - supply)
    :precondition (and (or (asked ?s) (insisted ?s)) (angler-needs ?s))
    :effect (and (not (asked ?s)) (not (insisted ?s)) (claimed ?s)))

  (:action offer-split
    :parameters (?s - supply)
    :precondition (and (claimed ?s) (hiker-needs ?s) (hiker-shares))
    :effect (and (not (claimed ?s)) (split-offered ?s)))

  (:action accept-split
    :parameters (?s - supply)
    :precondition (and (split-offered ?s) (angler-shares))
    :effect (and (not (split-offered ?s)) (hiker-has ?s) (angler-has ?s) (choosing)))

  (:action refuse-split
    :parameters (?s - supply)
    :precondition (and (split-offered ?s) (not (angler-shares)))
    :effect (and (not (split-offered ?s)) (deadlock)))

  (:action leave
    :precondition (or (deadlock) (exists (?s - supply) (and (claimed ?s) (hiker-needs ?s))))
    :effect (over))

  ; The angler asks what else, unless the hiker has kept the floor and said so.
  (:action go-on
    :precondition (and (choosing) (not (divided)))
    :effect (not (settled)))

  ; The end. The hiker may stop asking once nothing that it needs is left.
  (:action leave-rest
    :precondition (and (choosing) (not (divided)) (forall (?s - supply) (imply (free ?s) (not (hiker-needs ?s)))))
    :effect (and (not (choosing)) (settled) (forall (?s - supply) (when (free ?s) (angler-has ?s)))))

  (:action shake-hands
    :precondition (and (or (choosing) (settled)) (divided))
    :effect (over)))
