/* The freezes that keep undef from being two values at once. */
#ifndef TOOLS_LLVM_WRITE_FREEZE_H
#define TOOLS_LLVM_WRITE_FREEZE_H

#include "tools/llvm/write/writer.h"

/* Due before a function is written. The marks are by value, and last as long as the function's arena. */
const bool *find_values_to_freeze(struct writer *w);
/* Due after each of its nodes. */
void freeze_results(struct writer *w, node_id node, const bool *marks);

#endif
