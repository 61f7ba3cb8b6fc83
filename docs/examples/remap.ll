; The tail of a fragment shader that works in short floats. A z10 has neither vector registers nor these types, so each
; operation becomes a chain of others, and replacements pile up as in the report that this project grew from.
; docs/tutorial.md follows it through the engine.
target triple = "s390x-unknown-linux-gnu"

define void @shade(ptr %inputs, ptr %colors, ptr %depths) {
entry:
  ; One replacement here changes two nodes, which are then pending at once. An earlier value was replaced by one of them.
  %light = load <2 x half>, ptr %inputs, align 4
  %texel.at = getelementptr i8, ptr %inputs, i64 4
  %texel = load <2 x half>, ptr %texel.at, align 4
  %lit = fmul <2 x half> %light, %texel
  %shaded = fadd <2 x half> %lit, %texel
  store <2 x half> %shaded, ptr %colors, align 4

  ; Both operations widen %near. The second widening merges into the first, and the listener expunges its entry.
  %near.at = getelementptr i8, ptr %inputs, i64 8
  %near = load <2 x bfloat>, ptr %near.at, align 4
  %squared = fmul <2 x bfloat> %near, %near
  %depth = fadd <2 x bfloat> %squared, %near
  store <2 x bfloat> %depth, ptr %depths, align 4
  ret void
}
