// 8-bit AVR, whose register pairs hold i16.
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
  let Lacks = [Ops<Division>, Ops<HighMultiply, [i16]>];
  let VectorLacks = RarelyVectorized;

  let Convention = [
    "scalar type=bfloat: round-up=32",
    "vector: each-lane",
    "argument aggregate: whole",
    "argument vector: whole",
    "argument !ellipsis: unsplit descending integer-registers=9 register-bytes=2",
    "argument: stack=1",
    "result: integer-registers=8 register-bytes=1 spill"
  ];

  // libgcc's and avr-libc's. Its libm is for float alone, under the names for double, and its fma is not exact.
  defvar libm = ["sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "log", "log10",
                 "pow", "fmod", "sqrt", "floor", "ceil", "trunc", "round", "frexp", "ldexp"];
  defvar narrow = ["qi", "hi", "si"];
  let Routines = !listconcat(["__mulsi3"], IntegerRoutines<["di"]>.All, FloatRoutines<["sf"]>.All,
                             PowiRoutines<["sf"]>.All, ConversionRoutines<["sf"], ["si", "di"]>.All);
  let RenamedRoutines = [Renamed<Joined<libm, ["f"]>.All, libm>,
                         Renamed<Joined<["__udivrem", "__divrem"], narrow, "3">.All,
                                 Joined<["__udivmod", "__divmod"], narrow, "4">.All>];
}
