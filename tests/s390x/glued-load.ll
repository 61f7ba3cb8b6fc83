; The low limb's load comes before the high limb's, and both feed one glued run. Folding the first into its add would
; put it after the second: a cycle, which only a search that sees through glue finds.
target triple = "s390x-unknown-linux-gnu"

define i128 @add_limbs(i64 %signed, ptr %low_at, ptr %high_at) {
  %low = load i64, ptr %low_at
  %high = load i64, ptr %high_at
  %wide_low = zext i64 %low to i128
  %wide_high = zext i64 %high to i128
  %shifted = shl i128 %wide_high, 64
  %y = or i128 %shifted, %wide_low
  %x = sext i64 %signed to i128
  %sum = add i128 %x, %y
  ret i128 %sum
}
