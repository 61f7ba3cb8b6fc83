/* Small functions that each put one operation on one type through the rules. */
#ifndef TESTS_PROVE_KERNELS_H
#define TESTS_PROVE_KERNELS_H

#include "dag/graph/build.h"
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "legalize/engine/options.h"
#include "targets/records/load.h"

#include <legalize/legalize.h>

typedef VECTOR(const char *) kernel_list;

/* Whether it is an integer or lane operation, which must have kernels. */
bool needs_kernels(enum op op);

/* Modules as text, each defining @kernel, in the scratch arena. There are none if the type does not suit. Whatever
 * multiplies or divides is left out above `narrow_bits`, or if its inputs are as wide as one operand, `input_bits`. */
kernel_list kernels_for(lgl_context *context, enum op op, type_id type, uint32_t narrow_bits, uint32_t input_bits);

#endif
