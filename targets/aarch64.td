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
  let VectorLacks = RarelyVectorized;
  let ShorterInVectors = ["ctpop"];

  let Routines = !listconcat(IntegerRoutines<["ti"]>.All, ConversionRoutines<["sf", "df", "tf"], ["ti"]>.All,
                             PowiRoutines<["sf", "df", "tf"]>.All, LibmRoutines<["f", ""]>.All);
  let RenamedRoutines = [LongDouble<"f128">];
}
