; Each line that it prints has the lanes that one intrinsic gave, with -1 for those that are off.
@numbers = global [8 x i16] [i16 10, i16 20, i16 30, i16 40, i16 50, i16 60, i16 70, i16 80]
@divisors = global <6 x i16> <i16 5, i16 0, i16 3, i16 4, i16 0, i16 0>
@length = global i32 4
@format = constant [19 x i8] c"%d %d %d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define internal void @show(<6 x i16> %v, <6 x i1> %mask, i32 %length) {
  %merged = call <6 x i16> @llvm.vp.merge(<6 x i1> %mask, <6 x i16> %v, <6 x i16> splat (i16 -1), i32 %length)
  %wide = sext <6 x i16> %merged to <6 x i32>
  %l0 = extractelement <6 x i32> %wide, i32 0
  %l1 = extractelement <6 x i32> %wide, i32 1
  %l2 = extractelement <6 x i32> %wide, i32 2
  %l3 = extractelement <6 x i32> %wide, i32 3
  %l4 = extractelement <6 x i32> %wide, i32 4
  %l5 = extractelement <6 x i32> %wide, i32 5
  call i32 (ptr, ...) @printf(ptr @format, i32 %l0, i32 %l1, i32 %l2, i32 %l3, i32 %l4, i32 %l5)
  ret void
}

define i32 @main() {
  %n = load volatile i32, ptr @length
  %x = load volatile <6 x i16>, ptr @numbers, align 2
  %y = load volatile <6 x i16>, ptr @divisors
  %m = icmp ne <6 x i16> %x, splat (i16 20)
  %all = icmp ne <6 x i16> %x, zeroinitializer

  %quotient = call <6 x i16> @llvm.vp.sdiv(<6 x i16> %x, <6 x i16> %y, <6 x i1> %m, i32 %n)
  call void @show(<6 x i16> %quotient, <6 x i1> %m, i32 %n)
  %zeros = call <6 x i16> @llvm.vp.cttz(<6 x i16> %x, i1 false, <6 x i1> %m, i32 %n)
  call void @show(<6 x i16> %zeros, <6 x i1> %m, i32 %n)
  %real = call <6 x float> @llvm.vp.sitofp(<6 x i16> %x, <6 x i1> %m, i32 %n)
  %large = call <6 x i1> @llvm.vp.fcmp(<6 x float> %real, <6 x float> splat (float 15.0), metadata !"ogt", <6 x i1> %m, i32 %n)
  %chosen = call <6 x i16> @llvm.vp.select(<6 x i1> %large, <6 x i16> %x, <6 x i16> %y, i32 %n)
  call void @show(<6 x i16> %chosen, <6 x i1> %m, i32 %n)
  %reversed = call <6 x i16> @llvm.experimental.vp.reverse(<6 x i16> %x, <6 x i1> %all, i32 %n)
  call void @show(<6 x i16> %reversed, <6 x i1> %all, i32 %n)
  %spliced = call <6 x i16> @llvm.experimental.vp.splice(<6 x i16> %x, <6 x i16> %y, i32 -2, <6 x i1> %all, i32 %n, i32 5)
  call void @show(<6 x i16> %spliced, <6 x i1> %all, i32 5)

  ; The lanes that are off would read far outside the program.
  %far = call <6 x i16> @llvm.experimental.vp.strided.load(ptr @numbers, i64 1099511627776, <6 x i1> %m, i32 2)
  call void @show(<6 x i16> %far, <6 x i1> %m, i32 2)
  %last = getelementptr i16, ptr @numbers, i32 7
  %backward = call <6 x i16> @llvm.experimental.vp.strided.load(ptr %last, i8 -4, <6 x i1> %m, i32 %n)
  call void @show(<6 x i16> %backward, <6 x i1> %m, i32 %n)
  call void @llvm.vp.store(<6 x i16> %y, ptr align 2 @numbers, <6 x i1> %m, i32 %n)
  %stored = call <6 x i16> @llvm.vp.load(ptr align 2 @numbers, <6 x i1> %all, i32 6)
  call void @show(<6 x i16> %stored, <6 x i1> %all, i32 6)

  %sum = call float @llvm.vp.reduce.fadd(float 1.0, <6 x float> %real, <6 x i1> %m, i32 %n)
  %whole = fptosi float %sum to i32
  %least = call i16 @llvm.vp.reduce.umin(i16 9, <6 x i16> %y, <6 x i1> %m, i32 %n)
  %low = zext i16 %least to i32
  %is_zero = icmp eq <6 x i16> %y, zeroinitializer
  %first = call i32 @llvm.vp.cttz.elts(<6 x i1> %is_zero, i1 false, <6 x i1> %m, i32 %n)
  %ahead = call { <6 x i16>, i32 } @llvm.vp.load.ff(ptr align 2 %last, <6 x i1> %all, i32 %n)
  %lanes = extractvalue { <6 x i16>, i32 } %ahead, 0
  %count = extractvalue { <6 x i16>, i32 } %ahead, 1
  %lane = extractelement <6 x i16> %lanes, i32 0
  %read = zext i16 %lane to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %whole, i32 %low, i32 %first, i32 %read, i32 %count, i32 0)
  ret i32 0
}
