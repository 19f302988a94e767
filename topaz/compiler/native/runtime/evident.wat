;; What the GNU C library gives for a sine, a cosine, a square or a square root, where that is evident. Else a NaN.
;;
;; That library is off by at most 0.55 of a last place. So it must give the float that is nearest to the exact result,
;; unless that lies within a sixteenth of a place of halfway between two:
;;
;;     |-------------#######-------------|      about one result in eight is in the middle, and is left to the library
;;
;; Each function here works its result out to some more bits than a float has, and so can tell which is the case.

;; Rounding must go the same way if what it dropped were a seventh larger.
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

;; The sine of `$x` and that many quarter turns more, so 1 gives the cosine.
(func $evident_sine (param $x f64) (param $quarters i64) (result f64)
  (local $whole f64) (local $first f64) (local $second f64) (local $rest f64) (local $tail f64) (local $sine f64)
  (if (f64.lt (f64.abs (local.get $x)) (f64.const 0x1p-28))
    (then (return (select (local.get $x) (f64.const 1) (i64.eqz (local.get $quarters))))))
  (if (i32.eqz (f64.lt (f64.abs (local.get $x)) (f64.const 1e6))) (then (return (f64.const nan))))
  ;; Whole quarter turns are taken off, in three parts of which the first two multiply exactly. `$rest + $tail` is left.
  (local.set $whole (f64.nearest (f64.mul (local.get $x) (f64.const 0.6366197723675814))))
  (local.set $first (f64.sub (local.get $x) (f64.mul (local.get $whole) (f64.const 0x1.921fb544p+0))))
  (local.set $second (f64.mul (local.get $whole) (f64.const 0x1.0b4611a6p-34)))
  (local.set $rest (f64.sub (local.get $first) (local.get $second)))
  (local.set $tail (f64.sub
    (f64.sub (f64.sub (local.get $first) (local.get $rest)) (local.get $second))
    (f64.mul (local.get $whole) (f64.const 0x1.3198a2e037073p-69))))
  (if (f64.lt (f64.abs (local.get $rest)) (f64.mul (f64.abs (local.get $whole)) (f64.const 1e-9))) (then (return (f64.const nan))))
  (local.set $quarters (i64.add (local.get $quarters) (i64.trunc_sat_f64_s (local.get $whole))))
  (local.set $sine (call $evident_near_zero
    (f64.abs (local.get $rest))
    (f64.mul (local.get $tail) (f64.copysign (f64.const 1) (local.get $rest)))
    (i64.and (local.get $quarters) (i64.const 1))))
  (if (i64.eqz (i64.and (local.get $quarters) (i64.const 1))) (then (local.set $sine (f64.copysign (local.get $sine) (local.get $rest)))))
  (select (local.get $sine) (f64.neg (local.get $sine)) (i64.eqz (i64.and (local.get $quarters) (i64.const 2)))))

;; For an angle up to an eighth of a turn, by Taylor's series, in ints that count 2^-64ths:
;;
;;     sin a = a (1 - a²/(2·3) (1 - a²/(4·5) (1 - ...)))        cos a = 1 - a²/(1·2) (1 - a²/(3·4) (1 - ...))
(func $evident_near_zero (param $angle f64) (param $tail f64) (param $is_cosine i64) (result f64)
  (local $square i64) (local $n i64) (local $shortfall i64) (local $scale f64) (local $result i64) (local $margin i64)
  (local.set $square (call $scaled_to_int (local.get $angle) (local.get $tail) (f64.const 0x1p64)))
  (local.set $square (call $high_half_of_product (local.get $square) (local.get $square)))
  (local.set $n (i64.sub (i64.const 18) (local.get $is_cosine)))
  (loop $next
    (local.set $shortfall (i64.div_u
      (i64.sub (local.get $square) (call $high_half_of_product (local.get $square) (local.get $shortfall)))
      (i64.mul (local.get $n) (i64.add (local.get $n) (i64.const 1)))))
    (br_if $next (i64.gt_s (local.tee $n (i64.sub (local.get $n) (i64.const 2))) (i64.const 0))))
  ;; The leading factor, which is the angle or 1, is scaled by a power of two to an int of 62 bits.
  (if (i64.eq (local.get $is_cosine) (i64.const 1)) (then (local.set $angle (f64.const 1)) (local.set $tail (f64.const 0))))
  (local.set $scale (f64.div
    (f64.const 0x1p61) (f64.reinterpret_i64 (i64.and (i64.reinterpret_f64 (local.get $angle)) (i64.const 0x7ff0000000000000)))))
  (local.set $result (call $scaled_to_int (local.get $angle) (local.get $tail) (local.get $scale)))
  (local.set $result (i64.sub (local.get $result) (call $high_half_of_product (local.get $result) (local.get $shortfall))))
  (local.set $margin (i64.shr_u (i64.const 128) (i64.clz (local.get $result))))
  (select
    (f64.div (f64.convert_i64_s (local.get $result)) (local.get $scale))
    (f64.const nan)
    (f64.eq
      (f64.convert_i64_s (i64.sub (local.get $result) (local.get $margin)))
      (f64.convert_i64_s (i64.add (local.get $result) (local.get $margin))))))

(func $scaled_to_int (param $x f64) (param $tail f64) (param $scale f64) (result i64)
  (i64.add
    (i64.trunc_sat_f64_u (f64.mul (local.get $x) (local.get $scale)))
    (i64.trunc_sat_f64_s (f64.nearest (f64.mul (local.get $tail) (local.get $scale))))))
