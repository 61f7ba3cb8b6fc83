; A fragment shader's tail in llvmpipe's style: four pixels are lit, blended by coverage, and packed. A z10 has no vector
; registers, so replacements pile up here as they did in the report that this project grew from: while RAUW runs, it
; changes nodes that earlier values were replaced by, and merges others.
target triple = "s390x-unknown-linux-gnu"

define void @shade(ptr %inputs, ptr %colors, ptr %depths) {
entry:
  %light = load <4 x float>, ptr %inputs, align 16
  %texels.at = getelementptr i8, ptr %inputs, i64 16
  %texels = load <4 x i32>, ptr %texels.at, align 16
  %bytes = bitcast <4 x i32> %texels to <16 x i8>

  %alpha.byte = extractelement <16 x i8> %bytes, i32 3
  %alpha.wide = uitofp i8 %alpha.byte to float
  %alpha = fmul float %alpha.wide, 0x3F70101020000000
  %alpha.one = insertelement <4 x float> poison, float %alpha, i32 0
  %alphas = shufflevector <4 x float> %alpha.one, <4 x float> poison, <4 x i32> zeroinitializer

  %red.bytes = shufflevector <16 x i8> %bytes, <16 x i8> poison, <4 x i32> <i32 0, i32 4, i32 8, i32 12>
  %red = uitofp <4 x i8> %red.bytes to <4 x float>
  %lit = fmul <4 x float> %red, %light
  %blended = fmul <4 x float> %lit, %alphas

  ; The same lane by two ways, so that what is computed from it merges.
  %swizzled = shufflevector <4 x float> %light, <4 x float> poison, <4 x i32> <i32 2, i32 1, i32 0, i32 3>
  %z = extractelement <4 x float> %light, i32 2
  %z.again = extractelement <4 x float> %swizzled, i32 0
  %near = fmul float %z, 5.000000e-01
  %near.again = fmul float %z.again, 5.000000e-01
  %far = fadd float %z, %near.again
  %depth = fsub float %far, %near

  %covered = fcmp ogt <4 x float> %blended, zeroinitializer
  %clamped = call <4 x float> @llvm.minnum.v4f32(<4 x float> %blended, <4 x float> splat (float 2.550000e+02))
  %shaded = select <4 x i1> %covered, <4 x float> %clamped, <4 x float> zeroinitializer
  %words = fptosi <4 x float> %shaded to <4 x i32>
  %packed = trunc <4 x i32> %words to <4 x i8>
  store <4 x i8> %packed, ptr %colors, align 4
  store float %depth, ptr %depths, align 4
  ret void
}
