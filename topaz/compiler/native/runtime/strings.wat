;; Strings. Each scalar takes four bytes, so finding a position takes no search.
;;
;; A string holds its scalars itself, or is a view of those in its STORE. A store that was made for appending has spare
;; room, and begins with the address at which its used part ends. A string that ends just there can be extended in
;; place, since no other string sees beyond that point. So `s += "x"` in a loop takes linear time:
;;
;;     store  | end | a b c x _ _ _ _ |       the old `s` still views `a b c`, and the new one `a b c x`

(func $new_view (param $store i32) (param $data i32) (param $length i32) (result i32)
  (local $text i32)
  (local.set $text (call $allocate (i32.const HEAD_BYTES) (i32.const STRING_TAG)))
  (i32.store offset=STORE (local.get $text) (local.get $store))
  (i32.store offset=LENGTH (local.get $text) (local.get $length))
  (i32.store offset=DATA (local.get $text) (local.get $data))
  (i64.store offset=HASH (local.get $text) (i64.const 0))
  (local.get $text))

;; The caller writes the scalars.
(func $new_string (param $length i32) (result i32)
  (local $text i32)
  (local.set $text (call $allocate
    (i32.add (i32.const HEAD_BYTES) (i32.shl (i32.shr_u (local.get $length) (i32.const 1)) (i32.const 3)))
    (i32.const STRING_TAG)))
  (i32.store offset=STORE (local.get $text) (i32.const 0))
  (i32.store offset=LENGTH (local.get $text) (local.get $length))
  (i32.store offset=DATA (local.get $text) (i32.add (local.get $text) (i32.const SCALARS)))
  (i64.store offset=HASH (local.get $text) (i64.const 0))
  (local.get $text))

(func $new_string_of_scalar (param $scalar i32) (result i32)
  (local $text i32)
  (local.set $text (call $new_string (i32.const 1)))
  (i32.store offset=SCALARS (local.get $text) (local.get $scalar))
  (local.get $text))

(func $scalar_at (param $text i32) (param $index i64) (result i32)
  (call $string_of_scalar (call $scalar (local.get $text) (i32.wrap_i64 (local.get $index)))))

(func $substring (param $text i32) (param $start i32) (param $end i32) (result i32)
  (local $length i32) (local $store i32)
  (local.set $length (i32.sub (local.get $end) (local.get $start)))
  (if (i32.eq (local.get $length) (i32.load offset=LENGTH (local.get $text))) (then (return (local.get $text))))
  (if (i32.eqz (local.get $length)) (then (return (i32.const EMPTY_STRING))))
  (if (i32.eq (local.get $length) (i32.const 1))
    (then (return (call $string_of_scalar (call $scalar (local.get $text) (local.get $start))))))
  (local.set $store (i32.load offset=STORE (local.get $text)))
  (call $new_view
    (select (local.get $store) (local.get $text) (local.get $store))
    (i32.add (i32.load offset=DATA (local.get $text)) (i32.shl (local.get $start) (i32.const 2)))
    (local.get $length)))

;; A string of that length that begins with `first`. The caller writes the rest.
(func $extended (param $first i32) (param $length i32) (result i32)
  (local $store i32) (local $data i32) (local $used i32) (local $bytes i32) (local $text i32)
  (local.set $store (i32.load offset=STORE (local.get $first)))
  (local.set $data (i32.load offset=DATA (local.get $first)))
  (local.set $used (i32.shl (i32.load offset=LENGTH (local.get $first)) (i32.const 2)))
  (local.set $bytes (i32.shl (local.get $length) (i32.const 2)))
  (if (i32.eqz (i32.and
        (i32.and
          (i32.eq (call $tag (local.get $store)) (i32.const RAW_TAG))
          (i32.eq (i32.load offset=PARTS (local.get $store)) (i32.add (local.get $data) (local.get $used))))
        (i32.le_u
          (i32.add (local.get $data) (local.get $bytes))
          (i32.add (local.get $store) (i32.load offset=SIZE (local.get $store))))))
    (then
      ;; Spare room is only for what looks like appending: a long string, and a shorter one after it.
      (if (i32.or (i32.lt_u (local.get $used) (i32.const 64)) (i32.lt_u (i32.shl (local.get $used) (i32.const 1)) (local.get $bytes)))
        (then
          (local.set $text (call $new_string (local.get $length)))
          (call $copy (i32.add (local.get $text) (i32.const SCALARS)) (local.get $data) (local.get $used))
          (return (local.get $text))))
      (local.set $store (call $allocate (i32.add (i32.shl (local.get $bytes) (i32.const 1)) (i32.const 16)) (i32.const RAW_TAG)))
      (call $copy (i32.add (local.get $store) (i32.const 16)) (local.get $data) (local.get $used))
      (local.set $data (i32.add (local.get $store) (i32.const 16)))))
  (i32.store offset=PARTS (local.get $store) (i32.add (local.get $data) (local.get $bytes)))
  (call $new_view (local.get $store) (local.get $data) (local.get $length)))

