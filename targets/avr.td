// 8-bit AVR, whose register pairs hold i16. The float routines are those of a runtime in the style of compiler-rt.
include "Target.td"

class AVR : Target {
  let Triple = "avr";
  let DataLayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8";

  let Legal = [i8, i16];
  let PointerBits = 16;
  let IntBits = 16;
  let CompareResultBits = 8;
  let SeparateSpaces = [1, 2, 3, 4, 5, 6];
  let AtomicBits = 16;
  let MaxAlign = 1;
  let Carry = GlueCarry;
  let PrefersSize = true;
  let Lacks = [Ops<Division>];
  let VectorLacks = RarelyVectorized;

  let Routines = IntegerRoutines<["qi", "hi", "si", "di"]>.All # SoftFloatRoutines<["si", "di"]>.All;
  let RenamedRoutines = [LongDouble<"f128">];
}
