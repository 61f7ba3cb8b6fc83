/* The rules compare in straight lines, since they add no blocks. LLVM IR can have the early way out. */
#include "tools/llvm/write/long_compare.h"

bool may_answer_early(struct writer *w)
{
    LLVMValueRef origin = LLVMIsAInstruction(w->origin);
    if (!w->target || !w->target->early_compare_bits || !origin || !LLVMGetNumOperands(origin))
        return false;
    LLVMTypeRef compared = LLVMTypeOf(LLVMGetOperand(origin, 0));
    return LLVMGetTypeKind(compared) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(compared) >= w->target->early_compare_bits;
}

static void branch_nearly_always(struct writer *w, LLVMValueRef condition, LLVMBasicBlockRef to,
                                 LLVMBasicBlockRef other)
{
    static const char kind[] = "branch_weights";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(w->bridge->llvm, kind, sizeof kind - 1),
                                 LLVMValueAsMetadata(LLVMConstInt(integer_type(w, 32), 1000, false)),
                                 LLVMValueAsMetadata(LLVMConstInt(integer_type(w, 32), 1, false))};
    LLVMSetMetadata(LLVMBuildCondBr(w->builder, condition, to, other), metadata_kind(w, "prof"),
                    LLVMMetadataAsValue(w->bridge->llvm, LLVMMDNodeInContext2(w->bridge->llvm, weights, 3)));
}

/* The limbs are frozen, for poison must not reach a branch. */
struct early_answer answer_if_limbs_differ(struct writer *w, LLVMIntPredicate predicate, LLVMValueRef x, LLVMValueRef y)
{
    struct early_answer early = {.join = add_block_here(w)};
    LLVMBasicBlockRef rest = add_block_here(w);
    early.from = add_block_here(w);
    x = LLVMBuildFreeze(w->builder, x, "");
    y = LLVMBuildFreeze(w->builder, y, "");
    branch_nearly_always(w, LLVMBuildICmp(w->builder, LLVMIntNE, x, y, ""), early.from, rest);
    LLVMPositionBuilderAtEnd(w->builder, early.from);
    early.answer = predicate == LLVMIntEQ || predicate == LLVMIntNE
                       ? LLVMConstInt(LLVMTypeOf(x), predicate == LLVMIntNE, false)
                       : fit(w, LLVMBuildICmp(w->builder, predicate, x, y, ""), LLVMTypeOf(x));
    LLVMBuildBr(w->builder, early.join);
    LLVMPositionBuilderAtEnd(w->builder, rest);
    return early;
}

LLVMValueRef join_answers(struct writer *w, struct early_answer early, LLVMValueRef late)
{
    LLVMValueRef answers[] = {early.answer, fit(w, late, LLVMTypeOf(early.answer))};
    LLVMBasicBlockRef ways[] = {early.from, LLVMGetInsertBlock(w->builder)};
    LLVMBuildBr(w->builder, early.join);
    LLVMPositionBuilderAtEnd(w->builder, early.join);
    LLVMValueRef either = LLVMBuildPhi(w->builder, LLVMTypeOf(early.answer), "");
    LLVMAddIncoming(either, answers, ways, 2);
    return either;
}

/* Whether it is this operation, and was made for the compare alone. */
static bool belongs_to_compare(struct writer *w, value v, enum op op)
{
    const struct node *node = node_at(w->f, v);
    return node->op == op && node->location == w->location && node->block == w->block &&
           !use_at(w->f, node->first_use)->next;
}

/* The lowest limbs go first, since short values differ there too. The code generator sinks the work on the others
 * behind the branch. */
bool write_long_equality(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    builder b = builder_at(w->f, NO_BLOCK);
    if (n->op != OP_ICMP || (n->detail != TEST_EQ && n->detail != TEST_NE) || !is_zero(&b, operand(w->f, node, 1)) ||
        !may_answer_early(w))
        return false;
    value differences = operand(w->f, node, 0), lowest = differences;
    uint64_t bits = type_at(w->context, value_type(w->f, lowest))->bits;
    for (; belongs_to_compare(w, lowest, OP_OR); bits *= 2)
        lowest = operand(w->f, lowest, 0);
    if (bits < w->target->early_compare_bits || !belongs_to_compare(w, lowest, OP_XOR) ||
        is_constant(&b, operand(w->f, lowest, 1)))
        return false;
    LLVMIntPredicate predicate = predicate_for_test(n->detail);
    struct early_answer early =
        answer_if_limbs_differ(w, predicate, written_operand(w, lowest, 0), written_operand(w, lowest, 1));
    LLVMValueRef late = LLVMBuildICmp(w->builder, predicate, written(w, differences), written_operand(w, node, 1), "");
    set_value(w, node, fit(w, join_answers(w, early, late), written_type(w, node)));
    return true;
}
