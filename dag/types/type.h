/* The type table, and its value types. They are uniqued, so equal types have equal ids; the common ones have fixed ids.
 * A graph holds no others. For those, see composite.h. */
#ifndef DAG_TYPE_H
#define DAG_TYPE_H

#include "dag/support/memory.h"

typedef uint32_t type_id;

enum {
    TYPE_NONE = 0, /* of a node with no result; ids 1 to 128 are the integers of that width */
    TYPE_I1 = 1,
    TYPE_I8 = 8,
    TYPE_I16 = 16,
    TYPE_I32 = 32,
    TYPE_I64 = 64,
    TYPE_I128 = 128,
    TYPE_HALF,
    TYPE_BFLOAT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_X86_FP80,
    TYPE_FP128,
    TYPE_PPC_FP128, /* as a constant's bits, the low word is the larger double */
    TYPE_PTR,
    TYPE_CHAIN,
    TYPE_GLUE,
    TYPE_FIXED_COUNT
};

enum { ADDRESS_SPACES = 1 << 24 };

/* A vector has the kind of its lanes. */
enum type_kind { KIND_NONE, KIND_INT, KIND_FLOAT, KIND_PTR, KIND_CHAIN, KIND_GLUE, KIND_COMPOSITE };

struct type {
    enum type_kind kind;
    uint32_t bits;  /* of a scalar or of one lane; 0 for a pointer, whose width is the target's */
    uint32_t lanes; /* 0 for a scalar */
    type_id scalar; /* the lane's type, or this one */
    union {
        uint32_t space;     /* a pointer's address space */
        uint32_t composite; /* its place in `composites` */
    };
};

struct type_table {
    VECTOR(struct type) all; /* moves when a type is made */
    struct index index;
    uint32_t tag;                        /* in the handles of its types; never 0 */
    void (*on_new)(lgl_target *learner); /* if set, hears of each new value type */
    lgl_target *learner;

    VECTOR(struct composite) composites;
    VECTOR(struct edge) edges; /* edge n is at n - 1 */
    struct index composite_index;
    type_id first_changed; /* the composites that are out of the index while merges cascade */
    bool may_hold_twins;   /* a refinement may have left equal cycles apart */
    uint64_t last_mark;
    uint64_t wasted_steps; /* of comparisons that found a difference, since all twins were last merged */
};

/* The fields of a binary float. x86_fp80 alone stores its leading bit, just above the fraction. */
struct float_format {
    unsigned exponent_bits, fraction_bits;
    bool stores_leading_bit;
};

void type_table_init(lgl_context *context);
void type_table_free(lgl_context *context);

/* These fail beyond the limits, and for a width, lane count or lane type that makes no sense. */
type_id type_wide_int(lgl_context *context, uint64_t bits);
type_id type_vector(lgl_context *context, type_id lane, uint64_t lanes);
type_id type_pointer(lgl_context *context, uint32_t space);

static inline type_id type_int(lgl_context *context, uint64_t bits)
{
    return bits - 1 < TYPE_I128 ? (type_id)bits : type_wide_int(context, bits);
}

/* `scalar`, or a vector of it with as many lanes as `shape` has. */
type_id type_like(lgl_context *context, type_id shape, type_id scalar);

/* Of a scalar float other than ppc_fp128. */
struct float_format type_float_format(type_id type);

/* As LLVM spells it, in the scratch arena. */
const char *type_name(lgl_context *context, type_id type);
/* Reads a type's name at *cursor and moves past it. Returns TYPE_NONE, without moving, if none is there. */
type_id type_parse(lgl_context *context, const char **cursor);

#endif
