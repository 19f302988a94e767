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
