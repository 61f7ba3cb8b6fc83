// 32-bit Arm v7 with VFP and no NEON, under the hard-float AAPCS.
include "Target.td"

class ARM : Target {
  let Triple = "armv7-unknown-linux-gnueabihf";
  let CPU = "generic";
  let DataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";

  let Legal = [i32, float, double];
  let AtomicBits = 32;
  let MaxAlign = 8;
  let Carry = ValueCarry;
  let Lacks = [Ops<Division>];
  let VectorLacks = RarelyVectorized;

  defvar conversions = ["__aeabi_f2lz", "__aeabi_d2lz", "__aeabi_f2ulz", "__aeabi_d2ulz", "__aeabi_l2f", "__aeabi_l2d",
                        "__aeabi_ul2f", "__aeabi_ul2d"];
  let Routines = !listconcat(IntegerRoutines<["di"]>.All, ["__divsi3", "__udivsi3", "__modsi3", "__umodsi3"],
                             PowiRoutines<["sf", "df"]>.All, LibmRoutines<["f", ""]>.All);
  let RenamedRoutines = [Renamed<ConversionRoutines<["sf", "df"], ["di"]>.All, conversions>];
  // They take and give floats in the integer registers.
  let RoutineConventions = [["67"] # conversions];
}
