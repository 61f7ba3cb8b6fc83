// Only i8, with no carry and no runtime routines.
include "Target.td"

def Bytes : Target {
  let Name = "i8";
  let Legal = [i8];
  let PointerBits = 16;
  let IntBits = 16;
}
