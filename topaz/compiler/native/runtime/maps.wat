;; Maps and sets. A set is a map whose values are never read.
;;
;; The store holds the entries in the order of their insertion: a hash, a key and a value each. The INDEX is a table of
;; MASK + 1 addresses of entries, probed in a line, and at most a quarter full. Removing an entry leaves zeros in its place
;; until the map is next rebuilt. USED and FIRST count the entries in the store, and the removed ones at its start.
;; A hash is made odd, so that it is never zero and the collector takes it for an int.
;;
;; A `for` walks the store that the map had when the loop began, and counts itself among its WALKERS. A new entry lies
;; beyond what it walks. Whatever would change an old entry first rebuilds the map, which leaves that store as it is.

(global $latest_hash (mut i32) (i32.const 0))

;; With INDEX 0, the one slot that is probed lies in the zeros at the start of memory.
(func $new_keyed (param $tag i32) (result i32)
  (call $allocate_zeros (i32.const 32) (local.get $tag)))

(func $entry_at (param $map i32) (param $position i32) (result i32)
  (i32.add
    (i32.add (i32.load offset=STORE (local.get $map)) (i32.const PARTS))
    (i32.mul (local.get $position) (i32.const ENTRY_BYTES))))

;; 0 if there is none. A string is hashed only once.
(func $find_entry (param $map i32) (param $key i64) (result i32)
  (local $hash i32)
  (block $hashed
    (if (call $is_small_int (local.get $key)) (then (local.set $hash (call $scramble (local.get $key))) (br $hashed)))
    (if (i32.eq (call $tag (i32.wrap_i64 (local.get $key))) (i32.const STRING_TAG))
      (then (br_if $hashed (local.tee $hash (i32.load offset=HASH (i32.wrap_i64 (local.get $key)))))))
    (return_call $hash_and_probe (local.get $map) (local.get $key)))
  (return_call $probe (local.get $map) (local.get $key) (local.get $hash)))

(func $hash_and_probe (param $map i32) (param $key i64) (result i32)
  (return_call $probe (local.get $map) (local.get $key) (call $hash (local.get $key) (i32.const 0))))

(func $probe (param $map i32) (param $key i64) (param $hash i32) (result i32)
  (local $slot i32) (local $entry i32)
  (global.set $latest_hash (local.tee $hash (i32.or (local.get $hash) (i32.const 1))))
  (local.set $slot (i32.shr_u (local.get $hash) (i32.const 1)))
  (loop $probe
    (local.set $entry (i32.load (call $slot_address (local.get $map) (local.get $slot))))
    (if (local.get $entry) (then
      (local.set $slot (i32.add (local.get $slot) (i32.const 1)))
      (br_if $probe (i32.ne (i32.load (local.get $entry)) (local.get $hash)))
      (if (i64.ne (i64.load offset=KEY (local.get $entry)) (local.get $key))
        (then (br_if $probe (i32.eqz (call $equal (i64.load offset=KEY (local.get $entry)) (local.get $key) (i32.const 0)))))))))
  (local.get $entry))

(func $entry_to_change (param $map i32) (param $key i64) (result i32)
  (local $entry i32)
  (local.set $entry (call $find_entry (local.get $map) (local.get $key)))
  (if (i32.or (i32.eqz (local.get $entry)) (i32.eqz (i32.load offset=WALKERS (local.get $map)))) (then (return (local.get $entry))))
  (call $rebuild (local.get $map))
  (call $find_entry (local.get $map) (local.get $key)))

(func $begin_walking (param $map i32) (result i32)
  (i32.store offset=WALKERS (local.get $map) (i32.add (i32.load offset=WALKERS (local.get $map)) (i32.const 1)))
  (i32.load offset=STORE (local.get $map)))

(func $end_walking (param $map i32) (param $store i32)
  (if (i32.eq (i32.load offset=STORE (local.get $map)) (local.get $store))
    (then (i32.store offset=WALKERS (local.get $map) (i32.sub (i32.load offset=WALKERS (local.get $map)) (i32.const 1))))))

