// IBM Z with the vector facility.
include "s390x.td"

class S390xZ13 : S390x {
  let CPU = "z13";
  let Legal = [i32, i64, float, double, fp128] # Vectors128;
  let ShorterInVectors = ["ctpop", "shl", "lshr", "ashr"];
  let Convention = [
    "scalar type=half: as=float high",
    "scalar integer bits=65..: round-up=128",
    "vector type=i128|fp128 lanes=1: as=<16 x i8>",
    "vector type=half bits=16..128: as=<8 x i16>",
    "vector type=half: round-up=128",
    "vector type=i8|i16|i32|i64|float|double: widen halve each-lane",
    "vector: promote-lanes widen halve each-lane",
    "variadic: list-cursor=4 list-end=5 list-stack=16",
    "argument part=i64 parts=2..: parts-by-pointer",
    "argument part=fp128: integer-registers=5 stack=8",
    "argument integer-parts: integer-registers=5",
    "argument float-parts: float-registers=4",
    "argument !variadic vector-parts: vector-registers=8",
    "argument vector-parts bits=1..64: on-stack-as=i64",
    "argument: stack=8",
    "result scalar bits=65..: spill",
    "result integer-parts: integer-registers=4",
    "result float-parts !part=fp128: float-registers=4",
    "result vector-parts: vector-registers=8",
    "result: spill"
  ];

  defvar narrow = [v16i8, v8i16, v4i32];
  let Extras = S390x<>.Extras
             # [Ops<["store_low"], Vectors128>, Ops<HighMultiply, narrow>,
                Ops<["zext_lanes", "sext_lanes", "trunc_pack", "usat_pack", "ssat_pack", "udot", "sdot"],
                    narrow # [v2i64]>];
  let Spellings = [["umulh", "<16 x i8>", "llvm.s390.vmlhb"], ["smulh", "<16 x i8>", "llvm.s390.vmhb"],
                   ["umulh", "<8 x i16>", "llvm.s390.vmlhh"], ["smulh", "<8 x i16>", "llvm.s390.vmhh"],
                   ["umulh", "<4 x i32>", "llvm.s390.vmlhf"], ["smulh", "<4 x i32>", "llvm.s390.vmhf"]];
}
