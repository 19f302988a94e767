;; Comparing strings, and finding one in another.

;; How many scalars agree from these two addresses on, up to `most`.
(func $common_length (param $a i32) (param $b i32) (param $most i32) (result i32)
  (local $count i32)
  (loop $by_four
    (if (i32.le_u (i32.add (local.get $count) (i32.const 4)) (local.get $most)) (then
      (if (i32.eqz (v128.any_true (v128.xor
            (v128.load (i32.add (local.get $a) (i32.shl (local.get $count) (i32.const 2))))
            (v128.load (i32.add (local.get $b) (i32.shl (local.get $count) (i32.const 2)))))))
        (then (local.set $count (i32.add (local.get $count) (i32.const 4))) (br $by_four))))))
  (loop $next
    (if (i32.lt_u (local.get $count) (local.get $most)) (then
      (if (i32.eq
            (i32.load (i32.add (local.get $a) (i32.shl (local.get $count) (i32.const 2))))
            (i32.load (i32.add (local.get $b) (i32.shl (local.get $count) (i32.const 2)))))
        (then (local.set $count (i32.add (local.get $count) (i32.const 1))) (br $next))))))
  (local.get $count))

(func $equal_scalars (param $a i32) (param $b i32) (result i32)
  (local $length i32)
  (local.set $length (i32.load offset=LENGTH (local.get $a)))
  (if (i32.ne (local.get $length) (i32.load offset=LENGTH (local.get $b))) (then (return (i32.const 0))))
  (if (i32.eq (local.get $length) (i32.const 1))
    (then (return (i32.eq (call $scalar (local.get $a) (i32.const 0)) (call $scalar (local.get $b) (i32.const 0))))))
  (i32.eq
    (call $common_length (i32.load offset=DATA (local.get $a)) (i32.load offset=DATA (local.get $b)) (local.get $length))
    (local.get $length)))

(func $order_strings (param $a i32) (param $b i32) (result i64)
  (local $shorter i32) (local $common i32)
  (local.set $shorter (call $lesser (i32.load offset=LENGTH (local.get $a)) (i32.load offset=LENGTH (local.get $b))))
  (local.set $common
    (call $common_length (i32.load offset=DATA (local.get $a)) (i32.load offset=DATA (local.get $b)) (local.get $shorter)))
  (if (i32.eq (local.get $common) (local.get $shorter))
    (then (return (call $order_ints (call $length (local.get $a)) (call $length (local.get $b))))))
  (select
    (i64.const -1) (i64.const 1)
    (i32.lt_u (call $scalar (local.get $a) (local.get $common)) (call $scalar (local.get $b) (local.get $common)))))

;; Two scalars at a time, after the first of an odd number.
(func $hash_string (param $text i32)
  (local $at i32) (local $end i32) (local $bits i64)
  (local.set $at (i32.load offset=DATA (local.get $text)))
  (local.set $end (i32.add (local.get $at) (i32.shl (i32.load offset=LENGTH (local.get $text)) (i32.const 2))))
  (if (i32.and (i32.load offset=LENGTH (local.get $text)) (i32.const 1)) (then
    (local.set $bits (i64.mul (i64.load32_u (local.get $at)) (i64.const 0x517cc1b727220a95)))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))))
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end)) (then
      (local.set $bits (i64.mul (i64.add (i64.rotl (local.get $bits) (i64.const 23)) (i64.load (local.get $at))) (i64.const 0x517cc1b727220a95)))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $next))))
  (i32.store offset=HASH (local.get $text) (call $scramble (local.get $bits))))

