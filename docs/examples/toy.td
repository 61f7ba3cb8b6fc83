// A big-endian machine with 16-bit and 32-bit registers, single floats, a carry flag and no divider.
include "Target.td"

def toy : Target {
  let Legal = [i16, i32, float];
  let BigEndian = true;
  let PointerBits = 32;
  let Carry = GlueCarry;
  let Has = [Ops<["select", "mul", "bitcast"]>,
             Ops<["ctlz", "umulh"], [i32]>,
             Ops<["fadd", "fsub", "fmul", "fdiv", "fcmp", "fptosi", "sitofp"]>];
  let IndirectArgumentBits = 64;
  let Routines = IntegerRoutines<["si", "di"]>.All # FloatRoutines<["df"]>.All;
  let RenamedRoutines = [Renamed<["__udivsi3"], ["toy_divide"]>];
}
