// Words of 32 bits and no vector unit, so lanes stay packed.
include "Target.td"

def Words : Target {
  let Name = "words";
  let Legal = [i32];
  let PointerBits = 16;
  let IntBits = 16;
}
