;; Arrays that list a string's scalars.
;;
;; A loop may ask for the same listing in each round, so the latest few are remembered. Each caller gets an array of its
;; own over the same store. That store counts as being read for good, so an array moves to another before it changes.

(global $oldest_listing (mut i32) (i32.const LISTINGS))

(func $string.scalars (param $text i32) (result i32)
  (local $array i32)
  (if (i64.lt_u (call $length (local.get $text)) (i64.const 32)) (then (return_call $list_scalars (local.get $text))))
  (if (i32.eqz (local.tee $array (call $recall_listing (local.get $text))))
    (then (call $remember_listing (local.get $text) (local.tee $array (call $list_scalars (local.get $text))))))
  (call $copy_tuple (local.get $array)))

;; 0 if there is none.
(func $recall_listing (param $listed i32) (result i32)
  (local $at i32)
  (local.set $at (i32.const LISTINGS))
  (loop $next
    (if (i32.eq (i32.load (local.get $at)) (local.get $listed)) (then (return (i32.load offset=4 (local.get $at)))))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const LISTINGS_END))))
  (i32.const 0))

(func $remember_listing (param $listed i32) (param $array i32)
  (i32.store offset=READERS (local.get $array) (i32.const 1))
  (i32.store (global.get $oldest_listing) (local.get $listed))
  (i32.store offset=4 (global.get $oldest_listing) (local.get $array))
  (global.set $oldest_listing (i32.add (global.get $oldest_listing) (i32.const 8)))
  (if (i32.eq (global.get $oldest_listing) (i32.const LISTINGS_END)) (then (global.set $oldest_listing (i32.const LISTINGS)))))

;; For the collector, once all else is marked: a listing lives only as long as what it lists.
(func $mark_listings
  (local $at i32) (local $listed i32)
  (local.set $at (i32.const LISTINGS))
  (loop $next
    (local.set $listed (i32.load (local.get $at)))
    (if (i32.or
          (i32.lt_u (local.get $listed) (i32.const HEAP))
          (i32.eq (i32.load8_u offset=MARK (local.get $listed)) (i32.load (i32.const EPOCH))))
      (then (call $mark (i32.load offset=4 (local.get $at))))
      (else (i64.store (local.get $at) (i64.const 0))))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const LISTINGS_END)))))
