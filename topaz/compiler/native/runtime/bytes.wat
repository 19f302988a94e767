;; Bytes and ByteBuffer, which differ only in their tags.

;; The caller writes the content.
(func $new_bytes (param $length i32) (param $tag i32) (result i32)
  (local $bytes i32)
  (local.set $bytes (call $allocate
    (i32.add (i32.const CONTENT) (i32.and (i32.add (local.get $length) (i32.const 7)) (i32.const -8))) (local.get $tag)))
  (i32.store offset=LENGTH (local.get $bytes) (local.get $length))
  (local.get $bytes))

(func $move_bytes (param $to i32) (param $to_start i32) (param $from i32) (param $from_start i32) (param $count i32)
  (call $count_work (i32.shr_u (local.get $count) (i32.const 3)))
  (memory.copy
    (i32.add (i32.add (local.get $to) (i32.const CONTENT)) (local.get $to_start))
    (i32.add (i32.add (local.get $from) (i32.const CONTENT)) (local.get $from_start))
    (local.get $count)))

(func $copy_bytes (param $from i32) (param $start i32) (param $count i32) (param $tag i32) (result i32)
  (local $new i32)
  (local.set $new (call $new_bytes (local.get $count) (local.get $tag)))
  (call $move_bytes (local.get $new) (i32.const 0) (local.get $from) (local.get $start) (local.get $count))
  (local.get $new))

(func $Bytes.empty (result i32)
  (call $new_bytes (i32.const 0) (i32.const BYTES_TAG)))

(func $try.Bytes.fromArray (param $array i32) (result i32)
  (local $bytes i32) (local $index i64) (local $byte i64)
  (local.set $bytes (call $new_bytes (i32.load offset=LENGTH (local.get $array)) (i32.const BYTES_TAG)))
  (loop $next
    (if (i64.lt_u (local.get $index) (call $length (local.get $array))) (then
      (local.set $byte (call $word_to_int (call $element (local.get $array) (local.get $index))))
      (if (i64.gt_u (local.get $byte) (i64.const 255)) (then (return (i32.const 0))))
      (i64.store8 offset=CONTENT (i32.add (local.get $bytes) (i32.wrap_i64 (local.get $index))) (local.get $byte))
      (local.set $index (i64.add (local.get $index) (i64.const 1)))
      (br $next))))
  (call $Ok (i64.extend_i32_u (local.get $bytes))))

(func $Bytes.toArray (param $bytes i32) (result i32)
  (local $array i32) (local $byte i64)
  (local.set $array (call $new_array (i32.load offset=LENGTH (local.get $bytes))))
  (loop $next
    (if (i64.ne (local.tee $byte (call $try.ByteBuffer.get (local.get $bytes) (call $length (local.get $array)))) (i64.const 0)) (then
      (drop (call $Array.push (local.get $array) (local.get $byte)))
      (br $next))))
  (local.get $array))

(func $Bytes.concat (param $a i32) (param $b i32) (result i32)
  (local $new i32) (local $first i32) (local $second i32)
  (local.set $first (i32.load offset=LENGTH (local.get $a)))
  (local.set $second (i32.load offset=LENGTH (local.get $b)))
  (local.set $new (call $new_bytes (i32.add (local.get $first) (local.get $second)) (i32.const BYTES_TAG)))
  (call $move_bytes (local.get $new) (i32.const 0) (local.get $a) (i32.const 0) (local.get $first))
  (call $move_bytes (local.get $new) (local.get $first) (local.get $b) (i32.const 0) (local.get $second))
  (local.get $new))

(func $Bytes.length (param $bytes i32) (result i64)
  (call $length (local.get $bytes)))

(func $Bytes.isEmpty (param $bytes i32) (result i32)
  (i64.eqz (call $length (local.get $bytes))))

(func $Bytes.get (param $bytes i32) (param $index i64) (result i32)
  (if (i64.ge_u (local.get $index) (call $length (local.get $bytes))) (then (return (i32.const NONE))))
  (call $Some (call $try.ByteBuffer.get (local.get $bytes) (local.get $index))))

