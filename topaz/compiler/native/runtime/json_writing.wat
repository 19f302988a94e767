;; A value as JSON, as `library/json_encoder.py` defines it. Each `$write_` function here says whether it could do so.
;; What cannot be encoded, is nested deeply or holds a rare control character is left to the library.

(func $try.JSON.stringify (param $word i64) (result i32)
  (call $begin_writing)
  (if (i32.eqz (call $write_json (local.get $word) (i32.const 0))) (then (return (i32.const 0))))
  (call $Ok (i64.extend_i32_u (call $written_text))))

;; A variant's payloads are two levels down in JSON, but the library counts them as one, as this does.
(func $write_json (param $word i64) (param $depth i32) (result i32)
  (local $tag i32) (local $object i32) (local $template i32) (local $index i32)
  (if (i32.gt_u (local.get $depth) (i32.const 125)) (then (return (i32.const 0))))
  (local.set $depth (i32.add (local.get $depth) (i32.const 1)))
  (local.set $tag (call $tag_of_word (local.get $word)))
  (local.set $object (i32.wrap_i64 (local.get $word)))
  (if (i32.eq (local.get $tag) (i32.const INT_TAG)) (then (call $write_int (call $word_to_int (local.get $word))) (return (i32.const 1))))
  (if (i32.eq (local.get $tag) (i32.const STRING_TAG)) (then (return_call $write_json_string (local.get $object))))
  (if (i32.eq (local.get $tag) (i32.const ARRAY_TAG)) (then (return_call $write_json_array (local.get $object) (local.get $depth))))
  (if (i32.eq (local.get $tag) (i32.const MAP_TAG)) (then (return_call $write_json_object (local.get $object) (local.get $depth))))
  (if (i32.eq (local.get $tag) (i32.const JSON_TAG)) (then
    (local.set $word (call $node (local.get $object)))
    (if (i32.eqz (call $node_with_tag (local.get $object) (i32.const SOME_TAG)))
      (then (return_call $write_json (local.get $word) (local.get $depth))))
    (call $write_text (i32.load offset=PARTS (i32.wrap_i64 (local.get $word))))
    (return (i32.const 1))))
  (if (local.tee $template (call $template_for (i32.const JSON_TEMPLATES) (local.get $tag))) (then
    (loop $next
      (if (i64.eqz (local.tee $word (call $write_piece (local.get $template) (local.get $index) (local.get $object))))
        (then (return (i32.const 1))))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br_if $next (call $write_json (local.get $word) (local.get $depth))))))
  (i32.const 0))

(func $write_json_string (param $text i32) (result i32)
  (local $index i32) (local $scalar i32)
  (call $write (i32.const '"'))
  (loop $next
    (if (i32.lt_u (local.get $index) (i32.load offset=LENGTH (local.get $text))) (then
      (local.set $scalar (call $scalar (local.get $text) (local.get $index)))
      (if (i32.eqz (call $is_plain_in_json (local.get $scalar))) (then
        (call $write (i32.const '\'))
        (if (i32.eq (local.get $scalar) (i32.const 10)) (then (local.set $scalar (i32.const 'n'))))
        (if (i32.eq (local.get $scalar) (i32.const 9)) (then (local.set $scalar (i32.const 't'))))
        (if (i32.eq (local.get $scalar) (i32.const 13)) (then (local.set $scalar (i32.const 'r'))))
        (if (i32.lt_u (local.get $scalar) (i32.const ' ')) (then (return (i32.const 0))))))
      (call $write (local.get $scalar))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br $next))))
  (call $write (i32.const '"'))
  (i32.const 1))

(func $write_json_array (param $array i32) (param $depth i32) (result i32)
  (local $index i64)
  (call $write (i32.const '['))
  (loop $next
    (if (i64.lt_u (local.get $index) (call $length (local.get $array))) (then
      (if (i64.ne (local.get $index) (i64.const 0)) (then (call $write (i32.const ','))))
      (if (i32.eqz (call $write_json (call $element (local.get $array) (local.get $index)) (local.get $depth)))
        (then (return (i32.const 0))))
      (local.set $index (i64.add (local.get $index) (i64.const 1)))
      (br $next))))
  (call $write (i32.const ']'))
  (i32.const 1))

(func $write_json_object (param $map i32) (param $depth i32) (result i32)
  (local $keys i32) (local $index i64) (local $key i64)
  (local.set $keys (call $sorted_keys (local.get $map)))
  (call $write (i32.const '{'))
  (loop $next
    (if (i64.lt_u (local.get $index) (call $length (local.get $keys))) (then
      (local.set $key (call $element (local.get $keys) (local.get $index)))
      (if (i32.ne (call $tag_of_word (local.get $key)) (i32.const STRING_TAG)) (then (return (i32.const 0))))
      (if (i64.ne (local.get $index) (i64.const 0)) (then (call $write (i32.const ','))))
      (if (i32.eqz (call $write_json_string (i32.wrap_i64 (local.get $key)))) (then (return (i32.const 0))))
      (call $write (i32.const ':'))
      (if (i32.eqz (call $write_json (call $Map.getOr (local.get $map) (local.get $key) (i64.const 0)) (local.get $depth)))
        (then (return (i32.const 0))))
      (local.set $index (i64.add (local.get $index) (i64.const 1)))
      (br $next))))
  (call $write (i32.const '}'))
  (i32.const 1))
