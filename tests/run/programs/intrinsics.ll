; The intrinsics that the reader spells with other operations, aggregates, and addresses. Each `expect` is given a
; result and its right value, which LLVM's language reference decides.
%inner = type { i8, [2 x i24], i64 }

@format = private constant [24 x i8] c"check %ld: %lx for %lx\0A\00"
@done = private constant [12 x i8] c"%ld checks\0A\00"
@checks = internal global i64 0
@input = global <8 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8>
@table = global [2 x %inner] [%inner { i8 1, [2 x i24] [i24 2, i24 3], i64 4 },
                              %inner { i8 5, [2 x i24] [i24 6, i24 -7], i64 8 }], align 64
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @checks to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@alias = alias i8, getelementptr (i8, ptr @input, i64 5)

declare i32 @printf(ptr, ...)
declare void @exit(i32)

define void @expect(i64 %got, i64 %wanted) noinline {
  %old = load i64, ptr @checks
  %number = add i64 %old, 1
  store i64 %number, ptr @checks
  %same = icmp eq i64 %got, %wanted
  br i1 %same, label %right, label %wrong
wrong:
  call i32 (ptr, ...) @printf(ptr @format, i64 %number, i64 %got, i64 %wanted)
  call void @exit(i32 1)
  unreachable
right:
  ret void
}

; The lanes are the digits, the first one leading.
define void @expect_lanes(<4 x i8> %got, i64 %wanted) noinline {
  %wide = zext <4 x i8> %got to <4 x i64>
  %placed = mul <4 x i64> %wide, <i64 1000, i64 100, i64 10, i64 1>
  %number = call i64 @llvm.vector.reduce.add(<4 x i64> %placed)
  call void @expect(i64 %number, i64 %wanted)
  ret void
}

define void @expect_mask(<4 x i1> %got, i64 %wanted) noinline {
  %digits = zext <4 x i1> %got to <4 x i8>
  call void @expect_lanes(<4 x i8> %digits, i64 %wanted)
  ret void
}

define void @shuffles() {
  %all = load <8 x i8>, ptr @input, align 1
  %x = call <4 x i8> @llvm.vector.extract(<8 x i8> %all, i64 0)
  %y = call <4 x i8> @llvm.vector.extract(<8 x i8> %all, i64 4)
  call void @expect_lanes(<4 x i8> %y, i64 5678)
  %two = call <2 x i8> @llvm.vector.extract(<8 x i8> %all, i64 6)
  %inserted = call <4 x i8> @llvm.vector.insert(<4 x i8> %x, <2 x i8> %two, i64 2)
  call void @expect_lanes(<4 x i8> %inserted, i64 1278)
  %reversed = call <4 x i8> @llvm.vector.reverse(<4 x i8> %x)
  call void @expect_lanes(<4 x i8> %reversed, i64 4321)
  %left = call <4 x i8> @llvm.vector.splice.left(<4 x i8> %x, <4 x i8> %y, i32 1)
  call void @expect_lanes(<4 x i8> %left, i64 2345)
  %right = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %x, <4 x i8> %y, i32 1)
  call void @expect_lanes(<4 x i8> %right, i64 4567)
  %woven = call <12 x i8> @llvm.vector.interleave3(<4 x i8> %x, <4 x i8> %y, <4 x i8> %reversed)
  %middle = call <4 x i8> @llvm.vector.extract(<12 x i8> %woven, i64 4)
  call void @expect_lanes(<4 x i8> %middle, i64 6337)
  %halves = call { <4 x i8>, <4 x i8> } @llvm.vector.deinterleave2.v8i8(<8 x i8> %all)
  %odd = extractvalue { <4 x i8>, <4 x i8> } %halves, 1
  call void @expect_lanes(<4 x i8> %odd, i64 2468)
  %transposed = call <8 x i8> @llvm.matrix.transpose(<8 x i8> %all, i32 2, i32 4)
  %row = call <4 x i8> @llvm.vector.extract(<8 x i8> %transposed, i64 0)
  call void @expect_lanes(<4 x i8> %row, i64 1357)
  %product = call <4 x i8> @llvm.matrix.multiply(<4 x i8> %x, <4 x i8> <i8 0, i8 1, i8 2, i8 1>, i32 2, i32 2, i32 2)
  call void @expect_lanes(<4 x i8> %product, i64 3458)
  %sums = call <4 x i8> @llvm.vector.partial.reduce.add(<4 x i8> %x, <8 x i8> %all)
  %sum = call i8 @llvm.vector.reduce.add(<4 x i8> %sums)
  %long = zext i8 %sum to i64
  call void @expect(i64 %long, i64 46)
  %found = call <4 x i1> @llvm.experimental.vector.match(<4 x i8> %y, <4 x i8> %odd, <4 x i1> <i1 1, i1 1, i1 1, i1 0>)
  call void @expect_mask(<4 x i1> %found, i64 100)
  %first = call i64 @llvm.experimental.cttz.elts(<4 x i1> %found, i1 false)
  call void @expect(i64 %first, i64 1)
  ret void
}

