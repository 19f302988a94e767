;; Reading one string from its start to its end, for the parsers. `$peek` and `$advance` are in `inline.wat`.

(global $being_read (mut i32) (i32.const 0))
(global $reading_at (mut i32) (i32.const 0))
(global $reading_end (mut i32) (i32.const 0))
(global $has_read_minus (mut i32) (i32.const 0))
(global $places_read (mut i64) (i64.const 0))

(func $begin_reading_text (param $text i32)
  (global.set $being_read (local.get $text))
  (global.set $reading_at (i32.load offset=DATA (local.get $text)))
  (global.set $reading_end (i32.add (global.get $reading_at) (i32.shl (i32.load offset=LENGTH (local.get $text)) (i32.const 2))))
  (call $count_work (i32.load offset=LENGTH (local.get $text))))

;; Advances if that scalar comes next, and says so.
(func $take (param $scalar i32) (result i32)
  (if (i32.ne (call $peek) (local.get $scalar)) (then (return (i32.const 0))))
  (call $advance)
  (i32.const 1))

(func $take_text (param $text i32) (result i32)
  (local $index i32)
  (loop $next
    (if (i32.eqz (call $take (call $scalar (local.get $text) (local.get $index)))) (then (return (i32.const 0))))
    (br_if $next (i32.lt_u (local.tee $index (i32.add (local.get $index) (i32.const 1))) (i32.load offset=LENGTH (local.get $text)))))
  (i32.const 1))

;; `$start` is what `$reading_at` was then.
(func $text_since (param $start i32) (result i32)
  (local $data i32)
  (local.set $data (i32.load offset=DATA (global.get $being_read)))
  (call $substring
    (global.get $being_read)
    (i32.shr_u (i32.sub (local.get $start) (local.get $data)) (i32.const 2))
    (i32.shr_u (i32.sub (global.get $reading_at) (local.get $data)) (i32.const 2))))

(func $count_since (param $start i32) (result i32)
  (i32.shr_u (i32.sub (global.get $reading_at) (local.get $start)) (i32.const 2)))

;; `$n` with the digits that come next written after it. Past 18 digits in all, the number means nothing.
(func $read_digits (param $n i64) (result i64)
  (local $scalar i32)
  (loop $next
    (local.set $scalar (call $peek))
    (if (call $is_digit (local.get $scalar)) (then
      (local.set $n (i64.add (i64.mul (local.get $n) (i64.const 10)) (i64.extend_i32_u (i32.sub (local.get $scalar) (i32.const '0')))))
      (call $advance)
      (br $next))))
  (local.get $n))

;; For a whole text such as `-12.50`: 1250, with `$has_read_minus` and 2 `$places_read`. For any other text, or one of
;; more than 18 digits, -1.
(func $read_plain_number (param $text i32) (result i64)
  (local $start i32) (local $n i64) (local $whole_digits i32) (local $places i32)
  (call $begin_reading_text (local.get $text))
  (global.set $has_read_minus (call $take (i32.const '-')))
  (local.set $start (global.get $reading_at))
  (local.set $n (call $read_digits (i64.const 0)))
  (if (i32.eqz (local.tee $whole_digits (call $count_since (local.get $start)))) (then (return (i64.const -1))))
  (if (call $take (i32.const '.')) (then
    (local.set $start (global.get $reading_at))
    (local.set $n (call $read_digits (local.get $n)))
    (if (i32.eqz (local.tee $places (call $count_since (local.get $start)))) (then (return (i64.const -1))))))
  (global.set $places_read (i64.extend_i32_u (local.get $places)))
  (select (local.get $n) (i64.const -1) (i32.and
    (i32.eq (call $peek) (i32.const -1))
    (i32.le_u (i32.add (local.get $whole_digits) (local.get $places)) (i32.const 18)))))

(func $power_of_ten (param $exponent i64) (result i64)
  (local $power i64)
  (local.set $power (i64.const 1))
  (loop $next
    (if (i64.gt_s (local.get $exponent) (i64.const 0)) (then
      (local.set $power (i64.mul (local.get $power) (i64.const 10)))
      (local.set $exponent (i64.sub (local.get $exponent) (i64.const 1)))
      (br $next))))
  (local.get $power))
