;; Equality, order, hashing and sorting, as `runtime/compare.py` and `runtime/keys.py` define them.
;;
;; Those bound each walk to 100,000 parts and 128 levels. A walk here gives the run up a little before either, and also
;; at a value that cannot be compared and at a NaN in a key or an ordering, so the rare rules are defined only there.

(global $parts_left (mut i32) (i32.const 0))
(global $has_hashed_an_array (mut i32) (i32.const 0))

(func $equal (param $a i64) (param $b i64) (param $depth i32) (result i32)
  (local $x i32) (local $y i32) (local $tag i32) (local $count i32)
  (if (call $is_small_int (i64.or (local.get $a) (local.get $b))) (then (return (i64.eq (local.get $a) (local.get $b)))))
  (local.set $x (i32.wrap_i64 (local.get $a)))
  (local.set $y (i32.wrap_i64 (local.get $b)))
  (local.set $tag (call $tag (local.get $x)))
  (if (i32.ne (local.get $tag) (call $tag (local.get $y))) (then (return (i32.const 0))))
  (if (i32.eq (local.get $tag) (i32.const STRING_TAG)) (then (return (call $equal_strings (local.get $x) (local.get $y)))))
  (if (i32.eq (local.get $tag) (i32.const INT_TAG))
    (then (return (i64.eq (i64.load offset=PARTS (local.get $x)) (i64.load offset=PARTS (local.get $y))))))
  (if (i32.eq (local.get $tag) (i32.const FLOAT_TAG))
    (then (return (f64.eq (call $word_to_float (local.get $a)) (call $word_to_float (local.get $b))))))
  (if (call $is_compared_by_host (local.get $tag))
    (then (return (call $word_to_bool (call $ask_about (local.get $a) (local.get $b) (i32.const EQUAL_SITE) (i32.const 0))))))
  (local.set $count (call $count_parts (local.get $x)))
  (if (i32.ne (local.get $count) (call $count_parts (local.get $y))) (then (return (i32.const 0))))
  (call $spend (local.get $count) (local.get $depth))
  (local.set $x (call $first_part (local.get $x)))
  (local.set $y (call $first_part (local.get $y)))
  (loop $next
    (if (local.get $count) (then
      (if (i32.eqz (call $equal_words (i64.load (local.get $x)) (i64.load (local.get $y)) (i32.add (local.get $depth) (i32.const 1))))
        (then (return (i32.const 0))))
      (local.set $x (i32.add (local.get $x) (i32.const 8)))
      (local.set $y (i32.add (local.get $y) (i32.const 8)))
      (local.set $count (i32.sub (local.get $count) (i32.const 1)))
      (br $next))))
  (i32.const 1))

;; -1, 0 or 1, for two values of one orderable type. An enum's tags rise with its variants.
(func $order (param $a i64) (param $b i64) (param $depth i32) (result i64)
  (local $x i32) (local $y i32) (local $tag i32) (local $at i32) (local $found i64) (local $p f64) (local $q f64)
  (local $other_tag i32)
  (local.set $tag (call $tag_of_word (local.get $a)))
  (local.set $other_tag (call $tag_of_word (local.get $b)))
  (call $give_up_if (i32.and
    (i32.ne (local.get $tag) (local.get $other_tag))
    (i32.lt_u (call $lesser (local.get $tag) (local.get $other_tag)) (i32.const FIRST_SHAPE))))
  (if (i32.eq (local.get $tag) (i32.const INT_TAG))
    (then (return (call $order_ints (call $word_to_int (local.get $a)) (call $word_to_int (local.get $b))))))
  (local.set $x (i32.wrap_i64 (local.get $a)))
  (local.set $y (i32.wrap_i64 (local.get $b)))
  (if (i32.eq (local.get $tag) (i32.const STRING_TAG)) (then (return (call $order_strings (local.get $x) (local.get $y)))))
  (if (i32.eq (local.get $tag) (i32.const FLOAT_TAG)) (then
    (local.set $p (call $word_to_float (local.get $a)))
    (local.set $q (call $word_to_float (local.get $b)))
    (call $give_up_if (i32.or (call $Math.isNaN (local.get $p)) (call $Math.isNaN (local.get $q))))
    (return (i64.extend_i32_s (i32.sub (f64.gt (local.get $p) (local.get $q)) (f64.lt (local.get $p) (local.get $q)))))))
  (if (call $is_compared_by_host (local.get $tag))
    (then (return (call $word_to_int (call $ask_about (local.get $a) (local.get $b) (i32.const ORDER_SITE) (i32.const 0))))))
  (if (i32.eq (local.get $tag) (i32.const DECIMAL_TAG)) (then (return_call $order_decimals (local.get $x) (local.get $y))))
  (call $give_up_if (i32.and (i32.lt_u (local.get $tag) (i32.const FIRST_SHAPE)) (i32.ne (local.get $tag) (i32.const DATE_TAG))))
  (if (i32.ne (local.get $tag) (local.get $other_tag))
    (then (return (call $order_ints (i64.load16_u (local.get $x)) (i64.load16_u (local.get $y))))))
  (call $spend (i32.shr_u (i32.load offset=SIZE (local.get $x)) (i32.const 3)) (local.get $depth))
  (loop $next
    (if (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.load offset=SIZE (local.get $x))) (then
      (local.set $a (i64.load (i32.add (local.get $x) (local.get $at))))
      (local.set $b (i64.load (i32.add (local.get $y) (local.get $at))))
      (local.set $found (if (result i64) (call $is_small_int (i64.and (local.get $a) (local.get $b)))
        (then (call $order_ints (local.get $a) (local.get $b)))
        (else (call $order (local.get $a) (local.get $b) (i32.add (local.get $depth) (i32.const 1))))))
      (br_if $next (i64.eqz (local.get $found))))))
  (local.get $found))

