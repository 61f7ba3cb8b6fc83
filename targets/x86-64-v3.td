// x86-64 with AVX2.
include "x86-64.td"

class X86_64V3 : X86_64 {
  let CPU = "x86-64-v3";
  let ShorterInVectors = [];
  let Legal = X86_64<>.Legal # [Vector<32, i8>, Vector<16, i16>, Vector<8, i32>, Vector<4, i64>, Vector<8, float>,
                                Vector<4, double>];

  defvar bytes = Vector<32, i8>;
  defvar shorts = Vector<16, i16>;
  defvar ints = Vector<8, i32>;
  defvar longs = Vector<4, i64>;
  defvar reals = [Vector<8, float>, Vector<4, double>];
  let Extras = X86_64<>.Extras
             # [Ops<["load_low", "store_low"], [bytes, shorts, ints, longs] # reals>,
                Ops<["zext_lanes", "sext_lanes", "sign_bits", "any", "all"], [bytes, shorts, ints, longs]>,
                Ops<["fpext_lanes", "fptrunc_pack"], reals>,
                Ops<["sitofp_lanes", "fptosi_pack"], [ints, Vector<4, double>]>,
                Ops<["ssat_pack", "susat_pack"], [v4i32, bytes, shorts, ints]>, Ops<HighMultiply, [shorts]>,
                Ops<["umul_lanes", "smul_lanes"], [v4i32, v2i64, ints, longs]>, Ops<["sdot"], [shorts, ints]>,
                Ops<["sum_differences"], [bytes, longs]>,
                Ops<["masked_load", "masked_store"], [v4i32, v2i64, v4f32, v2f64, ints, longs] # reals>];
  let Spellings = X86_64<>.Spellings # [["sum_differences", "<32 x i8>", "llvm.x86.avx2.psad.bw"],
                                        ["sdot", "<16 x i16>", "llvm.x86.avx2.pmadd.wd"]];
}
