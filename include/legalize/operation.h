/* Operations: the one description that is used to build a node, to read one, and to lower one without a graph. */
#ifndef LGL_OPERATION_H
#define LGL_OPERATION_H

#include <legalize/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Handles are numbers that == compares, and 0 is none. One of a deleted node, or of another function, is refused. */
typedef uint64_t lgl_value;
/* A node has the handle of its first result, if it has any. Any of its results names it too. */
typedef uint64_t lgl_node;
/* Blocks are numbered from 0, the function's entry, in the order of their making. */
typedef uint32_t lgl_block;

#define LGL_NO_BLOCK UINT32_MAX
#define LGL_UNDEFINED_LANE UINT32_MAX
/* The same, for callers in other languages. */
LGL_API lgl_block lgl_no_block(void);
LGL_API uint32_t lgl_undefined_lane(void);

/* <legalize/ops.def> lists the operations with their operands and results. Later releases add more at the end. */
typedef enum lgl_op {
#define LGL_OP(name, ...) LGL_OP_##name,
#include <legalize/ops.def>
#undef LGL_OP
    LGL_OP_COUNT
} lgl_op;

/* As in .dag text. NULL for a number that is no operation. */
LGL_API const char *lgl_op_name(lgl_op op);

/* Promises about an operation, as in LLVM. Ignoring one is always right. */
enum lgl_flag {
    LGL_FLAG_NUW = 1 << 0,
    LGL_FLAG_NSW = 1 << 1,
    LGL_FLAG_EXACT = 1 << 2,
    LGL_FLAG_DISJOINT = 1 << 3,
    LGL_FLAG_NNEG = 1 << 4,
    LGL_FLAG_INBOUNDS = 1 << 5,
    LGL_FLAG_EDGE_POISON = 1 << 6, /* ctlz and cttz of zero, abs of the least value */
    LGL_FLAG_TAIL = 1 << 7,        /* the callee touches nothing in this frame */
    LGL_FLAG_NNAN = 1 << 8,
    LGL_FLAG_NINF = 1 << 9,
    LGL_FLAG_NSZ = 1 << 10,
    LGL_FLAG_ARCP = 1 << 11,
    LGL_FLAG_CONTRACT = 1 << 12,
    LGL_FLAG_AFN = 1 << 13,
    LGL_FLAG_REASSOC = 1 << 14
};

/* A compare's test is the set of outcomes that make it true: "at most" is LGL_TEST_LESS | LGL_TEST_EQUAL. */
enum lgl_test {
    LGL_TEST_EQUAL = 1,
    LGL_TEST_GREATER = 2,
    LGL_TEST_LESS = 4,
    LGL_TEST_UNORDERED = 8, /* floats */
    LGL_TEST_SIGNED = 8     /* integers, with exactly one of GREATER and LESS */
};

typedef enum lgl_ordering {
    LGL_ORDERING_NONE = 0, /* not atomic */
    LGL_ORDERING_UNORDERED = 1,
    LGL_ORDERING_MONOTONIC = 2,
    LGL_ORDERING_ACQUIRE = 3,
    LGL_ORDERING_RELEASE = 4,
    LGL_ORDERING_ACQ_REL = 5,
    LGL_ORDERING_SEQ_CST = 6
} lgl_ordering;

/* What an atomic_rmw does. */
enum lgl_rmw {
    LGL_RMW_XCHG = 0,
    LGL_RMW_ADD = 1,
    LGL_RMW_SUB = 2,
    LGL_RMW_AND = 3,
    LGL_RMW_NAND = 4,
    LGL_RMW_OR = 5,
    LGL_RMW_XOR = 6,
    LGL_RMW_MAX = 7,
    LGL_RMW_MIN = 8,
    LGL_RMW_UMAX = 9,
    LGL_RMW_UMIN = 10,
    LGL_RMW_FADD = 11,
    LGL_RMW_FSUB = 12,
    LGL_RMW_FMAX = 13,
    LGL_RMW_FMIN = 14,
    LGL_RMW_UINC_WRAP = 15,
    LGL_RMW_UDEC_WRAP = 16,
    LGL_RMW_USUB_COND = 17,
    LGL_RMW_USUB_SAT = 18,
    LGL_RMW_FMAXIMUM = 19,
    LGL_RMW_FMINIMUM = 20
};

enum lgl_access_flag { LGL_ACCESS_VOLATILE = 1 << 0, LGL_ACCESS_SINGLE_THREAD = 1 << 1, LGL_ACCESS_WEAK = 1 << 2 };

/* How a memory operation touches memory. All zeros is a plain access with no known alignment. */
typedef struct lgl_access {
    uint64_t align;        /* in bytes */
    uint64_t source_align; /* of memcpy and memmove */
    uint32_t narrow_bytes; /* not 0: memory holds only this many bytes of the integer, which reads zero-extended */
    uint32_t flags;
    lgl_ordering ordering, failure_ordering;
} lgl_access;

/* Start from all zeros, and set what the operation takes:
 *
 *     const                   `data`: one lane's bits as uint64_t words, the lowest first; missing words are zero
 *     address                 `name`: the symbol
 *     block_address           `detail`: the block
 *     icmp, fcmp, their masks `detail`: LGL_TEST_*
 *     call, invoke, tail_call `detail`: the lgl_signature, which lists every argument
 *     memory operations       `access`; for atomic_rmw also `detail`: LGL_RMW_*
 *     reductions              `detail`: the lgl_op to fold with
 *     shuffle                 `data`: a uint32_t for each lane of the result, or LGL_UNDEFINED_LANE
 *     foreign, foreign_pure   `name`, which may not start with "lgl.", and any payload in `data`
 *     terminators             `successors`, whose arguments follow the terminator's own operands
 *     others                  `detail`: a lane, a scale or the like, where <legalize/ops.def> says so
 *
 * Chains, which order effects, are never among the operands or results. Glue is. */
typedef struct lgl_operation {
    lgl_op op;
    uint32_t flags;
    const lgl_value *operands;
    size_t operand_count;
    const lgl_type *types; /* of the results */
    size_t result_count;
    uint64_t detail;
    lgl_access access;
    const char *name;
    const void *data;
    size_t data_size; /* in bytes */
    const lgl_block *successors;
    size_t successor_count;
} lgl_operation;

#ifdef __cplusplus
}
#endif

#endif