;; Of a word that is not a small int.
(func $hash (param $word i64) (param $depth i32) (result i32)
  (local $at i32) (local $tag i32) (local $count i32) (local $hash i32)
  (local.set $at (i32.wrap_i64 (local.get $word)))
  (local.set $tag (call $tag (local.get $at)))
  (if (i32.eq (local.get $tag) (i32.const STRING_TAG)) (then
    (if (i32.eqz (i32.load offset=HASH (local.get $at))) (then (call $hash_string (local.get $at))))
    (return (i32.load offset=HASH (local.get $at)))))
  (if (i32.eq (local.get $tag) (i32.const INT_TAG)) (then (return (call $scramble (i64.load offset=PARTS (local.get $at))))))
  (if (i32.eq (local.get $tag) (i32.const FLOAT_TAG)) (then
    (call $give_up_if (call $Math.isNaN (call $word_to_float (local.get $word))))
    ;; Without its sign, since 0.0 and -0.0 are one key.
    (return (call $scramble (i64.shl (i64.load offset=PARTS (local.get $at)) (i64.const 1))))))
  (if (call $is_compared_by_host (local.get $tag))
    (then (return (call $scramble (call $ask_about (local.get $word) (local.get $word) (i32.const HASH_SITE) (i32.const 0))))))
  (local.set $count (call $count_parts (local.get $at)))
  (call $spend (local.get $count) (local.get $depth))
  (if (i32.eq (local.get $tag) (i32.const ARRAY_TAG)) (then (global.set $has_hashed_an_array (i32.const 1))))
  (local.set $at (call $first_part (local.get $at)))
  (local.set $hash (local.get $tag))
  (loop $next
    (if (local.get $count) (then
      (local.set $hash (call $scramble (i64.add
        (i64.shl (i64.extend_i32_u (local.get $hash)) (i64.const 24))
        (i64.extend_i32_u (call $hash_word (i64.load (local.get $at)) (i32.add (local.get $depth) (i32.const 1)))))))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (local.set $count (i32.sub (local.get $count) (i32.const 1)))
      (br $next))))
  (local.get $hash))

