;; Floats.

(func $try.Math.sqrt (param $x f64) (result i32)
  (if (result i32) (f64.ge (local.get $x) (f64.const 0))
    (then (call $Ok (call $float_to_word (f64.sqrt (local.get $x)))))
    (else (i32.const 0))))

(func $Math.round (param $x f64) (result f64)
  (local $whole f64)
  (local.set $whole (f64.trunc (local.get $x)))
  (select
    (f64.add (local.get $whole) (f64.copysign (f64.const 1) (local.get $x)))
    (local.get $whole)
    (f64.ge (f64.abs (f64.sub (local.get $x) (local.get $whole))) (f64.const 0.5))))

;; Up to 15 digits and a power of ten are both exact as floats, so their quotient is rounded only once.
(func $try.Math.parseFloat (param $text i32) (result i32)
  (local $digits i64) (local $x f64)
  (local.set $digits (call $read_plain_number (local.get $text)))
  (if (i64.ge_u (local.get $digits) (i64.const 1_000_000_000_000_000)) (then (return (i32.const 0))))
  (local.set $x (f64.div (f64.convert_i64_s (local.get $digits)) (f64.convert_i64_s (call $power_of_ten (global.get $places_read)))))
  (call $Ok (call $float_to_word (select (f64.neg (local.get $x)) (local.get $x) (global.get $has_read_minus)))))

;; What C's `pow` gives for a square or a square root, where that is evident; else a NaN.
;;
;; `pow` is off by at most 0.54 of a last place. So it gives the nearest float too, unless the exact power lies almost
;; halfway between two: that is, unless rounding would go the other way if what it dropped were a seventh larger.
(func $evident_power (param $x f64) (param $exponent f64) (result f64)
  (local $nearest f64) (local $dropped f64)
  (if (f64.eq (local.get $exponent) (f64.const 2))
    (then
      (if (f64.eq (local.get $x) (f64.const 0)) (then (return (f64.const 0))))
      (local.set $nearest (f64.mul (local.get $x) (local.get $x)))
      (local.set $dropped (call $dropped_from_square (local.get $x))))
    (else
      (if (f64.ne (local.get $exponent) (f64.const 0.5)) (then (return (f64.const nan))))
      (local.set $nearest (f64.sqrt (local.get $x)))
      (local.set $dropped (f64.div
        (f64.sub
          (f64.sub (local.get $x) (f64.mul (local.get $nearest) (local.get $nearest)))
          (call $dropped_from_square (local.get $nearest)))
        (f64.add (local.get $nearest) (local.get $nearest))))))
  (select (local.get $nearest) (f64.const nan) (i32.and
    (i32.and (f64.gt (local.get $nearest) (f64.const 1e-100)) (f64.lt (local.get $nearest) (f64.const 1e100)))
    (f64.eq (local.get $nearest) (f64.add (local.get $nearest) (f64.mul (local.get $dropped) (f64.const 1.143)))))))

;; The exact square less the rounded one. By Dekker's method: halves of 26 bits multiply with no rounding.
(func $dropped_from_square (param $x f64) (result f64)
  (local $high f64) (local $low f64)
  (local.set $high (f64.mul (local.get $x) (f64.const 134217729)))
  (local.set $high (f64.sub (local.get $high) (f64.sub (local.get $high) (local.get $x))))
  (local.set $low (f64.sub (local.get $x) (local.get $high)))
  (f64.add
    (f64.add
      (f64.sub (f64.mul (local.get $high) (local.get $high)) (f64.mul (local.get $x) (local.get $x)))
      (f64.mul (f64.add (local.get $high) (local.get $high)) (local.get $low)))
    (f64.mul (local.get $low) (local.get $low))))
