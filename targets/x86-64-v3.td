// x86-64 with AVX2.
include "x86-64.td"

class X86_64V3 : X86_64 {
  let CPU = "x86-64-v3";
  let Legal = X86_64<>.Legal # [Vector<32, i8>, Vector<16, i16>, Vector<8, i32>, Vector<4, i64>, Vector<8, float>,
                                Vector<4, double>];
}
