/* The types, flags and detail of one operation. Most follow from the op table's shape; the rest are spelled out. */
#include "dag/text/words.h"
#include "dag/verify/checker.h"

enum { FLOAT_CLASSES = 0x3ff };

/* `count` operands of the first one's type, which is of this kind. */
static bool takes_alike(const struct checker *c, enum type_kind kind, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (in(c, i) != in(c, 0))
            return false;
    return is_kind(c, in(c, 0), kind);
}

static bool is_uniform(const struct checker *c, enum type_kind kind, uint32_t count)
{
    return has_counts(c, count, 1) && takes_alike(c, kind, count) && out(c, 0) == in(c, 0);
}

static bool converts(const struct checker *c, enum type_kind from, enum type_kind to)
{
    return has_counts(c, 1, 1) && is_kind(c, in(c, 0), from) && is_like(c, out(c, 0), to, in(c, 0));
}

static bool compares(const struct checker *c, enum type_kind kind)
{
    return has_counts(c, 2, 1) && takes_alike(c, kind, 2) && is_like(c, out(c, 0), KIND_INT, in(c, 0));
}

/* Two integers and `extra` more operands, to their type and one more result. */
static bool carries(const struct checker *c, uint32_t extra)
{
    return has_counts(c, 2 + extra, 2) && takes_alike(c, KIND_INT, 2) && out(c, 0) == in(c, 0) &&
           (!extra || in(c, 2) == out(c, 1));
}

static bool shifts_by_other_type(const struct checker *c)
{
    return op_is(c->operation.op, TRAIT_SHIFTS) && has_counts(c, 2, 1) && is_scalar(c, in(c, 0), KIND_INT) &&
           is_scalar(c, in(c, 1), KIND_INT) && out(c, 0) == in(c, 0);
}

static bool fits_shape(const struct checker *c, enum shape shape)
{
    type_id first = in(c, 0);
    bool keeps_float = is_kind(c, first, KIND_FLOAT) && out(c, 0) == first;
    switch (shape) {
    case SHAPE_OWN: return true;
    case SHAPE_INT_UNARY: return is_uniform(c, KIND_INT, 1);
    case SHAPE_INT_BINARY: return is_uniform(c, KIND_INT, 2) || shifts_by_other_type(c);
    case SHAPE_INT_TERNARY: return is_uniform(c, KIND_INT, 3);
    case SHAPE_FLOAT_UNARY: return is_uniform(c, KIND_FLOAT, 1);
    case SHAPE_FLOAT_BINARY: return is_uniform(c, KIND_FLOAT, 2);
    case SHAPE_FLOAT_TERNARY: return is_uniform(c, KIND_FLOAT, 3);
    case SHAPE_OVERFLOW:
    case SHAPE_CARRY: return carries(c, shape == SHAPE_CARRY) && is_like(c, out(c, 1), KIND_INT, first);
    case SHAPE_GLUE_START:
    case SHAPE_GLUE_NEXT: return carries(c, shape == SHAPE_GLUE_NEXT) && !lanes_of(c, first) && out(c, 1) == TYPE_GLUE;
    case SHAPE_INT_COMPARE:
        return compares(c, KIND_INT) || (op_table[c->operation.op].detail == DETAIL_INT_TEST && compares(c, KIND_PTR));
    case SHAPE_FLOAT_COMPARE: return compares(c, KIND_FLOAT);
    case SHAPE_INT_TO_INT: return converts(c, KIND_INT, KIND_INT);
    case SHAPE_INT_TO_FLOAT: return converts(c, KIND_INT, KIND_FLOAT);
    case SHAPE_FLOAT_TO_INT: return converts(c, KIND_FLOAT, KIND_INT);
    case SHAPE_FLOAT_TO_FLOAT: return converts(c, KIND_FLOAT, KIND_FLOAT);
    case SHAPE_FLOAT_SCALE: return has_counts(c, 2, 1) && keeps_float && is_like(c, in(c, 1), KIND_INT, first);
    case SHAPE_FREXP: return has_counts(c, 1, 2) && keeps_float && is_like(c, out(c, 1), KIND_INT, first);
    case SHAPE_FLOAT_PAIR: return has_counts(c, 1, 2) && keeps_float && out(c, 1) == first;
    }
    return false;
}

