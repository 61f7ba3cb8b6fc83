// x86-64 with SSE2, under the System V ABI.
include "Target.td"

class X86_64 : Target {
  let Triple = "x86_64-unknown-linux-gnu";
  let CPU = "x86-64";
  let DataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

  let Legal = [i8, i16, i32, i64, float, double, x86_fp80] # Vectors128;
  let PointerBits = 64;
  let SeparateSpaces = [256, 257, 258];
  let AtomicBits = 64;
  let Carry = ValueCarry;
  let VectorLacks = RarelyVectorized;

  let Pairs = PairsUnsplit;
  let IntegerRegisters = 6;
  let FloatRegisters = 8;
  let Carriers = [Carrier<half, float>, Carrier<bfloat, float>, Carrier<fp128, v2i64>];
  let Convention = [
    "scalar type=half|bfloat: as=float",
    "scalar type=fp128: as=<2 x i64>",
    "vector lanes=1: each-lane",
    "vector type=half|bfloat bits=32..128: as=<8 x i16>",
    "vector type=half|bfloat bits=256: as=<16 x i16>",
    "vector type=i1: promote-lanes each-lane",
    "vector type=i8|i16|i32|i64|float|double: widen halve each-lane",
    "vector: promote-lanes widen halve each-lane",
    "variadic: list-cursor=0 list-end=48 list-stack=8",
    "byval: copied stack=8",
    "argument !member scalar type=i128: unsplit leaving-registers align=16",
    "argument integer-parts: integer-registers=6",
    "argument ellipsis part=<32 x i8>|<16 x i16>|<8 x i32>|<4 x i64>|<8 x float>|<4 x double>: stack=32",
    "argument !integer-parts !part=x86_fp80: float-registers=8",
    "argument: stack=8..32",
    "result integer-parts: integer-registers=3",
    "result vector-parts !type=fp128: float-registers=4",
    "result !integer-parts !part=x86_fp80: float-registers=2",
    "result float-parts !type=half|bfloat: other-registers=2",
    "result: spill"
  ];

  let Routines = !listconcat(IntegerRoutines<["ti"]>.All, FloatRoutines<["tf"]>.All,
                             ResizeRoutines<["hf"], ["sf", "df", "xf"]>.All,
                             ResizeRoutines<["hf", "sf", "df", "xf"], ["tf"]>.All,
                             ConversionRoutines<["hf", "sf", "df", "xf", "tf"], ["ti"]>.All,
                             ConversionRoutines<["tf"], ["si", "di"]>.All,
                             PowiRoutines<["sf", "df", "xf", "tf"]>.All, LibmRoutines<["f", "", "f128"]>.All);
  let RenamedRoutines = [LongDouble<"f64x">];
}
