;; The heap: allocation, and a collector that never moves an object.
;;
;; The heap is cut into lines of 256 bytes, and a table has a byte for each. A collection clears the table, and marks
;; the lines of every object that it can reach. Nothing is swept: allocation just runs through the unmarked lines.
;;
;;     table   1 0 0 0 1 1 0 0 ...       small objects fill lines 1-3, one after another, then lines 6-7
;;
;; Allocation never collects. It only brings the next pause forward, and a program pauses only at the head of a loop
;; or function, where all that it still needs is on the shadow stack. So no other function here has roots to look after.
;;
;; In all these files, `unreachable` gives the run up to the Python tier, and names in capitals are from `layout.py`
;; and `assembly.py`.

(global $cursor (mut i32) (i32.const 0))
(global $limit (mut i32) (i32.const 0))
(global $next_small_line (mut i32) (i32.const FIRST_LINE))
(global $next_large_line (mut i32) (i32.const FIRST_LINE))
(global $end_line (mut i32) (i32.const FIRST_LINE))
(global $lines_until_collection (mut i32) (i32.const LEAST_LINES_BETWEEN_COLLECTIONS))
(global $ticks_until_pause (mut i32) (i32.const TICKS_BETWEEN_PAUSES))
(global $unscanned (mut i32) (i32.const 0))

;; For `$allocate`, which is in `inline.wat`.
(func $allocate_elsewhere (param $size i32) (param $tag i32) (result i32)
  (local $object i32) (local $first i32) (local $end i32)
  (if (i32.gt_u (local.get $size) (i32.const LARGEST_SMALL_OBJECT))
    (then
      (local.set $object (call $claim (local.get $size)))
      (i32.store (local.get $object) (local.get $tag))
      (i32.store offset=SIZE (local.get $object) (local.get $size))
      (return (local.get $object))))
  (local.set $first (call $free_lines (global.get $next_small_line) (i32.const 1)))
  (local.set $end (local.get $first))
  (loop $extend
    (local.set $end (i32.add (local.get $end) (i32.const 1)))
    (br_if $extend (i32.and
      (i32.eqz (i32.load8_u offset=LINE_TABLE (local.get $end)))
      (i32.lt_u (i32.sub (local.get $end) (local.get $first)) (i32.const 128)))))
  (global.set $next_small_line (local.get $end))
  (global.set $cursor (call $take_lines (local.get $first) (local.get $end)))
  (global.set $limit (i32.mul (local.get $end) (i32.const LINE_BYTES)))
  (call $allocate (local.get $size) (local.get $tag)))

;; Whole lines, for a large object or for the host to fill.
(func $claim (param $size i32) (result i32)
  (local $first i32) (local $count i32)
  (if (i32.gt_u (local.get $size) (i32.const MEMORY_BYTES)) (then unreachable))
  (local.set $count (i32.div_u (i32.add (local.get $size) (i32.const 255)) (i32.const LINE_BYTES)))
  (local.set $first (call $free_lines (global.get $next_large_line) (local.get $count)))
  (global.set $next_large_line (i32.add (local.get $first) (local.get $count)))
  (call $take_lines (local.get $first) (global.get $next_large_line)))

(func $free_lines (param $first i32) (param $count i32) (result i32)
  (local $end i32)
  (local.set $end (local.get $first))
  (loop $search
    (if (i32.load8_u offset=LINE_TABLE (local.get $end))
      (then (local.set $first (i32.add (local.get $end) (i32.const 1)))))
    (local.set $end (i32.add (local.get $end) (i32.const 1)))
    (br_if $search (i32.lt_u (i32.sub (local.get $end) (local.get $first)) (local.get $count))))
  (local.get $first))

