// What ISO C99 has on a little-endian host whose pointers have 64 bits.
include "c32.td"

class C64 : C32 {
  let PointerBits = 64;

  let Pairs = PairsUnsplit;
  let IntegerRegisters = 6;
  let FloatRegisters = 8;
  let Carriers = [Carrier<half, float>, Carrier<bfloat, float>];
}