;; The first position from `start` on, going by `step`, at which `sub` occurs; or -1.
(func $find (param $text i32) (param $sub i32) (param $start i32) (param $step i32) (result i32)
  (local $length i32) (local $last i32) (local $common i32) (local $work i32) (local $at i32) (local $first i32)
  (local.set $length (i32.load offset=LENGTH (local.get $sub)))
  (local.set $last (i32.sub (i32.load offset=LENGTH (local.get $text)) (local.get $length)))
  (if (i32.lt_s (local.get $last) (i32.const 0)) (then (return (i32.const -1))))
  (if (i32.eqz (local.get $length)) (then (return (local.get $start))))
  (local.set $first (call $scalar (local.get $sub) (i32.const 0)))
  (loop $next
    (if (i32.le_u (local.get $start) (local.get $last)) (then
      (local.set $at (i32.add (i32.load offset=DATA (local.get $text)) (i32.shl (local.get $start) (i32.const 2))))
      (if (i32.eq (i32.load (local.get $at)) (local.get $first)) (then
        (local.set $common (call $common_length (local.get $at) (i32.load offset=DATA (local.get $sub)) (local.get $length)))
        (if (i32.eq (local.get $common) (local.get $length)) (then (return (local.get $start))))
        ;; Many long near misses would take quadratic time, which Python's search does not.
        (local.set $work (i32.add (local.get $work) (i32.shr_u (local.get $common) (i32.const 5))))
        (call $give_up_if (i32.gt_u (local.get $work) (i32.add (local.get $last) (i32.const 100000))))))
      (local.set $start (i32.add (local.get $start) (local.get $step)))
      (br $next))))
  (call $count_work (local.get $last))
  (i32.const -1))

(func $occurs_at (param $text i32) (param $sub i32) (param $start i32) (result i32)
  (local $length i32)
  (local.set $length (i32.load offset=LENGTH (local.get $sub)))
  (if (i32.gt_u (local.get $length) (i32.load offset=LENGTH (local.get $text))) (then (return (i32.const 0))))
  (i32.eq (local.get $length) (call $common_length
    (i32.add (i32.load offset=DATA (local.get $text)) (i32.shl (local.get $start) (i32.const 2)))
    (i32.load offset=DATA (local.get $sub))
    (local.get $length))))

(func $last_start (param $text i32) (param $sub i32) (result i32)
  (i32.sub (i32.load offset=LENGTH (local.get $text)) (i32.load offset=LENGTH (local.get $sub))))

(func $string.startsWith (param $text i32) (param $prefix i32) (result i32)
  (call $occurs_at (local.get $text) (local.get $prefix) (i32.const 0)))

(func $string.endsWith (param $text i32) (param $suffix i32) (result i32)
  (call $occurs_at (local.get $text) (local.get $suffix) (call $last_start (local.get $text) (local.get $suffix))))

(func $string.contains (param $text i32) (param $sub i32) (result i32)
  (i32.ge_s (call $find (local.get $text) (local.get $sub) (i32.const 0) (i32.const 1)) (i32.const 0)))

(func $string.indexOf (param $text i32) (param $sub i32) (result i32)
  (call $found_at (call $find (local.get $text) (local.get $sub) (i32.const 0) (i32.const 1))))

(func $string.lastIndexOf (param $text i32) (param $sub i32) (result i32)
  (call $found_at
    (call $find (local.get $text) (local.get $sub) (call $last_start (local.get $text) (local.get $sub)) (i32.const -1))))

(func $try.string.split (param $text i32) (param $separator i32) (result i32)
  (local $pieces i32) (local $start i32) (local $found i32)
  (if (i64.eqz (call $length (local.get $separator))) (then (return (i32.const 0))))
  (local.set $pieces (call $new_array (i32.const 4)))
  (loop $next
    (local.set $found (call $find (local.get $text) (local.get $separator) (local.get $start) (i32.const 1)))
    (drop (call $Array.push (local.get $pieces) (i64.extend_i32_u (call $substring
      (local.get $text) (local.get $start) (call $lesser (local.get $found) (i32.load offset=LENGTH (local.get $text)))))))
    (local.set $start (i32.add (local.get $found) (i32.load offset=LENGTH (local.get $separator))))
    (br_if $next (i32.ge_s (local.get $found) (i32.const 0))))
  (local.get $pieces))

(func $try.string.replace (param $text i32) (param $old i32) (param $new i32) (result i32)
  (if (i64.eqz (call $length (local.get $old))) (then (return (i32.const 0))))
  (call $Array.join (call $try.string.split (local.get $text) (local.get $old)) (local.get $new)))
