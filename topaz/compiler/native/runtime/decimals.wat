;; Decimals. One is a tuple of a COEFFICIENT and a SCALE, with no trailing zero: 4.50 is 45 and 1. So equal numbers are
;; equal tuples. One that needs more than 18 digits or places holds a handle and the scale -1, and is the library's.

;; 0 if it needs the library.
(func $decimal (param $coefficient i64) (param $scale i64) (result i32)
  (local $new i32)
  (loop $strip
    (if (i32.and (i64.gt_s (local.get $scale) (i64.const 0)) (i64.eqz (i64.rem_s (local.get $coefficient) (i64.const 10)))) (then
      (local.set $coefficient (i64.div_s (local.get $coefficient) (i64.const 10)))
      (local.set $scale (i64.sub (local.get $scale) (i64.const 1)))
      (br $strip))))
  (if (i32.or
        (i64.ge_u (call $magnitude (local.get $coefficient)) (i64.const 1_000_000_000_000_000_000))
        (i64.gt_u (local.get $scale) (i64.const DECIMAL_DIGITS)))
    (then (return (i32.const 0))))
  (local.set $new (call $allocate (i32.const 24) (i32.const DECIMAL_TAG)))
  (i64.store offset=COEFFICIENT (local.get $new) (call $small_word (local.get $coefficient)))
  (i64.store offset=SCALE (local.get $new) (call $small_word (local.get $scale)))
  (local.get $new))

;; The digits of the number, written with at least as many places as it has. They stay below 4 * 10^18, so that two can
;; be added. If they would not, or the number is the library's, this gives TOO_MANY_DIGITS.
(func $digits_at_scale (param $x i32) (param $scale i64) (result i64)
  (local $digits i64) (local $places i64)
  (local.set $digits (call $small_int_at (i32.add (local.get $x) (i32.const COEFFICIENT))))
  (local.set $places (call $scale_of (local.get $x)))
  (if (i64.lt_s (local.get $places) (i64.const 0)) (then (return (i64.const TOO_MANY_DIGITS))))
  (loop $next
    (if (i64.lt_s (local.get $places) (local.get $scale)) (then
      (if (i64.ge_u (call $magnitude (local.get $digits)) (i64.const 400_000_000_000_000_000)) (then (return (i64.const TOO_MANY_DIGITS))))
      (local.set $digits (i64.mul (local.get $digits) (i64.const 10)))
      (local.set $places (i64.add (local.get $places) (i64.const 1)))
      (br $next))))
  (local.get $digits))

(func $order_decimals (param $x i32) (param $y i32) (result i64)
  (local $a i64) (local $b i64)
  (local.set $a (call $digits_at_scale (local.get $x) (call $scale_of (local.get $y))))
  (local.set $b (call $digits_at_scale (local.get $y) (call $scale_of (local.get $x))))
  (if (i32.eqz (call $has_too_many_digits (local.get $a) (local.get $b))) (then (return (call $order_ints (local.get $a) (local.get $b)))))
  (i64.shr_s
    (call $ask_about (i64.extend_i32_u (local.get $x)) (i64.extend_i32_u (local.get $y)) (i32.const ORDER_SITE) (i32.const 0))
    (i64.const 1)))

(func $try.add_decimals (param $x i32) (param $y i32) (result i32)
  (return_call $add_with_sign (local.get $x) (local.get $y) (i64.const 1)))

(func $try.subtract_decimals (param $x i32) (param $y i32) (result i32)
  (return_call $add_with_sign (local.get $x) (local.get $y) (i64.const -1)))

(func $add_with_sign (param $x i32) (param $y i32) (param $sign i64) (result i32)
  (local $scale i64) (local $a i64) (local $b i64)
  (local.set $scale (call $int.atLeast (call $scale_of (local.get $x)) (call $scale_of (local.get $y))))
  (local.set $a (call $digits_at_scale (local.get $x) (local.get $scale)))
  (local.set $b (call $digits_at_scale (local.get $y) (local.get $scale)))
  (if (call $has_too_many_digits (local.get $a) (local.get $b)) (then (return (i32.const 0))))
  (call $decimal (i64.add (local.get $a) (i64.mul (local.get $b) (local.get $sign))) (local.get $scale)))

(func $try.multiply_decimals (param $x i32) (param $y i32) (result i32)
  (local $a i64) (local $b i64)
  (local.set $a (call $digits_at_scale (local.get $x) (i64.const 0)))
  (local.set $b (call $digits_at_scale (local.get $y) (i64.const 0)))
  (if (i32.or (call $has_too_many_digits (local.get $a) (local.get $b)) (call $product_overflows (local.get $a) (local.get $b)))
    (then (return (i32.const 0))))
  (call $decimal (i64.mul (local.get $a) (local.get $b)) (i64.add (call $scale_of (local.get $x)) (call $scale_of (local.get $y)))))

