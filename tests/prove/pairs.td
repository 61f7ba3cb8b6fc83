// i16, and a vector of two in which limbs are shifted and counted.
include "Target.td"

def Pairs : Target {
  let Name = "pairs";
  let Legal = [i16, Vector<2, i16>];
  let BigEndian = true;
  let PointerBits = 16;
  let IntBits = 16;
  let ShorterInVectors = ["ctpop", "shl", "lshr", "ashr"];
}
