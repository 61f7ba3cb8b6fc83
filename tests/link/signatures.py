"""Random signatures in LLVM IR, as a module of callers and a module of callees.

Caller k takes its arguments from @given. Its callee copies them to @seen and returns a value from @given, which the
caller copies there too. So what arrives can be compared, byte by byte, with what another pair of modules delivers."""

import random
import re
from dataclasses import dataclass

ROOM = 1024
FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128}
SCALARS = ["i1", "i8", "i16", "i32", "i64", "i64", "i128", "i128", "half", "float", "double", "fp128"]
LANES = ["i1", "i8", "i16", "i32", "i64", "half", "float", "double"]


@dataclass(frozen=True)
class Value:
    type: str
    leaves: tuple[tuple[str, str], ...]  # each one's indices in an aggregate, and its type

    @staticmethod
    def plain(name: str) -> "Value":
        return Value(name, (("", name),))


@dataclass(frozen=True)
class Signature:
    params: tuple[Value, ...]
    result: Value

    def __str__(self) -> str:
        return f"{self.result.type} ({', '.join(param.type for param in self.params)})"


# On AVR these go on the stack, and their last byte is the one that LLVM would keep in Z.
ODD_BYTES = [Signature((Value.plain("i64"), Value.plain(name)), Value.plain("i8")) for name in ("i88", "i104")]


def draw_leaf(dice: random.Random) -> str:
    kind = dice.random()
    if kind < 0.5:
        return dice.choice(SCALARS)
    if kind < 0.65:
        return f"i{dice.randint(2, 200)}"
    return f"<{dice.choice([1, 2, 2, 3, 4, 4, 5, 7, 8, 9, 12, 16, 17])} x {dice.choice(LANES)}>"


def draw_value(dice: random.Random) -> Value:
    kind = dice.random()
    if kind < 0.7:
        return Value.plain(draw_leaf(dice))
    count = dice.randint(1, 4)
    if kind < 0.8:
        leaf = draw_leaf(dice)
        return Value(f"[{count} x {leaf}]", tuple((f"{i}", leaf) for i in range(count)))
    leaves = [draw_leaf(dice) for _ in range(count)] if kind < 0.94 else [draw_leaf(dice)] * count
    if count > 2 and dice.random() < 0.4:
        nested = "{" + leaves[0] + ", {" + ", ".join(leaves[1:]) + "}}"
        return Value(nested, (("0", leaves[0]), *((f"1, {i}", leaf) for i, leaf in enumerate(leaves[1:]))))
    return Value("{" + ", ".join(leaves) + "}", tuple((f"{i}", leaf) for i, leaf in enumerate(leaves)))


def shape(leaf: str) -> tuple[int, str]:
    vector = re.fullmatch(r"<(\d+) x (\w+)>", leaf)
    return (int(vector[1]), vector[2]) if vector else (0, leaf)


def stored(leaf: str) -> tuple[str, int]:
    """The type of whole bytes that holds it in memory, and its size."""
    lanes, lane = shape(leaf)
    bits = FLOAT_BITS.get(lane) or (int(lane[1:]) + 7) // 8 * 8
    return (f"<{lanes} x i{bits}>" if lanes else f"i{bits}"), max(lanes, 1) * bits // 8


def draw(dice: random.Random) -> Signature:
    """A few plain values come first, so that the others meet the end of the registers."""
    plain = [dice.choice(["i32", "i64"])] * dice.randint(0, 7) + [dice.choice(["float", "double"])] * dice.randint(0, 8)
    params = [Value.plain(name) for name in plain[: dice.choice([0, 4, 8, 16])]]
    params += [draw_value(dice) for _ in range(dice.randint(1, 3))]
    params += [Value.plain(name) for name in dice.sample(["i32", "i64", "float", "double"], 2)]
    signature = Signature(tuple(params), draw_value(dice))
    size = sum(stored(leaf)[1] for value in (*params, signature.result) for _, leaf in value.leaves)
    return signature if size < ROOM else draw(dice)


