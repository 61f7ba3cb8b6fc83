/* The columns of the op table (include/legalize/ops.def), and the flags and details that nodes carry. */
#ifndef DAG_OPS_H
#define DAG_OPS_H

#include "dag/support/memory.h"

enum op {
#define LGL_OP(name, ...) OP_##name,
#include <legalize/ops.def>
#undef LGL_OP
    OP_COUNT,
    OP_RESULT = OP_COUNT, /* not an operation: the slot of a node's second or later result */
    OP_FREE               /* nor this: an empty slot */
};

/* Operand and result types. T is the first operand's type; every type in a row has the same number of lanes. */
enum shape {
    SHAPE_OWN, /* as the table's comment says */
    SHAPE_INT_UNARY,
    SHAPE_INT_BINARY,
    SHAPE_INT_TERNARY,
    SHAPE_FLOAT_UNARY,
    SHAPE_FLOAT_BINARY,
    SHAPE_FLOAT_TERNARY,
    SHAPE_OVERFLOW,      /* (T, T) to (T, integer) */
    SHAPE_CARRY,         /* (T, T, integer) to (T, that integer type) */
    SHAPE_GLUE_START,    /* (T, T) to (T, glue) */
    SHAPE_GLUE_NEXT,     /* (T, T, glue) to (T, glue) */
    SHAPE_INT_COMPARE,   /* (T, T) to integer */
    SHAPE_FLOAT_COMPARE, /* (T, T) to integer */
    SHAPE_INT_TO_INT,
    SHAPE_INT_TO_FLOAT,
    SHAPE_FLOAT_TO_INT,
    SHAPE_FLOAT_TO_FLOAT,
    SHAPE_FLOAT_SCALE, /* (T, integer) to T */
    SHAPE_FREXP,       /* T to (T, integer) */
    SHAPE_FLOAT_PAIR   /* T to (T, T) */
};

enum op_class { CLASS_LEAF, CLASS_LANEWISE, CLASS_REDUCTION, CLASS_STRUCTURAL, CLASS_MEMORY, CLASS_BOUNDARY };

/* What a node's `detail` holds. */
enum detail_kind {
    DETAIL_NONE,
    DETAIL_BITS, /* a constant: see constant_words */
    DETAIL_NUMBER,
    DETAIL_SYMBOL,
    DETAIL_BLOCK,
    DETAIL_SIGNATURE,
    DETAIL_ACCESS,
    DETAIL_INT_TEST,
    DETAIL_FLOAT_TEST,
    DETAIL_MASK,    /* a blob of lane numbers: see shuffle_mask */
    DETAIL_OP,      /* an `enum op` */
    DETAIL_FOREIGN, /* a blob: a terminated name, then the payload */
    DETAIL_VARIABLE /* a blob that says which source variable, and which piece of it */
};

/* What the bits above a narrow value hold. As knowledge, ZERO and SIGN can both be true. In the op table: what the
 * operands need for the operation to work in a wider type; NONE where no extension is enough. */
enum extension { EXTEND_ANY = 0, EXTEND_ZERO = 1, EXTEND_SIGN = 2, EXTEND_BOTH = 3, EXTEND_NONE = 4 };

enum trait {
    TRAIT_BASE = 1 << 0,       /* every target has it, for its scalars */
    TRAIT_DERIVED = 1 << 1,    /* no target has it */
    TRAIT_INTERNAL = 1 << 2,   /* never in a graph outside the engine */
    TRAIT_UNIQUE = 1 << 3,     /* never merged by CSE */
    TRAIT_CHAINED = 1 << 4,    /* takes a chain first and, unless it ends a block, gives one last */
    TRAIT_TERMINATOR = 1 << 5, /* ends a block */
    TRAIT_COMMUTES = 1 << 6,
    TRAIT_SHIFTS = 1 << 7,       /* its second operand is an amount */
    TRAIT_LIBM = 1 << 8,         /* its routine is named as in libm, not as in libgcc */
    TRAIT_ROOT = 1 << 9,         /* it is needed even if nothing uses it */
    TRAIT_ATOMIC = 1 << 10,      /* one access to one value, which its ordering may make atomic */
    TRAIT_CROSSES = 1 << 11,     /* its values cross between functions, by a calling convention */
    TRAIT_SEEN_THROUGH = 1 << 12 /* a cast or an extract of it may fold */
};

struct op_info {
    const char *name, *routine_stem;
    uint8_t shape, op_class, detail, extension;
};

/* Any slot's op may index it: OP_RESULT and OP_FREE have empty rows. */
extern const struct op_info op_table[OP_FREE + 1];
/* The column that every node reads stands apart, so that it is dense. */
extern const uint16_t op_traits[OP_FREE + 1];

