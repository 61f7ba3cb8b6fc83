/* Signatures: flat lists of value types with what the calling convention needs to know. They are uniqued, and
 * stay where they are for the context's life. A call's signature lists all its arguments, variadic ones too. */
#ifndef DAG_SIGNATURE_H
#define DAG_SIGNATURE_H

#include "dag/types/type.h"

typedef uint32_t signature_id; /* never 0 */

enum param_flag {
    PARAM_SIGNEXT = 1 << 0,
    PARAM_ZEROEXT = 1 << 1,
    PARAM_INREG = 1 << 2,
    PARAM_BYVAL = 1 << 3,   /* points at `size` bytes, of which the callee gets a copy */
    PARAM_SRET = 1 << 4,    /* points at `size` bytes for a result */
    PARAM_PADDING = 1 << 5, /* only fills a register or a stack slot */
    PARAM_NOEXT = 1 << 6,   /* a narrow integer that is known not to be extended */
    PARAM_STRUCT = 1 << 7,  /* the first value of one struct argument */
    PARAM_ARRAY = 1 << 8,   /* the same for an array */
    PARAM_MEMBER = 1 << 9,  /* a further value of that argument */
    PARAM_FLAGS = 2 * PARAM_MEMBER - 1,
    PARAM_GROUPING = PARAM_STRUCT | PARAM_ARRAY | PARAM_MEMBER
};

struct param {
    type_id type;
    uint32_t flags;
    uint32_t size, align; /* in bytes, for byval and sret; else 0 */
    uint32_t offset;      /* of a result in memory, unless all lie as in a plain struct; else 0 */
};

struct signature {
    const struct param *params, *results;
    uint32_t param_count, result_count;
    uint32_t fixed_count; /* the parameters before the ellipsis; all of them if there is none */
    uint32_t convention;  /* LLVM's number; 0 is C */
    bool variadic;
};

struct signature_table {
    VECTOR(const struct signature *) all;
    struct index index;
};

/* Copies what it keeps. */
signature_id signature_intern(lgl_context *context, const struct signature *signature);
/* A C signature with no flags. */
signature_id signature_of_types(lgl_context *context, const type_id *params, uint32_t param_count,
                                const type_id *results, uint32_t result_count);
void signature_table_free(lgl_context *context);

#endif
