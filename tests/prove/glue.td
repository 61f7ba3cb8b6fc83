// Only i8, big-endian, with carries as glue, compares that give all ones, and routines that divide.
include "Target.td"

def Glue : Target {
  let Name = "glue";
  let Legal = [i8];
  let BigEndian = true;
  let PointerBits = 16;
  let IntBits = 16;
  let Carry = GlueCarry;
  let ScalarTruth = TruthAllOnes;
  let Routines = Joined<["__div", "__udiv", "__mod", "__umod"], ["hi", "si"], "3">.All;
}
