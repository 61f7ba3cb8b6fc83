/* What a flat signature keeps of the aggregates that it came from, since calling conventions look at them. */
#ifndef TOOLS_LLVM_GROUPING_H
#define TOOLS_LLVM_GROUPING_H

#include "tools/llvm/source.h"

/* Each takes an aggregate's leaves, of which there is at least one: an argument's, and a result's. */
void note_grouping(struct bridge *bridge, LLVMTypeRef aggregate, struct param *leaves);
void note_offsets(struct bridge *bridge, LLVMTypeRef aggregate, struct param *leaves);

#endif
