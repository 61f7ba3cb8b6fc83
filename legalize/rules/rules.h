/* What the families of rules offer each other. */
#ifndef LEGALIZE_RULES_H
#define LEGALIZE_RULES_H

#include "legalize/rules/boundary/barrier.h"
#include "legalize/rules/boundary/boundary.h"
#include "legalize/rules/float/float.h"
#include "legalize/rules/integer/integer.h"
#include "legalize/rules/memory/memory.h"
#include "legalize/rules/vector/vector.h"
#include "legalize/runtime/runtime.h"

#endif
