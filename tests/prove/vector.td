// i8, i16 and one vector type.
include "Target.td"

def v4i8 : Vector<4, i8>;

def OneVector : Target {
  let Name = "vector";
  let Legal = [i8, i16, v4i8];
  let PointerBits = 16;
  let IntBits = 16;
  let Lacks = [Ops<Division, [v4i8]>];
  let Routines = IntegerRoutines<["si"]>.All;
}
