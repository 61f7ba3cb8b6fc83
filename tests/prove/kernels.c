/* The kernels, as patterns of text.
 *
 * $O is the operation and $T the type. With as many lanes, $B has one bit, $N half the bits, $W more bits, and $P
 * pointers. $L is a lane, and $I all the bits as one integer. $h is half the width, $l the last
 * lane, $a a list of lanes, $c one of constants, and $m a mask. Each of the words in {a|b} makes a kernel of its own.
 *
 * A kernel returns %r both sign- and zero-extended, which tests what the rule claims about the bits above it. */
#include "tests/prove/kernels.h"

#include <string.h>

enum requirement {
    ANY_TYPE = 0,
    SCALAR = 1 << 0,
    LANES = 1 << 1,
    TWO_BITS = 1 << 2,
    BYTES = 1 << 3,
    BYTE_PAIRS = 1 << 4,
    POWER_OF_TWO = 1 << 5,
    NARROW = 1 << 6,
    COUNTABLE = 1 << 7,
    FEW_INPUTS = 1 << 8, /* one operand of this width can be exhausted. It takes the place of NARROW */
    OVER_A_BYTE = 1 << 9,
    ONE_DIGIT_STEP = 1 << 10, /* two limbs of 16 bits at most, which keeps a row of many constants short */
    FOUR_BITS = 1 << 11,
    BYTE_LANES = 1 << 12,
    FOUR_LANES = 1 << 13,
    ONCE = 1 << 14 /* only i8, for a pattern that names its own types */
};

enum { MOST_COUNTED_BITS = 19 };

struct pattern {
    const char *ops;
    unsigned needs;
    const char *params, *body;
    char result, other; /* the letters of the types of %r and of %o, or 0 for none */
};

#define X "%x: $T"
#define XY "%x: $T, %y: $T"
#define XYZ "%x: $T, %y: $T, %z: $T"
#define TESTS "{eq|ne|ult|ule|ugt|uge|slt|sle|sgt|sge}"
#define FROM_HALVES "%x = {zext|sext} %a : $T\n%y = {zext|sext} %b : $T\n"
/* Poison where %y is too large, in the legalized form too. */
#define RISKY "%risky = shl %x, %y : $T\n"

