// What ISO C99 has on a little-endian host whose pointers have 64 bits.
include "c32.td"

class C64 : C32 {
  let PointerBits = 64;
  let SlotAlign = 16;

  // As on x86-64, as far as C's types can spell it.
  let Convention = [
    "scalar type=half|bfloat: as=float",
    "vector bits=64: as=double",
    "variadic: list-cursor=0 list-end=48 list-stack=8",
    "byval: copied stack=8",
    "argument !member scalar type=i128: unsplit leaving-registers align=16",
    "argument integer-parts: integer-registers=6",
    "argument float-parts !part=x86_fp80: float-registers=8",
    "argument: stack=8..16"
  ];
}
