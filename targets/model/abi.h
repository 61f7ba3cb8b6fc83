/* How a signature with illegal types crosses a call. Caller and callee both follow this plan.
 *
 * A value's parts go in memory order: lanes from the first, and limbs from the lowest on a little-endian target and
 * from the highest on a big-endian one. Spare bits follow the parameter's signext or zeroext, or hold anything. */
#ifndef TARGETS_ABI_H
#define TARGETS_ABI_H

#include "targets/model/target.h"

enum passing_kind {
    PASS_PARTS,   /* as its legal parts; a legal value is its own one part */
    PASS_CARRIER, /* as its bits in `carrier` */
    PASS_POINTER  /* by a pointer to a private copy; a result's pointer is a parameter, ahead of the others */
};

struct passing {
    enum passing_kind kind;
    uint32_t first, count; /* among the lowered parameters or results */
    struct carrier carrier;
};

struct abi_plan {
    signature_id lowered;
    const struct passing *params, *results; /* one for each of the source's, in the scratch arena */
};

bool abi_is_legal(lgl_target *target, signature_id signature);
struct abi_plan abi_plan(lgl_target *target, signature_id source);

/* The alignment, in bytes, of a copy that is passed by pointer. */
uint32_t abi_alignment(const lgl_target *target, type_id type);

#endif