;; A stable merge sort from the bottom up, of pairs of words: a key and its item.
(func $sorted_by_keys (param $items i32) (param $keys i32) (result i32)
  (local $count i32) (local $bytes i32) (local $from i32) (local $to i32) (local $at i32) (local $width i32)
  (local $middle i32) (local $end i32) (local $sorted i32) (local $key i64) (local $are_floats i32)
  (local.set $count (i32.load offset=LENGTH (local.get $items)))
  (local.set $bytes (i32.shl (local.get $count) (i32.const 4)))
  (local.set $from (call $scratch (local.get $bytes)))
  (local.set $to (call $scratch (local.get $bytes)))
  (loop $pair
    (if (i32.lt_u (local.get $at) (local.get $count)) (then
      (local.set $end (i32.add (local.get $from) (i32.shl (local.get $at) (i32.const 4))))
      (local.set $key (i64.load (call $element_address (local.get $keys) (local.get $at))))
      (if (i32.eqz (local.get $at)) (then (local.set $are_floats (i32.eq (call $tag_of_word (local.get $key)) (i32.const FLOAT_TAG)))))
      (if (local.get $are_floats) (then (local.set $key (call $rank_of_float (local.get $key)))))
      (i64.store (local.get $end) (local.get $key))
      (i64.store offset=8 (local.get $end) (i64.load (call $element_address (local.get $items) (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br $pair))))
  (local.set $width (i32.const 16))
  (loop $pass
    (if (i32.lt_u (local.get $width) (local.get $bytes)) (then
      (local.set $at (i32.const 0))
      (loop $runs
        (local.set $middle (call $lesser (i32.add (local.get $at) (local.get $width)) (local.get $bytes)))
        (local.set $end (call $lesser (i32.add (local.get $middle) (local.get $width)) (local.get $bytes)))
        (call $merge
          (i32.add (local.get $to) (local.get $at))
          (i32.add (local.get $from) (local.get $at))
          (i32.add (local.get $from) (local.get $middle))
          (i32.add (local.get $from) (local.get $end))
          (local.get $are_floats))
        (br_if $runs (i32.lt_u (local.tee $at (local.get $end)) (local.get $bytes))))
      (local.set $at (local.get $from))
      (local.set $from (local.get $to))
      (local.set $to (local.get $at))
      (local.set $width (i32.shl (local.get $width) (i32.const 1)))
      (br $pass))))
  (local.set $sorted (call $new_array (local.get $count)))
  (local.set $end (i32.add (local.get $from) (local.get $bytes)))
  (loop $unpair
    (if (i32.lt_u (local.get $from) (local.get $end)) (then
      (drop (call $Array.push (local.get $sorted) (i64.load offset=8 (local.get $from))))
      (local.set $from (i32.add (local.get $from) (i32.const 16)))
      (br $unpair))))
  (local.get $sorted))

;; An int that is ordered as the float is. Adding 0 makes -0 the same as 0, and negative floats count backward.
(func $rank_of_float (param $word i64) (result i64)
  (call $give_up_if (i32.ne (call $tag_of_word (local.get $word)) (i32.const FLOAT_TAG)))
  (call $give_up_if (call $Math.isNaN (call $word_to_float (local.get $word))))
  (local.set $word (i64.reinterpret_f64 (f64.add (call $word_to_float (local.get $word)) (f64.const 0))))
  (i64.xor (local.get $word) (i64.shr_u (i64.shr_s (local.get $word) (i64.const 63)) (i64.const 1))))

(func $scratch (param $bytes i32) (result i32)
  (i32.add (call $allocate (i32.add (local.get $bytes) (i32.const PARTS)) (i32.const RAW_TAG)) (i32.const PARTS)))

(func $merge (param $to i32) (param $left i32) (param $middle i32) (param $end i32) (param $are_ranks i32)
  (local $right i32) (local $taken i32) (local $a i64) (local $b i64) (local $is_right i32)
  (local.set $right (local.get $middle))
  (loop $next
    (if (i32.and (i32.lt_u (local.get $left) (local.get $middle)) (i32.lt_u (local.get $right) (local.get $end))) (then
      (local.set $a (i64.load (local.get $left)))
      (local.set $b (i64.load (local.get $right)))
      (local.set $is_right (if (result i32) (i32.or (local.get $are_ranks) (call $is_small_int (i64.and (local.get $a) (local.get $b))))
        (then (i64.lt_s (local.get $b) (local.get $a)))
        (else (i64.lt_s (call $order (local.get $b) (local.get $a) (i32.const 0)) (i64.const 0)))))
      (local.set $taken (select (local.get $right) (local.get $left) (local.get $is_right)))
      (i64.store (local.get $to) (i64.load (local.get $taken)))
      (i64.store offset=8 (local.get $to) (i64.load offset=8 (local.get $taken)))
      (local.set $to (i32.add (local.get $to) (i32.const 16)))
      (local.set $right (i32.add (local.get $right) (i32.shl (local.get $is_right) (i32.const 4))))
      (local.set $left (i32.add (local.get $left) (i32.shl (i32.eqz (local.get $is_right)) (i32.const 4))))
      (br $next))))
  ;; One of the two is used up.
  (call $copy (local.get $to) (local.get $left) (i32.sub (local.get $middle) (local.get $left)))
  (call $copy (local.get $to) (local.get $right) (i32.sub (local.get $end) (local.get $right))))
