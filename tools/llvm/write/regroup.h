/* Vector operations that LLVM spells with illegal types. */
#ifndef TOOLS_LLVM_WRITE_REGROUP_H
#define TOOLS_LLVM_WRITE_REGROUP_H

#include "tools/llvm/write/writer.h"

/* Returns false for a node that needs no such helper. */
bool write_vector_helper(struct writer *w, node_id node);
/* Whether every lane is known to be zero or all ones; and if so, whether it has changed its width on the way. */
bool is_lane_mask(struct writer *w, value v, bool *is_resized);

#endif
