// RV32IMA, with no float registers.
include "Target.td"

class RISCV32 : Target {
  let Triple = "riscv32-unknown-unknown-elf";
  let CPU = "generic-rv32";
  let DataLayout = "e-m:e-p:32:32-i64:64-n32-S128";

  let Legal = [i32];
  let AtomicBits = 32;
  let VectorLacks = RarelyVectorized;

  let Routines = IntegerRoutines<["si", "di"]>.All # SoftFloatRoutines<["si", "di"]>.All;
  let RenamedRoutines = [LongDouble<"f128">];
}