;; The key must be absent, and the store must have room. The slot of a removed entry is used again.
(func $add_entry (param $map i32) (param $hash i32) (param $key i64) (param $value i64)
  (local $slot i32) (local $at i32) (local $entry i32)
  (local.set $slot (i32.shr_u (local.get $hash) (i32.const 1)))
  (loop $probe
    (local.set $at (call $slot_address (local.get $map) (local.get $slot)))
    (local.set $slot (i32.add (local.get $slot) (i32.const 1)))
    (br_if $probe (i32.load (i32.load (local.get $at)))))
  (local.set $entry (call $entry_at (local.get $map) (i32.load offset=USED (local.get $map))))
  (i32.store (local.get $at) (local.get $entry))
  (i32.store (local.get $entry) (local.get $hash))
  (i64.store offset=KEY (local.get $entry) (local.get $key))
  (i64.store offset=VALUE (local.get $entry) (local.get $value))
  (i32.store offset=USED (local.get $map) (i32.add (i32.load offset=USED (local.get $map)) (i32.const 1)))
  (i32.store offset=LENGTH (local.get $map) (i32.add (i32.load offset=LENGTH (local.get $map)) (i32.const 1))))

;; Gives the map a new store and index with room for twice its entries, and leaves the old ones as they are.
;; The index has four slots for each entry that can be stored, so that most searches end at the first.
(func $rebuild (param $map i32)
  (local $entry i32) (local $end i32) (local $slots i32)
  (local.set $entry (call $entry_at (local.get $map) (i32.load offset=FIRST (local.get $map))))
  (local.set $end (call $entry_at (local.get $map) (i32.load offset=USED (local.get $map))))
  (local.set $slots (i32.const 8))
  (loop $double
    (local.set $slots (i32.shl (local.get $slots) (i32.const 1)))
    (br_if $double (i32.lt_u (local.get $slots) (i32.shl (i32.load offset=LENGTH (local.get $map)) (i32.const 3)))))
  (drop (call $Map.clear (local.get $map)))
  (i32.store offset=MASK (local.get $map) (i32.sub (local.get $slots) (i32.const 1)))
  (i32.store offset=INDEX (local.get $map) (call $allocate_zeros (i32.shl (local.get $slots) (i32.const 2)) (i32.const RAW_TAG)))
  (i32.store offset=STORE (local.get $map) (call $allocate_zeros
    (i32.mul (i32.shr_u (local.get $slots) (i32.const 2)) (i32.const ENTRY_BYTES)) (i32.const WORDS_TAG)))
  (loop $next
    (if (i32.lt_u (local.get $entry) (local.get $end)) (then
      (if (i32.load (local.get $entry)) (then (call $add_entry
        (local.get $map) (i32.load (local.get $entry))
        (i64.load offset=KEY (local.get $entry)) (i64.load offset=VALUE (local.get $entry)))))
      (local.set $entry (i32.add (local.get $entry) (i32.const ENTRY_BYTES)))
      (br $next)))))

;; For `$copy_key`. Nothing else in a key can change.
(func $copy_arrays_in (param $key i64) (result i64)
  (local $object i32) (local $copy i32) (local $offset i32) (local $part i64) (local $copied i64) (local $tag i32)
  (local.set $tag (call $tag_of_word (local.get $key)))
  (if (i32.and (i32.lt_u (local.get $tag) (i32.const SOME_TAG)) (i32.ne (local.get $tag) (i32.const ARRAY_TAG)))
    (then (return (local.get $key))))
  (local.set $copy (local.tee $object (i32.wrap_i64 (local.get $key))))
  (if (i32.eq (local.get $tag) (i32.const ARRAY_TAG))
    (then (local.set $copy (call $Array.slice (local.get $object) (i64.const 0) (call $length (local.get $object))))))
  (local.set $offset (i32.shl (call $count_parts (local.get $object)) (i32.const 3)))
  (loop $next
    (if (local.get $offset) (then
      (local.set $offset (i32.sub (local.get $offset) (i32.const 8)))
      (local.set $part (i64.load (i32.add (call $first_part (local.get $object)) (local.get $offset))))
      (br_if $next (call $is_small_int (local.get $part)))
      (br_if $next (i64.eq (local.get $part) (local.tee $copied (call $copy_arrays_in (local.get $part)))))
      (if (i32.eq (local.get $copy) (local.get $object)) (then (local.set $copy (call $copy_tuple (local.get $object)))))
      (i64.store (i32.add (call $first_part (local.get $copy)) (local.get $offset)) (local.get $copied))
      (br $next))))
  (i64.extend_i32_u (local.get $copy)))

