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
  let EarlyCompareBits = 256;
  let ShorterInVectors = ["ctpop"];
  let VectorLacks = RarelyVectorized;

  let Pairs = PairsUnsplit;
  let IntegerRegisters = 6;
  let FloatRegisters = 8;
  let Carriers = [Carrier<half, float>, Carrier<bfloat, float>, Carrier<fp128, v2i64>];
  let Convention = [
    "result member scalar type=half|bfloat: as=<8 x i16>",
    "scalar type=half|bfloat: as=float",
    "scalar type=fp128: as=<2 x i64>",
    "vector type=half|bfloat bits=16..128: as=<8 x i16>",
    "vector lanes=1: each-lane",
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
    "result cc=16 integer-parts: integer-registers=4 spill",
    "result cc=16 !part=x86_fp80: float-registers=4 spill",
    "result integer-parts: integer-registers=3",
    "result scalar type=half|bfloat: float-registers=3 spill",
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

  defvar integers = [v16i8, v8i16, v4i32, v2i64];
  let Extras = [Ops<["load_low", "store_low"], Vectors128>, Ops<["zext_lanes", "sext_lanes"], integers>,
                Ops<["fpext_lanes", "fptrunc_pack"], [v4f32, v2f64]>,
                Ops<["sitofp_lanes", "fptosi_pack"], [v4i32, v2f64]>, Ops<["ssat_pack"], [v16i8, v8i16, v4i32]>,
                Ops<["susat_pack"], [v16i8, v8i16]>, Ops<HighMultiply, [v8i16]>, Ops<["umul_lanes"], [v4i32, v2i64]>,
                Ops<["sdot"], [v8i16, v4i32]>, Ops<["sum_differences"], [v16i8, v2i64]>,
                Ops<["sign_bits", "any", "all"], integers # [i32]>, Ops<["udiv_wide"], [i64]>];
  let Spellings = [["sum_differences", "<16 x i8>", "llvm.x86.sse2.psad.bw"],
                   ["sdot", "<8 x i16>", "llvm.x86.sse2.pmadd.wd"],
                   ["umulh", "<8 x i16>", "llvm.x86.sse2.pmulhu.w"], ["smulh", "<8 x i16>", "llvm.x86.sse2.pmulh.w"],
                   ["ssat_pack", "<8 x i16>", "llvm.x86.sse2.packsswb.128"],
                   ["ssat_pack", "<4 x i32>", "llvm.x86.sse2.packssdw.128"],
                   ["susat_pack", "<8 x i16>", "llvm.x86.sse2.packuswb.128"],
                   ["udiv_wide", "i64", "divq $3", "={ax},{dx},{ax},r,~{dx},~{flags}"]];
}
