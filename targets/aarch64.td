// 64-bit Arm with NEON, under AAPCS64.
include "Target.td"

class AArch64 : Target {
  let Triple = "aarch64-unknown-linux-gnu";
  let CPU = "generic";
  let DataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32";

  let Legal = [i32, i64, half, float, double, fp128, Vector<8, i8>, Vector<4, i16>, Vector<2, i32>, Vector<1, i64>,
               Vector<2, float>, Vector<1, double>] # Vectors128;
  let PointerBits = 64;
  let AtomicBits = 64;
  let Carry = ValueCarry;
  let Lacks = [Ops<["minimum", "maximum"], [fp128]>]; // LLVM 22 cannot compile them
  let VectorLacks = RarelyVectorized;
  let ShorterInVectors = ["ctpop"];

  let Convention = [
    "scalar !lane type=i1: zero-extended",
    "scalar type=bfloat: as=half",
    "vector type=half|bfloat bits=64: as=<4 x i16>",
    "vector type=half|bfloat bits=128: as=<8 x i16>",
    "vector lanes=1 type=i8|i16|i32|float: widen",
    "vector lanes=2..: promote-lanes widen halve",
    "vector: each-lane",
    "variadic: list-cursor=24 list-end=0 list-stack=0",
    "sret: anywhere",
    "byval: copied stack=8",
    "array homogeneous !part=i32: whole unsplit align=8..16",
    "argument !aggregate part=i64 parts=2..: even align=16",
    "argument integer-parts: integer-registers=8",
    "argument !integer-parts: float-registers=8",
    "argument: stack=8..16",
    "result integer-parts: integer-registers=8",
    "result !integer-parts: float-registers=8",
    "result: spill"
  ];

  let Routines = !listconcat(IntegerRoutines<["ti"]>.All, ConversionRoutines<["sf", "df", "tf"], ["ti"]>.All,
                             PowiRoutines<["sf", "df", "tf"]>.All, LibmRoutines<["f", ""]>.All);
  let RenamedRoutines = [LongDouble<"f128">];

  defvar narrow = [Vector<8, i8>, Vector<4, i16>, Vector<2, i32>, v16i8, v8i16, v4i32];
  defvar reals = [Vector<2, float>, v4f32, v2f64];
  let Extras = [Ops<["load_low", "store_low", "load_interleaved", "store_interleaved"], narrow # reals # [v2i64]>,
                Ops<["zext_lanes", "sext_lanes", "umul_lanes", "smul_lanes", "trunc_pack", "usat_pack", "ssat_pack",
                     "susat_pack"], narrow # [v2i64]>,
                Ops<["fpext_lanes", "fptrunc_pack"], reals>, Ops<["any", "all", "reduce_across"], narrow # [i32]>];
}
