/* The routines that give a quotient and a remainder.
 *
 * The caller stores the limbs of both operands in one array, lowest first, and calls (array, v's size, u's size):
 *
 *     a spare limb | v, the divisor | u, the dividend | as many spare limbs as v has
 *
 * The routine leaves the remainder in place of v, and returns the address of the quotient, which has u's size. So a
 * later division of the same operands only has to read the other result. */
#ifndef LEGALIZE_DIVISION_H
#define LEGALIZE_DIVISION_H

#include "legalize/rules/rules.h"

/* Their bodies. u is no shorter than v, and for the last two, no longer. */
SELDOM rule unsigned_division, signed_division, bitwise_division;
/* `both` the quotient and the remainder of (high, low), where `high` is below the divisor. It adds blocks. */
SELDOM value divide_by_bits(builder *b, value high, value low, value divisor);

#endif