static const char *const shape_rules[] = {
    [SHAPE_INT_UNARY] = "takes an integer and gives its type",
    [SHAPE_INT_BINARY] = "takes two integers of one type and gives that type",
    [SHAPE_INT_TERNARY] = "takes three integers of one type and gives that type",
    [SHAPE_FLOAT_UNARY] = "takes a float and gives its type",
    [SHAPE_FLOAT_BINARY] = "takes two floats of one type and gives that type",
    [SHAPE_FLOAT_TERNARY] = "takes three floats of one type and gives that type",
    [SHAPE_OVERFLOW] = "takes two integers of one type and gives that type and an integer flag for each lane",
    [SHAPE_CARRY] = "takes two integers of one type and a flag for each lane, and gives those two types",
    [SHAPE_GLUE_START] = "takes two scalar integers of one type and gives that type and glue",
    [SHAPE_GLUE_NEXT] = "takes two scalar integers of one type and glue, and gives that type and glue",
    [SHAPE_INT_COMPARE] = "takes two integers of one type and gives an integer for each lane",
    [SHAPE_FLOAT_COMPARE] = "takes two floats of one type and gives an integer for each lane",
    [SHAPE_INT_TO_INT] = "takes an integer and gives an integer for each lane",
    [SHAPE_INT_TO_FLOAT] = "takes an integer and gives a float for each lane",
    [SHAPE_FLOAT_TO_INT] = "takes a float and gives an integer for each lane",
    [SHAPE_FLOAT_TO_FLOAT] = "takes a float and gives a float for each lane",
    [SHAPE_FLOAT_SCALE] = "takes a float and an integer for each lane, and gives the float's type",
    [SHAPE_FREXP] = "takes a float and gives its type and an integer for each lane",
    [SHAPE_FLOAT_PAIR] = "takes a float and gives its type twice",
};

void check_number(const struct checker *c, const char *what, uint32_t least, uint32_t most)
{
    uint32_t number = c->operation.detail;
    if (number < least || number > most)
        reject(c, "the %s of %s on %s must be from %u to %u, not %u", what, op_table[c->operation.op].name,
               type_name(c->context, in(c, 0)), least, most, number);
}

static void check_widths(const struct checker *c)
{
    uint32_t from = bits_of(c, in(c, 0)), to = bits_of(c, out(c, 0));
    switch (c->operation.op) {
    case OP_FPTRUNC_ROUND: check_number(c, "rounding mode", 0, 4); /* fall through */
    case OP_TRUNC:
    case OP_FPTRUNC: require(c, to < from, "gives a narrower type"); break;
    case OP_ZEXT:
    case OP_SEXT:
    case OP_FPEXT: require(c, to > from, "gives a wider type"); break;
    case OP_TO_BITS: require(c, to >= from, "gives an integer that holds all the float's bits"); break;
    case OP_FROM_BITS: require(c, to <= from, "takes an integer that holds all the float's bits"); break;
    case OP_BSWAP: require(c, from % (c->mode == VERIFY_FINISHED ? 16 : 8) == 0, "takes whole pairs of bytes"); break;
    case OP_UCMP:
    case OP_SCMP: require(c, to >= 2, "gives at least two bits"); break;
    case OP_SEXT_LOW: check_number(c, "bit count", 1, from); break;
    case OP_UMUL_FIX:
    case OP_UMUL_FIX_SAT:
    case OP_UDIV_FIX:
    case OP_UDIV_FIX_SAT: check_number(c, "scale", 0, from); break;
    case OP_SMUL_FIX:
    case OP_SMUL_FIX_SAT:
    case OP_SDIV_FIX:
    case OP_SDIV_FIX_SAT: check_number(c, "scale", 0, from - 1); break;
    case OP_IS_FPCLASS: check_number(c, "class mask", 0, FLOAT_CLASSES); break;
    default: break;
    }
}

static bool is_adding(enum op op)
{
    return op == OP_ADDC || op == OP_ADDE;
}

static bool is_subtracting(enum op op)
{
    return op == OP_SUBC || op == OP_SUBE;
}

static void check_glue_source(const struct checker *c)
{
    if (in(c, c->operation.count - 1) != TYPE_GLUE)
        return;
    enum op op = c->operation.op;
    enum op source = node_at(c->f, node_of(c->f, c->operation.in[c->operation.count - 1]))->op;
    if (source != OP_PARTS && (is_adding(op) != is_adding(source) || is_subtracting(op) != is_subtracting(source)))
        reject(c, "%s cannot take glue from %s", op_table[op].name, op_table[source].name);
}

static bool can_bitcast(const struct checker *c, type_id from, type_id to)
{
    if (is_kind(c, from, KIND_PTR) || is_kind(c, to, KIND_PTR))
        return type_at(c->context, from)->scalar == type_at(c->context, to)->scalar &&
               (from == to || lanes_of(c, from) + lanes_of(c, to) == 1);
    return bits_of(c, from) && total_bits_of(c, from) == total_bits_of(c, to);
}