;; Joins the strings whose addresses are listed from `pieces` up to `end`. There is at least one.
(func $concatenate (param $pieces i32) (param $end i32) (result i32)
  (local $at i32) (local $length i64) (local $piece i32) (local $text i32) (local $to i32) (local $bytes i32)
  (local $utf8_bytes i32)
  (local.set $at (local.get $pieces))
  (loop $measure
    (local.set $length (i64.add (local.get $length) (call $length (i32.load (local.get $at)))))
    (br_if $measure (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $end))))
  (call $give_up_if (i64.gt_u (local.get $length) (i64.const 0x8000000)))
  (local.set $piece (i32.load (local.get $pieces)))
  (if (i64.eq (local.get $length) (call $length (local.get $piece))) (then (return (local.get $piece))))
  (local.set $text (call $extended (local.get $piece) (i32.wrap_i64 (local.get $length))))
  (local.set $to (i32.add (i32.load offset=DATA (local.get $text)) (i32.shl (i32.load offset=LENGTH (local.get $piece)) (i32.const 2))))
  (local.set $utf8_bytes (i32.load offset=UTF8_BYTES (local.get $piece)))
  (loop $write
    (if (i32.lt_u (local.tee $pieces (i32.add (local.get $pieces) (i32.const 4))) (local.get $end)) (then
      (local.set $piece (i32.load (local.get $pieces)))
      (local.set $bytes (i32.shl (i32.load offset=LENGTH (local.get $piece)) (i32.const 2)))
      (if (i32.eq (local.get $bytes) (i32.const 4))
        (then (i32.store (local.get $to) (call $scalar (local.get $piece) (i32.const 0))))
        (else (call $copy (local.get $to) (i32.load offset=DATA (local.get $piece)) (local.get $bytes))))
      (local.set $to (i32.add (local.get $to) (local.get $bytes)))
      ;; A program that measures a growing string must not have it counted from the start each time.
      (if (local.get $utf8_bytes)
        (then (local.set $utf8_bytes (i32.add (local.get $utf8_bytes) (i32.wrap_i64 (call $string.byteLength (local.get $piece)))))))
      (br $write))))
  (i32.store offset=UTF8_BYTES (local.get $text) (local.get $utf8_bytes))
  (local.get $text))

;; Without the whole of `rendering.wat`.
(func $render_plainly (param $word i64) (result i32)
  (local $tag i32)
  (local.set $tag (call $tag_of_word (local.get $word)))
  (if (i32.eq (local.get $tag) (i32.const STRING_TAG)) (then (return (i32.wrap_i64 (local.get $word)))))
  (if (i32.eq (local.get $tag) (i32.const INT_TAG)) (then (return (call $render_int (call $word_to_int (local.get $word))))))
  (i32.wrap_i64 (call $ask_about (local.get $word) (local.get $word) (i32.const RENDER_SITE) (i32.const 0))))

(func $render_int (param $n i64) (result i32)
  (local $magnitude i64) (local $rest i64) (local $length i32) (local $text i32)
  (local.set $length (i64.lt_s (local.get $n) (i64.const 0)))
  (local.set $magnitude (select (i64.sub (i64.const 0) (local.get $n)) (local.get $n) (local.get $length)))
  (local.set $rest (local.get $magnitude))
  (loop $count
    (local.set $length (i32.add (local.get $length) (i32.const 1)))
    (br_if $count (i64.ne (local.tee $rest (i64.div_u (local.get $rest) (i64.const 10))) (i64.const 0))))
  (local.set $text (call $new_string (local.get $length)))
  (i32.store offset=SCALARS (local.get $text) (i32.const '-')) ;; unless a digit replaces it
  (loop $write
    (local.set $length (i32.sub (local.get $length) (i32.const 1)))
    (i64.store32 offset=SCALARS
      (i32.add (local.get $text) (i32.shl (local.get $length) (i32.const 2)))
      (i64.add (i64.rem_u (local.get $magnitude) (i64.const 10)) (i64.const '0')))
    (br_if $write (i64.ne (local.tee $magnitude (i64.div_u (local.get $magnitude) (i64.const 10))) (i64.const 0))))
  (local.get $text))

;; Up to 18 digits after an optional minus. White space, a plus sign and longer numbers are the library's.
(func $try.toInt (param $text i32) (result i32)
  (local $length i32) (local $index i32) (local $is_negative i32) (local $scalar i32) (local $n i64)
  (local.set $length (i32.load offset=LENGTH (local.get $text)))
  (if (i32.eqz (local.get $length)) (then (return (i32.const NONE))))
  (local.set $index (local.tee $is_negative (i32.eq (call $scalar (local.get $text) (i32.const 0)) (i32.const '-'))))
  (if (i32.eq (local.get $index) (local.get $length)) (then (return (i32.const NONE))))
  (loop $next
    (local.set $scalar (call $scalar (local.get $text) (local.get $index)))
    (if (i32.eqz (call $is_digit (local.get $scalar))) (then
      ;; No number holds a visible ASCII character that is neither a digit nor a sign.
      (return (select (i32.const NONE) (i32.const 0) (i32.and
        (i32.lt_u (i32.sub (local.get $scalar) (i32.const 33)) (i32.const 94))
        (i32.ne (local.get $scalar) (i32.const '+')))))))
    (if (i32.ge_u (local.get $index) (i32.const 18)) (then (return (i32.const 0))))
    (local.set $n (i64.add (i64.mul (local.get $n) (i64.const 10)) (i64.extend_i32_u (i32.sub (local.get $scalar) (i32.const '0')))))
    (br_if $next (i32.lt_u (local.tee $index (i32.add (local.get $index) (i32.const 1))) (local.get $length))))
  (call $Some (call $int_to_word (select (i64.sub (i64.const 0) (local.get $n)) (local.get $n) (local.get $is_negative)))))

