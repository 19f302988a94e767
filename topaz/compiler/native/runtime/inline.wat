;; Functions so small that a call of one is replaced by its body. None has locals, labels or a `return`,
;; and its operands must have no effects, since they may be evaluated in another order.

;; The size is a multiple of 8. All but the header is left as it was found.
(func $allocate (param $size i32) (param $tag i32) (result i32)
  (if (result i32) (i32.le_u (i32.add (global.get $cursor) (local.get $size)) (global.get $limit))
    (then
      (i64.store (global.get $cursor) (i64.or (i64.shl (i64.extend_i32_u (local.get $size)) (i64.const 32)) (i64.extend_i32_u (local.get $tag))))
      (global.get $cursor)
      (global.set $cursor (i32.add (global.get $cursor) (local.get $size))))
    (else (call $allocate_elsewhere (local.get $size) (local.get $tag)))))

;; For the collector. An odd number is an int, and what lies before the heap is a constant.
(func $mark_in_place (param $object i32)
  (if (i32.and (i32.eqz (i32.and (local.get $object) (i32.const 1))) (i32.ge_u (local.get $object) (i32.const HEAP))) (then
    (if (i32.ne (i32.load8_u offset=MARK (local.get $object)) (i32.load (i32.const EPOCH))) (then
      (i32.store8 offset=MARK (local.get $object) (i32.load (i32.const EPOCH)))
      (i32.store (global.get $unscanned) (local.get $object))
      (global.set $unscanned (i32.add (global.get $unscanned) (i32.const 4))))))))

(func $int_to_word (param $n i64) (result i64)
  (if (result i64) (i64.ge_s (i64.add (local.get $n) (i64.const 0x4000000000000000)) (i64.const 0))
    (then (i64.or (i64.shl (local.get $n) (i64.const 1)) (i64.const 1)))
    (else (call $box_int (local.get $n)))))

(func $word_to_int (param $word i64) (result i64)
  (if (result i64) (call $is_small_int (local.get $word))
    (then (i64.shr_s (local.get $word) (i64.const 1)))
    (else (i64.load offset=PARTS (i32.wrap_i64 (local.get $word))))))

(func $is_small_int (param $word i64) (result i32)
  (i32.and (i32.wrap_i64 (local.get $word)) (i32.const 1)))

(func $word_to_float (param $word i64) (result f64)
  (f64.load offset=PARTS (i32.wrap_i64 (local.get $word))))

(func $bool_to_word (param $flag i32) (result i64)
  (select (i64.const TRUE) (i64.const FALSE) (local.get $flag)))

(func $word_to_bool (param $word i64) (result i32)
  (i64.eq (local.get $word) (i64.const TRUE)))

(func $tag (param $object i32) (result i32)
  (i32.load16_u (local.get $object)))

(func $tag_of_word (param $word i64) (result i32)
  (if (result i32) (call $is_small_int (local.get $word))
    (then (i32.const INT_TAG))
    (else (i32.load16_u (i32.wrap_i64 (local.get $word))))))

(func $is_compared_by_host (param $tag i32) (result i32)
  (i32.lt_u (i32.sub (local.get $tag) (i32.const HANDLE_TAG)) (i32.sub (i32.const STRING_TAG) (i32.const HANDLE_TAG))))

(func $is_absent (param $word i64) (result i32)
  (i32.or (i64.eq (local.get $word) (i64.const NONE)) (i64.eq (local.get $word) (i64.const NULL))))

(func $give_up_if (param $condition i32)
  (if (local.get $condition) (then unreachable)))

(func $sum_overflows (param $a i64) (param $b i64) (result i32)
  (i32.ne
    (i64.lt_s (i64.add (local.get $a) (local.get $b)) (local.get $a))
    (i64.lt_s (local.get $b) (i64.const 0))))

(func $difference_overflows (param $a i64) (param $b i64) (result i32)
  (i32.ne
    (i64.gt_s (i64.sub (local.get $a) (local.get $b)) (local.get $a))
    (i64.lt_s (local.get $b) (i64.const 0))))

;; The high half of the whole product must only repeat the sign of the low half.
(func $product_overflows (param $a i64) (param $b i64) (result i32)
  (i64.ne
    (i64.shr_s (i64.mul (local.get $a) (local.get $b)) (i64.const 63))
    (select (i64.mul_wide_s (local.get $a) (local.get $b)) (i32.const 0))))

(func $high_half_of_product (param $a i64) (param $b i64) (result i64)
  (select (i64.mul_wide_u (local.get $a) (local.get $b)) (i32.const 0)))

(func $division_fails (param $a i64) (param $b i64) (result i32)
  (i32.or
    (i64.eqz (local.get $b))
    (i32.and (i64.eq (local.get $b) (i64.const -1)) (i64.eq (local.get $a) (i64.const 0x8000000000000000)))))

;; Of a string, in scalars, or of any collection.
(func $length (param $object i32) (result i64)
  (i64.load32_u offset=LENGTH (local.get $object)))