(func $try.Decimal.round (param $x i32) (param $scale i64) (param $mode i32) (result i32)
  (local $dropped_places i64)
  (if (i64.gt_u (i64.or (local.get $scale) (call $scale_of (local.get $x))) (i64.const 0xffffffff)) (then (return (i32.const 0))))
  (local.set $dropped_places (i64.sub (call $scale_of (local.get $x)) (local.get $scale)))
  (if (i64.le_s (local.get $dropped_places) (i64.const 0)) (then (return (local.get $x))))
  (call $decimal
    (call $divide_rounding (call $digits_at_scale (local.get $x) (i64.const 0)) (call $power_of_ten (local.get $dropped_places)) (local.get $mode))
    (local.get $scale)))

;; The dividend is written with `$scale` more places than the divisor, so their quotient has just that many.
(func $try.Decimal.div (param $x i32) (param $y i32) (param $scale i64) (param $mode i32) (result i32)
  (local $a i64) (local $b i64)
  (if (i64.gt_u (local.get $scale) (i64.const DECIMAL_DIGITS)) (then (return (i32.const 0))))
  (local.set $a (call $digits_at_scale (local.get $x) (i64.add (call $scale_of (local.get $y)) (local.get $scale))))
  (local.set $b (call $digits_at_scale (local.get $y) (i64.sub (call $scale_of (local.get $x)) (local.get $scale))))
  (if (i32.or (call $has_too_many_digits (local.get $a) (local.get $b)) (i64.eqz (local.get $b))) (then (return (i32.const 0))))
  (local.set $x (call $decimal (call $divide_rounding (local.get $a) (local.get $b) (local.get $mode)) (local.get $scale)))
  (call $wrap_if_any (local.get $x) (i32.const OK_TAG)))

(func $divide_rounding (param $a i64) (param $b i64) (param $mode i32) (result i64)
  (local $quotient i64) (local $twice_left i64) (local $is_negative i32) (local $goes_away i32)
  (local.set $quotient (i64.div_s (local.get $a) (local.get $b)))
  (local.set $twice_left (i64.shl (call $magnitude (i64.sub (local.get $a) (i64.mul (local.get $quotient) (local.get $b)))) (i64.const 1)))
  (local.set $is_negative (i64.lt_s (i64.xor (local.get $a) (local.get $b)) (i64.const 0)))
  (local.set $b (call $magnitude (local.get $b)))
  (if (i64.eqz (local.get $twice_left)) (then (return (local.get $quotient))))
  ;; One bit for each of ROUNDING_MODES says whether it goes away from zero.
  (local.set $goes_away (i32.or
    (i32.or (select (i32.const 1) (i32.const 2) (local.get $is_negative)) (i32.const 8))
    (i32.or
      (i32.shl (i64.ge_u (local.get $twice_left) (local.get $b)) (i32.const 4))
      (i32.shl (i64.gt_u (i64.add (local.get $twice_left) (i64.and (local.get $quotient) (i64.const 1))) (local.get $b)) (i32.const 5)))))
  (if (i32.eqz (i32.and (i32.shr_u (local.get $goes_away) (i32.load offset=PARTS (local.get $mode))) (i32.const 1)))
    (then (return (local.get $quotient))))
  (i64.add (local.get $quotient) (select (i64.const -1) (i64.const 1) (local.get $is_negative))))

(func $try.Decimal.fromInt (param $n i64) (result i32)
  (call $decimal (local.get $n) (i64.const 0)))

(func $try.Decimal.parse (param $text i32) (result i32)
  (local $digits i64) (local $x i32)
  (if (i64.lt_s (local.tee $digits (call $read_plain_number (local.get $text))) (i64.const 0)) (then (return (i32.const 0))))
  (if (global.get $has_read_minus) (then (local.set $digits (i64.sub (i64.const 0) (local.get $digits)))))
  (local.set $x (call $decimal (local.get $digits) (global.get $places_read)))
  (call $wrap_if_any (local.get $x) (i32.const SOME_TAG)))

(func $try.Decimal.scale (param $x i32) (result i64)
  (select (i64.load offset=SCALE (local.get $x)) (i64.const 0) (i64.ge_s (call $scale_of (local.get $x)) (i64.const 0))))

(func $try.Decimal.toInt (param $x i32) (result i32)
  (if (i64.eqz (call $scale_of (local.get $x))) (then (return (call $Some (i64.load offset=COEFFICIENT (local.get $x))))))
  (select (i32.const NONE) (i32.const 0) (i64.gt_s (call $scale_of (local.get $x)) (i64.const 0))))

(func $try.Decimal.toString (param $x i32) (result i32)
  (local $digits i64) (local $one i64)
  (if (i64.lt_s (call $scale_of (local.get $x)) (i64.const 0)) (then (return (i32.const 0))))
  (local.set $digits (call $digits_at_scale (local.get $x) (i64.const 0)))
  (local.set $one (call $power_of_ten (call $scale_of (local.get $x))))
  (call $begin_writing)
  (if (i64.lt_s (local.get $digits) (i64.const 0)) (then (call $write (i32.const '-'))))
  (local.set $digits (call $magnitude (local.get $digits)))
  (call $write_digits (i64.div_u (local.get $digits) (local.get $one)) (i32.const 1))
  (if (i64.gt_u (local.get $one) (i64.const 1)) (then
    (call $write (i32.const '.'))
    (call $write_digits (i64.rem_u (local.get $digits) (local.get $one)) (i32.wrap_i64 (call $scale_of (local.get $x))))))
  (call $written_text))
