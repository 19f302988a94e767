;; A value as text, as `runtime/render.py` defines it. Each `$write_` function here says whether it could do so. Values
;; near that file's limits, and those of the library's types, are left to it.

(global $values_left (mut i32) (i32.const 0))

(func $try.render (param $word i64) (result i32)
  (if (i32.eq (call $tag_of_word (local.get $word)) (i32.const STRING_TAG)) (then (return (i32.wrap_i64 (local.get $word)))))
  (global.set $values_left (i32.const 99990))
  (call $begin_writing)
  (if (result i32) (call $write_value (local.get $word) (i32.const 0)) (then (call $written_text)) (else (i32.const 0))))

(func $try.render_float (param $x f64) (result i32)
  (call $begin_writing)
  (if (result i32) (call $write_float (local.get $x)) (then (call $written_text)) (else (i32.const 0))))

(func $write_value (param $word i64) (param $depth i32) (result i32)
  (local $tag i32) (local $object i32) (local $template i32) (local $index i32)
  (global.set $values_left (i32.sub (global.get $values_left) (i32.const 1)))
  (if (i32.or (i32.eqz (global.get $values_left)) (i32.gt_u (local.get $depth) (i32.const 125))) (then (return (i32.const 0))))
  (local.set $depth (i32.add (local.get $depth) (i32.const 1)))
  (local.set $tag (call $tag_of_word (local.get $word)))
  (local.set $object (i32.wrap_i64 (local.get $word)))
  (if (i32.eq (local.get $tag) (i32.const INT_TAG)) (then (call $write_int (call $word_to_int (local.get $word))) (return (i32.const 1))))
  (if (i32.eq (local.get $tag) (i32.const STRING_TAG)) (then (call $write_text (local.get $object)) (return (i32.const 1))))
  (if (i32.eq (local.get $tag) (i32.const FLOAT_TAG)) (then (return_call $write_float (call $word_to_float (local.get $word)))))
  (if (i32.eq (local.get $tag) (i32.const ARRAY_TAG)) (then (return_call $write_array (local.get $object) (local.get $depth))))
  (if (i32.or (i32.eq (local.get $tag) (i32.const MAP_TAG)) (i32.eq (local.get $tag) (i32.const SET_TAG)))
    (then (return_call $write_entries (local.get $object) (i32.eq (local.get $tag) (i32.const MAP_TAG)) (local.get $depth))))
  (if (local.tee $template (call $template_for (i32.const RENDER_TEMPLATES) (local.get $tag))) (then
    (loop $next
      (if (i64.eqz (local.tee $word (call $write_piece (local.get $template) (local.get $index) (local.get $object))))
        (then (return (i32.const 1))))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br_if $next (call $write_value (local.get $word) (local.get $depth))))))
  (i32.const 0))

(func $write_array (param $array i32) (param $depth i32) (result i32)
  (local $index i64)
  (call $write (i32.const '['))
  (loop $next
    (if (i64.lt_u (local.get $index) (call $length (local.get $array))) (then
      (if (i64.ne (local.get $index) (i64.const 0)) (then (call $write_text (i32.const ", "))))
      (if (i32.eqz (call $write_value (call $element (local.get $array) (local.get $index)) (local.get $depth)))
        (then (return (i32.const 0))))
      (local.set $index (i64.add (local.get $index) (i64.const 1)))
      (br $next))))
  (call $write (i32.const ']'))
  (i32.const 1))

(func $write_entries (param $map i32) (param $has_values i32) (param $depth i32) (result i32)
  (local $entry i32) (local $count i32)
  (call $write_text (select (i32.const "Map{") (i32.const "Set{") (local.get $has_values)))
  (local.set $entry (call $entry_at (local.get $map) (i32.load offset=FIRST (local.get $map))))
  (loop $next
    (if (i32.lt_u (local.get $count) (i32.load offset=LENGTH (local.get $map))) (then
      (if (i32.load (local.get $entry)) (then
        (if (local.get $count) (then (call $write_text (i32.const ", "))))
        (local.set $count (i32.add (local.get $count) (i32.const 1)))
        (if (i32.eqz (call $write_value (i64.load offset=KEY (local.get $entry)) (local.get $depth))) (then (return (i32.const 0))))
        (if (local.get $has_values) (then
          (call $write_text (i32.const ": "))
          (if (i32.eqz (call $write_value (i64.load offset=VALUE (local.get $entry)) (local.get $depth))) (then (return (i32.const 0))))))))
      (local.set $entry (i32.add (local.get $entry) (i32.const ENTRY_BYTES)))
      (br $next))))
  (call $write (i32.const '}'))
  (i32.const 1))

;; The shortest digits that read back as the float, for zero and from 2^-11 up to 10^15.
;;
;; By Steele and White's method. The fraction is held exactly, in 64 bits, and so is the *margin*: half the distance to
;; the next float. Multiplying both by ten brings out a digit. That is the last one once what is left of the fraction,
;; or what it lacks to be whole, is within the margin. For 0.3, which is really 0.29999999999999998890:
;;
;;     digit 2, leaving 0.9999999999999998890, which lacks less than the margin of 0.0000000000000002776; so write 3
(func $write_float (param $x f64) (result i32)
  (local $size f64) (local $fraction i64) (local $margin i64) (local $digit i64) (local $carry i64)
  (local.set $size (f64.abs (local.get $x)))
  (if (i32.eqz (f64.lt (local.get $size) (f64.const 1e15))) (then (return (i32.const 0))))
  (if (i64.lt_s (i64.reinterpret_f64 (local.get $x)) (i64.const 0)) (then (call $write (i32.const '-'))))
  (call $write_digits (i64.trunc_sat_f64_s (local.get $size)) (i32.const 1))
  (call $write (i32.const '.'))
  (if (f64.eq (local.get $size) (f64.floor (local.get $size))) (then (call $write (i32.const '0')) (return (i32.const 1))))
  (if (f64.lt (local.get $size) (f64.const 0x1p-11)) (then (return (i32.const 0))))
  (local.set $fraction (i64.trunc_sat_f64_u (f64.mul (f64.sub (local.get $size) (f64.floor (local.get $size))) (f64.const 0x1p64))))
  ;; The exponent's bits are 1012 for 2^-11, whose margin is 2^-64.
  (local.set $margin (i64.shl (i64.const 1) (i64.sub (i64.shr_u (i64.reinterpret_f64 (local.get $size)) (i64.const 52)) (i64.const 1012))))
  (loop $next
    (i64.mul_wide_u (local.get $fraction) (i64.const 10))
    (local.set $digit)
    (local.set $fraction)
    (i64.mul_wide_u (local.get $margin) (i64.const 10))
    (local.set $carry)
    (local.set $margin)
    (if (i32.and
          (i64.eqz (local.get $carry))
          (i32.and (i64.gt_u (local.get $fraction) (local.get $margin)) (i64.gt_u (i64.sub (i64.const 0) (local.get $fraction)) (local.get $margin))))
      (then (call $write_digits (local.get $digit) (i32.const 1)) (br $next))))
  (call $write_digits (i64.add (local.get $digit) (i64.shr_u (local.get $fraction) (i64.const 63))) (i32.const 1))
  ;; Exactly a half would be a tie.
  (i64.ne (local.get $fraction) (i64.const 0x8000000000000000)))
