// What every target description is written in. A description includes this file, or a built-in target's file, and
// has one def of class Target. Descriptions may use any other name for their own defs, so this file gains only fields.

// A type, by the name that it has in LLVM IR.
class Type<string spelling> {
  string Spelling = spelling;
}

class Integer<int width> : Type<"i" # width>;
class Vector<int lanes, Type lane> : Type<"<" # lanes # " x " # lane.Spelling # ">">;

foreach width = [8, 16, 32, 64, 128] in
  def i # width : Integer<width>;

foreach spelling = ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128", "ptr"] in
  def spelling : Type<spelling>;

def v16i8 : Vector<16, i8>;
def v8i16 : Vector<8, i16>;
def v4i32 : Vector<4, i32>;
def v2i64 : Vector<2, i64>;
def v4f32 : Vector<4, float>;
def v2f64 : Vector<2, double>;

defvar Vectors128 = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];

// Operations, by their names in .dag text, on some types. No types means all of them.
class Ops<list<string> names, list<Type> types = []> {
  list<string> Names = names;
  list<Type> Types = types;
}

defvar Division = ["udiv", "sdiv", "urem", "srem"];
defvar HighMultiply = ["umulh", "smulh"];
defvar Overflow = ["uaddo", "saddo", "usubo", "ssubo", "umulo", "smulo"];
defvar Transcendental = ["sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2",
                         "exp10", "log", "log2", "log10", "pow"];
defvar RarelyVectorized = !listconcat(Division, HighMultiply, Overflow, Transcendental,
                                      ["fptoui_sat", "fptosi_sat", "frem"]);

// How a wide addition passes its carry from one limb to the next.
class CarryStyle;
def NoCarry : CarryStyle;    // it compares the sum with an operand
def ValueCarry : CarryStyle; // in an integer
def GlueCarry : CarryStyle;  // in a flag, which the next instruction must take

// What a true compare holds.
class Truth;
def TruthOne : Truth;
def TruthAllOnes : Truth;

// Where an integer of two registers, or of 128 bits, goes among the arguments.
class PairRule;
def PairsAnywhere : PairRule;
def PairsUnsplit : PairRule;      // never half in registers, and aligned to its size on the stack
def PairsEvenVariadic : PairRule; // if variadic, it starts at an even register
def PairsAlign128 : PairRule;     // all is on the stack, and 128 bits are aligned to 16 bytes

// Where a float's bits are in the register that carries it.
class Fill;
def FillLow : Fill;
def FillNaNBox : Fill; // low, with ones above
def FillHigh : Fill;

// An illegal float that crosses calls in a legal type other than an integer.
class Carrier<Type carried, Type register, Fill fill = FillLow> {
  Type Carried = carried;
  Type Register = register;
  Fill Position = fill;
}

// Runtime routines that the target has under other symbols, one symbol for each usual name.
class Renamed<list<string> usual, list<string> symbols> {
  list<string> Usual = usual;
  list<string> Symbols = symbols;
}

class Target {
  string Name = ""; // if empty, the def's name

  // For the LLVM IR that is written. Empty ones are left as the input has them.
  string Triple = "";
  string CPU = "";
  string DataLayout = "";

  list<Type> Legal = [];
  bit BigEndian = false;
  int PointerBits = 32;
  int IntBits = 32;           // of C's int
  int CompareResultBits = 32; // what the float comparison routines return
  int AtomicBits = 0;         // the widest atomic access
  bit UnalignedAtomics = false; // they need no alignment
  int MaxAlign = 16;          // in bytes: no scalar is aligned to more
  list<int> SeparateSpaces = []; // address spaces that an ordinary pointer cannot reach
  CarryStyle Carry = NoCarry;
  Truth ScalarTruth = TruthOne;
  Truth VectorTruth = TruthAllOnes;

  // A target has every operation on its legal types, or if Has is set, the base set and those alone. Then it loses
  // what it Lacks, and on its vector types, VectorLacks.
  list<Ops> Has = ?;
  list<Ops> Lacks = [];
  list<string> VectorLacks = [];

  // Operations that a target has only if it says so, here or in Has, and that reach only a caller who knows them.
  list<Ops> Extras = [];
  // For LLVM IR: [operation, its first operand's type, intrinsic], or [operation, type, assembly, constraints].
  list<list<string>> Spellings = [];

  bit PrefersSize = false;            // a call to a shared routine beats inline code
  list<string> ShorterInVectors = []; // operations on several limbs that the vector unit does in fewer instructions
  int EarlyCompareBits = 0;           // in LLVM IR, a compare so long stops at limbs that decide it; 0: none does

