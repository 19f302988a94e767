;; Reading CSV, as `library/csv.py` defines it. A stray quote, or anything after a closing one, is left to the library.

(func $try.CSV.parse (param $text i32) (result i32)
  (local $rows i32)
  (local.set $rows (call $read_rows (local.get $text)))
  (call $wrap_if_any (local.get $rows) (i32.const OK_TAG)))

(func $read_rows (param $text i32) (result i32)
  (local $rows i32) (local $row i32) (local $field i32) (local $width i32)
  (call $begin_reading_text (local.get $text))
  (drop (call $take (i32.const 0xfeff)))
  (local.set $rows (call $new_array (i32.const 0)))
  (loop $next_row
    (if (i32.eq (call $peek) (i32.const -1)) (then (return (local.get $rows))))
    (local.set $row (call $new_array (local.get $width)))
    (loop $next_field
      (local.set $field (if (result i32) (call $take (i32.const '"')) (then (call $read_quoted_field)) (else (call $read_bare_field))))
      (if (i32.eqz (local.get $field)) (then (return (i32.const 0))))
      (drop (call $Array.push (local.get $row) (i64.extend_i32_u (local.get $field))))
      (br_if $next_field (call $take (i32.const ','))))
    (drop (call $Array.push (local.get $rows) (i64.extend_i32_u (local.get $row))))
    (local.set $width (i32.load offset=LENGTH (local.get $row)))
    (br_if $next_row (i32.or (i32.or (call $take (i32.const 13)) (call $take (i32.const 10))) (i32.eq (call $peek) (i32.const -1)))))
  (i32.const 0))

(func $read_bare_field (result i32)
  (local $start i32) (local $scalar i32)
  (local.set $start (global.get $reading_at))
  (loop $next
    (local.set $scalar (call $peek))
    (if (i32.and
          (i32.and (i32.ne (local.get $scalar) (i32.const ',')) (i32.ne (local.get $scalar) (i32.const '"')))
          (i32.and (i32.and (i32.ne (local.get $scalar) (i32.const 10)) (i32.ne (local.get $scalar) (i32.const 13)))
            (i32.ge_s (local.get $scalar) (i32.const 0))))
      (then (call $advance) (br $next))))
  (call $text_since (local.get $start)))

;; 0 if it is never closed. Within it, two quotes stand for one.
(func $read_quoted_field (result i32)
  (local $scalar i32)
  (call $begin_writing)
  (loop $next
    (if (i32.lt_s (local.tee $scalar (call $peek)) (i32.const 0)) (then (return (i32.const 0))))
    (call $advance)
    (if (i32.eq (local.get $scalar) (i32.const '"'))
      (then (if (i32.eqz (call $take (i32.const '"'))) (then (return (call $written_text))))))
    (call $write (local.get $scalar))
    (br $next))
  unreachable)

(func $try.CSV.parseWithHeader (param $text i32) (result i32)
  (local $rows i32) (local $maps i32) (local $index i64) (local $map i32)
  (if (i32.eqz (local.tee $rows (call $read_rows (local.get $text)))) (then (return (i32.const 0))))
  (local.set $maps (call $new_array (i32.load offset=LENGTH (local.get $rows))))
  (loop $next
    (if (i64.lt_u (local.tee $index (i64.add (local.get $index) (i64.const 1))) (call $length (local.get $rows))) (then
      (local.set $map (call $map_of_row
        (i32.wrap_i64 (call $element (local.get $rows) (i64.const 0))) (i32.wrap_i64 (call $element (local.get $rows) (local.get $index)))))
      (if (i32.eqz (local.get $map)) (then (return (i32.const 0))))
      (drop (call $Array.push (local.get $maps) (i64.extend_i32_u (local.get $map))))
      (br $next))))
  (call $Ok (i64.extend_i32_u (local.get $maps))))

;; 0 if the row is longer than the header.
(func $map_of_row (param $header i32) (param $row i32) (result i32)
  (local $map i32) (local $index i64)
  (local.set $map (call $Map.new))
  (loop $next
    (if (i64.eq (local.get $index) (call $length (local.get $row)))
      (then (drop (call $Array.push (local.get $row) (i64.const EMPTY_STRING)))))
    (drop (call $Map.insert
      (local.get $map) (call $element (local.get $header) (local.get $index)) (call $element (local.get $row) (local.get $index))))
    (br_if $next (i64.lt_u (local.tee $index (i64.add (local.get $index) (i64.const 1))) (call $length (local.get $header)))))
  (select (local.get $map) (i32.const 0) (i64.eq (local.get $index) (call $length (local.get $row)))))