(func $take_lines (param $first i32) (param $end i32) (result i32)
  (local $count i32)
  (local.set $count (i32.sub (local.get $end) (local.get $first)))
  (if (i32.gt_u (local.get $end) (i32.const LINE_COUNT)) (then unreachable))
  (if (i32.gt_u (local.get $end) (global.get $end_line)) (then (global.set $end_line (local.get $end))))
  (memory.fill (i32.add (i32.const LINE_TABLE) (local.get $first)) (i32.const 1) (local.get $count))
  (global.set $lines_until_collection (i32.sub (global.get $lines_until_collection) (local.get $count)))
  (if (i32.lt_s (global.get $lines_until_collection) (i32.const 0))
    (then (global.set $ticks_until_pause (i32.const 0))))
  (i32.mul (local.get $first) (i32.const LINE_BYTES)))

;; An object of zeros, which the collector takes for no value.
(func $allocate_zeros (param $bytes i32) (param $tag i32) (result i32)
  (local $object i32)
  (local.set $object (call $allocate (i32.add (local.get $bytes) (i32.const PARTS)) (local.get $tag)))
  (if (i32.gt_u (local.get $bytes) (i32.const 256))
    (then (memory.fill (i32.add (local.get $object) (i32.const PARTS)) (i32.const 0) (local.get $bytes)))
    (else (loop $clear
      (if (local.get $bytes) (then
        (i64.store (i32.add (local.get $object) (local.get $bytes)) (i64.const 0))
        (local.set $bytes (i32.sub (local.get $bytes) (i32.const 8)))
        (br $clear))))))
  (local.get $object))

;; For places that do not overlap, and a multiple of 4 bytes. `memory.copy` is slow to start.
(func $copy (param $to i32) (param $from i32) (param $bytes i32)
  (if (i32.gt_u (local.get $bytes) (i32.const 256)) (then (memory.copy (local.get $to) (local.get $from) (local.get $bytes)) return))
  (loop $by_sixteen
    (if (i32.ge_u (local.get $bytes) (i32.const 16)) (then
      (local.set $bytes (i32.sub (local.get $bytes) (i32.const 16)))
      (v128.store (i32.add (local.get $to) (local.get $bytes)) (v128.load (i32.add (local.get $from) (local.get $bytes))))
      (br $by_sixteen))))
  (loop $by_four
    (if (local.get $bytes) (then
      (local.set $bytes (i32.sub (local.get $bytes) (i32.const 4)))
      (i32.store (i32.add (local.get $to) (local.get $bytes)) (i32.load (i32.add (local.get $from) (local.get $bytes))))
      (br $by_four)))))

;; Lets the host see a signal, and tells it whether there has been a collection.
(func $pause (param $stack_top i32) (param $site i32) (param $depth i32)
  (if (i32.lt_s (global.get $lines_until_collection) (i32.const 0)) (then (call $collect (local.get $stack_top))))
  (global.set $ticks_until_pause (i32.const TICKS_BETWEEN_PAUSES))
  (drop (call $ask (local.get $site) (local.get $depth))))

;; Long work that allocates nothing must bring the next pause forward too.
(func $count_work (param $elements i32)
  (global.set $ticks_until_pause
    (i32.sub (global.get $ticks_until_pause) (i32.shr_u (local.get $elements) (i32.const 3)))))

