;; Bytes as text, and text as Bytes.

;; Each byte but the first of a scalar takes six bits of it, from the end.
(func $Bytes.encodeUtf8 (param $text i32) (result i32)
  (local $bytes i32) (local $index i32) (local $at i32) (local $scalar i32) (local $first_marks i32)
  (local.set $at (i32.wrap_i64 (call $string.byteLength (local.get $text))))
  (local.set $bytes (call $new_bytes (local.get $at) (i32.const BYTES_TAG)))
  (local.set $at (i32.add (local.get $bytes) (local.get $at)))
  (local.set $index (i32.load offset=LENGTH (local.get $text)))
  (loop $next
    (if (local.get $index) (then
      (local.set $index (i32.sub (local.get $index) (i32.const 1)))
      (local.set $scalar (call $scalar (local.get $text) (local.get $index)))
      (if (i32.ge_u (local.get $scalar) (i32.const 0x80)) (then
        (local.set $first_marks (i32.const -128))
        (loop $trailing
          (i32.store8 offset=CONTENT (local.tee $at (i32.sub (local.get $at) (i32.const 1)))
            (i32.or (i32.const 0x80) (i32.and (local.get $scalar) (i32.const 63))))
          (local.set $scalar (i32.shr_u (local.get $scalar) (i32.const 6)))
          (local.set $first_marks (i32.shr_s (local.get $first_marks) (i32.const 1)))
          (br_if $trailing (i32.and (local.get $scalar) (i32.shr_s (local.get $first_marks) (i32.const 1)))))
        (local.set $scalar (i32.or (local.get $scalar) (local.get $first_marks)))))
      (i32.store8 offset=CONTENT (local.tee $at (i32.sub (local.get $at) (i32.const 1))) (local.get $scalar))
      (br $next))))
  (local.get $bytes))

;; ASCII only.
(func $try.Bytes.decodeUtf8 (param $bytes i32) (result i32)
  (local $index i32) (local $byte i32)
  (call $begin_writing)
  (loop $next
    (if (i32.lt_u (local.get $index) (i32.load offset=LENGTH (local.get $bytes))) (then
      (local.set $byte (i32.load8_u offset=CONTENT (i32.add (local.get $bytes) (local.get $index))))
      (if (i32.ge_u (local.get $byte) (i32.const 0x80)) (then (return (i32.const 0))))
      (call $write (local.get $byte))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br $next))))
  (call $Ok (i64.extend_i32_u (call $written_text))))

(func $Bytes.toHex (param $bytes i32) (result i32)
  (local $index i32) (local $byte i32)
  (call $begin_writing)
  (loop $next
    (if (i32.lt_u (local.get $index) (i32.load offset=LENGTH (local.get $bytes))) (then
      (local.set $byte (i32.load8_u offset=CONTENT (i32.add (local.get $bytes) (local.get $index))))
      (call $write (call $scalar (i32.const "0123456789abcdef") (i32.shr_u (local.get $byte) (i32.const 4))))
      (call $write (call $scalar (i32.const "0123456789abcdef") (i32.and (local.get $byte) (i32.const 15))))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br $next))))
  (call $written_text))

;; Each digit takes the next six bits, of which `$held` are waiting in `$bits`. Zeros follow the last byte.
(func $Bytes.toBase64 (param $bytes i32) (result i32)
  (local $index i32) (local $bits i32) (local $held i32) (local $digits i32)
  (call $begin_writing)
  (loop $next
    (if (i32.lt_u (i32.mul (local.get $digits) (i32.const 3)) (i32.shl (i32.load offset=LENGTH (local.get $bytes)) (i32.const 2))) (then
      (if (i32.lt_u (local.get $held) (i32.const 6)) (then
        (local.set $bits (i32.shl (local.get $bits) (i32.const 8)))
        (if (i32.lt_u (local.get $index) (i32.load offset=LENGTH (local.get $bytes)))
          (then (local.set $bits (i32.or (local.get $bits) (i32.load8_u offset=CONTENT (i32.add (local.get $bytes) (local.get $index)))))))
        (local.set $index (i32.add (local.get $index) (i32.const 1)))
        (local.set $held (i32.add (local.get $held) (i32.const 8)))))
      (local.set $held (i32.sub (local.get $held) (i32.const 6)))
      (call $write (call $scalar
        (i32.const "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
        (i32.and (i32.shr_u (local.get $bits) (local.get $held)) (i32.const 63))))
      (local.set $digits (i32.add (local.get $digits) (i32.const 1)))
      (br $next))))
  (loop $pad
    (if (i32.and (call $bytes_written) (i32.const 15)) (then (call $write (i32.const '=')) (br $pad))))
  (call $written_text))

;; The reverse. It is checked by encoding the result again, since only one text stands for it.
(func $try.Bytes.fromBase64 (param $text i32) (result i32)
  (local $bytes i32) (local $count i32) (local $digit i32) (local $bits i32) (local $held i32)
  (local.set $bytes (call $new_bytes (i32.load offset=LENGTH (local.get $text)) (i32.const BYTES_TAG)))
  (call $begin_reading_text (local.get $text))
  (loop $next
    (if (i32.ge_s (local.tee $digit (call $base64_digit (call $peek))) (i32.const 0)) (then
      (call $advance)
      (local.set $bits (i32.or (i32.shl (local.get $bits) (i32.const 6)) (local.get $digit)))
      (br_if $next (i32.lt_u (local.tee $held (i32.add (local.get $held) (i32.const 6))) (i32.const 8)))
      (local.set $held (i32.sub (local.get $held) (i32.const 8)))
      (i32.store8 offset=CONTENT (i32.add (local.get $bytes) (local.get $count)) (i32.shr_u (local.get $bits) (local.get $held)))
      (local.set $count (i32.add (local.get $count) (i32.const 1)))
      (br $next))))
  (i32.store offset=LENGTH (local.get $bytes) (local.get $count))
  (if (i32.eqz (call $equal_scalars (call $Bytes.toBase64 (local.get $bytes)) (local.get $text))) (then (return (i32.const 0))))
  (call $Ok (i64.extend_i32_u (local.get $bytes))))

;; -1 if it is none.
(func $base64_digit (param $scalar i32) (result i32)
  (if (i32.lt_u (i32.sub (local.get $scalar) (i32.const 'A')) (i32.const 26)) (then (return (i32.sub (local.get $scalar) (i32.const 'A')))))
  (if (i32.lt_u (i32.sub (local.get $scalar) (i32.const 'a')) (i32.const 26)) (then (return (i32.sub (local.get $scalar) (i32.const 71)))))
  (if (call $is_digit (local.get $scalar)) (then (return (i32.add (local.get $scalar) (i32.const 4)))))
  (if (i32.eq (local.get $scalar) (i32.const '+')) (then (return (i32.const 62))))
  (select (i32.const 63) (i32.const -1) (i32.eq (local.get $scalar) (i32.const '/'))))