(func $Map.new (result i32)
  (call $new_keyed (i32.const MAP_TAG)))

(func $Map.insert (param $map i32) (param $key i64) (param $value i64) (result i32)
  (local $entry i32)
  (if (local.tee $entry (call $entry_to_change (local.get $map) (local.get $key)))
    (then (i64.store offset=VALUE (local.get $entry) (local.get $value)))
    (else
      (call $make_room (local.get $map))
      (call $add_entry (local.get $map) (global.get $latest_hash) (call $copy_key (local.get $key)) (local.get $value))))
  (i32.const UNIT))

;; Saves a second search, if the entry that was found in that store is still the map's own.
(func $update_entry (param $map i32) (param $store i32) (param $entry i32) (param $key i64) (param $value i64)
  (if (i32.and
        (i32.and (i32.ne (i32.load (local.get $entry)) (i32.const 0)) (i32.eqz (i32.load offset=WALKERS (local.get $map))))
        (i32.eq (i32.load offset=STORE (local.get $map)) (local.get $store)))
    (then (i64.store offset=VALUE (local.get $entry) (local.get $value)))
    (else (drop (call $Map.insert (local.get $map) (local.get $key) (local.get $value))))))

(func $Map.get (param $map i32) (param $key i64) (result i32)
  (local $entry i32)
  (if (result i32) (local.tee $entry (call $find_entry (local.get $map) (local.get $key)))
    (then (call $Some (i64.load offset=VALUE (local.get $entry))))
    (else (i32.const NONE))))

(func $Map.getOr (param $map i32) (param $key i64) (param $default i64) (result i64)
  (local $entry i32)
  (if (result i64) (local.tee $entry (call $find_entry (local.get $map) (local.get $key)))
    (then (i64.load offset=VALUE (local.get $entry)))
    (else (local.get $default))))

(func $Map.containsKey (param $map i32) (param $key i64) (result i32)
  (i32.ne (call $find_entry (local.get $map) (local.get $key)) (i32.const 0)))

(func $Map.isEmpty (param $map i32) (result i32)
  (i64.eqz (call $length (local.get $map))))

(func $Map.remove (param $map i32) (param $key i64) (result i32)
  (local $entry i32) (local $value i64) (local $first i32)
  (if (i32.eqz (local.tee $entry (call $entry_to_change (local.get $map) (local.get $key)))) (then (return (i32.const NONE))))
  (local.set $value (i64.load offset=VALUE (local.get $entry)))
  (i64.store (local.get $entry) (i64.const 0))
  (i64.store offset=KEY (local.get $entry) (i64.const 0))
  (i64.store offset=VALUE (local.get $entry) (i64.const 0))
  (i32.store offset=LENGTH (local.get $map) (i32.sub (i32.load offset=LENGTH (local.get $map)) (i32.const 1)))
  (loop $skip
    (local.set $first (i32.load offset=FIRST (local.get $map)))
    (if (i32.lt_u (local.get $first) (i32.load offset=USED (local.get $map))) (then
      (if (i32.eqz (i32.load (call $entry_at (local.get $map) (local.get $first)))) (then
        (i32.store offset=FIRST (local.get $map) (i32.add (local.get $first) (i32.const 1)))
        (br $skip))))))
  ;; A walk over the entries must not take longer than their number warrants.
  (if (i32.gt_u
        (i32.sub (i32.load offset=USED (local.get $map)) (local.get $first))
        (i32.add (i32.shl (i32.load offset=LENGTH (local.get $map)) (i32.const 2)) (i32.const 32)))
    (then (call $rebuild (local.get $map))))
  (call $Some (local.get $value)))

(func $Map.clear (param $map i32) (result i32)
  (i64.store offset=STORE (local.get $map) (i64.const 0))
  (i64.store offset=INDEX (local.get $map) (i64.const 0))
  (i64.store offset=USED (local.get $map) (i64.const 0))
  (i32.store offset=WALKERS (local.get $map) (i32.const 0))
  (i32.const UNIT))