(func $Bytes.slice (param $bytes i32) (param $start i64) (param $end i64) (result i32)
  (local $length i32) (local $first i32)
  (local.set $length (i32.load offset=LENGTH (local.get $bytes)))
  (local.set $first (call $clamp (local.get $start) (i32.const 0) (local.get $length)))
  (call $copy_bytes
    (local.get $bytes) (local.get $first)
    (i32.sub (call $clamp (local.get $end) (local.get $first) (local.get $length)) (local.get $first))
    (i32.const BYTES_TAG)))

;; The library is given a copy of a buffer. So what changes one gives 0 only where the library would fault.

(func $try.ByteBuffer.allocate (param $length i64) (param $byte i64) (result i32)
  (local $buffer i32)
  (if (i32.or (i64.lt_s (local.get $length) (i64.const 0)) (i64.gt_u (local.get $byte) (i64.const 255))) (then (return (i32.const 0))))
  (call $give_up_if (i64.gt_u (local.get $length) (i64.const MEMORY_BYTES)))
  (local.set $buffer (call $new_bytes (i32.wrap_i64 (local.get $length)) (i32.const BUFFER_TAG)))
  (drop (call $try.ByteBuffer.fill (local.get $buffer) (i64.const 0) (local.get $length) (local.get $byte)))
  (local.get $buffer))

(func $ByteBuffer.fromBytes (param $bytes i32) (result i32)
  (call $copy_bytes (local.get $bytes) (i32.const 0) (i32.load offset=LENGTH (local.get $bytes)) (i32.const BUFFER_TAG)))

(func $ByteBuffer.toBytes (param $buffer i32) (result i32)
  (call $copy_bytes (local.get $buffer) (i32.const 0) (i32.load offset=LENGTH (local.get $buffer)) (i32.const BYTES_TAG)))

(func $ByteBuffer.length (param $buffer i32) (result i64)
  (call $length (local.get $buffer)))

(func $try.ByteBuffer.get (param $buffer i32) (param $index i64) (result i64)
  (if (i64.ge_u (local.get $index) (call $length (local.get $buffer))) (then (return (i64.const 0))))
  (call $small_word (i64.load8_u offset=CONTENT (i32.add (local.get $buffer) (i32.wrap_i64 (local.get $index))))))

(func $try.ByteBuffer.set (param $buffer i32) (param $index i64) (param $byte i64) (result i32)
  (if (i32.or (i64.ge_u (local.get $index) (call $length (local.get $buffer))) (i64.gt_u (local.get $byte) (i64.const 255)))
    (then (return (i32.const 0))))
  (i64.store8 offset=CONTENT (i32.add (local.get $buffer) (i32.wrap_i64 (local.get $index))) (local.get $byte))
  (i32.const UNIT))

(func $is_beyond_buffer (param $buffer i32) (param $start i64) (param $count i64) (result i32)
  (i32.or
    (i64.gt_u (local.get $start) (call $length (local.get $buffer)))
    (i64.gt_u (local.get $count) (i64.sub (call $length (local.get $buffer)) (local.get $start)))))

(func $try.ByteBuffer.fill (param $buffer i32) (param $start i64) (param $count i64) (param $byte i64) (result i32)
  (if (i32.or (call $is_beyond_buffer (local.get $buffer) (local.get $start) (local.get $count)) (i64.gt_u (local.get $byte) (i64.const 255)))
    (then (return (i32.const 0))))
  (call $count_work (i32.shr_u (i32.wrap_i64 (local.get $count)) (i32.const 3)))
  (memory.fill
    (i32.add (i32.add (local.get $buffer) (i32.const CONTENT)) (i32.wrap_i64 (local.get $start)))
    (i32.wrap_i64 (local.get $byte)) (i32.wrap_i64 (local.get $count)))
  (i32.const UNIT))

(func $try.ByteBuffer.copy (param $to i32) (param $from i32) (param $from_start i64) (param $to_start i64) (param $count i64) (result i32)
  (if (i32.or
        (call $is_beyond_buffer (local.get $from) (local.get $from_start) (local.get $count))
        (call $is_beyond_buffer (local.get $to) (local.get $to_start) (local.get $count)))
    (then (return (i32.const 0))))
  (call $move_bytes
    (local.get $to) (i32.wrap_i64 (local.get $to_start)) (local.get $from) (i32.wrap_i64 (local.get $from_start))
    (i32.wrap_i64 (local.get $count)))
  (i32.const UNIT))
