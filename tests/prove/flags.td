// Only i8, with carries as values, and routines that multiply and divide.
include "Target.td"

def Flags : Target {
  let Name = "flags";
  let Legal = [i8];
  let PointerBits = 16;
  let IntBits = 16;
  let Carry = ValueCarry;
  let Lacks = [Ops<Division>];
  let Routines = IntegerRoutines<["hi", "si"]>.All;
}
