/* The rules for scalar floats. */
#ifndef LEGALIZE_FLOAT_H
#define LEGALIZE_FLOAT_H

#include "legalize/rules/rule.h"

rule lower_float, lower_float_conversion, lower_double_double, define_float, define_float_by_bits;

/* The detail of is_fpclass. The classes by rising magnitude go down from negative zero, and up from positive. */
enum {
    CLASSES_SIGNALLING_NAN = 1 << 0,
    CLASSES_QUIET_NAN = 1 << 1,
    NEGATIVE_ZERO_BIT = 5,
    POSITIVE_ZERO_BIT = 6,
    CLASSES_NAN = CLASSES_SIGNALLING_NAN | CLASSES_QUIET_NAN,
    CLASSES_ZERO = 1 << NEGATIVE_ZERO_BIT | 1 << POSITIVE_ZERO_BIT,
    CLASSES_INFINITE = 1 << (NEGATIVE_ZERO_BIT - 3) | 1 << (POSITIVE_ZERO_BIT + 3)
};

static inline value in_class(builder *b, value x, uint32_t classes)
{
    return build(b, OP_IS_FPCLASS, integer_like(b, type_of(b, x), 1), 0, classes, x, 0, 0);
}

/* Infinite if the format has no such power. */
value float_power_of_two(builder *b, type_id type, uint32_t exponent, bool is_negative);
value double_double(builder *b, value high, value low);
value double_double_half(builder *b, value x, uint32_t index);

#endif
