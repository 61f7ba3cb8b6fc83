; Constrained operations on types that have spare lanes, or no register. strict.c runs them.
define void @divide_three(ptr %out, ptr %a, ptr %b) strictfp {
  %x = load <3 x float>, ptr %a, align 4
  %y = load <3 x float>, ptr %b, align 4
  %r = call <3 x float> @llvm.experimental.constrained.fdiv(<3 x float> %x, <3 x float> %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  store <3 x float> %r, ptr %out, align 4
  ret void
}

define void @convert_two(ptr %out, ptr %a, ptr %b) strictfp {
  %x = load <2 x float>, ptr %a, align 4
  %wide = call <2 x double> @llvm.experimental.constrained.fpext(<2 x float> %x, metadata !"fpexcept.strict") strictfp
  %root = call <2 x double> @llvm.experimental.constrained.sqrt(<2 x double> %wide, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %r = call <2 x float> @llvm.experimental.constrained.fptrunc(<2 x double> %root, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  store <2 x float> %r, ptr %out, align 4
  ret void
}

define void @compare_three(ptr %out, ptr %a, ptr %b) strictfp {
  %x = load <3 x float>, ptr %a, align 4
  %y = load <3 x float>, ptr %b, align 4
  %less = call <3 x i1> @llvm.experimental.constrained.fcmps(<3 x float> %x, <3 x float> %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %r = zext <3 x i1> %less to <3 x i32>
  store <3 x i32> %r, ptr %out, align 4
  ret void
}

define void @compare_quads_quietly(ptr %out, ptr %a, ptr %b) strictfp {
  %x = load float, ptr %a
  %y = load float, ptr %b
  %p = call fp128 @llvm.experimental.constrained.fpext(float %x, metadata !"fpexcept.strict") strictfp
  %q = call fp128 @llvm.experimental.constrained.fpext(float %y, metadata !"fpexcept.strict") strictfp
  %less = call i1 @llvm.experimental.constrained.fcmp(fp128 %p, fp128 %q, metadata !"ueq", metadata !"fpexcept.strict") strictfp
  %r = zext i1 %less to i32
  store i32 %r, ptr %out
  ret void
}

declare i32 @fesetround(i32)
declare i32 @fegetround()

; The two quotients differ only in the mode, and nothing uses the product.
define void @divide_in_two_modes(ptr %out, ptr %a, ptr %b, i32 %mode) strictfp {
  %x = load float, ptr %a
  %y = load float, ptr %b
  %before = call i32 @fegetround() strictfp
  %first = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call i32 @fesetround(i32 %mode) strictfp
  %second = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call i32 @fesetround(i32 %before) strictfp
  %unused = call float @llvm.experimental.constrained.fmul(float %x, float 0x47E0000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  store float %first, ptr %out
  %next = getelementptr float, ptr %out, i64 1
  store float %second, ptr %next
  ret void
}
