// IBM Z under Linux, from the z10 on.
include "Target.td"

class S390x : Target {
  let Triple = "s390x-unknown-linux-gnu";
  let CPU = "z10";
  let DataLayout = "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64";

  let Legal = [i32, i64, float, double, fp128];
  let BigEndian = true;
  let PointerBits = 64;
  let AtomicBits = 64;
  let MaxAlign = 8;
  let Carry = GlueCarry;
  let VectorLacks = RarelyVectorized;
  let Extras = [Ops<["uaddo", "saddo", "usubo", "ssubo"], [i32, i64]>];

  let IndirectArgumentBits = 64;
  let IndirectResultBits = 64;
  let Carriers = [Carrier<half, float, FillHigh>];
  let Convention = [
    "scalar type=half: as=float high",
    "vector: each-lane",
    "argument part=i64 parts=2..: parts-by-pointer",
    "argument float-parts !part=fp128: float-registers=4 stack=8",
    "result scalar bits=65..: spill",
    "result integer-parts: integer-registers=4",
    "result float-parts !part=fp128: float-registers=4",
    "result: spill"
  ];

  let Routines = !listconcat(IntegerRoutines<["ti"]>.All, ConversionRoutines<["sf", "df", "tf"], ["ti"]>.All,
                             PowiRoutines<["sf", "df", "tf"]>.All, LibmRoutines<["f", ""]>.All);
  let RenamedRoutines = [LongDouble<"f128">];
}
