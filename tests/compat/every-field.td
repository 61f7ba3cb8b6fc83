// Released with 0.1: every field, class and def of Target.td. Later releases must accept this file unchanged.
include "Target.td"

def v8i8 : Vector<8, i8>;

def machine : Target {
  let Name = "every-field";
  let Triple = "riscv64-unknown-linux-gnu";
  let CPU = "generic-rv64";
  let DataLayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";
  let Legal = [i8, i16, Integer<32>, Type<"i64">, float, double, v8i8, v4i32, v2i64];
  let BigEndian = false;
  let PointerBits = 64;
  let IntBits = 32;
  let CompareResultBits = 64;
  let AtomicBits = 64;
  let MaxAlign = 8;
  let Carry = ValueCarry;
  let ScalarTruth = TruthAllOnes;
  let VectorTruth = TruthOne;
  let Has = [Ops<Division # HighMultiply # Overflow # ["mul", "select", "fadd", "fcmp", "bitcast"]>];
  let Lacks = [Ops<["select"], [ptr, double]>];
  let VectorLacks = RarelyVectorized # Transcendental;
  let IndirectArgumentBits = 128;
  let IndirectResultBits = 256;
  let Pairs = PairsEvenVariadic;
  let IntegerRegisters = 8;
  let FloatRegisters = 4;
  let Carriers = [Carrier<half, float, FillNaNBox>, Carrier<bfloat, float, FillHigh>, Carrier<fp128, v2i64, FillLow>];
  let Routines = !listconcat(IntegerRoutines<["ti"]>.All, FloatRoutines<["xf"]>.All, PowiRoutines<["xf"]>.All,
                             ResizeRoutines<["df"], ["xf"]>.All, ConversionRoutines<["xf"], ["di"]>.All,
                             LibmRoutines<["f64x"]>.All, SoftFloatRoutines<["si"]>.All,
                             Joined<["__add", "__sub"], ["if"], "3">.All);
  let RenamedRoutines = [LongDouble<"f128">, Renamed<["__addif3"], ["__gcc_qadd"]>];
}

def unused {
  list<Type> Types = [i128, x86_fp80, ppc_fp128, v16i8, v8i16, v4f32, v2f64] # Vectors128;
  list<CarryStyle> Carries = [NoCarry, GlueCarry];
  list<PairRule> Rules = [PairsAnywhere, PairsUnsplit, PairsAlign128];
}
