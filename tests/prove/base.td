// Only i8, and only the base set of operations.
include "Target.td"

def Base : Target {
  let Name = "base";
  let Legal = [i8];
  let PointerBits = 16;
  let IntBits = 16;
  let Has = [];
}
