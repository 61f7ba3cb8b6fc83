/* Signatures: flat lists of parameters and results, with what a calling convention needs to know about each. */
#ifndef LGL_SIGNATURE_H
#define LGL_SIGNATURE_H

#include <legalize/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Valid for the life of the context that made it. Equal signatures have equal handles; a failed call returns 0. */
typedef uint64_t lgl_signature;

enum lgl_param_flag {
    LGL_PARAM_SIGNEXT = 1 << 0,
    LGL_PARAM_ZEROEXT = 1 << 1,
    LGL_PARAM_INREG = 1 << 2,
    LGL_PARAM_BYVAL = 1 << 3,   /* points at `size` bytes, of which the callee gets a copy */
    LGL_PARAM_SRET = 1 << 4,    /* points at `size` bytes for a result */
    LGL_PARAM_PADDING = 1 << 5, /* only fills a register or a stack slot */
    LGL_PARAM_NOEXT = 1 << 6,   /* a narrow integer that is known not to be extended */
    LGL_PARAM_STRUCT = 1 << 7,  /* the first value of one struct argument, which some conventions keep together */
    LGL_PARAM_ARRAY = 1 << 8,   /* the same for an array */
    LGL_PARAM_MEMBER = 1 << 9,  /* a further value of that argument */
    LGL_PARAM_OFFSET = 1 << 30  /* a result that lies `size` bytes into the memory of them all, unlike a plain member */
};

/* A parameter or a result. */
typedef struct lgl_param {
    lgl_type type; /* of one value */
    uint32_t flags;
    uint32_t size, align; /* in bytes, for BYVAL, SRET and OFFSET; otherwise 0 */
} lgl_param;

LGL_API lgl_signature lgl_signature_new(lgl_context *context, const lgl_param *params, size_t param_count,
                                        const lgl_param *results, size_t result_count);
/* The same signature with an ellipsis after `fixed_count` parameters. A call's goes on to list the other arguments. */
LGL_API lgl_signature lgl_signature_variadic(lgl_context *context, lgl_signature signature, size_t fixed_count);
/* The same signature under the calling convention that has this number in LLVM. It starts as 0, which is C's. */
LGL_API lgl_signature lgl_signature_with_convention(lgl_context *context, lgl_signature signature, uint32_t convention);
/* That of a function type, with its aggregates flattened. */
LGL_API lgl_signature lgl_signature_of_type(lgl_target *target, lgl_type function);

/* Each stores at most `room` of them, and returns how many there are. */
LGL_API size_t lgl_signature_params(lgl_context *context, lgl_signature signature, lgl_param *params, size_t room);
LGL_API size_t lgl_signature_results(lgl_context *context, lgl_signature signature, lgl_param *results, size_t room);
LGL_API bool lgl_signature_is_variadic(lgl_context *context, lgl_signature signature);
/* How many parameters come before the ellipsis; all of them if there is none. */
LGL_API size_t lgl_signature_fixed_count(lgl_context *context, lgl_signature signature);
LGL_API uint32_t lgl_signature_convention(lgl_context *context, lgl_signature signature);

typedef enum lgl_passing_kind {
    LGL_PASS_PARTS = 0,    /* as its legal parts, in memory order; a legal value is its own one part */
    LGL_PASS_CARRIER = 1,  /* as its bits in a legal float or vector */
    LGL_PASS_POINTER = 2,  /* by a pointer to a private copy; a result's pointer is among the parameters */
    LGL_PASS_REVERSED = 3, /* as its legal parts, from the last in memory to the first */
    LGL_PASS_LANES = 4     /* a vector, from its first lane on, in other parts than lgl_target_parts gives */
} lgl_passing_kind;

/* Where a parameter or a result goes: to `count` of the lowered signature's, from `first` on. */
typedef struct lgl_passing {
    lgl_passing_kind kind;
    uint32_t first, count;
} lgl_passing;

/* The signature as legalization leaves it. Unless they are NULL, `params` and `results` get an entry for each of the
 * original's. So an argument's parts are a run of the entry block's parameters, and a result's a run of the operands
 * of each `ret`. */
LGL_API lgl_signature lgl_signature_lower(lgl_target *target, lgl_signature signature, lgl_passing *params,
                                          lgl_passing *results);

#ifdef __cplusplus
}
#endif

#endif
