;; Arrays. The elements are in a separate store, from DATA on, so removing the first one only moves DATA.
;;
;; A `for` walks a snapshot, but copies nothing: it holds on to the store and counts itself among its READERS. Whatever
;; would overwrite an element of a store that has readers first moves the array to a new one.

(func $new_array (param $capacity i32) (result i32)
  (local $array i32) (local $store i32)
  (local.set $array (call $allocate (i32.const HEAD_BYTES) (i32.const ARRAY_TAG)))
  (if (local.get $capacity)
    (then (local.set $store (call $allocate_zeros (i32.shl (local.get $capacity) (i32.const 3)) (i32.const WORDS_TAG)))))
  (call $use_store (local.get $array) (local.get $store) (local.get $capacity))
  (i32.store offset=LENGTH (local.get $array) (i32.const 0))
  (local.get $array))

;; The range may be empty, or too vast to finish.
(func $array_for_range (param $low i64) (param $high i64) (result i32)
  (call $new_array (call $clamp
    (i64.add (i64.sub (local.get $high) (local.get $low)) (i64.const 1)) (i32.const 0) (i32.const 0x800000))))

(func $use_store (param $array i32) (param $store i32) (param $capacity i32)
  (i32.store offset=STORE (local.get $array) (local.get $store))
  (i32.store offset=DATA (local.get $array) (i32.add (local.get $store) (i32.const PARTS)))
  (i32.store offset=CAPACITY (local.get $array) (local.get $capacity))
  (i32.store offset=READERS (local.get $array) (i32.const 0)))

(func $move_to_new_store (param $array i32) (param $spare i32)
  (local $length i32) (local $capacity i32) (local $store i32)
  (local.set $length (i32.load offset=LENGTH (local.get $array)))
  (local.set $capacity (i32.add (local.get $length) (local.get $spare)))
  (call $give_up_if (i32.gt_u (local.get $capacity) (i32.const 0x8000000)))
  (local.set $store (call $allocate_zeros (i32.shl (local.get $capacity) (i32.const 3)) (i32.const WORDS_TAG)))
  (call $copy
    (i32.add (local.get $store) (i32.const PARTS))
    (i32.load offset=DATA (local.get $array))
    (i32.shl (local.get $length) (i32.const 3)))
  (call $use_store (local.get $array) (local.get $store) (local.get $capacity)))

(func $Array.push (param $array i32) (param $word i64) (result i32)
  (local $length i32)
  (local.set $length (i32.load offset=LENGTH (local.get $array)))
  (if (i32.eq (local.get $length) (i32.load offset=CAPACITY (local.get $array)))
    (then (call $move_to_new_store (local.get $array) (i32.add (local.get $length) (i32.const 4)))))
  (i64.store (call $element_address (local.get $array) (local.get $length)) (local.get $word))
  (i32.store offset=LENGTH (local.get $array) (i32.add (local.get $length) (i32.const 1)))
  (i32.const UNIT))

(func $push_words (param $array i32) (param $from i32) (param $count i32)
  (local $length i32)
  (local.set $length (i32.load offset=LENGTH (local.get $array)))
  (if (i32.gt_u (i32.add (local.get $length) (local.get $count)) (i32.load offset=CAPACITY (local.get $array)))
    (then (call $move_to_new_store (local.get $array) (i32.add (local.get $count) (i32.const 1)))))
  (call $copy
    (call $element_address (local.get $array) (local.get $length)) (local.get $from) (i32.shl (local.get $count) (i32.const 3)))
  (i32.store offset=LENGTH (local.get $array) (i32.add (local.get $length) (local.get $count))))

(func $push_all (param $array i32) (param $more i32)
  (call $push_words (local.get $array) (i32.load offset=DATA (local.get $more)) (i32.load offset=LENGTH (local.get $more))))

;; The other array must be a new one, since the two then share a store.
(func $take_contents (param $array i32) (param $other i32) (result i32)
  (call $copy (i32.add (local.get $array) (i32.const STORE)) (i32.add (local.get $other) (i32.const STORE)) (i32.const 24))
  (i32.const UNIT))

(func $Array.of (param $items i32) (result i32)
  (local.get $items))

(func $Array.get (param $array i32) (param $index i64) (result i32)
  (if (i64.ge_u (local.get $index) (call $length (local.get $array))) (then (return (i32.const NONE))))
  (call $Some (call $element (local.get $array) (local.get $index))))

(func $Array.slice (param $array i32) (param $start i64) (param $end i64) (result i32)
  (local $length i32) (local $first i32) (local $count i32) (local $slice i32)
  (local.set $length (i32.load offset=LENGTH (local.get $array)))
  (local.set $first (call $clamp (local.get $start) (i32.const 0) (local.get $length)))
  (local.set $count (i32.sub (call $clamp (local.get $end) (local.get $first) (local.get $length)) (local.get $first)))
  (local.set $slice (call $new_array (local.get $count)))
  (call $push_words (local.get $slice) (call $element_address (local.get $array) (local.get $first)) (local.get $count))
  (local.get $slice))

(func $position_of (param $array i32) (param $word i64) (result i32)
  (local $index i32) (local $element i64)
  (call $count_work (i32.load offset=LENGTH (local.get $array)))
  (loop $next
    (if (i32.lt_u (local.get $index) (i32.load offset=LENGTH (local.get $array))) (then
      (local.set $element (i64.load (call $element_address (local.get $array) (local.get $index))))
      (if (if (result i32) (call $is_small_int (local.get $word))
            (then (i64.eq (local.get $element) (local.get $word)))
            (else (call $equal (local.get $element) (local.get $word) (i32.const 0))))
        (then (return (local.get $index))))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br $next))))
  (i32.const -1))