;; The key or value of an entry, as `field` says; or with 0 the record of both.
(func $hand_out (param $entry i32) (param $field i32) (result i64)
  (local $key i64) (local $record i32)
  (if (i32.eq (local.get $field) (i32.const VALUE)) (then (return (i64.load offset=VALUE (local.get $entry)))))
  (local.set $key (call $copy_key (i64.load offset=KEY (local.get $entry))))
  (if (local.get $field) (then (return (local.get $key))))
  (local.set $record (call $allocate (i32.const ENTRY_BYTES) (i32.const ENTRY_TAG)))
  (i64.store offset=KEY (local.get $record) (local.get $key))
  (i64.store offset=VALUE (local.get $record) (i64.load offset=VALUE (local.get $entry)))
  (i64.extend_i32_u (local.get $record)))

(func $hand_out_all (param $map i32) (param $field i32) (result i32)
  (local $entry i32) (local $array i32)
  (local.set $array (call $new_array (i32.load offset=LENGTH (local.get $map))))
  (local.set $entry (call $entry_at (local.get $map) (i32.load offset=FIRST (local.get $map))))
  (loop $next
    (if (i64.lt_u (call $length (local.get $array)) (call $length (local.get $map))) (then
      (if (i32.load (local.get $entry))
        (then (drop (call $Array.push (local.get $array) (call $hand_out (local.get $entry) (local.get $field))))))
      (local.set $entry (i32.add (local.get $entry) (i32.const ENTRY_BYTES)))
      (br $next))))
  (local.get $array))

;; One element of what `hand_out_all` would give. The index is within bounds.
(func $hand_out_one (param $map i32) (param $index i64) (param $field i32) (result i64)
  (if (i64.ne (local.get $index) (i64.const 0)) (then
    (if (i32.ne
          (i32.sub (i32.load offset=USED (local.get $map)) (i32.load offset=FIRST (local.get $map)))
          (i32.load offset=LENGTH (local.get $map)))
      (then (call $rebuild (local.get $map))))))
  (call $hand_out
    (call $entry_at (local.get $map) (i32.add (i32.load offset=FIRST (local.get $map)) (i32.wrap_i64 (local.get $index))))
    (local.get $field)))

(func $Map.keys (param $map i32) (result i32)
  (call $hand_out_all (local.get $map) (i32.const KEY)))

(func $Map.values (param $map i32) (result i32)
  (call $hand_out_all (local.get $map) (i32.const VALUE)))

(func $Map.entries (param $map i32) (result i32)
  (call $hand_out_all (local.get $map) (i32.const 0)))

(func $Map.ofEntries (param $entries i32) (result i32)
  (local $map i32) (local $index i64) (local $record i32)
  (local.set $map (call $Map.new))
  (loop $next
    (if (i64.lt_u (local.get $index) (call $length (local.get $entries))) (then
      (local.set $record (i32.wrap_i64 (call $element (local.get $entries) (local.get $index))))
      (drop (call $Map.insert (local.get $map) (i64.load offset=KEY (local.get $record)) (i64.load offset=VALUE (local.get $record))))
      (local.set $index (i64.add (local.get $index) (i64.const 1)))
      (br $next))))
  (local.get $map))

;; Each key is followed by its value. A key that comes twice is a fault, which the library words.
(func $try.map_literal (param $parts i32) (result i32)
  (local $map i32) (local $index i32) (local $at i32)
  (local.set $map (call $Map.new))
  (loop $next
    (if (i32.lt_u (local.get $index) (i32.load offset=LENGTH (local.get $parts))) (then
      (local.set $at (call $element_address (local.get $parts) (local.get $index)))
      (drop (call $Map.insert (local.get $map) (i64.load (local.get $at)) (i64.load offset=8 (local.get $at))))
      (local.set $index (i32.add (local.get $index) (i32.const 2)))
      (br $next))))
  (select
    (local.get $map) (i32.const 0)
    (i32.eq (i32.shl (i32.load offset=LENGTH (local.get $map)) (i32.const 1)) (local.get $index))))

