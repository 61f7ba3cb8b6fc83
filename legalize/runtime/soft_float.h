/* What the soft float routines share. Each is written once, for any format and any width of register. */
#ifndef LEGALIZE_SOFT_FLOAT_H
#define LEGALIZE_SOFT_FLOAT_H

#include "legalize/rules/rules.h"

/* A binary format, and the integers that it is worked in. x86_fp80 is worked without its stored leading bit. */
struct soft_format {
    type_id type;
    type_id word;    /* holds the bits, and a significand with at least four more below it */
    type_id counter; /* holds a sign, and any exponent that an operation can reach */
    uint32_t width;  /* of a word */
    uint32_t fraction_bits, exponent_bits;
    uint32_t lead; /* where a significand's leading one is: the second bit from the top */
    uint32_t bias, top_field;
};

/* (-1)^sign * significand / 2^lead * 2^(exponent - bias). The last bit of an inexact significand is set. */
struct soft_number {
    value sign, exponent, significand;
};

/* soft_format.c */
SELDOM struct soft_format soft_format_of(builder *b, type_id type);
SELDOM value soft_bits(builder *b, const struct soft_format *f, value x);
SELDOM value soft_value(builder *b, const struct soft_format *f, value bits);
/* A sign is 0 or 1. */
SELDOM value soft_sign(builder *b, const struct soft_format *f, value bits);
SELDOM value soft_field(builder *b, const struct soft_format *f, value bits);
SELDOM value soft_magnitude(builder *b, const struct soft_format *f, value bits);
SELDOM value soft_signed(builder *b, const struct soft_format *f, value sign, value magnitude);
SELDOM value soft_infinity(builder *b, const struct soft_format *f);
/* The bits of a quiet NaN with no payload. */
SELDOM value soft_nan(builder *b, const struct soft_format *f);
SELDOM value soft_is_zero(builder *b, const struct soft_format *f, value bits);
/* Infinite or a NaN. */
SELDOM value soft_is_special(builder *b, const struct soft_format *f, value bits);
SELDOM value soft_is_nan(builder *b, const struct soft_format *f, value bits);
/* Special, zero or subnormal: the one test that the common case pays for. */
SELDOM value soft_is_unusual(builder *b, const struct soft_format *f, value bits);
/* The same float, but quiet if it is a NaN. */
SELDOM value soft_quieted(builder *b, const struct soft_format *f, value bits);
/* Of a finite float that is not zero. */
SELDOM struct soft_number soft_unpack(builder *b, const struct soft_format *f, value bits);
/* Moves the leading one of a nonzero significand up to the second bit from the top, `step` bits at a time. */
SELDOM void soft_normalize(builder *b, struct soft_number *n, uint32_t step);
/* x >> amount, with the last bit set if any one was lost. The top bit of x is clear; the amount is unsigned. */
SELDOM value shift_right_sticky(builder *b, value x, value amount);
/* x with its top bit at the top of another type, and the last bit set if any one was lost. */
SELDOM value resize_sticky(builder *b, value x, type_id type);
/* By less than a limb, which needs no stack. */
SELDOM value shift_slightly(builder *b, enum op op, value x, value amount);

/* soft_round.c */
/* The float for a normalized number of any exponent. */
SELDOM value soft_round(builder *b, const struct soft_format *f, struct soft_number n, enum rounding mode);
/* The same for one that is exact and normal. */
SELDOM value soft_pack(builder *b, const struct soft_format *f, struct soft_number n);
/* The sum of two opposites. */
SELDOM value soft_cancelled(builder *b, const struct soft_format *f, value either_sign, enum rounding mode);
/* The stem of a routine that rounds so. */
const char *rounding_stem(builder *b, const char *stem, enum rounding mode);

/* The bodies of routines. Those that round find the mode as their detail. */
SELDOM rule soft_add, soft_multiply, soft_divide, soft_remainder, soft_square_root, soft_multiply_add;
SELDOM rule soft_round_to_integer, soft_pair_conversion;
/* The body for an operation on ppc_fp128. */
SELDOM rule soft_pair_operation;

#endif
