/* How a signature with illegal types crosses a call. Caller and callee both follow this plan.
 *
 * The lowered signature holds only legal types, and whoever compiles it places those by the machine's own convention.
 * So it is made such that they land where the convention puts the parts of the original: see convention/. */
#ifndef TARGETS_ABI_H
#define TARGETS_ABI_H

#include "targets/model/target.h"

/* Spare bits follow the parameter's signext or zeroext, or hold anything. */
enum passing_kind {
    PASS_PARTS,    /* as the legal parts that hold it, in memory order; a legal value is its own one part */
    PASS_CARRIER,  /* a scalar, as its bits in another type */
    PASS_POINTER,  /* by a pointer to a private copy; a result's pointer is a parameter, ahead of the others */
    PASS_LANES = 4 /* a vector, in other parts than those that hold it */
};

struct passing {
    enum passing_kind kind;
    uint32_t first, count; /* among the lowered parameters or results */

    /* If there is a form, the value first becomes one: each lane grows, as `fill` says, and spare lanes follow.
     * That goes to memory, or is cut into equal pieces, each of which crosses as its legal parts. */
    type_id form, piece;
    enum carrier_fill fill;
    uint32_t stacked_pieces; /* the last ones, which are on the stack, where high bits lie low */
    bool is_reversed;        /* its parts go from the last to the first */
    bool is_zero_extended;   /* by the sender, unless it is signext */

    /* Behind a pointer, in bytes. Values may share one, and then each has the same `size`, which is of them all. */
    uint32_t align;
    uint64_t offset, size;
    uint32_t slot_align; /* what the other side may take the pointer's to be */
};

struct abi_plan {
    signature_id lowered;
    const struct passing *params, *results; /* one for each of the source's; they last until the target changes */
};

/* Whether it crosses as it is. */
bool abi_is_legal(lgl_target *target, signature_id signature);
/* Fails if no signature of legal types would cross as this one does. */
struct abi_plan abi_plan(lgl_target *target, signature_id source);

/* Whether a signature whose aggregates are marked crosses just as the same one does without the marks. */
bool abi_ignores_marks(lgl_target *target, signature_id marked, signature_id plain);

/* How va_arg finds a value. */
struct variadic_plan {
    struct passing passing;
    type_id part;
    uint32_t stack_align;                       /* beyond what its first part has anyway; else 0 */
    bool is_even, is_unsplit, leaves_registers; /* as the clauses have it */
    bool is_stacked;                            /* even while its parts would find registers */
    bool has_cursor;                            /* if not, the list is a pointer */
    uint32_t cursor, end, stack; /* the offset of an i32 that counts bytes of registers up to `end`, and of a pointer */
};

/* Fails if it is in a place that no va_arg of a legal type reads. */
struct variadic_plan abi_variadic(lgl_target *target, type_id type);

/* The alignment, in bytes, of a temporary. */
uint32_t abi_alignment(const lgl_target *target, type_id type);

/* Its clauses, or those that its shorthands stand for, which are in the scratch arena. */
const char *const *convention_texts(const lgl_target *target, uint32_t *count);
/* Fails if one makes no sense. */
void convention_check(lgl_target *target);
void check_clause(lgl_target *target, const char *text);

static inline uint64_t passing_pieces(const lgl_target *target, const struct passing *passing)
{
    return target_bits(target, passing->form) / target_bits(target, passing->piece);
}

static inline enum carrier_fill fill_of_lane(const lgl_target *target, const struct passing *passing, uint32_t lane)
{
    bool is_stacked = passing->fill == FILL_HIGH && passing->stacked_pieces &&
                      lane + passing->stacked_pieces >= passing_pieces(target, passing);
    return is_stacked ? FILL_LOW : passing->fill;
}

/* The signext or zeroext that the sender applies. */
static inline uint32_t sending_flags(const struct passing *passing, uint32_t flags)
{
    return passing->is_zero_extended && !(flags & PARAM_SIGNEXT) ? flags | PARAM_ZEROEXT : flags;
}

#endif
