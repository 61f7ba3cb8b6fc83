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
  let Lacks = [Ops<Division>, Ops<["minimum", "maximum"], [double]>]; // LLVM 22 cannot compile the last two
  let VectorLacks = RarelyVectorized;

  let Convention = [
    "scalar type=half|bfloat: as=float",
    "vector lanes=1 type=half|bfloat: as=float converted",
    "vector: each-lane",
    // The float registers serve unless there is an ellipsis, or the convention is 67, the base one. With them,
    // homogeneous aggregates, short vectors and arrays of integers take registers in a row.
    "!ellipsis !cc=67 aggregate homogeneous members=1..4 scalar type=float|double: whole unsplit",
    "!ellipsis !cc=67 argument !member homogeneous vector members=1..4 bits=64: whole align=8",
    "!ellipsis !cc=67 argument !member homogeneous vector members=1..4 bits=128: whole align=8",
    "!ellipsis !cc=67 argument !member homogeneous vector members=1..4 float-parts bits=64: unsplit",
    "!ellipsis !cc=67 argument !member homogeneous vector members=1..4 float-parts bits=128: unsplit",
    "!ellipsis !cc=67 array homogeneous scalar integer: whole",
    "!ellipsis !cc=67 argument float-parts: float-registers=16 register-bytes=4 back-fill stack=4..8",
    "!ellipsis !cc=67 result float-parts: float-registers=16 register-bytes=4 back-fill spill",
    "byval: copied",
    "argument aligned=8: even align=8",
    "argument vector aligned=8..: even align=8",
    "part=double: even",
    "argument: integer-registers=4 register-bytes=4 stack=4..8",
    "result: integer-registers=4 register-bytes=4 spill"
  ];

  defvar conversions = ["__aeabi_f2lz", "__aeabi_d2lz", "__aeabi_f2ulz", "__aeabi_d2ulz", "__aeabi_l2f", "__aeabi_l2d",
                        "__aeabi_ul2f", "__aeabi_ul2d"];
  let Routines = !listconcat(IntegerRoutines<["di"]>.All, ["__divsi3", "__udivsi3", "__modsi3", "__umodsi3"],
                             PowiRoutines<["sf", "df"]>.All, LibmRoutines<["f", ""]>.All);
  let RenamedRoutines = [Renamed<ConversionRoutines<["sf", "df"], ["di"]>.All, conversions>,
                         Renamed<Joined<["__udivrem", "__divrem"], ["si", "di"], "3">.All,
                                 ["__aeabi_uidivmod", "__aeabi_uldivmod", "__aeabi_idivmod", "__aeabi_ldivmod"]>];
  // They take and give floats in the integer registers.
  let RoutineConventions = [["67"] # conversions];
}
