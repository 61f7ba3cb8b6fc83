/* The rules for vectors. */
#ifndef LEGALIZE_VECTOR_H
#define LEGALIZE_VECTOR_H

#include "legalize/rules/rule.h"

rule lower_lanewise, unroll, lower_lanes, lower_shuffle, lower_reduction, lower_bitcast;

#endif
