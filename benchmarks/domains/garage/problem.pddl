(define (problem fortnight)
  (:domain garage)
  (:objects d1 d2 d3 d4 d5 d6 d7 d8 d9 d10 d11 d12 - day
            dawn morning noon afternoon evening - slot
            tyres brakes oil lights - job)
  (:init (calling)
         (later d1 d2) (later d2 d3) (later d3 d4) (later d4 d5) (later d5 d6) (later d6 d7) (later d7 d8)
         (later d8 d9) (later d9 d10) (later d10 d11) (later d11 d12)
         (later d1 d3) (later d2 d4) (later d3 d5) (later d4 d6) (later d5 d7) (later d6 d8) (later d7 d9)
         (later d8 d10) (later d9 d11) (later d10 d12))
  (:goal (booked)))