;; Marks alternate between 1 and 2, so none is ever cleared. The objects that are marked but not yet scanned are kept
;; on a stack beyond the last line in use.
(func $collect (param $stack_top i32)
  (local $bottom i32) (local $live_bytes i32) (local $live_lines i32)
  (i32.store (i32.const EPOCH) (i32.add (i32.and (i32.load (i32.const EPOCH)) (i32.const 1)) (i32.const 1)))
  (memory.fill (i32.const LINE_TABLE) (i32.const 0) (global.get $end_line))
  ;; A new frame is not cleared, so what dead frames left behind must not outlive the objects that it points to.
  (memory.fill (local.get $stack_top) (i32.const 0) (i32.sub (i32.const STACK_END) (local.get $stack_top)))
  (local.set $bottom (i32.mul (global.get $end_line) (i32.const LINE_BYTES)))
  (global.set $unscanned (local.get $bottom))
  (call $mark_globals)
  (call $mark_words (i32.const STACK) (local.get $stack_top))
  (local.set $live_bytes (call $scan_all (local.get $bottom)))
  (call $mark_listings)
  (local.set $live_bytes (i32.add (local.get $live_bytes) (call $scan_all (local.get $bottom))))
  (if (i32.const IS_STRESSED) (then (call $spoil_free_lines) (local.set $live_bytes (i32.const 0))))
  (global.set $cursor (i32.const 0))
  (global.set $limit (i32.const 0))
  (global.set $next_small_line (i32.const FIRST_LINE))
  (global.set $next_large_line (i32.const FIRST_LINE))
  ;; Marking takes time for all that is live, so the more there is, the longer until the next collection. But that
  ;; must come well before the free lines run out, since they need not lie together.
  (local.set $live_lines (i32.div_u (local.get $live_bytes) (i32.const LINE_BYTES)))
  (global.set $lines_until_collection (i32.add
    (i32.const LEAST_LINES_BETWEEN_COLLECTIONS)
    (call $lesser
      (i32.mul (local.get $live_lines) (i32.const 2))
      (i32.shr_u (i32.sub (i32.const LINE_COUNT) (local.get $live_lines)) (i32.const 2))))))

;; Empties the stack of marked objects, and gives the size of all that were on it.
(func $scan_all (param $bottom i32) (result i32)
  (local $bytes i32)
  (loop $next
    (if (i32.gt_u (global.get $unscanned) (local.get $bottom)) (then
      (global.set $unscanned (i32.sub (global.get $unscanned) (i32.const 4)))
      (local.set $bytes (i32.add (local.get $bytes) (call $scan (i32.load (global.get $unscanned)))))
      (br $next))))
  (local.get $bytes))

(func $mark (param $object i32)
  (call $mark_in_place (local.get $object)))

(func $mark_words (param $at i32) (param $end i32)
  (local $low_half i32)
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end)) (then
      (local.set $low_half (i32.load (local.get $at)))
      (call $mark_in_place (local.get $low_half))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $next)))))

;; Marks the object's lines and all that it points to, and gives its size.
(func $scan (param $object i32) (result i32)
  (local $end i32) (local $line i32) (local $tag i32)
  (local.set $end (i32.add (local.get $object) (i32.load offset=SIZE (local.get $object))))
  (local.set $line (i32.div_u (local.get $object) (i32.const LINE_BYTES)))
  (loop $next
    (i32.store8 offset=LINE_TABLE (local.get $line) (i32.const 1))
    (local.set $line (i32.add (local.get $line) (i32.const 1)))
    (br_if $next (i32.lt_u (i32.mul (local.get $line) (i32.const LINE_BYTES)) (local.get $end))))
  (local.set $tag (i32.load16_u (local.get $object)))
  (if (i32.ge_u (local.get $tag) (i32.const WORDS_TAG))
    (then (call $mark_words (i32.add (local.get $object) (i32.const PARTS)) (local.get $end)))
    (else
      (if (i32.ge_u (local.get $tag) (i32.const STRING_TAG)) (then (call $mark_in_place (i32.load offset=STORE (local.get $object)))))
      (if (i32.ge_u (local.get $tag) (i32.const MAP_TAG)) (then (call $mark (i32.load offset=INDEX (local.get $object)))))))
  (i32.sub (local.get $end) (local.get $object)))

;; Under stress every object has lines of its own, so this makes any use of a lost one show.
(func $spoil_free_lines
  (local $line i32)
  (local.set $line (i32.const FIRST_LINE))
  (loop $next
    (if (i32.eqz (i32.load8_u offset=LINE_TABLE (local.get $line)))
      (then (memory.fill (i32.mul (local.get $line) (i32.const LINE_BYTES)) (i32.const 0x7e) (i32.const LINE_BYTES))))
    (local.set $line (i32.add (local.get $line) (i32.const 1)))
    (br_if $next (i32.lt_u (local.get $line) (global.get $end_line)))))