class Body:
    """The instructions of one function, which walk through the two buffers."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.offsets = {"@given": 0, "@seen": 0}

    def add(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def place(self, buffer: str, leaf: str) -> str:
        self.offsets[buffer] += stored(leaf)[1]
        return f"ptr getelementptr (i8, ptr {buffer}, i16 {self.offsets[buffer] - stored(leaf)[1]}), align 1"

    def cast(self, name: str, source: str, to: str, resize: str) -> str:
        is_float = shape(source)[1] in FLOAT_BITS or shape(to)[1] in FLOAT_BITS
        return self.add(f"{'bitcast' if is_float or source == to else resize} {source} {name} to {to}")

    def load(self, value: Value) -> str:
        whole = "poison"
        for indices, leaf in value.leaves:
            name = self.cast(self.add(f"load {stored(leaf)[0]}, {self.place('@given', leaf)}"), stored(leaf)[0], leaf,
                             "trunc")
            whole = self.add(f"insertvalue {value.type} {whole}, {leaf} {name}, {indices}") if indices else name
        return whole

    def store(self, value: Value, whole: str) -> None:
        for indices, leaf in value.leaves:
            name = self.add(f"extractvalue {value.type} {whole}, {indices}") if indices else whole
            name = self.cast(name, leaf, stored(leaf)[0], "zext")
            self.lines.append(f"store {stored(leaf)[0]} {name}, {self.place('@seen', leaf)}")


def modules(signatures: list[Signature]) -> tuple[str, str, str]:
    """Callers, callees, and callers that make no call, which therefore show what should be seen."""
    head = f"@given = external global [{ROOM} x i8]\n@seen = external global [{ROOM} x i8]\n"
    callers = callees = direct = head
    for k, signature in enumerate(signatures):
        caller, callee, result = Body(), Body(), signature.result
        names = [caller.load(param) for param in signature.params]
        alone = Body()
        for value in (*signature.params, result):
            alone.store(value, alone.load(value))
        for i, param in enumerate(signature.params):
            callee.store(param, f"%a{i}")
        callee.offsets["@given"], caller.offsets["@seen"] = caller.offsets["@given"], callee.offsets["@seen"]
        callee.lines.append(f"ret {result.type} {callee.load(result)}")
        arguments = ", ".join(f"{param.type} {name}" for param, name in zip(signature.params, names))
        caller.store(result, caller.add(f"call {result.type} @f{k}({arguments})"))
        params = ", ".join(f"{param.type} %a{i}" for i, param in enumerate(signature.params))
        prototype = f"{result.type} @f{k}({params})"
        callees += f"define {prototype} {{\n" + "\n".join(callee.lines) + "\n}\n"
        callers += f"declare {prototype}\ndefine void @k{k}() {{\n" + "\n".join(caller.lines) + "\nret void\n}\n"
        direct += f"define void @k{k}() {{\n" + "\n".join(alone.lines) + "\nret void\n}\n"
    return callers, callees, direct


def driver(count: int) -> str:
    """Prints a hash of what each caller leaves. No float among the bytes is a NaN, which a machine might change."""
    names = ", ".join(f"k{k}" for k in range(count))
    return f"""#include <stdio.h>
typedef void kernel(void);
kernel {names};
static kernel *const kernels[] = {{{names}}};
unsigned char given[{ROOM}], seen[{ROOM}];
int main(void) {{
    for (unsigned i = 0; i < {ROOM}; i++) given[i] = (i * 37 + i / 7) % 0x70 | (i % 3 ? 0 : 0x80);
    for (unsigned k = 0; k < {count}; k++) {{
        unsigned long hash = 0;
        kernels[k]();
        for (unsigned i = 0; i < {ROOM}; i++) hash = (hash * 33 + seen[i]) & 0xffffffff, seen[i] = 0;
        printf("%lx\\n", hash);
    }}
    return 0;
}}
"""


def variadic_modules() -> tuple[str, str, int]:
    """Caller k passes some words, a wide integer and one more word, and gives 1 if its callee finds the last two."""
    callers = callees = ""
    cases = [(f"i{bits}", before) for bits in (64, 96, 128) for before in range(9)]
    for k, (wide, before) in enumerate(cases):
        value = 0x123456789ABCDEF0FEDCBA9876543210 % 2 ** int(wide[1:])
        callers += (f"declare i32 @f{k}(i32, ...)\ndefine i32 @k{k}() {{\n"
                    f"%r = call i32 (i32, ...) @f{k}(i32 0, {'i32 1, ' * before}{wide} {value}, i32 77)\n"
                    "ret i32 %r\n}\n")
        callees += (f"define i32 @f{k}(i32 %first, ...) {{\n%list = alloca [32 x i8], align 8\n"
                    "call void @llvm.va_start(ptr %list)\n" + "va_arg ptr %list, i32\n" * before +
                    f"%x = va_arg ptr %list, {wide}\n%y = va_arg ptr %list, i32\n%a = icmp eq {wide} %x, {value}\n"
                    "%b = icmp eq i32 %y, 77\n%both = and i1 %a, %b\n%r = zext i1 %both to i32\nret i32 %r\n}\n")
    return callers, callees, len(cases)


def variadic_driver(count: int) -> str:
    calls = "".join(f'int32_t k{k}(void); if (!k{k}()) puts("case {k} is wrong");' for k in range(count))
    return f'#include <stdint.h>\n#include <stdio.h>\nint main(void) {{ {calls} puts("done"); return 0; }}'
