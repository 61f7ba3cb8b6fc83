/* Calls in place of operations: to the target's routines, and to those that we generate. See docs/runtime.md. */
#ifndef LEGALIZE_RUNTIME_H
#define LEGALIZE_RUNTIME_H

#include "legalize/runtime/language.h"
#include "legalize/runtime/target_routines.h"

/* Calls the generated routine for this operation and these types, which `body` defines the first time. The body may
 * add blocks, and finds its parameters as the operands. The stem must tell apart what the types do not. */
value call_generated(builder *b, const char *stem, const operation *o, rule *body);
/* The routine that such a call has. */
const struct symbol *generated_routine(builder *b, const char *stem, const operation *o, rule *body);
/* fair_copy.c: replaces a routine's body by the same, in an order that no C compiler has chosen. */
SELDOM void make_fair_copy(struct symbol *routine);
/* Starts a loop whose variables begin as `values` and are then stored there. Returns its head. */
block_id loop_begin(builder *b, value *values, uint32_t count);
/* Goes round again with `next` while the condition holds. */
void loop_end(builder *b, block_id head, value condition, const value *next, uint32_t count);

/* Arrays of limbs, through which one routine serves every width. An offset is in bytes, and may be 0 for none; `more`
 * is a number of limbs on from there. */
static inline uint32_t bytes_in_limb(const builder *b)
{
    return type_bits(b, b->target->widest) / 8;
}

/* Whether a signed offset can span so many. */
bool fits_limb_array(builder *b, uint32_t count);
value limb_array(builder *b, uint32_t count);
value array_offset(builder *b, uint32_t count);
value array_address(builder *b, value base, value offset, int32_t more);
value read_limb(builder *b, value base, value offset, int32_t more);
void write_limb(builder *b, value base, value offset, int32_t more, value x);

/* division.c: a division of one limb or more. 0 if their limbs are too many to address. */
rule divide_limbs, define_wide_division;
/* The body of a routine for udiv or urem, a bit at a time. */
rule division_loop;

/* bulk.c: memcpy, memmove or memset, for a target that has neither the operation nor the routine. */
void generate_bulk_access(builder *b, const operation *o);

/* The first five have the numbers of llvm.get.rounding. */
enum rounding {
    ROUND_TOWARD_ZERO,
    ROUND_NEAREST_EVEN,
    ROUND_UPWARD,
    ROUND_DOWNWARD,
    ROUND_NEAREST_AWAY,
    ROUND_TO_ODD,         /* so that a second rounding, to at least two bits fewer, is as the first would have been */
    ROUND_DYNAMIC,        /* as the machine's own floats do at the time */
    ROUND_DYNAMIC_QUIETLY /* the same, and inexact is not raised */
};

/* The mode of an operation that names none. */
static inline enum rounding current_rounding(const builder *b)
{
    return b->f->symbol->flags & SYMBOL_STRICT && has(b, OP_FADD, TYPE_FLOAT) ? ROUND_DYNAMIC : ROUND_NEAREST_EVEN;
}

/* A scalar float operation in integer arithmetic, whatever the target has; or 0 if it is libm's or has a definition. */
value soft_float(builder *b, const operation *o, enum rounding mode);
/* The same for a conversion. An integer must be whole limbs, or a legal type. */
value soft_convert(builder *b, enum op op, type_id type, value x, enum rounding mode);

#endif
