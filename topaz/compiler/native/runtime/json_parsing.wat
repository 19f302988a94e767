;; JSON text to a tree (`json_values.wat`). Each function gives 0 for text that is malformed, or that is nested deeply
;; or escapes a surrogate. The library then reads it, and words any error.

(func $try.JSON.parse (param $text i32) (result i32)
  (local $json i32)
  (local.set $json (call $try.parse_json (local.get $text)))
  (call $wrap_if_any (local.get $json) (i32.const OK_TAG)))

(func $try.parse_json (param $text i32) (result i32)
  (call $begin_reading_text (local.get $text))
  (select (call $read_json (i32.const 0)) (i32.const 0) (call $take_token (i32.const -1))))

(func $peek_past_space (result i32)
  (local $scalar i32)
  (loop $next
    (if (i32.le_u (local.tee $scalar (call $peek)) (i32.const ' '))
      (then (if (call $is_trimmed (local.get $scalar)) (then (call $advance) (br $next))))))
  (local.get $scalar))

(func $take_token (param $scalar i32) (result i32)
  (if (i32.ne (call $peek_past_space) (local.get $scalar)) (then (return (i32.const 0))))
  (call $advance)
  (i32.const 1))

(func $read_json (param $depth i32) (result i32)
  (local $node i64)
  (if (i32.gt_u (local.get $depth) (i32.const 125)) (then (return (i32.const 0))))
  (if (i64.eqz (local.tee $node (call $read_node (i32.add (local.get $depth) (i32.const 1))))) (then (return (i32.const 0))))
  (call $wrap (local.get $node) (i32.const JSON_TAG)))

(func $read_node (param $depth i32) (result i64)
  (local $first i32)
  (local.set $first (call $peek_past_space))
  (if (i32.eq (local.get $first) (i32.const '"')) (then (return (i64.extend_i32_u (call $read_json_string)))))
  (if (i32.eq (local.get $first) (i32.const '[')) (then (return (i64.extend_i32_u (call $read_json_array (local.get $depth))))))
  (if (i32.eq (local.get $first) (i32.const '{')) (then (return (i64.extend_i32_u (call $read_json_object (local.get $depth))))))
  (if (i32.eq (local.get $first) (i32.const 't')) (then (return (select (i64.const TRUE) (i64.const 0) (call $take_text (i32.const "true"))))))
  (if (i32.eq (local.get $first) (i32.const 'f')) (then (return (select (i64.const FALSE) (i64.const 0) (call $take_text (i32.const "false"))))))
  (if (i32.eq (local.get $first) (i32.const 'n')) (then (return (select (i64.const NULL) (i64.const 0) (call $take_text (i32.const "null"))))))
  (call $read_json_number))

(func $read_json_array (param $depth i32) (result i32)
  (local $array i32) (local $element i32)
  (call $advance)
  (local.set $array (call $new_array (i32.const 4)))
  (if (call $take_token (i32.const ']')) (then (return (local.get $array))))
  (loop $next
    (if (i32.eqz (local.tee $element (call $read_json (local.get $depth)))) (then (return (i32.const 0))))
    (drop (call $Array.push (local.get $array) (i64.extend_i32_u (local.get $element))))
    (br_if $next (call $take_token (i32.const ','))))
  (select (local.get $array) (i32.const 0) (call $take (i32.const ']'))))

(func $read_json_object (param $depth i32) (result i32)
  (local $map i32) (local $key i32) (local $member i32) (local $count i32)
  (call $advance)
  (local.set $map (call $Map.new))
  (if (call $take_token (i32.const '}')) (then (return (local.get $map))))
  (block $malformed
    (loop $next
      (br_if $malformed (i32.ne (call $peek_past_space) (i32.const '"')))
      (br_if $malformed (i32.eqz (local.tee $key (call $read_json_string))))
      (br_if $malformed (i32.eqz (call $take_token (i32.const ':'))))
      (br_if $malformed (i32.eqz (local.tee $member (call $read_json (local.get $depth)))))
      (drop (call $Map.insert (local.get $map) (i64.extend_i32_u (local.get $key)) (i64.extend_i32_u (local.get $member))))
      ;; A key may not come twice.
      (br_if $malformed (i32.ne (local.tee $count (i32.add (local.get $count) (i32.const 1))) (i32.load offset=LENGTH (local.get $map))))
      (br_if $next (call $take_token (i32.const ','))))
    (return (select (local.get $map) (i32.const 0) (call $take (i32.const '}')))))
  (i32.const 0))

