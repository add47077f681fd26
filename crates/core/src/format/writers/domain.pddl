; Every rule of tiltwise. A move costs 1.
;
; A state says which colour stands on which cell, so pieces of one colour are interchangeable.
; `move` tilts the board and settles the doors. `roll` is one tick: it advances every piece that is
; not stuck by one cell. Where pieces slide, `roll` repeats until all are stuck or gone, and `halt`
; ends the move. A move that loses cannot be ended.
;
; `next` and `walled` hold all that never changes: walls, wrapping, portals, one-way tiles and the
; blunt sides of spikes. No two cells of the board have the same one next, so none leads into a ring.
(define (domain tiltwise)
  (:requirements :adl :derived-predicates :action-costs)
  (:types cell colour direction count lock)
  (:predicates
    ; The rules and the board. Pieces that fall off go to a hole named `outside`.
    (sliding) (merging) (crashing)
    (next ?c - cell ?d - direction ?n - cell)
    (walled ?c - cell ?d - direction)
    (hole ?c - cell) ; or a spike
    (stop ?c - cell)
    (gate ?c - cell)
    (door ?c - cell ?l - lock) (button ?c - cell ?l - lock) (key ?c - cell ?l - lock)
    (drain ?c - cell) ; the hole that takes endless slides, if there can be any
    (fatal ?c - cell ?k - colour) ; this colour loses in this hole or pit
    (spends ?before ?after - count) ; without a limit, one count follows itself
    (follows ?c ?previous - cell) ; the order in which `at-least` counts
    (least ?m - count) (one-more ?m ?fewer - count)
    (never)
    ; The position.
    (at ?c - cell ?k - colour)
    (pit ?c - cell)
    (pickup ?c - cell) ; or a key that is not yet taken
    (shut ?c - cell) ; a gate once it is entered, or a door for the move under way
    (moves-left ?m - count)
    ; The move under way.
    (ready)
    (tilted ?d - direction)
    (held ?c - cell) ; by a stop
    ; Derived.
    (taken ?c - cell)
    (present ?k - colour)
    (at-least ?m - count ?c - cell) ; so many pieces stand on the cells up to this one
    (unlocked ?l - lock)
    (locked ?c - cell)
    (stuck ?c - cell) ; a full ring is not, as nothing is derived from itself
    (obstacle ?c - cell)
    (finite ?c - cell) ; the way ahead has a wall or an obstacle
    (endless ?c - cell) ; on a ring that has a piece, and nothing to end its slide
    (arriving ?c - cell ?k - colour)
    (rolling)
    (losing))
  (:functions (total-cost) - number)

  ; One rule for each case: with `or`, planners add a variable for each cell.
  (:derived (taken ?c - cell) (exists (?k - colour) (at ?c ?k)))
  (:derived (present ?k - colour) (exists (?c - cell) (at ?c ?k)))
  (:derived (at-least ?m - count ?c - cell) (and (least ?m) (taken ?c)))
  (:derived (at-least ?m - count ?c - cell)
    (exists (?p - cell) (and (follows ?c ?p) (at-least ?m ?p))))
  (:derived (at-least ?m - count ?c - cell)
    (exists (?p - cell ?fewer - count)
      (and (follows ?c ?p) (one-more ?m ?fewer) (at-least ?fewer ?p) (taken ?c))))
  (:derived (unlocked ?l - lock) (exists (?c - cell) (and (button ?c ?l) (taken ?c))))
  (:derived (unlocked ?l - lock) (exists (?c - cell) (and (key ?c ?l) (not (pickup ?c)))))
  (:derived (locked ?c - cell)
    (exists (?l - lock) (and (door ?c ?l) (not (unlocked ?l)) (not (taken ?c)))))
  (:derived (stuck ?c - cell) (held ?c))
  (:derived (stuck ?c - cell)
    (exists (?d - direction ?n - cell) (and (tilted ?d) (taken ?c) (next ?c ?d ?n) (shut ?n))))
  (:derived (stuck ?c - cell)
    (exists (?d - direction) (and (tilted ?d) (taken ?c) (walled ?c ?d))))
  (:derived (stuck ?c - cell)
    (exists (?d - direction ?n - cell)
      (and (not (merging)) (tilted ?d) (taken ?c) (next ?c ?d ?n) (stuck ?n))))
  (:derived (stuck ?c - cell)
    (exists (?d - direction ?n - cell ?k - colour)
      (and (merging) (tilted ?d) (at ?c ?k) (next ?c ?d ?n) (stuck ?n) (not (at ?n ?k)))))
  (:derived (obstacle ?c - cell) (hole ?c))
  (:derived (obstacle ?c - cell) (pit ?c))
  (:derived (obstacle ?c - cell) (stop ?c))
  (:derived (obstacle ?c - cell) (gate ?c))
  (:derived (obstacle ?c - cell) (shut ?c))
  (:derived (finite ?c - cell)
    (exists (?o - cell ?d - direction) (and (drain ?o) (tilted ?d) (walled ?c ?d))))
  (:derived (finite ?c - cell)
    (exists (?o ?n - cell ?d - direction)
      (and (drain ?o) (tilted ?d) (next ?c ?d ?n) (obstacle ?n))))
  (:derived (finite ?c - cell)
    (exists (?d - direction ?n - cell) (and (tilted ?d) (next ?c ?d ?n) (finite ?n))))
  (:derived (endless ?c - cell)
    (exists (?o - cell ?d - direction) (and (drain ?o) (tilted ?d) (taken ?c) (not (finite ?c)))))
  (:derived (endless ?n - cell)
    (exists (?d - direction ?c - cell) (and (tilted ?d) (endless ?c) (next ?c ?d ?n))))
  (:derived (arriving ?n - cell ?k - colour)
    (exists (?d - direction ?c - cell)
      (and (tilted ?d) (at ?c ?k) (next ?c ?d ?n) (not (stuck ?c)) (not (endless ?c)))))
  (:derived (arriving ?n - cell ?k - colour)
    (exists (?c - cell) (and (drain ?n) (endless ?c) (at ?c ?k))))
  (:derived (rolling) (exists (?c - cell ?k - colour) (arriving ?c ?k)))
  (:derived (losing)
    (exists (?d - direction ?c ?n - cell)
      (and (crashing) (tilted ?d) (taken ?c) (next ?c ?d ?n) (stuck ?n)
           (not (held ?c)) (not (shut ?n)))))
  (:derived (losing)
    (exists (?c - cell ?k - colour) (and (arriving ?c ?k) (fatal ?c ?k) (hole ?c))))
  (:derived (losing)
    (exists (?c - cell ?k - colour) (and (arriving ?c ?k) (fatal ?c ?k) (pit ?c))))

  (:action move
    :parameters (?d - direction ?before ?after - count)
    :precondition (and (ready) (moves-left ?before) (spends ?before ?after))
    :effect (and (not (ready)) (tilted ?d) (not (moves-left ?before)) (moves-left ?after)
                 (forall (?c - cell) (when (locked ?c) (shut ?c)))
                 (increase (total-cost) 1)))

  ; No effect ranges over two cells, as grounding would then take quadratic time.
  (:action roll
    :parameters (?d - direction)
    :precondition (and (tilted ?d) (rolling) (not (losing)))
    :effect (and
      (when (not (sliding)) (and (not (tilted ?d)) (ready)))
      (forall (?c - cell ?l - lock) (when (and (not (sliding)) (door ?c ?l)) (not (shut ?c))))
      (forall (?c - cell) (when (endless ?c) (not (pickup ?c))))
      (forall (?c - cell ?k - colour) (and
        (when (and (at ?c ?k) (not (stuck ?c))) (not (at ?c ?k)))
        (when (and (arriving ?c ?k) (not (hole ?c)) (not (pit ?c))) (at ?c ?k))
        (when (arriving ?c ?k) (and (not (pit ?c)) (not (pickup ?c))))
        (when (and (arriving ?c ?k) (gate ?c)) (shut ?c))
        (when (and (arriving ?c ?k) (sliding) (stop ?c)) (held ?c))))))

  (:action halt
    :parameters (?d - direction)
    :precondition (and (sliding) (tilted ?d) (not (rolling)) (not (losing)))
    :effect (and (not (tilted ?d)) (ready) (forall (?c - cell) (not (held ?c)))
                 (forall (?c - cell ?l - lock) (when (door ?c ?l) (not (shut ?c)))))))
