/* Terminators, and the phis that their arguments feed. */
#include "tools/llvm/write/writer.h"

/* The arguments that a block's terminator passes along one edge. */
struct edge {
    block_id to;
    uint32_t first, count; /* among the terminator's operands */
};

static struct edge *edges_of(struct writer *w)
{
    const struct block *block = block_at(w->f, w->block);
    struct edge *edges = SCRATCH(w->context, struct edge, block->successor_count);
    uint32_t first = terminator_own_operands(w->f, block->terminator);
    for (uint32_t i = 0; i < block->successor_count; first += edges[i++].count)
        edges[i] = (struct edge){block->successors[i], first,
                                 result_count(w->f, block_at(w->f, block->successors[i])->params)};
    return edges;
}

static void feed_phis(struct writer *w, const struct edge *edge, LLVMBasicBlockRef from)
{
    uint32_t index = edge->first;
    FOR_EACH_RESULT (w->f, phi, block_at(w->f, edge->to)->params) {
        LLVMValueRef argument = written_operand(w, block_at(w->f, w->block)->terminator, index++);
        LLVMAddIncoming(written(w, phi), &argument, &from, 1);
    }
}

void write_edges(struct writer *w)
{
    const struct edge *edges = edges_of(w);
    for (uint32_t i = 0; i < block_at(w->f, w->block)->successor_count; i++)
        feed_phis(w, &edges[i], LLVMGetInsertBlock(w->builder));
}

LLVMBasicBlockRef add_block_here(struct writer *w)
{
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(w->bridge->llvm, "");
    LLVMInsertExistingBasicBlockAfterInsertBlock(w->builder, block);
    return block;
}

static bool have_same_arguments(struct writer *w, node_id terminator, const struct edge *a, const struct edge *b)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (operand(w->f, terminator, a->first + i) != operand(w->f, terminator, b->first + i))
            return false;
    return true;
}

/* Where each edge leads. A phi has one value for a predecessor, so a second edge with other arguments gets a block. */
static LLVMBasicBlockRef *destinations(struct writer *w, node_id terminator, uint32_t count)
{
    struct edge *edges = edges_of(w);
    struct map taken = map_new(w->context, &w->context->scratch);
    LLVMBasicBlockRef here = LLVMGetInsertBlock(w->builder);
    LLVMBasicBlockRef *blocks = SCRATCH(w->context, LLVMBasicBlockRef, count);
    for (uint32_t i = 0; i < count; i++) {
        LLVMBasicBlockRef from = here;
        blocks[i] = w->blocks[edges[i].to];
        const struct edge *earlier = map_find(&taken, blocks[i]);
        if (!earlier && edges[i].count && count > 1)
            map_add(&taken, blocks[i], &edges[i]);
        if (earlier && !have_same_arguments(w, terminator, earlier, &edges[i])) {
            blocks[i] = from = add_block_here(w);
            LLVMPositionBuilderAtEnd(w->builder, from);
            LLVMBuildBr(w->builder, w->blocks[edges[i].to]);
            LLVMPositionBuilderAtEnd(w->builder, here);
        }
        feed_phis(w, &edges[i], from);
    }
    return blocks;
}

/* Whether only the terminator, or a later block, uses what the invoke gives. */
static bool is_last_in_block(struct writer *w, node_id invoke)
{
    FOR_EACH_RESULT (w->f, v, invoke)
        FOR_EACH_USE (w->f, u, v) {
            const struct node *user = node_at(w->f, use_at(w->f, u)->user);
            if (user->block == w->block && !op_is(user->op, TRAIT_TERMINATOR) && user->op != OP_DEBUG_VALUE)
                return false;
        }
    return true;
}

void link_invoke(struct writer *w, LLVMValueRef invoke, node_id node)
{
    const struct edge *edges = edges_of(w);
    LLVMBasicBlockRef here = LLVMGetInsertBlock(w->builder);
    bool goes_straight = !is_aggregate(LLVMTypeOf(invoke)) && is_last_in_block(w, node);
    LLVMBasicBlockRef normal = goes_straight ? w->blocks[edges[0].to] : add_block_here(w);
    LLVMSetNormalDest(invoke, normal);
    LLVMSetUnwindDest(invoke, w->blocks[edges[1].to]);
    feed_phis(w, &edges[1], here);
    if (!goes_straight)
        LLVMPositionBuilderAtEnd(w->builder, normal);
    unpack_values(w, invoke, node);
    if (goes_straight)
        feed_phis(w, &edges[0], here);
    w->state = goes_straight ? BLOCK_ENDED : BLOCK_AFTER_INVOKE;
}

static LLVMValueRef write_branch(struct writer *w, node_id node)
{
    uint32_t count = block_at(w->f, w->block)->successor_count;
    LLVMBasicBlockRef *to = destinations(w, node, count);
    LLVMValueRef branch;
    switch (node_at(w->f, node)->op) {
    case OP_BR_IF: return LLVMBuildCondBr(w->builder, written_condition(w, operand(w->f, node, 1)), to[0], to[1]);
    case OP_SWITCH:
        branch = LLVMBuildSwitch(w->builder, written_operand(w, node, 1), to[0], count - 1);
        for (uint32_t i = 1; i < count; i++)
            LLVMAddCase(branch, written_operand(w, node, 1 + i), to[i]);
        return branch;
    case OP_BR_INDIRECT:
        branch = LLVMBuildIndirectBr(w->builder, written_operand(w, node, 1), count);
        for (uint32_t i = 0; i < count; i++)
            LLVMAddDestination(branch, to[i]);
        return branch;
    default: return LLVMBuildBr(w->builder, to[0]);
    }
}

static LLVMValueRef write_exit(struct writer *w, node_id node)
{
    uint32_t count = node_at(w->f, node)->operand_count - 1;
    LLVMValueRef *leaves = written_operands(w, node, 1, count);
    LLVMTypeRef type = LLVMGetReturnType(function_type_of(w->function));
    if (node_at(w->f, node)->op == OP_RESUME)
        return LLVMBuildResume(w->builder, pack_values(w, exception_type(w, leaves, count), &leaves));
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        return LLVMBuildRetVoid(w->builder);
    return LLVMBuildRet(w->builder, pack_values(w, type, &leaves));
}

LLVMTypeRef exception_type(struct writer *w, LLVMValueRef *leaves, uint32_t count)
{
    LLVMTypeRef *types = SCRATCH(w->context, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = LLVMTypeOf(leaves[i]);
    return count ? tuple_type(w, types, count) : LLVMStructTypeInContext(w->bridge->llvm, NULL, 0, false);
}

void write_terminator(struct writer *w, node_id node)
{
    enum op op = node_at(w->f, node)->op;
    if (w->state == BLOCK_AFTER_INVOKE) {
        const struct edge *normal = edges_of(w);
        feed_phis(w, normal, LLVMGetInsertBlock(w->builder));
        LLVMBuildBr(w->builder, w->blocks[normal->to]);
    } else if (op == OP_UNREACHABLE) {
        inherit_metadata(w, LLVMBuildUnreachable(w->builder));
    } else {
        inherit_metadata(w, op == OP_RET || op == OP_RESUME ? write_exit(w, node) : write_branch(w, node));
    }
}