;; A set of the same keys, at the same places.
(func $copy_set (param $set i32) (result i32)
  (local $copy i32) (local $store i32) (local $index i32) (local $at i32) (local $end i32) (local $shift i32)
  (if (call $Map.isEmpty (local.get $set)) (then (return (call $new_keyed (i32.const SET_TAG)))))
  (local.set $copy (call $copy_tuple (local.get $set)))
  (local.set $store (call $copy_object (i32.load offset=STORE (local.get $set))))
  (local.set $index (call $copy_object (i32.load offset=INDEX (local.get $set))))
  (i32.store offset=STORE (local.get $copy) (local.get $store))
  (i32.store offset=INDEX (local.get $copy) (local.get $index))
  (i32.store offset=WALKERS (local.get $copy) (i32.const 0))
  (local.set $shift (i32.sub (local.get $store) (i32.load offset=STORE (local.get $set))))
  (local.set $at (i32.add (local.get $index) (i32.const PARTS)))
  (local.set $end (i32.add (local.get $index) (i32.load offset=SIZE (local.get $index))))
  (loop $next
    (i32.store (local.get $at)
      (select (i32.add (i32.load (local.get $at)) (local.get $shift)) (i32.const 0) (i32.load (local.get $at))))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $end))))
  (local.get $copy))

(func $copy_object (param $object i32) (result i32)
  (local $copy i32)
  (local.set $copy (call $allocate (i32.load offset=SIZE (local.get $object)) (call $tag (local.get $object))))
  (memory.copy
    (i32.add (local.get $copy) (i32.const PARTS)) (i32.add (local.get $object) (i32.const PARTS))
    (i32.sub (i32.load offset=SIZE (local.get $object)) (i32.const PARTS)))
  (local.get $copy))

;; Adds each key of `keys` whose presence in `other` is as wanted. None of those may be in the set already.
;; A stored key never changes, so two sets can share it.
(func $add_some (param $set i32) (param $keys i32) (param $other i32) (param $wanted i32) (result i32)
  (local $entry i32) (local $end i32) (local $key i64)
  (local.set $entry (call $entry_at (local.get $keys) (i32.load offset=FIRST (local.get $keys))))
  (local.set $end (call $entry_at (local.get $keys) (i32.load offset=USED (local.get $keys))))
  (call $count_work (i32.load offset=USED (local.get $keys)))
  (loop $next
    (if (i32.lt_u (local.get $entry) (local.get $end)) (then
      (local.set $key (i64.load offset=KEY (local.get $entry)))
      (if (i32.load (local.get $entry)) (then
        (if (i32.eq (local.get $wanted)
              (i32.ne (call $probe (local.get $other) (local.get $key) (i32.load (local.get $entry))) (i32.const 0)))
          (then
            (call $make_room (local.get $set))
            (call $add_entry (local.get $set) (i32.load (local.get $entry)) (local.get $key) (i64.const UNIT))))))
      (local.set $entry (i32.add (local.get $entry) (i32.const ENTRY_BYTES)))
      (br $next))))
  (local.get $set))

(func $Set.of (param $items i32) (result i32)
  (local $set i32) (local $index i64)
  (local.set $set (call $new_keyed (i32.const SET_TAG)))
  (loop $next
    (if (i64.lt_u (local.get $index) (call $length (local.get $items))) (then
      (drop (call $Set.add (local.get $set) (call $element (local.get $items) (local.get $index))))
      (local.set $index (i64.add (local.get $index) (i64.const 1)))
      (br $next))))
  (local.get $set))

(func $Set.union (param $set i32) (param $other i32) (result i32)
  (call $add_some (call $copy_set (local.get $set)) (local.get $other) (local.get $set) (i32.const 0)))

(func $Set.intersection (param $set i32) (param $other i32) (result i32)
  (call $add_some (call $new_keyed (i32.const SET_TAG)) (local.get $set) (local.get $other) (i32.const 1)))

(func $Set.difference (param $set i32) (param $other i32) (result i32)
  (call $add_some (call $new_keyed (i32.const SET_TAG)) (local.get $set) (local.get $other) (i32.const 0)))

(func $Set.add (param $set i32) (param $item i64) (result i32)
  (call $Map.insert (local.get $set) (local.get $item) (i64.const UNIT)))

(func $Set.remove (param $set i32) (param $item i64) (result i32)
  (i32.ne (call $Map.remove (local.get $set) (local.get $item)) (i32.const NONE)))

(func $Set.contains (param $set i32) (param $item i64) (result i32)
  (call $Map.containsKey (local.get $set) (local.get $item)))

(func $Set.isEmpty (param $set i32) (result i32)
  (call $Map.isEmpty (local.get $set)))

(func $Set.toArray (param $set i32) (result i32)
  (call $Map.keys (local.get $set)))

(func $Set.clear (param $set i32) (result i32)
  (call $Map.clear (local.get $set)))
