/* Targets to test on: the built-in ones, toys that each push one thing to its extreme, and random ones. */
#ifndef TESTS_FUZZ_MACHINES_H
#define TESTS_FUZZ_MACHINES_H

#include "tests/fuzz/dice.h"

uint32_t test_target_count(void);
lgl_target *test_target(lgl_context *context, uint32_t index);
lgl_target *random_target(lgl_context *context, struct dice *dice);

/* Whether the operation is float arithmetic for which the target has neither instructions nor routines. */
bool may_refuse(lgl_target *target, enum op op, type_id type);

#endif
