// IBM Z with the vector facility.
include "s390x.td"

class S390xZ13 : S390x {
  let CPU = "z13";
  let Legal = [i32, i64, float, double, fp128] # Vectors128;
  let ShorterInVectors = ["ctpop", "add", "sub", "shl", "lshr", "ashr"];
}