define void @numbers(i8 %base, i16 %half) noinline {
  %steps = call <4 x i8> @llvm.stepvector()
  call void @expect_lanes(<4 x i8> %steps, i64 123)
  %active = call <4 x i1> @llvm.get.active.lane.mask(i8 %base, i8 255)
  call void @expect_mask(<4 x i1> %active, i64 1100)
  %real = call double @llvm.convert.from.fp16(i16 %half)
  %twice = fadd double %real, %real
  %bits = call i16 @llvm.convert.to.fp16(double %twice)
  %long = zext i16 %bits to i64
  call void @expect(i64 %long, i64 u0x4600)
  %carryless = call i8 @llvm.clmul(i8 %base, i8 3)
  %hinted = call i8 @llvm.expect(i8 %carryless, i8 0)
  %product = zext i8 %hinted to i64
  call void @expect(i64 %product, i64 7)
  ret void
}

define %inner @renumber(%inner %x, i24 %number) noinline {
  %changed = insertvalue %inner %x, i24 %number, 1, 0
  ret %inner %changed
}

define void @addresses(i8 %one) noinline {
  %second = getelementptr inbounds [2 x %inner], ptr @table, i64 0, i8 %one
  %loaded = load %inner, ptr %second
  %changed = call %inner @renumber(%inner %loaded, i24 9)
  store %inner %changed, ptr @table
  %pointers = getelementptr %inner, ptr @table, <4 x i8> <i8 0, i8 0, i8 1, i8 1>, i32 1, <4 x i1> zeroinitializer
  %gathered = call <4 x i24> @llvm.masked.gather(<4 x ptr> %pointers, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, <4 x i24> splat (i24 1))
  %digits = trunc <4 x i24> %gathered to <4 x i8>
  call void @expect_lanes(<4 x i8> %digits, i64 9166)
  %aligned = call ptr @llvm.ptrmask(ptr %second, i64 -64)
  %start = ptrtoint ptr %aligned to i64
  call void @expect(i64 %start, i64 ptrtoint (ptr @table to i64))
  %target = call ptr @llvm.load.relative(ptr @relative, i32 0)
  %address = ptrtoint ptr %target to i64
  call void @expect(i64 %address, i64 ptrtoint (ptr @checks to i64))
  %byte = load i8, ptr @alias
  %long = zext i8 %byte to i64
  call void @expect(i64 %long, i64 6)
  ret void
}

define void @loops(i64 %three) noinline {
  %later = getelementptr i16, ptr @input, i64 %three
  %forward = call <4 x i1> @llvm.loop.dependence.war.mask(ptr @input, ptr %later, i64 2)
  call void @expect_mask(<4 x i1> %forward, i64 1110)
  %backward = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %later, ptr @input, i64 2)
  call void @expect_mask(<4 x i1> %backward, i64 1111)
  %either = call <4 x i1> @llvm.loop.dependence.raw.mask(ptr %later, ptr @input, i64 2)
  call void @expect_mask(<4 x i1> %either, i64 1110)
  %length = call i32 @llvm.experimental.get.vector.length(i64 %three, i32 2, i1 false)
  %long = zext i32 %length to i64
  call void @expect(i64 %long, i64 2)

  %matrix = call <4 x i8> @llvm.matrix.column.major.load(ptr @input, i64 %three, i1 false, i32 2, i32 2)
  call void @expect_lanes(<4 x i8> %matrix, i64 1245)
  %counts = alloca [5 x i8]
  store [5 x i8] zeroinitializer, ptr %counts
  call void @llvm.matrix.column.major.store(<4 x i8> %matrix, ptr %counts, i64 %three, i1 false, i32 2, i32 2)
  %stored = load <4 x i8>, ptr %counts, align 1
  call void @expect_lanes(<4 x i8> %stored, i64 1204)
  %buckets = getelementptr i8, ptr %counts, <4 x i8> <i8 2, i8 0, i8 2, i8 3>
  call void @llvm.experimental.vector.histogram.add(<4 x ptr> %buckets, i8 3, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  call void @llvm.experimental.vector.histogram.umax(<4 x ptr> %buckets, i8 5, <4 x i1> splat (i1 1))
  %counted = load <4 x i8>, ptr %counts, align 1
  call void @expect_lanes(<4 x i8> %counted, i64 5267)
  ret void
}

define i32 @main() {
  call void @shuffles()
  call void @numbers(i8 253, i16 u0x4200)
  call void @addresses(i8 1)
  call void @loops(i64 3)
  %count = load i64, ptr @checks
  call i32 (ptr, ...) @printf(ptr @done, i64 %count)
  ret i32 0
}