(func $element_address (param $array i32) (param $index i32) (result i32)
  (i32.add (i32.load offset=DATA (local.get $array)) (i32.shl (local.get $index) (i32.const 3))))

(func $element (param $array i32) (param $index i64) (result i64)
  (i64.load (call $element_address (local.get $array) (i32.wrap_i64 (local.get $index)))))

(func $set_element (param $array i32) (param $index i64) (param $word i64)
  (call $before_changing (local.get $array))
  (i64.store (call $element_address (local.get $array) (i32.wrap_i64 (local.get $index))) (local.get $word)))

(func $before_changing (param $array i32)
  (if (i32.load offset=READERS (local.get $array)) (then (call $move_to_new_store (local.get $array) (i32.const 0)))))

(func $begin_reading (param $array i32) (result i32)
  (i32.store offset=READERS (local.get $array) (i32.add (i32.load offset=READERS (local.get $array)) (i32.const 1)))
  (i32.load offset=STORE (local.get $array)))

(func $end_reading (param $array i32) (param $store i32)
  (i32.store offset=READERS (local.get $array)
    (i32.sub (i32.load offset=READERS (local.get $array)) (i32.eq (i32.load offset=STORE (local.get $array)) (local.get $store)))))

(func $scalar (param $text i32) (param $index i32) (result i32)
  (i32.load (i32.add (i32.load offset=DATA (local.get $text)) (i32.shl (local.get $index) (i32.const 2)))))

(func $string_of_scalar (param $scalar i32) (result i32)
  (if (result i32) (i32.lt_u (local.get $scalar) (i32.const 128))
    (then (i32.add (i32.const ASCII_STRINGS) (i32.mul (local.get $scalar) (i32.const HEAD_BYTES))))
    (else (call $new_string_of_scalar (local.get $scalar)))))

;; No two constants are equal, and most strings of one scalar are constants.
(func $equal_strings (param $a i32) (param $b i32) (result i32)
  (if (result i32) (i32.eq (local.get $a) (local.get $b))
    (then (i32.const 1))
    (else (if (result i32) (i32.and (i32.lt_u (local.get $a) (i32.const HEAP)) (i32.lt_u (local.get $b) (i32.const HEAP)))
      (then (i32.const 0))
      (else (call $equal_scalars (local.get $a) (local.get $b)))))))

;; Arrays and tuples are both runs of words.
(func $first_part (param $object i32) (result i32)
  (if (result i32) (i32.eq (call $tag (local.get $object)) (i32.const ARRAY_TAG))
    (then (i32.load offset=DATA (local.get $object)))
    (else (i32.add (local.get $object) (i32.const PARTS)))))

(func $count_parts (param $object i32) (result i32)
  (if (result i32) (i32.ge_u (call $tag (local.get $object)) (i32.const DATE_TAG))
    (then (i32.sub (i32.shr_u (i32.load offset=SIZE (local.get $object)) (i32.const 3)) (i32.const 1)))
    (else
      (if (i32.ne (call $tag (local.get $object)) (i32.const ARRAY_TAG)) (then unreachable))
      (i32.load offset=LENGTH (local.get $object)))))

;; Called for each level of a walk in `comparing.wat`, with 0 at its top.
(func $spend (param $parts i32) (param $depth i32)
  (global.set $parts_left
    (i32.sub (select (global.get $parts_left) (i32.const 99990) (local.get $depth)) (local.get $parts)))
  (if (i32.or (i32.lt_s (global.get $parts_left) (i32.const 0)) (i32.gt_u (local.get $depth) (i32.const 125)))
    (then unreachable)))

(func $equal_words (param $a i64) (param $b i64) (param $depth i32) (result i32)
  (if (result i32) (i32.and (i32.wrap_i64 (i64.or (local.get $a) (local.get $b))) (i32.const 1))
    (then (i64.eq (local.get $a) (local.get $b)))
    (else (call $equal (local.get $a) (local.get $b) (local.get $depth)))))

(func $hash_word (param $word i64) (param $depth i32) (result i32)
  (if (result i32) (call $is_small_int (local.get $word))
    (then (call $scramble (local.get $word)))
    (else (call $hash (local.get $word) (local.get $depth)))))

(func $int.atLeast (param $n i64) (param $least i64) (result i64)
  (select (local.get $n) (local.get $least) (i64.gt_s (local.get $n) (local.get $least))))

(func $int.atMost (param $n i64) (param $most i64) (result i64)
  (select (local.get $n) (local.get $most) (i64.lt_s (local.get $n) (local.get $most))))

(func $toFloat (param $n i64) (result f64)
  (f64.convert_i64_s (local.get $n)))

(func $Math.abs (param $x f64) (result f64)
  (f64.abs (local.get $x)))

(func $Math.floor (param $x f64) (result f64)
  (f64.floor (local.get $x)))

(func $Math.ceil (param $x f64) (result f64)
  (f64.ceil (local.get $x)))

(func $Math.min (param $a f64) (param $b f64) (result f64)
  (select (local.get $a) (local.get $b) (f64.lt (local.get $a) (local.get $b))))

