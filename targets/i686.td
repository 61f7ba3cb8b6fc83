// 32-bit x86 with the x87 and no SSE, under the System V ABI. libgcc's routines for half need SSE, so none is listed.
include "Target.td"

class I686 : Target {
  let Triple = "i686-unknown-linux-gnu";
  let CPU = "i686";
  let DataLayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128";

  let Legal = [i8, i16, i32, float, double, x86_fp80];
  let SeparateSpaces = [256, 257, 258];
  let AtomicBits = 32;
  let Carry = ValueCarry;
  let EarlyCompareBits = 256;
  let VectorLacks = RarelyVectorized;
  let Extras = [Ops<["udiv_wide"], [i32]>];
  let Spellings = [["udiv_wide", "i32", "divl $3", "={ax},{dx},{ax},r,~{dx},~{flags}"]];

  let IndirectResultBits = 64;
  let Pairs = PairsAlign128;
  let Convention = [
    "vector: each-lane",
    "byval: copied stack=4",
    "argument inreg !ellipsis integer-parts: integer-registers=3",
    "argument !member scalar type=i128|fp128: align=16",
    "argument: stack=4",
    "result integer-parts: integer-registers=3",
    "result float-parts: float-registers=2",
    "result: spill"
  ];

  let Routines = !listconcat(IntegerRoutines<["di"]>.All, FloatRoutines<["tf"]>.All,
                             ResizeRoutines<["sf", "df", "xf"], ["tf"]>.All,
                             ConversionRoutines<["sf", "df", "xf", "tf"], ["di"]>.All,
                             ConversionRoutines<["tf"], ["si"]>.All,
                             PowiRoutines<["sf", "df", "xf", "tf"]>.All, LibmRoutines<["f", "", "f128"]>.All);
  let RenamedRoutines = [LongDouble<"f64x">];
}