static const struct pattern patterns[] = {
    {"add sub and or xor shl lshr ashr mul umulh smulh udiv sdiv urem srem umin umax smin smax uadd_sat sadd_sat "
     "usub_sat ssub_sat ushl_sat sshl_sat clmul",
     ANY_TYPE, XY, "%r = $O %x, %y : $T", 'T', 0},
    {"add sub and or xor udiv sdiv umin smax", SCALAR | TWO_BITS, "%a: $N, %b: $N", FROM_HALVES "%r = $O %x, %y : $T",
     'T', 0},
    {"mul", SCALAR | TWO_BITS | FEW_INPUTS, "%a: $N, %b: $N", FROM_HALVES "%r = $O %x, %y : $T", 'T', 0},
    {"mul", SCALAR | OVER_A_BYTE | FEW_INPUTS, X, "%r = $O %x, %x : $T", 'T', 0},
    {"umulo", SCALAR | OVER_A_BYTE | FEW_INPUTS, X, "%y = lshr %x, 3 : $T\n%r, %o = $O %x, %y : $T, $B", 'T', 'B'},
    /* Operands that only extend, moved by amounts of each length. */
    {"shl lshr ashr", SCALAR | OVER_A_BYTE, "%a: $N, %b: {i3|i4|i5}",
     "%x = {zext|sext} %a : $T\n%y = zext %b : $T\n%r = $O %x, %y : $T", 'T', 0},
    {"shl", SCALAR | OVER_A_BYTE, "%a: i5", "%x = zext %a : $T\n%r = $O %x, {3|4} : $T", 'T', 0},
    {"ashr", SCALAR | TWO_BITS, "%a: $N", "%x = sext %a : $T\n%r = $O %x, {1|$h} : $T", 'T', 0},
    {"ctpop ctlz cttz freeze", SCALAR | TWO_BITS, "%a: $N", "%x = {zext|sext} %a : $T\n%r = $O %x : $T", 'T', 0},
    /* A divisor for each way to divide by a constant, with limbs of 8 bits. */
    {"udiv sdiv urem srem", FOUR_BITS, X, "%r = $O %x, {3|7|6|-4|-5} : $T", 'T', 0},
    {"udiv sdiv", LANES | FOUR_BITS, X, "%y = build $c : $T\n%r = $O %x, %y : $T", 'T', 0},
    {"urem", SCALAR | OVER_A_BYTE | FEW_INPUTS | ONE_DIGIT_STEP, X, "%r = $O %x, {10|100|127|255|501} : $T", 'T', 0},
    {"udiv", SCALAR | OVER_A_BYTE | FEW_INPUTS | ONE_DIGIT_STEP, X, "%r = $O %x, {7|10|51|100|127|251|300|501} : $T",
     'T', 0},
    {"sdiv srem", SCALAR | OVER_A_BYTE | FEW_INPUTS | ONE_DIGIT_STEP, X, "%r = $O %x, {-100|64} : $T", 'T', 0},
    {"udiv", SCALAR | OVER_A_BYTE | FEW_INPUTS, X, "%r = $O %x, 100 : $T", 'T', 0},
    {"udiv_wide", TWO_BITS, XY, "%high = lshr %y, 1 : $T\n%odd = or %y, 1 : $T\n%r = $O %high, %x, %odd : $T", 'T', 0},
    {"add sub shl", SCALAR, XY, "%r = $O {nuw|nsw} %x, %y : $T", 'T', 0},
    {"lshr ashr", SCALAR, XY, "%r = $O exact %x, %y : $T", 'T', 0},
    {"add sub and or xor mul shl lshr ashr udiv sdiv urem srem", TWO_BITS, X, "%r = $O %x, {1|$h} : $T", 'T', 0},
    {"fshl fshr", POWER_OF_TWO, XYZ, "%r = $O %x, %y, %z : $T", 'T', 0},
    /* At other widths the amount takes a division. */
    {"fshl fshr", NARROW, XY, "%not = xor %x, -1 : $T\n%r = $O %x, %not, %y : $T", 'T', 0},
    {"fshl fshr", TWO_BITS, XY, "%r = $O %x, %y, {0|1|$h} : $T", 'T', 0},
    {"ctpop bitreverse", ANY_TYPE, X, "%r = $O %x : $T", 'T', 0},
    {"ctlz cttz abs", ANY_TYPE, X, "%r = $O {|edge_poison} %x : $T", 'T', 0},
    {"bswap", BYTE_PAIRS, X, "%r = $O %x : $T", 'T', 0},
    {"sext_low", TWO_BITS, X, "%r = $O %x bits {1|$h} : $T", 'T', 0},
    {"uaddo saddo usubo ssubo umulo smulo", ANY_TYPE, XY, "%r, %o = $O %x, %y : $T, $B", 'T', 'B'},
    {"add_carry sub_borrow", ANY_TYPE, XY ", %c: $B", "%r, %o = $O %x, %y, %c : $T, $B", 'T', 'B'},
    {"umul_fix smul_fix umul_fix_sat smul_fix_sat udiv_fix sdiv_fix udiv_fix_sat sdiv_fix_sat", TWO_BITS, XY,
     "%r = $O %x, %y scale {0|$h} : $T", 'T', 0},
    {"ucmp scmp", ANY_TYPE, XY, "%r = $O %x, %y : $W", 'W', 0},
    {"icmp", ANY_TYPE, XY, "%r = $O " TESTS " %x, %y : $B", 'B', 0},
    {"icmp", ANY_TYPE, X, "%r = $O {eq|ult|slt|sgt} %x, {0|-1} : $B", 'B', 0},
    {"icmp", SCALAR | TWO_BITS, "%a: $N, %b: $N", FROM_HALVES "%r = $O {eq|ult|slt} %x, %y : $B", 'B', 0},
    {"icmp_mask", ANY_TYPE, XY, "%r = $O {eq|ult|sge} %x, %y : $T", 'T', 0},
    {"select", ANY_TYPE, XY ", %c: $B", RISKY "%r = $O %c, {%risky, %y|%y, %risky} : $T", 'T', 0},
    {"select", LANES, XY ", %c: i1", "%r = $O %c, %x, %y : $T", 'T', 0},
    {"select", ANY_TYPE, XYZ, "%r = $O %z, %x, %y : $T", 'T', 0},
    {"freeze", ANY_TYPE, XY, RISKY "%frozen = $O %risky : $T\n%r = {and %frozen, 0|or %frozen, -1} : $T", 'T', 0},
    {"freeze", ANY_TYPE, X, "%r = $O %x : $T", 'T', 0},
    {"trunc", TWO_BITS, X, "%r = $O %x : $N", 'N', 0},
    {"zext sext", ANY_TYPE, X, "%r = $O %x : $W", 'W', 0},
    {"bitcast", LANES, X, "%r = $O %x : $I", 'I', 0},
    {"bitcast", LANES, "%x: $I", "%r = $O %x : $T", 'T', 0},
    {"ptradd", ANY_TYPE, X ", %p: $P", "%o = $O %p, %x : $P", 0, 'P'},
    {"ptrtoint", ANY_TYPE, "%p: $P", "%r = $O %p : $T", 'T', 0},
    {"inttoptr", ANY_TYPE, X, "%o = $O %x : $P", 0, 'P'},

    {"br_if", SCALAR, XYZ, "br_if %z, ^a, ^join(%y)\n^a:\nbr ^join(%x)\n^join(%r: $T):", 'T', 0},
    {"switch", SCALAR | TWO_BITS, XY,
     "switch %x, 1, -1, ^join(%y), ^a, ^join(%x)\n^a:\nbr ^join(0)\n^join(%r: $T):", 'T', 0},

    {"load", ANY_TYPE, "%p: ptr", "%r = $O %p align {1|4} : $T", 'T', 0},
    {"store", ANY_TYPE, X ", %p: ptr", "$O %p, %x align {1|4}", 0, 0},
    {"masked_load expand_load", LANES | BYTES, X ", %c: $B, %p: ptr", "%r = $O %p, %c, %x : $T", 'T', 0},
    {"masked_store compress_store", LANES | BYTES, X ", %c: $B, %p: ptr", "$O %p, %c, %x", 0, 0},
    {"gather", LANES, X ", %c: $B, %p: $P", "%r = $O %p, %c, %x : $T", 'T', 0},
    {"scatter", LANES, X ", %c: $B, %p: $P", "$O %p, %c, %x", 0, 0},

    {"build", LANES, "%a: $L, %b: $L", "%r = $O $a : $T", 'T', 0},
    {"extract", LANES, X, "%r = $O %x lane {0|$l} : $L", 'L', 0},
    {"insert", LANES, X ", %a: $L", "%r = $O %x, %a lane {0|$l} : $T", 'T', 0},
    {"extract_at", LANES, X ", %i: {i2|i19}", "%r = $O %x, %i : $L", 'L', 0},
    {"insert_at", LANES, X ", %a: $L, %i: {i2|i19}", "%r = $O %x, %a, %i : $T", 'T', 0},
    {"shuffle", LANES, XY, "%r = $O %x, %y mask [$m] : $T", 'T', 0},
    {"reduce", LANES, X, "%r = $O {add|and|or|xor|umin|umax|smin|smax} %x : $L", 'L', 0},
    {"reduce", LANES | NARROW, X, "%r = $O mul %x : $L", 'L', 0},
    /* Few enough bits to exhaust: a machine with no select picks its addresses from tables, which the solver finds
       hard. */
    {"compress", LANES, X ", %c: $B", "%not = xor %x, -1 : $T\n%r = $O %x, %c, %not : $T", 'T', 0},
    {"last_active", LANES, X ", %c: $B, %a: $L", "%r = $O %x, %c, %a : $L", 'L', 0},
#include "tests/prove/idiom_kernels.def"
#include "tests/prove/vector_kernels.def"
};

