;; A JSONValue holds one *node*: null, a bool, an int, a string, an array of JSONValues, or a map of them by their keys.
;; Any other number is `Some` of its spelling.

(func $node (param $json i32) (result i64)
  (i64.load offset=PARTS (local.get $json)))

;; 0 unless it has that tag.
(func $node_with_tag (param $json i32) (param $tag i32) (result i32)
  (local $node i64)
  (local.set $node (call $node (local.get $json)))
  (select (i32.wrap_i64 (local.get $node)) (i32.const 0) (i32.eq (call $tag_of_word (local.get $node)) (local.get $tag))))

(func $option_of (param $object i32) (result i32)
  (if (result i32) (local.get $object) (then (call $Some (i64.extend_i32_u (local.get $object)))) (else (i32.const NONE))))

(func $sorted_keys (param $map i32) (result i32)
  (call $Array.sorted (call $Map.keys (local.get $map))))

(func $JSONValue.kind (param $json i32) (result i32)
  (local $node i64) (local $tag i32)
  (local.set $node (call $node (local.get $json)))
  (local.set $tag (call $tag_of_word (local.get $node)))
  (if (i32.eq (local.get $tag) (i32.const STRING_TAG)) (then (return (i32.const "string"))))
  (if (i32.eq (local.get $tag) (i32.const MAP_TAG)) (then (return (i32.const "object"))))
  (if (i32.eq (local.get $tag) (i32.const ARRAY_TAG)) (then (return (i32.const "array"))))
  (if (i32.eq (local.get $tag) (i32.const NULL_TAG)) (then (return (i32.const "null"))))
  (select (i32.const "number") (i32.const "bool")
    (i32.or (i32.eq (local.get $tag) (i32.const INT_TAG)) (i32.eq (local.get $tag) (i32.const SOME_TAG)))))

(func $JSONValue.isNull (param $json i32) (result i32)
  (i64.eq (call $node (local.get $json)) (i64.const NULL)))

(func $JSONValue.asBool (param $json i32) (result i32)
  (call $option_of (i32.or
    (call $node_with_tag (local.get $json) (i32.const FALSE_TAG)) (call $node_with_tag (local.get $json) (i32.const TRUE_TAG)))))

(func $JSONValue.asString (param $json i32) (result i32)
  (call $option_of (call $node_with_tag (local.get $json) (i32.const STRING_TAG))))

(func $try.JSONValue.asInt (param $json i32) (result i32)
  (if (call $node_with_tag (local.get $json) (i32.const INT_TAG)) (then (return (call $Some (call $node (local.get $json))))))
  (select (i32.const 0) (i32.const NONE) (call $node_with_tag (local.get $json) (i32.const SOME_TAG))))

(func $JSONValue.numberText (param $json i32) (result i32)
  (local $node i64)
  (local.set $node (call $node (local.get $json)))
  (if (call $node_with_tag (local.get $json) (i32.const INT_TAG))
    (then (return (call $option_of (call $render_int (call $word_to_int (local.get $node)))))))
  (select (i32.wrap_i64 (local.get $node)) (i32.const NONE) (call $node_with_tag (local.get $json) (i32.const SOME_TAG))))

(func $JSONValue.get (param $json i32) (param $key i32) (result i32)
  (local $map i32)
  (if (i32.eqz (local.tee $map (call $node_with_tag (local.get $json) (i32.const MAP_TAG)))) (then (return (i32.const NONE))))
  (call $Map.get (local.get $map) (i64.extend_i32_u (local.get $key))))

(func $JSONValue.at (param $json i32) (param $index i64) (result i32)
  (local $array i32)
  (if (i32.eqz (local.tee $array (call $node_with_tag (local.get $json) (i32.const ARRAY_TAG)))) (then (return (i32.const NONE))))
  (call $Array.get (local.get $array) (local.get $index)))

(func $JSONValue.length (param $json i32) (result i32)
  (local $collection i32)
  (local.set $collection (i32.or
    (call $node_with_tag (local.get $json) (i32.const ARRAY_TAG)) (call $node_with_tag (local.get $json) (i32.const MAP_TAG))))
  (call $found_at (select (i32.load offset=LENGTH (local.get $collection)) (i32.const -1) (local.get $collection))))

;; The new array shares the store, which counts as full and as being read for good. So it moves before it changes.
(func $JSONValue.asArray (param $json i32) (result i32)
  (local $array i32)
  (if (local.tee $array (call $node_with_tag (local.get $json) (i32.const ARRAY_TAG))) (then
    (local.set $array (call $copy_tuple (local.get $array)))
    (i32.store offset=CAPACITY (local.get $array) (i32.load offset=LENGTH (local.get $array)))
    (i32.store offset=READERS (local.get $array) (i32.const 1))))
  (call $option_of (local.get $array)))

(func $JSONValue.keys (param $json i32) (result i32)
  (local $map i32)
  (if (i32.eqz (local.tee $map (call $node_with_tag (local.get $json) (i32.const MAP_TAG)))) (then (return (i32.const NONE))))
  (call $option_of (call $sorted_keys (local.get $map))))

(func $JSONValue.values (param $json i32) (result i32)
  (local $map i32)
  (if (i32.eqz (local.tee $map (call $node_with_tag (local.get $json) (i32.const MAP_TAG)))) (then (return (i32.const NONE))))
  (call $option_of (call $sorted_by_keys (call $Map.values (local.get $map)) (call $Map.keys (local.get $map)))))