  // The shape of the code.
  bit OneResult = false;
  bit NoSwitch = false;
  bit NoSelect = false;
  string BlockParams = "on-edges"; // or "as-copies", or "in-slots"
  list<string> IntTests = [];      // the compares that it has, such as "slt"; if empty, all
  list<string> FloatTests = [];
  int ConditionBits = 0;
  int ShiftCountBits = 0;
  int PointerOffsetBits = 0;
  string NarrowAccesses = "as-needed"; // or "fused", or "never"
  int InlineMemoryBytes = 0;
  bit NoLifetimes = false;
  int VaListBytes = 0;
  bit SlotsInEntry = false;
  int SlotAlign = 0;

  // How values cross calls, as clauses. If it is empty, or one of the next six is set after it, those stand for it.
  list<string> Convention = [];

  // Illegal scalars that are wider than this go by pointer. With 0, none do.
  int IndirectArgumentBits = 0;
  int IndirectResultBits = 0;
  PairRule Pairs = PairsAnywhere;
  int IntegerRegisters = 0; // for arguments; only Pairs needs these two
  int FloatRegisters = 0;
  list<Carrier> Carriers = [];

  list<string> Routines = [];
  list<Renamed> RenamedRoutines = [];
  list<list<string>> RoutineConventions = []; // each is LLVM's number for a convention, and the symbols that have it
  bit LacksMemoryRoutines = false;            // memcpy, memmove and memset
}

// Families of routine names, each in its field All. libgcc's modes are qi, hi, si, di and ti for integers of 8 to 128
// bits, and hf, bf, sf, df, xf, tf and if for half, bfloat, float, double, x86_fp80, fp128 and ppc_fp128.

// Each head with each tail, and then the ending.
class Joined<list<string> heads, list<string> tails, string ending = ""> {
  list<string> All = !if(!empty(heads), [],
                         !foreach(tail, tails, !head(heads) # tail # ending)
                           # Joined<!tail(heads), tails, ending>.All);
}

class IntegerRoutines<list<string> modes> : Joined<["__mul", "__div", "__udiv", "__mod", "__umod"], modes, "3">;

class FloatRoutines<list<string> modes> {
  list<string> All = Joined<["__add", "__sub", "__mul", "__div"], modes, "3">.All
                   # Joined<["__eq", "__ne", "__lt", "__le", "__gt", "__ge", "__unord"], modes, "2">.All;
}

class PowiRoutines<list<string> modes> : Joined<["__powi"], modes, "2">;

// From each narrow float to each wide one, and back.
class ResizeRoutines<list<string> narrow, list<string> wide> {
  list<string> All = Joined<Joined<["__extend"], narrow>.All, wide, "2">.All
                   # Joined<Joined<["__trunc"], wide>.All, narrow, "2">.All;
}

// From each float to each integer, signed and unsigned, and back.
class ConversionRoutines<list<string> floats, list<string> integers> {
  list<string> All = Joined<Joined<["__fix", "__fixuns"], floats>.All, integers>.All
                   # Joined<Joined<["__float", "__floatun"], integers>.All, floats>.All;
}

// The suffixes are "f" for float, "" for double, and "f64x", "f128" and "ibm128" for x86_fp80, fp128 and ppc_fp128.
class LibmRoutines<list<string> suffixes> {
  defvar stems = Transcendental # ["fmod", "sqrt", "fma", "floor", "ceil", "trunc", "round", "roundeven", "rint",
                                   "nearbyint", "frexp", "ldexp"];
  list<string> All = !if(!empty(suffixes), [],
                         !foreach(stem, stems, stem # !head(suffixes)) # LibmRoutines<!tail(suffixes)>.All);
}

// libm for the float that is C's long double: sinl for sinf128, say.
class LongDouble<string suffix> : Renamed<LibmRoutines<[suffix]>.All, LibmRoutines<["l"]>.All>;

// What a runtime in the style of compiler-rt has for float, double and fp128, with libm for the first two.
class SoftFloatRoutines<list<string> integers> {
  defvar floats = ["sf", "df", "tf"];
  list<string> All = !listconcat(FloatRoutines<floats>.All, PowiRoutines<floats>.All,
                                 ResizeRoutines<["sf"], ["df"]>.All, ResizeRoutines<["sf", "df"], ["tf"]>.All,
                                 ConversionRoutines<floats, integers>.All, LibmRoutines<["f", ""]>.All);
}
