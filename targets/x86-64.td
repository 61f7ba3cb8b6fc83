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

  let Routines = !listconcat(IntegerRoutines<["ti"]>.All, FloatRoutines<["tf"]>.All,
                             ResizeRoutines<["hf"], ["sf", "df", "xf"]>.All,
                             ResizeRoutines<["hf", "sf", "df", "xf"], ["tf"]>.All,
                             ConversionRoutines<["hf", "sf", "df", "xf", "tf"], ["ti"]>.All,
                             ConversionRoutines<["tf"], ["si", "di"]>.All,
                             PowiRoutines<["sf", "df", "xf", "tf"]>.All, LibmRoutines<["f", "", "f128"]>.All);
  let RenamedRoutines = [LongDouble<"f64x">];
}
