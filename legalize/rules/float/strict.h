/* The rule for vectors of floats in a strict function. */
#ifndef LEGALIZE_STRICT_H
#define LEGALIZE_STRICT_H

#include "legalize/rules/rule.h"

rule lower_strict_lanes;

#endif