static bool regroups_floats(enum op op)
{
    return op == OP_FPEXT_LANES || op == OP_SITOFP_LANES || op == OP_FPTRUNC_PACK || op == OP_FPTOSI_PACK;
}

bool needs_kernels(enum op op)
{
    switch (op_table[op].shape) {
    case SHAPE_INT_UNARY:
    case SHAPE_INT_BINARY:
    case SHAPE_INT_TERNARY:
    case SHAPE_OVERFLOW:
    case SHAPE_CARRY:
    case SHAPE_INT_COMPARE:
    case SHAPE_INT_TO_INT: return true;
    case SHAPE_OWN:
        return op_table[op].op_class >= CLASS_LANEWISE && op_table[op].op_class <= CLASS_STRUCTURAL &&
               op != OP_REDUCE_ORDERED && op != OP_ADDRSPACECAST && !regroups_floats(op);
    default: return false;
    }
}

/* The requirement without which neither the solver nor the evaluator can settle it. */
static unsigned limit_of(enum op op)
{
    const char *name = op_table[op].name;
    if (strstr(name, "mul") || strstr(name, "div") || strstr(name, "rem"))
        return NARROW;
    return op == OP_CTPOP || op == OP_SUM_DIFFERENCES ? COUNTABLE : ANY_TYPE;
}

