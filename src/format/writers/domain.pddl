; Every rule of tiltwise. A move costs 1.
;
; A state says which colour stands on which cell, so pieces of one colour are interchangeable.
; `move` tilts the board, and `roll` advances every piece that is not stuck by one cell. Where
; pieces slide, `roll` repeats until all are stuck, and `halt` ends the move. Pieces never overtake
; each other, so this ends as if they had moved one at a time. A move that loses cannot be ended.
(define (domain tiltwise)
  (:requirements :adl :derived-predicates :action-costs)
  (:types cell colour direction count)
  (:predicates
    ; The rules and the board. Pieces that fall off go to a hole named `outside`.
    (sliding) (merging) (crashing)
    (next ?c - cell ?d - direction ?n - cell)
    (walled ?c - cell ?d - direction)
    (hole ?c - cell)
    (stop ?c - cell)
    (fatal ?c - cell ?k - colour) ; this colour loses in this hole or pit
    (spends ?before ?after - count) ; without a limit, one count follows itself
    (follows ?c ?previous - cell) ; the order in which `at-least` counts
    (least ?m - count) (one-more ?m ?fewer - count)
    (never)
    ; The position.
    (at ?c - cell ?k - colour)
    (pit ?c - cell)
    (pickup ?c - cell)
    (moves-left ?m - count)
    ; The move under way.
    (ready)
    (tilted ?d - direction)
    (held ?c - cell) ; by a stop
    ; Derived.
    (taken ?c - cell)
    (present ?k - colour)
    (at-least ?m - count ?c - cell) ; so many pieces stand on the cells up to this one
    (stuck ?c - cell)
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
  (:derived (stuck ?c - cell) (held ?c))
  (:derived (stuck ?c - cell)
    (exists (?d - direction) (and (tilted ?d) (taken ?c) (walled ?c ?d))))
  (:derived (stuck ?c - cell)
    (exists (?d - direction ?n - cell)
      (and (not (merging)) (tilted ?d) (taken ?c) (next ?c ?d ?n) (stuck ?n))))
  (:derived (stuck ?c - cell)
    (exists (?d - direction ?n - cell ?k - colour)
      (and (merging) (tilted ?d) (at ?c ?k) (next ?c ?d ?n) (stuck ?n) (not (at ?n ?k)))))
  (:derived (arriving ?n - cell ?k - colour)
    (exists (?d - direction ?c - cell)
      (and (tilted ?d) (at ?c ?k) (next ?c ?d ?n) (not (stuck ?c)))))
  (:derived (rolling) (exists (?c - cell ?k - colour) (arriving ?c ?k)))
  (:derived (losing)
    (exists (?d - direction ?c ?n - cell)
      (and (crashing) (tilted ?d) (taken ?c) (next ?c ?d ?n) (not (held ?c)) (stuck ?n))))
  (:derived (losing)
    (exists (?c - cell ?k - colour) (and (arriving ?c ?k) (fatal ?c ?k) (hole ?c))))
  (:derived (losing)
    (exists (?c - cell ?k - colour) (and (arriving ?c ?k) (fatal ?c ?k) (pit ?c))))

  (:action move
    :parameters (?d - direction ?before ?after - count)
    :precondition (and (ready) (moves-left ?before) (spends ?before ?after))
    :effect (and (not (ready)) (tilted ?d) (not (moves-left ?before)) (moves-left ?after)
                 (increase (total-cost) 1)))

  ; No effect ranges over two cells, as grounding would then take quadratic time.
  (:action roll
    :parameters (?d - direction)
    :precondition (and (tilted ?d) (rolling) (not (losing)))
    :effect (and
      (when (not (sliding)) (and (not (tilted ?d)) (ready)))
      (forall (?c - cell ?k - colour) (and
        (when (and (at ?c ?k) (not (stuck ?c))) (not (at ?c ?k)))
        (when (and (arriving ?c ?k) (not (hole ?c)) (not (pit ?c))) (at ?c ?k))
        (when (arriving ?c ?k) (and (not (pit ?c)) (not (pickup ?c))))
        (when (and (arriving ?c ?k) (sliding) (stop ?c)) (held ?c))))))

  (:action halt
    :parameters (?d - direction)
    :precondition (and (sliding) (tilted ?d) (not (rolling)) (not (losing)))
    :effect (and (not (tilted ?d)) (ready) (forall (?c - cell) (not (held ?c))))))