(func $Math.max (param $a f64) (param $b f64) (result f64)
  (select (local.get $a) (local.get $b) (f64.gt (local.get $a) (local.get $b))))

(func $Math.isNaN (param $x f64) (result i32)
  (f64.ne (local.get $x) (local.get $x)))

(func $Math.isFinite (param $x f64) (result i32)
  (f64.lt (f64.abs (local.get $x)) (f64.const inf)))

(func $Some (param $word i64) (result i32)
  (call $wrap (local.get $word) (i32.const SOME_TAG)))

(func $Ok (param $word i64) (result i32)
  (call $wrap (local.get $word) (i32.const OK_TAG)))

(func $Err (param $word i64) (result i32)
  (call $wrap (local.get $word) (i32.const ERR_TAG)))

(func $order_ints (param $a i64) (param $b i64) (result i64)
  (i64.extend_i32_s (i32.sub (i64.gt_s (local.get $a) (local.get $b)) (i64.lt_s (local.get $a) (local.get $b)))))

(func $lesser (param $a i32) (param $b i32) (result i32)
  (select (local.get $a) (local.get $b) (i32.lt_u (local.get $a) (local.get $b))))

;; Multiplying carries every bit upward, so the high half is first folded into the low one.
(func $scramble (param $bits i64) (result i32)
  (i32.wrap_i64 (i64.shr_u
    (i64.mul (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 32))) (i64.const 0x9e3779b97f4a7c15))
    (i64.const 32))))

(func $slot_address (param $map i32) (param $slot i32) (result i32)
  (i32.add
    (i32.add (i32.load offset=INDEX (local.get $map)) (i32.const PARTS))
    (i32.shl (i32.and (local.get $slot) (i32.load offset=MASK (local.get $map))) (i32.const 2))))

;; A key is copied on its way in and out. It has been hashed by then, and most programs never hash an array.
(func $copy_key (param $key i64) (result i64)
  (if (result i64) (global.get $has_hashed_an_array) (then (call $copy_arrays_in (local.get $key))) (else (local.get $key))))

(func $make_room (param $map i32)
  (if (i32.ge_u (i32.shl (i32.load offset=USED (local.get $map)) (i32.const 2)) (i32.load offset=MASK (local.get $map)))
    (then (call $rebuild (local.get $map)))))

;; Whether it is time for a pause.
(func $tick (result i32)
  (global.set $ticks_until_pause (i32.sub (global.get $ticks_until_pause) (i32.const 1)))
  (i32.lt_s (global.get $ticks_until_pause) (i32.const 0)))

(func $note_call (param $depth i32) (param $site i32)
  (i32.store offset=CALL_SITES (i32.shl (local.get $depth) (i32.const 2)) (local.get $site)))

(func $code_of (param $closure i32) (result i32)
  (i32.shr_u (i32.load offset=PARTS (local.get $closure)) (i32.const 1)))

;; The scalar that `reading.wat` has come to, or -1 at the end.
(func $peek (result i32)
  (if (result i32) (i32.lt_u (global.get $reading_at) (global.get $reading_end))
    (then (i32.load (global.get $reading_at)))
    (else (i32.const -1))))

(func $advance
  (global.set $reading_at (i32.add (global.get $reading_at) (i32.const 4))))

(func $is_digit (param $scalar i32) (result i32)
  (i32.lt_u (i32.sub (local.get $scalar) (i32.const '0')) (i32.const 10)))

(func $small_int_at (param $address i32) (result i64)
  (i64.shr_s (i64.load (local.get $address)) (i64.const 1)))

(func $small_word (param $n i64) (result i64)
  (i64.or (i64.shl (local.get $n) (i64.const 1)) (i64.const 1)))

(func $magnitude (param $n i64) (result i64)
  (select (i64.sub (i64.const 0) (local.get $n)) (local.get $n) (i64.lt_s (local.get $n) (i64.const 0))))

;; 0 if the object is 0, as a `try.` function gives it.
(func $wrap_if_any (param $object i32) (param $tag i32) (result i32)
  (if (result i32) (local.get $object)
    (then (call $wrap (i64.extend_i32_u (local.get $object)) (local.get $tag)))
    (else (i32.const 0))))

(func $scale_of (param $decimal i32) (result i64)
  (call $small_int_at (i32.add (local.get $decimal) (i32.const SCALE))))

(func $has_too_many_digits (param $a i64) (param $b i64) (result i32)
  (i32.or (i64.eq (local.get $a) (i64.const TOO_MANY_DIGITS)) (i64.eq (local.get $b) (i64.const TOO_MANY_DIGITS))))

;; Whether a JSON string holds the scalar as it is. It does not hold -1.
(func $is_plain_in_json (param $scalar i32) (result i32)
  (i32.and
    (i32.ge_s (local.get $scalar) (i32.const ' '))
    (i32.and (i32.ne (local.get $scalar) (i32.const '"')) (i32.ne (local.get $scalar) (i32.const '\')))))