(func $fromCodePoint (param $n i64) (result i32)
  (if (i32.or (i64.gt_u (local.get $n) (i64.const 0x10ffff)) (i64.lt_u (i64.sub (local.get $n) (i64.const 0xd800)) (i64.const 0x800)))
    (then (return (i32.const NONE))))
  (call $Some (i64.extend_i32_u (call $string_of_scalar (i32.wrap_i64 (local.get $n))))))

(func $list_scalars (param $text i32) (result i32)
  (local $array i32) (local $index i32) (local $length i32)
  (local.set $length (i32.load offset=LENGTH (local.get $text)))
  (local.set $array (call $new_array (local.get $length)))
  (i32.store offset=LENGTH (local.get $array) (local.get $length))
  (loop $next
    (if (i32.lt_u (local.get $index) (local.get $length)) (then
      (i32.store
        (call $element_address (local.get $array) (local.get $index))
        (call $string_of_scalar (call $scalar (local.get $text) (local.get $index))))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br $next))))
  (local.get $array))

(func $string.byteLength (param $text i32) (result i64)
  (local $index i32) (local $bytes i32) (local $scalar i32)
  (if (i32.eqz (i32.load offset=UTF8_BYTES (local.get $text))) (then
    (local.set $bytes (local.tee $index (i32.load offset=LENGTH (local.get $text))))
    (loop $next
      (if (local.get $index) (then
        (local.set $index (i32.sub (local.get $index) (i32.const 1)))
        (local.set $scalar (call $scalar (local.get $text) (local.get $index)))
        (local.set $bytes (i32.add
          (i32.add (local.get $bytes) (i32.ge_u (local.get $scalar) (i32.const 0x80)))
          (i32.add (i32.ge_u (local.get $scalar) (i32.const 0x800)) (i32.ge_u (local.get $scalar) (i32.const 0x10000)))))
        (br $next))))
    (i32.store offset=UTF8_BYTES (local.get $text) (local.get $bytes))))
  (i64.load32_u offset=UTF8_BYTES (local.get $text)))

(func $string.codePointAt (param $text i32) (param $index i64) (result i32)
  (if (i64.ge_u (local.get $index) (call $length (local.get $text))) (then (return (i32.const NONE))))
  (call $found_at (call $scalar (local.get $text) (i32.wrap_i64 (local.get $index)))))

(func $string.slice (param $text i32) (param $start i64) (param $end i64) (result i32)
  (local $first i32)
  (local.set $first (call $clamp (local.get $start) (i32.const 0) (i32.load offset=LENGTH (local.get $text))))
  (call $substring
    (local.get $text) (local.get $first)
    (call $clamp (local.get $end) (local.get $first) (i32.load offset=LENGTH (local.get $text)))))

;; The bits are those of tab, LF, CR and space.
(func $is_trimmed (param $scalar i32) (result i32)
  (i32.and
    (i32.le_u (local.get $scalar) (i32.const 32))
    (i32.wrap_i64 (i64.shr_u (i64.const 0x100002600) (i64.extend_i32_u (local.get $scalar))))))

(func $string.trimStart (param $text i32) (result i32)
  (local $start i32)
  (loop $next
    (if (i32.lt_u (local.get $start) (i32.load offset=LENGTH (local.get $text))) (then
      (if (call $is_trimmed (call $scalar (local.get $text) (local.get $start))) (then
        (local.set $start (i32.add (local.get $start) (i32.const 1)))
        (br $next))))))
  (call $substring (local.get $text) (local.get $start) (i32.load offset=LENGTH (local.get $text))))

(func $string.trimEnd (param $text i32) (result i32)
  (local $end i32)
  (local.set $end (i32.load offset=LENGTH (local.get $text)))
  (loop $next
    (if (local.get $end) (then
      (if (call $is_trimmed (call $scalar (local.get $text) (i32.sub (local.get $end) (i32.const 1)))) (then
        (local.set $end (i32.sub (local.get $end) (i32.const 1)))
        (br $next))))))
  (call $substring (local.get $text) (i32.const 0) (local.get $end)))

(func $string.trim (param $text i32) (result i32)
  (call $string.trimEnd (call $string.trimStart (local.get $text))))
