; Prints the 180th Fibonacci number, which needs 124 bits. No s390x register holds the i128 values.
target triple = "s390x-unknown-linux-gnu"

@format = private constant [35 x i8] c"Fibonacci number 180 is %lu%019lu\0A\00"

define i128 @add128(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}

define signext i32 @main() {
entry:
  br label %loop

loop:
  %index = phi i8 [ 1, %entry ], [ %next_index, %loop ]
  %previous = phi i128 [ 0, %entry ], [ %current, %loop ]
  %current = phi i128 [ 1, %entry ], [ %next, %loop ]
  %next = call i128 @add128(i128 %previous, i128 %current)
  %next_index = add i8 %index, 1
  %done = icmp eq i8 %next_index, 180
  br i1 %done, label %print, label %loop

print:
  ; Two groups of 19 decimal digits.
  %high = udiv i128 %next, 10000000000000000000
  %low = urem i128 %next, 10000000000000000000
  %high64 = trunc i128 %high to i64
  %low64 = trunc i128 %low to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %high64, i64 %low64)
  ret i32 0
}

declare i32 @printf(ptr, ...)
