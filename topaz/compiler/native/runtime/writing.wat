;; Writing one string piece by piece, into a store like those that `strings.wat` appends to.

(global $written_store (mut i32) (i32.const 0))
(global $writing_at (mut i32) (i32.const 0))
(global $writing_end (mut i32) (i32.const 0))

(func $begin_writing
  (call $write_in_new_store (i32.const 0) (i32.const 64)))

(func $write_in_new_store (param $used i32) (param $spare i32)
  (local $store i32) (local $bytes i32)
  (local.set $bytes (i32.add (i32.const 16) (i32.shl (i32.add (local.get $used) (local.get $spare)) (i32.const 1))))
  (local.set $store (call $allocate (local.get $bytes) (i32.const RAW_TAG)))
  (call $copy (i32.add (local.get $store) (i32.const 16)) (i32.add (global.get $written_store) (i32.const 16)) (local.get $used))
  (global.set $written_store (local.get $store))
  (global.set $writing_at (i32.add (i32.add (local.get $store) (i32.const 16)) (local.get $used)))
  (global.set $writing_end (i32.add (local.get $store) (local.get $bytes))))

(func $bytes_written (result i32)
  (i32.sub (global.get $writing_at) (i32.add (global.get $written_store) (i32.const 16))))

;; The address at which the caller is to put that many bytes.
(func $room_to_write (param $bytes i32) (result i32)
  (if (i32.gt_u (i32.add (global.get $writing_at) (local.get $bytes)) (global.get $writing_end))
    (then (call $write_in_new_store (call $bytes_written) (local.get $bytes))))
  (global.get $writing_at)
  (global.set $writing_at (i32.add (global.get $writing_at) (local.get $bytes))))

(func $write (param $scalar i32)
  (i32.store (call $room_to_write (i32.const 4)) (local.get $scalar)))

(func $write_text (param $text i32)
  (local $bytes i32)
  (local.set $bytes (i32.shl (i32.load offset=LENGTH (local.get $text)) (i32.const 2)))
  (call $copy (call $room_to_write (local.get $bytes)) (i32.load offset=DATA (local.get $text)) (local.get $bytes)))

;; A number that is not negative, with zeros before it up to the width.
(func $write_digits (param $n i64) (param $width i32)
  (if (i32.or (i64.ge_u (local.get $n) (i64.const 10)) (i32.gt_s (local.get $width) (i32.const 1)))
    (then (call $write_digits (i64.div_u (local.get $n) (i64.const 10)) (i32.sub (local.get $width) (i32.const 1)))))
  (call $write (i32.add (i32.const '0') (i32.wrap_i64 (i64.rem_u (local.get $n) (i64.const 10))))))

(func $write_int (param $n i64)
  (if (i64.lt_s (local.get $n) (i64.const 0)) (then (call $write (i32.const '-'))))
  (call $write_digits (call $magnitude (local.get $n)) (i32.const 1)))

(func $written_text (result i32)
  (i32.store offset=PARTS (global.get $written_store) (global.get $writing_at))
  (call $new_view
    (global.get $written_store) (i32.add (global.get $written_store) (i32.const 16)) (i32.shr_u (call $bytes_written) (i32.const 2))))

;; Of those in a table that `templates.py` made, the one for a tag; or 0.
(func $template_for (param $table i32) (param $tag i32) (result i32)
  (local $offset i32)
  (local.set $offset (i32.add (i32.const PARTS) (i32.shl (i32.sub (local.get $tag) (i32.const UNIT_TAG)) (i32.const 3))))
  (if (i32.or
        (i32.lt_u (local.get $tag) (i32.const UNIT_TAG))
        (i32.ge_u (local.get $offset) (i32.load offset=SIZE (local.get $table))))
    (then (return (i32.const 0))))
  (i32.load (i32.add (local.get $table) (local.get $offset))))

;; Writes piece number `$index` of a template. Gives the tuple's part that follows it, or 0 after the last piece.
(func $write_piece (param $template i32) (param $index i32) (param $tuple i32) (result i64)
  (local $at i32)
  (local.set $at (i32.add (local.get $template) (i32.shl (local.get $index) (i32.const 4))))
  (call $write_text (i32.load offset=PARTS (local.get $at)))
  (if (i32.eq (i32.add (local.get $at) (i32.const 16)) (i32.add (local.get $template) (i32.load offset=SIZE (local.get $template))))
    (then (return (i64.const 0))))
  (i64.load (i32.add (local.get $tuple) (i32.shl (i32.shr_u (i32.load offset=16 (local.get $at)) (i32.const 1)) (i32.const 3)))))
