/* The least that any legalizer on this graph could cost: building its output, with nothing to decide. */
#ifndef TESTS_BENCH_FLOOR_H
#define TESTS_BENCH_FLOOR_H

#include "legalize/toolkit.h"

/* Builds a copy of every function into the same module, and returns the seconds that the building took. */
double rebuild_module(lgl_module *module, const lgl_target *target);

#endif
