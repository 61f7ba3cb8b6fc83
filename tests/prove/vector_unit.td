// A big-endian vector unit with every extra, registers of two widths, and lanes that no scalar register holds.
include "Target.td"

def VectorUnit : Target {
  let Name = "unit";
  let Legal = [i8, i16, Vector<4, i8>, Vector<2, i16>, Vector<2, i32>];
  let BigEndian = true;
  let PointerBits = 16;
  let IntBits = 16;
  let Lacks = [Ops<Division, [Vector<4, i8>, Vector<2, i16>, Vector<2, i32>]>];
  let Extras = [Ops<["zext_lanes", "sext_lanes", "umul_lanes", "smul_lanes", "trunc_pack", "usat_pack", "ssat_pack",
                     "susat_pack", "udot", "sdot", "sum_differences", "sign_bits", "any", "all", "reduce_across",
                     "load_low", "store_low", "masked_load", "masked_store", "load_interleaved", "store_interleaved"]>];
  let Routines = IntegerRoutines<["si"]>.All;
}