static bool lists(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static unsigned requirements_met(struct type type, uint32_t narrow_bits, uint32_t input_bits)
{
    /* Only a target with vectors has lanes of one byte here, and the solver takes its lanes one at a time. */
    uint32_t bits_at_once = type.lanes && type.bits != 8 ? type.lanes * type.bits : type.bits;
    return (type.lanes ? LANES : SCALAR) | (type.lanes && type.bits == 8 ? BYTE_LANES : 0) |
           (type.bits > 1 ? TWO_BITS : 0) | (type.bits % 8 ? 0 : BYTES) | (type.bits % 16 ? 0 : BYTE_PAIRS) |
           (type.bits & (type.bits - 1) ? 0 : POWER_OF_TWO) | (bits_at_once <= narrow_bits ? NARROW : 0) |
           (type.bits <= MOST_COUNTED_BITS ? COUNTABLE : 0) | (type.bits <= input_bits ? FEW_INPUTS : 0) |
           (type.bits > 8 ? OVER_A_BYTE : 0) | (type.bits <= 17 ? ONE_DIGIT_STEP : 0) |
           (type.bits >= 4 ? FOUR_BITS : 0) | (type.lanes == 4 ? FOUR_LANES : 0) |
           (!type.lanes && type.bits == 8 ? ONCE : 0);
}

static type_id widened(lgl_context *context, type_id type)
{
    return type_like(context, type, type_int(context, type_at(context, type)->bits + 7));
}

static type_id type_lettered(lgl_context *context, char letter, type_id id)
{
    struct type type = *type_at(context, id);
    switch (letter) {
    case 'B': return type_like(context, id, TYPE_I1);
    case 'N': return type_like(context, id, type_int(context, type.bits / 2));
    case 'W': return widened(context, id);
    case 'P': return type_like(context, id, TYPE_PTR);
    case 'D':
    case 'Q': return type_like(context, id, type_int(context, (uint64_t)type.bits * (letter == 'D' ? 2 : 4)));
    case 'K': return type_vector(context, type_int(context, type.bits / 2), 2 * (uint64_t)type.lanes);
    case 'H': return type_vector(context, type_int(context, 2 * (uint64_t)type.bits), 1);
    case 'M': return type_int(context, type.lanes);
    case 'L': return type.scalar;
    case 'I': return type_int(context, (uint64_t)type.bits * type.lanes);
    default: return id;
    }
}

static void add_placeholder(struct text *text, char letter, enum op op, type_id id)
{
    struct type type = *type_at(text->context, id);
    switch (letter) {
    case 'O': text_add(text, op_table[op].name); break;
    case 'h': text_format(text, "%u", type.bits / 2); break;
    case 'l': text_format(text, "%u", type.lanes - 1); break;
    case 'a':
        for (uint32_t i = 0; i < type.lanes; i++)
            text_format(text, "%s%s", i ? ", " : "", i % 3 == 2 ? "1" : i % 3 ? "%b" : "%a");
        break;
    case 'c':
        for (uint32_t i = 0; i < type.lanes; i++)
            text_format(text, "%s%d", i ? ", " : "", (int[]){7, -3, 1, 4}[i % 4]);
        break;
    case 'm':
        for (uint32_t i = 0; i < type.lanes; i++)
            text_format(text, i == 2 ? "%sundef" : "%s%u", i ? ", " : "",
                        type.lanes - 1 - i + (i % 2 ? 0 : type.lanes));
        break;
    default: text_add(text, type_name(text->context, type_lettered(text->context, letter, id))); break;
    }
}

static const char *fill_in(lgl_context *context, const char *pattern, enum op op, type_id type)
{
    struct text text = {.context = context};
    for (; *pattern; pattern++)
        if (*pattern == '$')
            add_placeholder(&text, *++pattern, op, type);
        else
            text_append(&text, pattern, 1);
    return text_string(&text);
}

/* The function's own brace is followed by a newline. */
static const char *find_alternatives(const char *text)
{
    const char *open = strchr(text, '{');
    return open && open[1] == '\n' ? strchr(open + 1, '{') : open;
}

static void add_alternatives(lgl_context *context, kernel_list *kernels, const char *text)
{
    const char *open = find_alternatives(text);
    if (!open) {
        SCRATCH_PUSH(context, *kernels, text);
        return;
    }
    const char *close = strchr(open, '}');
    for (const char *word = open + 1; word <= close; word += strcspn(word, "|}") + 1)
        add_alternatives(
            context, kernels,
            scratch_format(context, "%.*s%.*s%s", (int)(open - text), text, (int)strcspn(word, "|}"), word, close + 1));
}

static const char *kernel_text(lgl_context *context, const struct pattern *pattern, type_id type)
{
    const char *results = "";
    const char *ending = "ret";
    if (pattern->result) {
        const char *wide = type_name(context, widened(context, type_lettered(context, pattern->result, type)));
        results = scratch_format(context, "%s, %s", wide, wide);
        ending = scratch_format(
            context, "%%signed = sext %%r : %s\n%%unsigned = zext %%r : %s\nret %%signed, %%unsigned", wide, wide);
    }
    if (pattern->other) {
        results = scratch_format(context, "%s%s$%c", results, *results ? ", " : "", pattern->other);
        ending = scratch_format(context, "%s%s %%o", ending, pattern->result ? "," : "");
    }
    return scratch_format(context, "dag 1\nfunction @kernel(%s)%s%s {\n%s\n%s\n}\n", pattern->params,
                          *results ? " -> " : "", results, pattern->body, ending);
}

kernel_list kernels_for(lgl_context *context, enum op op, type_id type, uint32_t narrow_bits, uint32_t input_bits)
{
    kernel_list kernels = {0};
    unsigned met = requirements_met(*type_at(context, type), narrow_bits, input_bits);
    for (const struct pattern *pattern = patterns; pattern < patterns + COUNT_OF(patterns); pattern++)
        if (lists(pattern->ops, op_table[op].name) &&
            !((pattern->needs | (pattern->needs & FEW_INPUTS ? 0 : limit_of(op))) & ~met))
            add_alternatives(context, &kernels, fill_in(context, kernel_text(context, pattern, type), op, type));
    return kernels;
}