static void check_select_or_cast(const struct checker *c)
{
    type_id first = in(c, 0), result = out(c, 0);
    switch (c->operation.op) {
    case OP_SELECT:
        require(c,
                has_counts(c, 3, 1) && (is_scalar(c, first, KIND_INT) || is_like(c, first, KIND_INT, result)) &&
                    is_value_type(c->context, result) && in(c, 1) == result && in(c, 2) == result,
                "takes an integer condition, whole or for each lane, and two values of the type that it gives");
        break;
    case OP_FREEZE:
        require(c, has_counts(c, 1, 1) && is_value_type(c->context, result) && first == result,
                "takes a value and gives its type");
        break;
    case OP_BITCAST:
        require(c, has_counts(c, 1, 1) && can_bitcast(c, first, result),
                "keeps the number of bits, and makes or takes no pointer");
        break;
    case OP_PTRADD:
        require(c,
                has_counts(c, 2, 1) && is_kind(c, first, KIND_PTR) && is_like(c, in(c, 1), KIND_INT, first) &&
                    result == first,
                "takes a pointer and an integer for each lane, and gives the pointer's type");
        break;
    case OP_PTRTOINT:
        require(c, converts(c, KIND_PTR, KIND_INT), "takes a pointer and gives an integer for each lane");
        break;
    case OP_INTTOPTR:
        require(c, converts(c, KIND_INT, KIND_PTR), "takes an integer and gives a pointer for each lane");
        break;
    case OP_ADDRSPACECAST:
        require(c, converts(c, KIND_PTR, KIND_PTR) && first != result,
                "takes a pointer and gives one in another address space for each lane");
        break;
    default: break;
    }
}

static void check_leaf(const struct checker *c)
{
    if (c->operation.op == OP_CONST || c->operation.op == OP_UNDEF)
        require(c, has_counts(c, 0, 1) && is_value_type(c->context, out(c, 0)), "takes nothing and gives a value");
    else
        require(c, has_counts(c, 0, 1) && is_scalar(c, out(c, 0), KIND_PTR), "takes nothing and gives one pointer");
}

static bool is_int_test(uint32_t test)
{
    uint32_t direction = test & TEST_NE;
    return test == TEST_EQ || test == TEST_NE ||
           (test <= TEST_SLE && (direction == TEST_LESS || direction == TEST_GREATER));
}

/* Why the detail names nothing of its kind, or NULL. */
static const char *detail_fault(const struct checker *c)
{
    const lgl_function *f = c->f;
    uint32_t detail = c->operation.detail;
    switch (op_table[c->operation.op].detail) {
    case DETAIL_NONE: return detail && c->operation.op != OP_PARTS ? "takes no detail" : NULL;
    case DETAIL_SYMBOL: return detail - 1 < f->module->symbols.count ? NULL : "needs a symbol of its module";
    case DETAIL_BLOCK: return detail && detail < f->blocks.count ? NULL : "needs a block other than the entry";
    case DETAIL_SIGNATURE: return detail - 1 < c->context->signatures.all.count ? NULL : "needs a signature";
    case DETAIL_INT_TEST: return is_int_test(detail) ? NULL : "needs an integer test";
    case DETAIL_FLOAT_TEST: return detail <= (TEST_UNORDERED | TEST_NE | TEST_EQ) ? NULL : "needs a float test";
    case DETAIL_OP: return detail < OP_COUNT ? NULL : "needs an operation to fold with";
    case DETAIL_MASK: return detail - 1 < f->blobs.count ? NULL : "needs a mask";
    case DETAIL_FOREIGN: return detail - 1 < f->blobs.count ? NULL : "needs a name";
    case DETAIL_VARIABLE: return detail - 1 < f->blobs.count ? NULL : "needs a variable";
    default: return NULL;
    }
}

/* A float's promises may stay on the integer operations that stand for it, so all but markers may have those. */
static void check_flags(const struct checker *c)
{
    enum op op = c->operation.op;
    bool is_marker = op_table[op].op_class == CLASS_LEAF || op == OP_ENTRY || op == OP_PARAMS;
    unsigned wrong = c->operation.flags & ~(op_own_flags(op) | (is_marker ? 0 : FLAGS_FAST_MATH));
    if (wrong)
        reject(c, "%s cannot have the flag %s", op_table[op].name, flag_name(wrong));
}

void check_operation(const struct checker *c)
{
    if ((unsigned)c->operation.op >= OP_COUNT)
        reject(c, "%u is not an operation", (unsigned)c->operation.op);
    const struct op_info *info = &op_table[c->operation.op];
    const char *fault = detail_fault(c);
    if (fault)
        reject(c, "%s %s", info->name, fault);
    if (c->operation.flags)
        check_flags(c);
    require(c, fits_shape(c, info->shape), shape_rules[info->shape]);
    if (info->shape != SHAPE_OWN) {
        check_widths(c);
    } else if (info->op_class == CLASS_LEAF) {
        check_leaf(c);
    } else if (info->op_class == CLASS_MEMORY) {
        check_memory_operation(c);
    } else if (info->op_class == CLASS_BOUNDARY) {
        check_boundary(c);
    } else {
        check_select_or_cast(c);
        check_vector_operation(c);
    }
    check_glue_source(c);
}
