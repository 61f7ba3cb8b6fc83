/* The rules for scalar floats. */
#ifndef LEGALIZE_FLOAT_H
#define LEGALIZE_FLOAT_H

#include "legalize/rules/rule.h"

rule lower_float, lower_float_conversion, lower_double_double, define_float, define_float_by_bits;
rule define_conversion;
/* In a generated routine, whatever the target has. */
value convert_by_bits(builder *b, enum op op, type_id type, value x);
value double_double(builder *b, value high, value low);
value double_double_half(builder *b, value x, uint32_t index);

#endif