static inline bool op_is(enum op op, unsigned traits)
{
    return op_traits[op] & traits;
}

/* Whether its shape says that no operand or result is a float. */
bool has_integer_shape(enum op op);

/* OP_COUNT if there is none. */
enum op op_named(const char *name, size_t length);

/* Promises about a node, as in LLVM. Dropping one is always right. */
enum node_flag {
    FLAG_NUW = 1 << 0,
    FLAG_NSW = 1 << 1,
    FLAG_EXACT = 1 << 2,
    FLAG_DISJOINT = 1 << 3,
    FLAG_NNEG = 1 << 4,
    FLAG_INBOUNDS = 1 << 5,
    FLAG_EDGE_POISON = 1 << 6, /* ctlz and cttz of zero, abs of the least value */
    FLAG_TAIL = 1 << 7,        /* the callee touches nothing in this frame */
    FLAG_NNAN = 1 << 8,
    FLAG_NINF = 1 << 9,
    FLAG_NSZ = 1 << 10,
    FLAG_ARCP = 1 << 11,
    FLAG_CONTRACT = 1 << 12,
    FLAG_AFN = 1 << 13,
    FLAG_REASSOC = 1 << 14,
    FLAGS_FAST_MATH = 0x7f << 8
};

/* The flags that an operation may have, apart from FLAGS_FAST_MATH. */
unsigned op_own_flags(enum op op);

/* A test is the set of outcomes that make it true. The float tests, 0 to 15, have LLVM's numbers. */
enum test {
    TEST_EQUAL = 1,
    TEST_GREATER = 2,
    TEST_LESS = 4,
    TEST_UNORDERED = 8, /* floats */
    TEST_SIGNED = 8,    /* integers, with exactly one of GREATER and LESS */
    TEST_EQ = TEST_EQUAL,
    TEST_NE = TEST_GREATER | TEST_LESS,
    TEST_UGT = TEST_GREATER,
    TEST_UGE = TEST_GREATER | TEST_EQUAL,
    TEST_ULT = TEST_LESS,
    TEST_ULE = TEST_LESS | TEST_EQUAL,
    TEST_SGT = TEST_SIGNED | TEST_UGT,
    TEST_SGE = TEST_SIGNED | TEST_UGE,
    TEST_SLT = TEST_SIGNED | TEST_ULT,
    TEST_SLE = TEST_SIGNED | TEST_ULE
};

/* The same test with its operands exchanged. */
static inline unsigned test_swapped(unsigned test)
{
    return (test & ~(unsigned)TEST_NE) | (test & TEST_GREATER) << 1 | (test & TEST_LESS) >> 1;
}

enum ordering {
    ORDERING_NONE,
    ORDERING_UNORDERED,
    ORDERING_MONOTONIC,
    ORDERING_ACQUIRE,
    ORDERING_RELEASE,
    ORDERING_ACQ_REL,
    ORDERING_SEQ_CST
};

enum rmw {
    RMW_XCHG,
    RMW_ADD,
    RMW_SUB,
    RMW_AND,
    RMW_NAND,
    RMW_OR,
    RMW_XOR,
    RMW_MAX,
    RMW_MIN,
    RMW_UMAX,
    RMW_UMIN,
    RMW_FADD,
    RMW_FSUB,
    RMW_FMAX,
    RMW_FMIN,
    RMW_UINC_WRAP,
    RMW_UDEC_WRAP,
    RMW_USUB_COND,
    RMW_USUB_SAT,
    RMW_FMAXIMUM,
    RMW_FMINIMUM,
    RMW_COUNT
};

/* A memory operation's detail. Start from `{.detail = 0}` or a node's, so that the spare bits are zero. */
union access {
    uint32_t detail;
    struct {
        unsigned align_log2 : 6;
        unsigned source_align_log2 : 6; /* memcpy and memmove */
        /* Not 0: memory holds only 1 << (narrow - 1) bytes of this integer. They are zero-extended when read. */
        unsigned narrow : 4;
        unsigned is_volatile : 1;
        unsigned ordering : 3, failure_ordering : 3;
        unsigned single_thread : 1;
        unsigned weak : 1;
        unsigned rmw : 5;
        /* The integer that is loaded holds several lanes, so a byte that is poison spoils no other. */
        unsigned has_lanes : 1;
    };
};

/* The bytes that a narrow access touches, or 0. */
static inline unsigned narrow_bytes(union access access)
{
    return access.narrow ? 1U << (access.narrow - 1) : 0;
}

#endif
