/* The rules for scalar integers, and for promoted lanes. */
#ifndef LEGALIZE_INTEGER_H
#define LEGALIZE_INTEGER_H

#include "legalize/rules/rule.h"

rule promote, lower_resize, lower_compare, lower_select, lower_freeze, lower_pointer_operation;
rule expand, expand_multiply, expand_shift, expand_funnel_shift, lower_glue, lower_by_routine, lower_division;
/* By a shift, or in a type at least as wide for which the target has an instruction or a routine; or 0. */
value multiply_in_one_step(builder *b, value x, value y);
/* An operation on two unsigned integers in a generated routine, for a whole number of limbs. */
value by_generated_routine(builder *b, const operation *o, rule *body);
/* For scalars and vectors. It does not apply if the divisor is not constant, or if a routine is better. */
rule divide_by_constant;
/* As an i1, whether x is a multiple of a constant, for TEST_EQ, or is not, for TEST_NE. 0 if dividing is as good. */
value compare_with_multiples(builder *b, unsigned test, value x, value divisor, enum extension extension);
rule expand_checked_multiply, expand_count, product_by_bits, define_integer, define_bit_operation;
/* What a promoted operation leaves above its result, given what its operands had there. */
static inline enum extension result_extension(enum op op, unsigned flags, enum extension used, enum extension x,
                                              enum extension y)
{
    switch (op) {
    case OP_AND: return ((x | y) & EXTEND_ZERO) | (x & y) | (x == EXTEND_BOTH || y == EXTEND_BOTH ? EXTEND_BOTH : 0);
    case OP_OR:
    case OP_XOR: return x & y;
    case OP_SHL: y = EXTEND_BOTH; /* fall through */
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: return x & y & ((flags & FLAG_NUW ? EXTEND_ZERO : 0) | (flags & FLAG_NSW ? EXTEND_SIGN : 0));
    case OP_ABS: return EXTEND_ZERO;
    default: return used;
    }
}

/* The nearest value of a narrower type. */
value saturated(builder *b, value wide, type_id type, enum extension extension);
/* Limbs of x + y or x - y, in x. If `wants_carry`, returns the carry or borrow out as 0 or 1. */
value add_limbs(builder *b, enum op op, value *x, const value *y, uint32_t count, bool wants_carry);
/* Whether the target passes a carry, or for OP_SUB a borrow, from limb to limb. */
bool has_carry_chain(const builder *b, enum op op);
/* Adds the product of two limbs to the first `count` limbs of a column's sum, whose last must have room. */
enum { COLUMN_LIMBS = 3 };
void accumulate_product(builder *b, value *sum, uint32_t count, value x, value y);
/* As many low limbs of an unsigned product as `product` has, by a loop. False if there is no room for it. */
bool multiply_in_memory(builder *b, struct parts product, struct parts x, struct parts y);
/* An operand of an integer compare, extended as its test needs. */
value compare_operand(builder *b, const operation *o, uint32_t index, type_id type);
/* A compare's result from a register that holds 0 or 1, or a mask. */
value from_truth(builder *b, const operation *o, value truth, bool is_mask);
value select_by_mask(builder *b, value mask, value x, value y);

/* Due after the rules, on a function that has an `undef`. */
void fix_undefined_operands(lgl_function *f);

#endif