(func $Array.indexOf (param $array i32) (param $word i64) (result i32)
  (call $found_at (call $position_of (local.get $array) (local.get $word))))

(func $Array.pop (param $array i32) (result i32)
  (local $last i32)
  (local.set $last (i32.sub (i32.load offset=LENGTH (local.get $array)) (i32.const 1)))
  (if (i32.lt_s (local.get $last) (i32.const 0)) (then (return (i32.const NONE))))
  (call $before_changing (local.get $array))
  (i32.store offset=LENGTH (local.get $array) (local.get $last))
  (call $Some (i64.load (call $element_address (local.get $array) (local.get $last)))))

(func $Array.removeAt (param $array i32) (param $index i64) (result i32)
  (local $at i32) (local $removed i64) (local $last i32) (local $later i32)
  (if (i64.ge_u (local.get $index) (call $length (local.get $array))) (then (return (i32.const NONE))))
  (call $before_changing (local.get $array))
  (local.set $at (call $element_address (local.get $array) (i32.wrap_i64 (local.get $index))))
  (local.set $removed (i64.load (local.get $at)))
  (local.set $last (i32.sub (i32.load offset=LENGTH (local.get $array)) (i32.const 1)))
  (i32.store offset=LENGTH (local.get $array) (local.get $last))
  (if (i64.eqz (local.get $index))
    (then
      (i32.store offset=DATA (local.get $array) (i32.add (local.get $at) (i32.const 8)))
      (i32.store offset=CAPACITY (local.get $array) (i32.sub (i32.load offset=CAPACITY (local.get $array)) (i32.const 1))))
    (else
      (local.set $later (i32.sub (local.get $last) (i32.wrap_i64 (local.get $index))))
      (call $count_work (local.get $later))
      (memory.copy (local.get $at) (i32.add (local.get $at) (i32.const 8)) (i32.shl (local.get $later) (i32.const 3)))))
  (call $Some (local.get $removed)))

(func $try.Array.insert (param $array i32) (param $index i64) (param $word i64) (result i32)
  (local $at i32) (local $later i32)
  (if (i64.gt_u (local.get $index) (call $length (local.get $array))) (then (return (i32.const 0))))
  (local.set $later (i32.wrap_i64 (i64.sub (call $length (local.get $array)) (local.get $index))))
  (call $count_work (local.get $later))
  (call $before_changing (local.get $array))
  (drop (call $Array.push (local.get $array) (local.get $word)))
  (local.set $at (call $element_address (local.get $array) (i32.wrap_i64 (local.get $index))))
  (memory.copy (i32.add (local.get $at) (i32.const 8)) (local.get $at) (i32.shl (local.get $later) (i32.const 3)))
  (i64.store (local.get $at) (local.get $word))
  (i32.const UNIT))

(func $Array.clear (param $array i32) (result i32)
  (call $take_contents (local.get $array) (call $new_array (i32.const 0))))

(func $Array.reverse (param $array i32) (result i32)
  (local $low i32) (local $high i32) (local $held i64)
  (call $count_work (i32.load offset=LENGTH (local.get $array)))
  (call $before_changing (local.get $array))
  (local.set $low (i32.load offset=DATA (local.get $array)))
  (local.set $high (call $element_address (local.get $array) (i32.load offset=LENGTH (local.get $array))))
  (loop $swap
    (if (i32.lt_u (local.get $low) (local.tee $high (i32.sub (local.get $high) (i32.const 8)))) (then
      (local.set $held (i64.load (local.get $low)))
      (i64.store (local.get $low) (i64.load (local.get $high)))
      (i64.store (local.get $high) (local.get $held))
      (local.set $low (i32.add (local.get $low) (i32.const 8)))
      (br $swap))))
  (i32.const UNIT))

(func $Array.sorted (param $array i32) (result i32)
  (call $sorted_by_keys (local.get $array) (local.get $array)))

(func $Array.sort (param $array i32) (result i32)
  (call $take_contents (local.get $array) (call $Array.sorted (local.get $array))))

(func $Array.join (param $array i32) (param $separator i32) (result i32)
  (local $count i32) (local $texts i32) (local $index i32)
  (local.set $count (i32.load offset=LENGTH (local.get $array)))
  (if (i32.eqz (local.get $count)) (then (return (i32.const EMPTY_STRING))))
  (local.set $texts (call $scratch (i32.shl (local.get $count) (i32.const 3))))
  (loop $next
    (i32.store (i32.add (local.get $texts) (i32.shl (local.get $index) (i32.const 3))) (local.get $separator))
    (i32.store offset=4 (i32.add (local.get $texts) (i32.shl (local.get $index) (i32.const 3)))
      (call $render_plainly (i64.load (call $element_address (local.get $array) (local.get $index)))))
    (br_if $next (i32.lt_u (local.tee $index (i32.add (local.get $index) (i32.const 1))) (local.get $count))))
  (call $concatenate
    (i32.add (local.get $texts) (i32.const 4)) (i32.add (local.get $texts) (i32.shl (local.get $count) (i32.const 3)))))
