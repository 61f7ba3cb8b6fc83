// Only i8, with carries as glue, no routines, and a preference for size.
include "Target.td"

def Small : Target {
  let Name = "size";
  let Legal = [i8];
  let PointerBits = 16;
  let IntBits = 16;
  let Carry = GlueCarry;
  let PrefersSize = true;
}
