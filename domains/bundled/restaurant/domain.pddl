; A customer phones a restaurant for a table: Dataset 2 of Jiang et al. (2019).
(define (domain restaurant)
  (:requirements :adl)
  (:types time party)
  (:predicates
    ; The customer's private facts.
    (wants-time ?t - time)
    (party-of ?n - party)
    (accepts-bar)
    (accepts-dearer)
    (accepts-bigger)
    (accepts-vip)
    (accepts-other-time)
    (proposes-times)  ; Names another time, where others ask what is free.
    ; The server's private facts.
    (table-free ?t - time)
    (bar-free)
    (dearer-free)
    (bigger-free)
    (vip-free)
    ; Public facts.
    (near ?t ?u - time)
    (calling)
    (party-is ?n - party)
    (time-is ?t - time)
    (table-asked)
    (searching)
    (bar-asked)
    (dearer-asked)
    (bigger-asked)
    (vip-offered)
    (vip-declined)
    (time-proposed ?t - time)
    (times-asked)
    (time-offered ?t - time)
    (taken)
    (booked)
    (over))

  ; The first request.
  (:action request-table
    :parameters (?n - party ?t - time)
    :precondition (and (calling) (party-of ?n) (wants-time ?t))
    :effect (and (not (calling)) (party-is ?n) (time-is ?t) (table-asked)))

  (:action grant-table
    :parameters (?n - party ?t - time)
    :precondition (and (table-asked) (party-is ?n) (time-is ?t) (table-free ?t))
    :effect (and (not (table-asked)) (booked)))

  (:action refuse-table
    :parameters (?t - time)
    :precondition (and (table-asked) (time-is ?t) (not (table-free ?t)))
    :effect (and (not (table-asked)) (searching)))

  ; The bar.
  (:action ask-bar
    :precondition (and (searching) (accepts-bar))
    :effect (and (not (searching)) (bar-asked)))

  (:action grant-bar
    :precondition (and (bar-asked) (bar-free))
    :effect (and (not (bar-asked)) (booked)))

  (:action refuse-bar
    :precondition (and (bar-asked) (not (bar-free)))
    :effect (and (not (bar-asked)) (searching)))

  ; A dearer table.
  (:action ask-dearer
    :precondition (and (searching) (accepts-dearer))
    :effect (and (not (searching)) (dearer-asked)))

  (:action grant-dearer
    :precondition (and (dearer-asked) (dearer-free))
    :effect (and (not (dearer-asked)) (booked)))

  (:action refuse-dearer
    :precondition (and (dearer-asked) (not (dearer-free)))
    :effect (and (not (dearer-asked)) (searching)))

  ; A bigger table or, failing that, the VIP room.
  (:action ask-bigger
    :precondition (and (searching) (accepts-bigger))
    :effect (and (not (searching)) (bigger-asked)))

  (:action grant-bigger
    :precondition (and (bigger-asked) (bigger-free))
    :effect (and (not (bigger-asked)) (booked)))

  (:action refuse-bigger
    :precondition (and (bigger-asked) (not (bigger-free)) (not (vip-free)))
    :effect (and (not (bigger-asked)) (searching)))

  (:action offer-vip
    :precondition (and (bigger-asked) (not (bigger-free)) (vip-free))
    :effect (and (not (bigger-asked)) (vip-offered)))

  (:action take-vip
    :precondition (and (vip-offered) (accepts-vip))
    :effect (and (not (vip-offered)) (taken)))

  (:action decline-vip
    :precondition (and (vip-offered) (not (accepts-vip)))
    :effect (and (not (vip-offered)) (vip-declined)))

  (:action acknowledge
    :precondition (vip-declined)
    :effect (and (not (vip-declined)) (searching)))

  ; Another time, the quick way: name one.
  (:action propose-time
    :parameters (?t - time)
    :precondition (and (searching) (accepts-other-time) (proposes-times)
                       (exists (?first - time) (and (time-is ?first) (near ?first ?t))))
    :effect (and (not (searching)) (time-proposed ?t)))

  (:action grant-time
    :parameters (?t - time)
    :precondition (and (time-proposed ?t) (table-free ?t))
    :effect (and (not (time-proposed ?t)) (booked)))

  (:action refuse-time
    :parameters (?t - time)
    :precondition (and (time-proposed ?t) (not (table-free ?t)))
    :effect (and (not (time-proposed ?t)) (searching)))

  ; Another time, the slow way: ask what is free. A refusal reveals that nothing is, so nobody asks twice.
  (:action ask-times
    :precondition (and (searching) (accepts-other-time) (not (proposes-times)))
    :effect (and (not (searching)) (times-asked)))

  (:action offer-time
    :parameters (?t - time)
    :precondition (and (times-asked) (table-free ?t)
                       (exists (?first - time) (and (time-is ?first) (near ?first ?t))))
    :effect (and (not (times-asked)) (time-offered ?t)))

  (:action refuse-times
    :precondition (and (times-asked)
                       (exists (?first - time)
                         (and (time-is ?first)
                              (forall (?t - time) (imply (near ?first ?t) (not (table-free ?t)))))))
    :effect (and (not (times-asked)) (searching)))

  (:action take-time
    :parameters (?t - time)
    :precondition (and (time-offered ?t) (accepts-other-time))
    :effect (and (not (time-offered ?t)) (taken)))

  ; The end of the call.
  (:action confirm
    :precondition (taken)
    :effect (and (not (taken)) (booked)))

  (:action thank
    :precondition (booked)
    :effect (over))

  (:action give-up
    :precondition (searching)
    :effect (over)))
