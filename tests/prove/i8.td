// Only i8, with no carry, and routines that divide.
include "Target.td"

def Bytes : Target {
  let Name = "i8";
  let Legal = [i8];
  let PointerBits = 16;
  let IntBits = 16;
  let Routines = Joined<["__div", "__udiv", "__mod", "__umod"], ["hi", "si"], "3">.All;
}
