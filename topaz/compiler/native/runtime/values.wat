;; Ints, Options and tuples.
;;
;; A function that is named after a library member, here or in another file, is that member on this tier. One whose
;; name begins with `try.` may give 0, which leaves that call to the library itself; so it gives a number as a word.

(func $wrap (param $word i64) (param $tag i32) (result i32)
  (local $object i32)
  (local.set $object (call $allocate (i32.const 16) (local.get $tag)))
  (i64.store offset=PARTS (local.get $object) (local.get $word))
  (local.get $object))

(func $box_int (param $n i64) (result i64)
  (i64.extend_i32_u (call $wrap (local.get $n) (i32.const INT_TAG))))

(func $float_to_word (param $x f64) (result i64)
  (i64.extend_i32_u (call $wrap (i64.reinterpret_f64 (local.get $x)) (i32.const FLOAT_TAG))))

(func $copy_tuple (param $tuple i32) (result i32)
  (local $new i32) (local $at i32)
  (local.set $at (i32.load offset=SIZE (local.get $tuple)))
  (local.set $new (call $allocate (local.get $at) (call $tag (local.get $tuple))))
  (loop $next
    (if (local.tee $at (i32.sub (local.get $at) (i32.const 8))) (then
      (i64.store (i32.add (local.get $new) (local.get $at)) (i64.load (i32.add (local.get $tuple) (local.get $at))))
      (br $next))))
  (local.get $new))

;; `Some(position)`, or `None` for -1.
(func $found_at (param $position i32) (result i32)
  (if (i32.lt_s (local.get $position) (i32.const 0)) (then (return (i32.const NONE))))
  (call $Some (call $int_to_word (i64.extend_i32_u (local.get $position)))))

(func $clamp (param $n i64) (param $least i32) (param $most i32) (result i32)
  (i32.wrap_i64 (call $int.atMost
    (call $int.atLeast (local.get $n) (i64.extend_i32_u (local.get $least)))
    (i64.extend_i32_u (local.get $most)))))

;; What `??` and `?.` see of a value that is not absent.
(func $payload (param $word i64) (result i64)
  (if (result i64) (i32.eq (call $tag_of_word (local.get $word)) (i32.const SOME_TAG))
    (then (i64.load offset=PARTS (i32.wrap_i64 (local.get $word))))
    (else (local.get $word))))

;; The value of `subject?.member`, given that of the member.
(func $rewrap (param $subject i64) (param $result i64) (result i64)
  (if (i32.or
        (i32.ne (call $tag_of_word (local.get $subject)) (i32.const SOME_TAG))
        (i32.or (i64.eq (local.get $result) (i64.const NONE)) (i32.eq (call $tag_of_word (local.get $result)) (i32.const SOME_TAG))))
    (then (return (local.get $result))))
  (i64.extend_i32_u (call $Some (local.get $result))))

(func $Option.okOr (param $option i32) (param $error i64) (result i32)
  (if (i32.eq (local.get $option) (i32.const NONE)) (then (return (call $Err (local.get $error)))))
  (call $Ok (i64.load offset=PARTS (local.get $option))))

(func $try.not (param $word i64) (result i64)
  (if (i64.eq (local.get $word) (i64.const TRUE)) (then (return (i64.const FALSE))))
  (select (i64.const TRUE) (i64.const 0) (i64.eq (local.get $word) (i64.const FALSE))))

;; By squaring. It gives 0 where the library would fault.
(func $try.power (param $base i64) (param $exponent i64) (result i64)
  (local $power i64)
  (if (i64.gt_u (local.get $exponent) (i64.const 0xffffffff)) (then (return (i64.const 0))))
  (local.set $power (i64.const 1))
  (loop $next
    (if (i32.and (i32.wrap_i64 (local.get $exponent)) (i32.const 1)) (then
      (if (call $product_overflows (local.get $power) (local.get $base)) (then (return (i64.const 0))))
      (local.set $power (i64.mul (local.get $power) (local.get $base)))))
    (if (i64.ne (local.tee $exponent (i64.shr_u (local.get $exponent) (i64.const 1))) (i64.const 0)) (then
      (if (call $product_overflows (local.get $base) (local.get $base)) (then (return (i64.const 0))))
      (local.set $base (i64.mul (local.get $base) (local.get $base)))
      (br $next))))
  (call $int_to_word (local.get $power)))

;; The last int of a range that is not empty. The distance may need all 64 bits, so it is unsigned.
(func $last_of_range (param $low i64) (param $high i64) (param $step i64) (param $inclusive i32) (result i64)
  (local $sign i64) (local $distance i64)
  (local.set $sign (select (i64.const 1) (i64.const -1) (i64.gt_s (local.get $step) (i64.const 0))))
  (local.set $distance (i64.sub
    (i64.mul (i64.sub (local.get $high) (local.get $low)) (local.get $sign))
    (i64.extend_i32_u (i32.eqz (local.get $inclusive)))))
  (i64.add
    (local.get $low)
    (i64.mul (local.get $step) (i64.div_u (local.get $distance) (i64.mul (local.get $step) (local.get $sign))))))

(func $range_is_empty (param $low i64) (param $high i64) (param $step i64) (param $inclusive i32) (result i32)
  (if (i64.eq (local.get $low) (local.get $high)) (then (return (i32.eqz (local.get $inclusive)))))
  (i32.ne (i64.lt_s (local.get $low) (local.get $high)) (i64.gt_s (local.get $step) (i64.const 0))))

(func $payload_if (param $tuple i32) (param $tag i32) (result i64)
  (if (result i64) (i32.eq (call $tag (local.get $tuple)) (local.get $tag))
    (then (i64.load offset=PARTS (local.get $tuple)))
    (else (i64.const 0))))

(func $try.Test.assertSome (param $option i32) (result i64)
  (call $payload_if (local.get $option) (i32.const SOME_TAG)))

(func $try.Test.assertOk (param $result i32) (result i64)
  (call $payload_if (local.get $result) (i32.const OK_TAG)))

(func $try.Test.assertErr (param $result i32) (result i64)
  (call $payload_if (local.get $result) (i32.const ERR_TAG)))
