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
