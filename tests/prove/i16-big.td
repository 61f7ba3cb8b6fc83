// Only i16, big-endian, with carries as glue. What is wider than two registers goes by pointer.
include "Target.td"

def Words : Target {
  let Name = "i16-big";
  let Legal = [i16];
  let BigEndian = true;
  let PointerBits = 16;
  let IntBits = 16;
  let Carry = GlueCarry;
  let IndirectArgumentBits = 32;
  let IndirectResultBits = 32;
  let Routines = IntegerRoutines<["si"]>.All;
}
