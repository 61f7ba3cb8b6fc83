/* The op table as data. */
#include "dag/graph/ops.h"

#include <string.h>

/* The table's short words for traits. */
enum {
    BASE = TRAIT_BASE,
    DERIVED = TRAIT_DERIVED,
    INTERNAL = TRAIT_INTERNAL,
    UNIQUE = TRAIT_UNIQUE,
    EFFECT = TRAIT_CHAINED | TRAIT_UNIQUE,
    ROOT = TRAIT_ROOT | UNIQUE,
    ENDS = EFFECT | ROOT | TRAIT_TERMINATOR,
    ACCESSES = EFFECT | TRAIT_ATOMIC,
    CALLS = EFFECT | TRAIT_CROSSES,
    RETURNS = ENDS | TRAIT_CROSSES,
    CLEAR = TRAIT_SEEN_THROUGH,
    COMMUTES = TRAIT_COMMUTES,
    SHIFTS = TRAIT_SHIFTS,
    LIBM = TRAIT_LIBM
};

const struct op_info op_table[OP_FREE + 1] = {
#define LGL_OP(name, text, shape, op_class, detail, extension, traits, stem)                                           \
    {text, stem, SHAPE_##shape, CLASS_##op_class, DETAIL_##detail, EXTEND_##extension},
#include <legalize/ops.def>
#undef LGL_OP
};

const uint16_t op_traits[OP_FREE + 1] = {
#define LGL_OP(name, text, shape, op_class, detail, extension, traits, stem) traits,
#include <legalize/ops.def>
#undef LGL_OP
};

enum op op_named(const char *name, size_t length)
{
    enum op op = 0;
    while (op < OP_COUNT && (strncmp(op_table[op].name, name, length) != 0 || op_table[op].name[length]))
        op++;
    return op;
}

unsigned op_own_flags(enum op op)
{
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_TRUNC: return FLAG_NUW | FLAG_NSW;
    case OP_PTRADD: return FLAG_NUW | FLAG_NSW | FLAG_INBOUNDS;
    case OP_LSHR:
    case OP_ASHR:
    case OP_UDIV:
    case OP_SDIV: return FLAG_EXACT;
    case OP_OR: return FLAG_DISJOINT;
    case OP_ZEXT:
    case OP_UITOFP: return FLAG_NNEG;
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_ABS: return FLAG_EDGE_POISON;
    case OP_CALL:
    case OP_TAIL_CALL:
    case OP_FOREIGN:
    case OP_FOREIGN_PURE:
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: return FLAG_TAIL;
    default: return 0;
    }
}

bool has_integer_shape(enum op op)
{
    switch (op_table[op].shape) {
    case SHAPE_INT_UNARY:
    case SHAPE_INT_BINARY:
    case SHAPE_INT_TERNARY:
    case SHAPE_OVERFLOW:
    case SHAPE_CARRY:
    case SHAPE_GLUE_START:
    case SHAPE_GLUE_NEXT:
    case SHAPE_INT_COMPARE:
    case SHAPE_INT_TO_INT: return true;
    default: return false;
    }
}
