/* The rule for a value that is held at a place in the chain. */
#ifndef LEGALIZE_BARRIER_H
#define LEGALIZE_BARRIER_H

#include "legalize/rules/rule.h"

rule lower_barrier;

#endif
