// Released with 0.1: a target as a reproducer holds it. Later releases must accept this file unchanged.
class CarryStyle; def NoCarry : CarryStyle; def ValueCarry : CarryStyle; def GlueCarry : CarryStyle;
class Truth; def TruthOne : Truth; def TruthAllOnes : Truth;
class PairRule; def PairsAnywhere : PairRule; def PairsUnsplit : PairRule; def PairsEvenVariadic : PairRule; def PairsAlign128 : PairRule;
class Fill; def FillLow : Fill; def FillNaNBox : Fill; def FillHigh : Fill;
class Type<string s> { string Spelling = s; }
class Ops<list<string> n, list<Type> t> { list<string> Names = n; list<Type> Types = t; }
class Renamed<list<string> u, list<string> s> { list<string> Usual = u; list<string> Symbols = s; }
class Carrier<Type c, Type r, Fill f> { Type Carried = c; Type Register = r; Fill Position = f; }
class Target;
def target : Target {
  string Name = "small";
  string Triple = "";
  string CPU = "";
  string DataLayout = "";
  bit BigEndian = 0;
  int PointerBits = 16;
  int IntBits = 32;
  int CompareResultBits = 32;
  int AtomicBits = 0;
  int MaxAlign = 16;
  int IndirectArgumentBits = 0;
  int IndirectResultBits = 0;
  int IntegerRegisters = 0;
  int FloatRegisters = 0;
  CarryStyle Carry = GlueCarry;
  Truth ScalarTruth = TruthOne;
  Truth VectorTruth = TruthAllOnes;
  PairRule Pairs = PairsAnywhere;
  list<Type> Legal = [Type<"i16">, Type<"float">];
  list<Ops> Lacks = [Ops<["udiv", "sdiv", "urem", "srem"], []>, Ops<["fma"], [Type<"float">]>];
  list<Carrier> Carriers = [Carrier<Type<"half">, Type<"float">, FillLow>];
  list<string> Routines = ["__mulsi3"];
  list<Renamed> RenamedRoutines = [Renamed<["__udivhi3"],
    ["divide"]>];
}
