; What clang does not emit for s390x. Each check gives 1 if all is well, and main fails with the first that does not.
target triple = "s390x-unknown-linux-gnu"

@"quoted \22name\22 \5C \0A caf\C3\A9" = global i32 7
@"1st" = internal constant [2 x ptr] [ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %two)]
@second_byte = alias i8, getelementptr (i8, ptr @bytes, i64 1)
@bytes = global [4 x i8] c"\01\22\5C\FF"
@shared = common global i64 0
@absent = extern_weak global i32
@distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @bytes to i64), i64 ptrtoint (ptr @distance to i64)) to i32)

@"\01verbatim" = global i32 0

declare void @llvm.va_start(ptr)

define i32 @"odd; name"() {
  %seven = load i32, ptr @"quoted \22name\22 \5C \0A caf\C3\A9"
  ret i32 %seven
}

define i1 @data() {
  %seven = call i32 @"odd; name"()
  %a = icmp eq i32 %seven, 7
  %quote = load i8, ptr @second_byte
  %b = icmp eq i8 %quote, 34
  %zero = load i64, ptr @shared
  %c = icmp eq i64 %zero, 0
  %d = icmp eq ptr @absent, null
  %offset = load volatile i32, ptr @distance
  %reached = getelementptr i8, ptr @distance, i32 %offset
  %e = icmp eq ptr %reached, @bytes
  %ab = and i1 %a, %b
  %cd = and i1 %c, %d
  %abcd = and i1 %ab, %cd
  %all = and i1 %abcd, %e
  ret i1 %all
}

; An indirect branch whose targets have parameters.
define i64 @computed(i64 %which, i64 %x) {
entry:
  %at = getelementptr ptr, ptr @"1st", i64 %which
  %to = load ptr, ptr %at
  indirectbr ptr %to, [label %one, label %two]
one:
  br label %two
two:
  %result = phi i64 [ %x, %entry ], [ 100, %one ]
  ret i64 %result
}

define i1 @indirect() {
  %first = call i64 @computed(i64 0, i64 5)
  %second = call i64 @computed(i64 1, i64 5)
  %difference = sub i64 %first, %second
  %ok = icmp eq i64 %difference, 95
  ret i1 %ok
}

; Block arguments that go round in cycles.
define i1 @rotation() {
entry:
  br label %loop
loop:
  %n = phi i32 [ 4, %entry ], [ %left, %loop ]
  %a = phi i64 [ 1, %entry ], [ %b, %loop ]
  %b = phi i64 [ 2, %entry ], [ %c, %loop ]
  %c = phi i64 [ 3, %entry ], [ %a, %loop ]
  %x = phi fp128 [ 0xL00000000000000013FFF000000000000, %entry ], [ %y, %loop ]
  %y = phi fp128 [ 0xL00000000000000024000000000000000, %entry ], [ %x, %loop ]
  %left = sub i32 %n, 1
  %more = icmp ne i32 %n, 0
  br i1 %more, label %loop, label %done
done:
  %ab = mul i64 %a, %b
  %abc = sub i64 %ab, %c
  %integers = icmp eq i64 %abc, 5
  %floats = fcmp oeq fp128 %x, 0xL00000000000000013FFF000000000000
  %ok = and i1 %integers, %floats
  ret i1 %ok
}

; So deep that only jumps fit the stack.
define i64 @count_down(i64 %n, i64 %sum) {
entry:
  %done = icmp eq i64 %n, 0
  br i1 %done, label %stop, label %again
again:
  %less = sub i64 %n, 1
  %more = add i64 %sum, 2
  %result = musttail call i64 @count_down(i64 %less, i64 %more)
  ret i64 %result
stop:
  ret i64 %sum
}

define i1 @tail() {
  %sum = call i64 @count_down(i64 1000000, i64 0)
  %ok = icmp eq i64 %sum, 2000000
  ret i1 %ok
}

define i64 @spoil(ptr byval([70 x i64]) align 32 %copy) {
  %last = getelementptr i64, ptr %copy, i64 69
  %old = load i64, ptr %last
  store i64 0, ptr %last
  %address = ptrtoint ptr %copy to i64
  %misaligned = urem i64 %address, 32
  %sum = add i64 %old, %misaligned
  ret i64 %sum
}

define i1 @by_value() {
  %array = alloca [70 x i64], align 32
  %last = getelementptr i64, ptr %array, i64 69
  store i64 9, ptr %last
  %seen = call i64 @spoil(ptr byval([70 x i64]) align 32 %array)
  %kept = load i64, ptr %last
  %product = mul i64 %seen, %kept
  %ok = icmp eq i64 %product, 81
  ret i1 %ok
}

; Adds `count` triples of an i32, a double and an fp128.
define double @add_triples(i32 %count, ...) {
entry:
  %list = alloca [4 x i64]
  call void @llvm.va_start(ptr %list)
  br label %loop
loop:
  %n = phi i32 [ %count, %entry ], [ %left, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %new, %loop ]
  %integer = va_arg ptr %list, i32
  %double = va_arg ptr %list, double
  %quad = va_arg ptr %list, fp128
  %x = sitofp i32 %integer to double
  %y = fptrunc fp128 %quad to double
  %xy = fmul double %x, %y
  %term = fadd double %xy, %double
  %new = fadd double %sum, %term
  %left = sub i32 %n, 1
  %more = icmp ne i32 %left, 0
  br i1 %more, label %loop, label %done
done:
  ret double %new
}

define i1 @variadic() {
  %two = fpext double 2.0 to fp128
  %sum = call double (i32, ...) @add_triples(i32 5, i32 -1, double 0.5, fp128 %two, i32 2, double 1.0, fp128 %two,
      i32 3, double 2.0, fp128 %two, i32 4, double 4.0, fp128 %two, i32 5, double 8.0, fp128 %two)
  %ok = fcmp oeq double %sum, 41.5
  ret i1 %ok
}

@checks = constant [6 x ptr] [ptr @data, ptr @indirect, ptr @rotation, ptr @tail, ptr @by_value, ptr @variadic]

define signext i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %passed ]
  %at = getelementptr ptr, ptr @checks, i32 %i
  %check = load ptr, ptr %at
  %ok = call i1 %check()
  %next = add i32 %i, 1
  br i1 %ok, label %passed, label %failed
passed:
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %done
failed:
  ret i32 %next
done:
  ret i32 0
}
