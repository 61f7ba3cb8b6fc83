/* A compare of many limbs, which branches past the others where one pair decides. */
#ifndef TOOLS_LLVM_WRITE_LONG_COMPARE_H
#define TOOLS_LLVM_WRITE_LONG_COMPARE_H

#include "tools/llvm/write/writer.h"

struct early_answer {
    LLVMValueRef answer; /* 0 or 1, in a limb */
    LLVMBasicBlockRef from, join;
};

/* Whether the node being written stands for the source's own operation on an integer of `EarlyCompareBits`. What
 * the source itself spells in limbs may be meant to take constant time, and never gets a branch. */
bool may_answer_early(struct writer *w);
/* Answers with this compare of two limbs if they differ. The builder is left where they do not. */
struct early_answer answer_if_limbs_differ(struct writer *w, LLVMIntPredicate predicate, LLVMValueRef x,
                                           LLVMValueRef y);
/* Either answer, in a limb. */
LLVMValueRef join_answers(struct writer *w, struct early_answer early, LLVMValueRef late);
/* Returns false for any other compare. */
bool write_long_equality(struct writer *w, node_id node);

#endif
