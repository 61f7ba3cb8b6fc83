// eBPF, little-endian: no floats, no signed division and no runtime library.
include "Target.td"

class BPF : Target {
  let Triple = "bpfel";
  let DataLayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";

  let Legal = [i32, i64];
  let PointerBits = 64;
  let AtomicBits = 64;
  let MaxAlign = 8;
  let Has = [Ops<["mul", "udiv", "urem", "select", "bswap", "atomic_rmw", "cmpxchg"]>];
  let OneResult = true;
  let Convention = [
    "argument !ellipsis: integer-registers=5 spill",
    "result: unmarked"
  ];
  let LacksMemoryRoutines = true;
}
