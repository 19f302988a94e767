;; Dates. One holds the int `year << 9 | month << 5 | day`, so it is compared and hashed as any tuple is.

;; 0 if there is no such day.
(func $date (param $year i64) (param $month i64) (param $day i64) (result i32)
  (if (i32.or
        (i32.or (i64.gt_u (local.get $year) (i64.const 9999)) (i64.ge_u (i64.sub (local.get $month) (i64.const 1)) (i64.const 12)))
        (i64.ge_u (i64.sub (local.get $day) (i64.const 1)) (i64.sub
          (call $days_before (local.get $year) (i64.add (local.get $month) (i64.const 1)))
          (call $days_before (local.get $year) (local.get $month)))))
    (then (return (i32.const 0))))
  (call $wrap
    (call $small_word (i64.or (i64.shl (local.get $year) (i64.const 9)) (i64.or (i64.shl (local.get $month) (i64.const 5)) (local.get $day))))
    (i32.const DATE_TAG)))

;; The days before a month, which may be the 13th, since the March of the year -400. Years that are counted from March
;; end with their leap day, and their months have 153 days in each five.
(func $days_before (param $year i64) (param $month i64) (result i64)
  (local.set $month (i64.add (i64.mul (local.get $year) (i64.const 12)) (i64.add (local.get $month) (i64.const 4797))))
  (local.set $year (i64.div_u (local.get $month) (i64.const 12)))
  (i64.add
    (i64.add
      (i64.div_u (i64.mul (local.get $year) (i64.const 1461)) (i64.const 4))
      (i64.sub (i64.div_u (local.get $year) (i64.const 400)) (i64.div_u (local.get $year) (i64.const 100))))
    (i64.div_u (i64.add (i64.mul (i64.rem_u (local.get $month) (i64.const 12)) (i64.const 153)) (i64.const 2)) (i64.const 5))))

(func $Date.year (param $date i32) (result i64)
  (i64.shr_u (i64.load offset=PARTS (local.get $date)) (i64.const 10)))

(func $Date.month (param $date i32) (result i64)
  (i64.and (i64.shr_u (i64.load offset=PARTS (local.get $date)) (i64.const 6)) (i64.const 15)))

(func $Date.day (param $date i32) (result i64)
  (i64.and (i64.shr_u (i64.load offset=PARTS (local.get $date)) (i64.const 1)) (i64.const 31)))

(func $try.Date.fromYmd (param $year i64) (param $month i64) (param $day i64) (result i32)
  (call $wrap_if_any (call $date (local.get $year) (local.get $month) (local.get $day)) (i32.const OK_TAG)))

;; The month is first guessed from the length of a mean one, a little too late, and then moved back until it fits.
(func $try.Date.addDays (param $date i32) (param $days i64) (result i32)
  (local $wanted i64) (local $months i64) (local $before i64)
  (if (i64.gt_u (call $magnitude (local.get $days)) (i64.const 4_000_000)) (then (return (i32.const 0))))
  (local.set $wanted (i64.add
    (call $days_before (call $Date.year (local.get $date)) (call $Date.month (local.get $date)))
    (i64.add (call $Date.day (local.get $date)) (local.get $days))))
  (local.set $months (i64.sub (i64.div_s (i64.mul (local.get $wanted) (i64.const 4800)) (i64.const 146097)) (i64.const 4796)))
  (loop $earlier
    (if (i64.lt_s (local.tee $months (i64.sub (local.get $months) (i64.const 1))) (i64.const 0)) (then (return (i32.const 0))))
    (local.set $before (call $days_before (i64.const 0) (i64.add (local.get $months) (i64.const 1))))
    (br_if $earlier (i64.ge_s (local.get $before) (local.get $wanted))))
  (call $date
    (i64.div_u (local.get $months) (i64.const 12))
    (i64.add (i64.rem_u (local.get $months) (i64.const 12)) (i64.const 1))
    (i64.sub (local.get $wanted) (local.get $before))))

(func $try.Date.parseIso (param $text i32) (result i32)
  (call $begin_reading_text (local.get $text))
  (call $try.Date.fromYmd
    (call $read_date_field (i32.const 4) (i32.const '-'))
    (call $read_date_field (i32.const 2) (i32.const '-'))
    (call $read_date_field (i32.const 2) (i32.const -1))))

;; -1 unless that many digits come next, and then that scalar.
(func $read_date_field (param $width i32) (param $following i32) (result i64)
  (local $start i32)
  (local.set $start (global.get $reading_at))
  (select
    (call $read_digits (i64.const 0)) (i64.const -1)
    (i32.and (i32.eq (call $count_since (local.get $start)) (local.get $width)) (call $take (local.get $following)))))

(func $Date.toIso (param $date i32) (result i32)
  (call $begin_writing)
  (call $write_digits (call $Date.year (local.get $date)) (i32.const 4))
  (call $write (i32.const '-'))
  (call $write_digits (call $Date.month (local.get $date)) (i32.const 2))
  (call $write (i32.const '-'))
  (call $write_digits (call $Date.day (local.get $date)) (i32.const 2))
  (call $written_text))
