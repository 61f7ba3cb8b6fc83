/* The operations that regroup lanes. */
#ifndef TOOLS_EVAL_REGROUP_H
#define TOOLS_EVAL_REGROUP_H

#include "tools/eval/machine.h"

/* It leaves temporaries for its caller to release. */
step_runner run_regrouping;

#endif