(func $read_json_number (result i64)
  (local $start i32) (local $is_negative i32) (local $digits i32) (local $n i64) (local $whole_end i32)
  (local.set $start (global.get $reading_at))
  (local.set $is_negative (call $take (i32.const '-')))
  (if (i32.eqz (call $take (i32.const '0'))) (then (local.set $n (call $read_digits (i64.const 0)))))
  (local.set $whole_end (global.get $reading_at))
  (if (i32.eqz (local.tee $digits (i32.sub (call $count_since (local.get $start)) (local.get $is_negative)))) (then (return (i64.const 0))))
  (if (call $take (i32.const '.')) (then (if (call $lacks_digits) (then (return (i64.const 0))))))
  (if (i32.eq (i32.or (call $peek) (i32.const 32)) (i32.const 'e')) (then
    (call $advance)
    (if (i32.eqz (call $take (i32.const '+'))) (then (drop (call $take (i32.const '-')))))
    (if (call $lacks_digits) (then (return (i64.const 0))))))
  ;; An int would lose the spelling of `-0`.
  (if (i32.or
        (i32.or (i32.ne (global.get $reading_at) (local.get $whole_end)) (i32.gt_u (local.get $digits) (i32.const 18)))
        (i32.and (local.get $is_negative) (i64.eqz (local.get $n))))
    (then (return (i64.extend_i32_u (call $Some (i64.extend_i32_u (call $text_since (local.get $start))))))))
  (call $small_word (select (i64.sub (i64.const 0) (local.get $n)) (local.get $n) (local.get $is_negative))))

(func $lacks_digits (result i32)
  (i32.eqz (call $is_digit (call $peek)))
  (drop (call $read_digits (i64.const 0))))

(func $read_json_string (result i32)
  (local $text i32) (local $scalar i32)
  (call $advance)
  (local.set $text (call $read_unescaped))
  (if (call $take (i32.const '"')) (then (return (local.get $text))))
  (call $begin_writing)
  (loop $next
    (call $write_text (local.get $text))
    (if (call $take (i32.const '\')) (then
      (if (i32.lt_s (local.tee $scalar (call $read_escape)) (i32.const 0)) (then (return (i32.const 0))))
      (call $write (local.get $scalar))
      (local.set $text (call $read_unescaped))
      (br $next))))
  (select (call $written_text) (i32.const 0) (call $take (i32.const '"'))))

(func $read_unescaped (result i32)
  (local $start i32)
  (local.set $start (global.get $reading_at))
  (loop $next
    (if (call $is_plain_in_json (call $peek)) (then (call $advance) (br $next))))
  (call $text_since (local.get $start)))

;; The scalar that it stands for, or -1.
(func $read_escape (result i32)
  (local $letter i32) (local $unit i32) (local $count i32)
  (local.set $letter (call $peek))
  (call $advance)
  (if (i32.eq (local.get $letter) (i32.const 'n')) (then (return (i32.const 10))))
  (if (i32.eq (local.get $letter) (i32.const 't')) (then (return (i32.const 9))))
  (if (i32.eq (local.get $letter) (i32.const 'r')) (then (return (i32.const 13))))
  (if (i32.ne (local.get $letter) (i32.const 'u')) (then (return (select (local.get $letter) (i32.const -1) (i32.or
    (i32.eq (local.get $letter) (i32.const '"'))
    (i32.or (i32.eq (local.get $letter) (i32.const '\')) (i32.eq (local.get $letter) (i32.const '/'))))))))
  (loop $next
    (local.set $letter (call $peek))
    (call $advance)
    (if (i32.eqz (call $is_digit (local.get $letter))) (then
      (local.set $letter (i32.sub (i32.or (local.get $letter) (i32.const 32)) (i32.const 'a')))
      (if (i32.ge_u (local.get $letter) (i32.const 6)) (then (return (i32.const -1))))
      (local.set $letter (i32.add (local.get $letter) (i32.const 10)))))
    (local.set $unit (i32.or (i32.shl (local.get $unit) (i32.const 4)) (i32.and (local.get $letter) (i32.const 15))))
    (br_if $next (i32.lt_u (local.tee $count (i32.add (local.get $count) (i32.const 1))) (i32.const 4))))
  (select (i32.const -1) (local.get $unit) (i32.lt_u (i32.sub (local.get $unit) (i32.const 0xd800)) (i32.const 0x800))))
