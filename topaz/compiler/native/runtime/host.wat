;; The way in, and requests to the host. A request is a site's number and the words at OPERANDS.

(func $run (param $unused i32) (result i32)
  (i64.store (i32.const OPERANDS) (call $program (i32.const STACK) (i32.const 0)))
  (i32.const 0))

;; The host ends a run by leaving a request unanswered.
(func $ask (param $site i32) (param $depth i32) (result i64)
  (i32.store (i32.const ASKED_SITE) (local.get $site))
  (i32.store (i32.const ASKED_DEPTH) (local.get $depth))
  (i32.store (i32.const ANSWERED) (i32.const 0))
  (call $host)
  (if (i32.eqz (i32.load (i32.const ANSWERED))) (then unreachable))
  (i64.load (i32.const OPERANDS)))

(func $ask_about (param $a i64) (param $b i64) (param $site i32) (param $depth i32) (result i64)
  (i64.store (i32.const OPERANDS) (local.get $a))
  (i64.store offset=8 (i32.const OPERANDS) (local.get $b))
  (call $ask (local.get $site) (local.get $depth)))

;; A check on two ints has failed. The host does the operation again, and so gets the fault's message.
(func $fault (param $a i64) (param $b i64) (param $site i32) (param $depth i32)
  (drop (call $ask_about
    (call $int_to_word (local.get $a)) (call $int_to_word (local.get $b)) (local.get $site) (local.get $depth))))

;; Lines wait for the next request, each with a NUL after it. One that holds a NUL or finds no room is such a request.
(func $try.print (param $text i32) (result i32)
  (local $at i32) (local $index i32) (local $length i32)
  (local.set $at (i32.load (i32.const PRINTED_BYTES)))
  (local.set $length (i32.load offset=LENGTH (local.get $text)))
  (if (i32.ge_u (local.get $length) (i32.shr_u (i32.sub (i32.const PRINTED_ROOM) (local.get $at)) (i32.const 2)))
    (then (return (i32.const 0))))
  (loop $next
    (if (i32.lt_u (local.get $index) (local.get $length)) (then
      (if (i32.eqz (call $scalar (local.get $text) (local.get $index))) (then (return (i32.const 0))))
      (i32.store offset=PRINTED (local.get $at) (call $scalar (local.get $text) (local.get $index)))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br $next))))
  (i32.store offset=PRINTED (local.get $at) (i32.const 0))
  (i32.store (i32.const PRINTED_BYTES) (i32.add (local.get $at) (i32.const 4)))
  (i32.const UNIT))
