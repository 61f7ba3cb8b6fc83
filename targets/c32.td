// What ISO C99 has on a little-endian host whose pointers have 32 bits. x86_fp80 is long double.
include "Target.td"

class C32 : Target {
  let Legal = [i8, i16, i32, i64, float, double, x86_fp80];
  let Has = [Ops<Division # ["mul", "select", "bitcast", "fcmp", "fadd", "fsub", "fmul", "fdiv", "fpext", "fptrunc",
                             "fptoui", "fptosi", "uitofp", "sitofp"]>];

  let BlockParams = "as-copies";
  let FloatTests = ["oeq", "une", "olt", "ole", "ogt", "oge"];
  let ConditionBits = 32;
  let NarrowAccesses = "never";
  let InlineMemoryBytes = 32;
  let NoLifetimes = true;
  let SlotsInEntry = true;
  let SlotAlign = 4;

  defvar stems = !filter(stem, LibmRoutines<[""]>.All, !and(!ne(stem, "roundeven"), !ne(stem, "exp10")));
  let Routines = Joined<stems, ["f", ""]>.All;
  let RenamedRoutines = [Renamed<Joined<stems, ["f64x"]>.All, Joined<stems, ["l"]>.All>];
  let LacksMemoryRoutines = true;
}
