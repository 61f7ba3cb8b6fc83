/* One function's body: its blocks in an order in which definitions come first, and the nodes of each in turn. */
#include "tools/llvm/write/freeze.h"

static void write_phis(struct writer *w, block_id block)
{
    LLVMPositionBuilderAtEnd(w->builder, w->blocks[block]);
    FOR_EACH_RESULT (w->f, v, block_at(w->f, block)->params)
        set_value(w, v, LLVMBuildPhi(w->builder, written_type(w, v), ""));
}

static void write_parameters(struct writer *w)
{
    value next = block_at(w->f, 0)->params;
    for (LLVMValueRef p = LLVMGetFirstParam(w->function); p; p = LLVMGetNextParam(p))
        next = unpack_values(w, p, next);
}

static void write_value_node(struct writer *w, node_id node)
{
    if (w->f->symbol->flags & SYMBOL_STRICT && write_constrained(w, node))
        return;
    if (write_own_instruction(w, node))
        return;
    if (!write_vector_operation(w, node) && !write_arithmetic(w, node) && !write_memory_operation(w, node) &&
        !write_intrinsic(w, node))
        fail(w->context, LGL_ERROR_UNSUPPORTED, "LLVM IR cannot spell this '%s'%s",
             op_table[node_at(w->f, node)->op].name, w->target ? "" : " until it is legalized for a target");
}

static void write_node(struct writer *w, node_id node)
{
    enum op op = node_at(w->f, node)->op;
    struct arena_mark mark = arena_mark(&w->context->scratch);
    set_location(w, node_at(w->f, node)->location);
    if (w->f->symbol->flags & SYMBOL_STRICT)
        note_signalling(w, node);
    switch (op) {
    case OP_ENTRY:
    case OP_PARAMS:
    case OP_JOIN:
    case OP_PIN: break;
    case OP_DEBUG_VALUE: write_debug_value(w, node); break;
    case OP_BARRIER: write_barrier(w, node); break;
    case OP_CALL:
    case OP_INVOKE:
    case OP_TAIL_CALL: write_call(w, node); break;
    case OP_LANDING_PAD: write_landing_pad(w, node); break;
    case OP_FOREIGN:
    case OP_FOREIGN_PURE: write_foreign(w, node); break;
    default: (op_is(op, TRAIT_TERMINATOR) ? write_terminator : write_value_node)(w, node);
    }
    if (w->to_freeze && w->state != BLOCK_ENDED)
        freeze_results(w, node, w->to_freeze);
    arena_release(w->context, &w->context->scratch, mark);
}

/* Moves `last`, and all that depends on it, to the end. The schedule does that only for an invoke. */
static struct node_span postpone(struct writer *w, const struct schedule *order, node_id last)
{
    struct node_span span = order->in_block[w->block];
    node_id *nodes = SCRATCH(w->context, node_id, span.count);
    bool *is_late = SCRATCH(w->context, bool, span.count);
    uint32_t start = order->position[span.nodes[0]];
    uint32_t count = 0;
    for (uint32_t i = 0; i < span.count; i++) {
        is_late[i] = span.nodes[i] == last;
        for (uint32_t k = 0; k < node_at(w->f, span.nodes[i])->operand_count; k++) {
            uint32_t place = order->position[operand(w->f, span.nodes[i], k)] - start;
            is_late[i] = is_late[i] || (place < i && is_late[place]);
        }
        if (!is_late[i])
            nodes[count++] = span.nodes[i];
    }
    for (uint32_t i = 0; i < span.count; i++)
        if (is_late[i])
            nodes[count++] = span.nodes[i];
    return (struct node_span){nodes, count};
}

static void write_block(struct writer *w, const struct schedule *order, block_id block)
{
    w->block = block;
    w->state = BLOCK_OPEN;
    LLVMPositionBuilderAtEnd(w->builder, w->blocks[block]);
    if (!block)
        write_parameters(w);
    node_id foreign = foreign_terminator(w, block);
    struct node_span span = foreign ? postpone(w, order, foreign) : order->in_block[block];
    for (uint32_t i = 0; i < span.count && w->state != BLOCK_ENDED; i++)
        write_node(w, span.nodes[i]);
}

static void write_blocks(struct writer *w)
{
    struct schedule order = schedule(w->f);
    for (uint32_t i = 1; i < order.order.reachable_count; i++)
        write_phis(w, order.order.blocks[i]);
    for (uint32_t i = 0; i < order.order.reachable_count; i++)
        write_block(w, &order, order.order.blocks[i]);
    set_location(w, 0);
    for (uint32_t i = order.order.reachable_count; i < order.order.count; i++) {
        LLVMPositionBuilderAtEnd(w->builder, w->blocks[order.order.blocks[i]]);
        LLVMBuildUnreachable(w->builder);
    }
    for (uint32_t i = 0; i < w->extensions.count; i++)
        if (!LLVMGetFirstUse(w->extensions.items[i]))
            LLVMInstructionEraseFromParent(w->extensions.items[i]);
}

void write_function(struct writer *w, const struct symbol *symbol)
{
    struct arena *arena = &w->bridge->function_arena;
    struct arena_mark mark = arena_mark(arena);
    w->f = symbol->function;
    w->function = w->globals[symbol->id];
    w->blocks = w->bodies[symbol->id];
    w->values = arena_zeroed(w->context, arena, w->f->nodes.count * sizeof *w->values);
    w->renamed = function_map(w->bridge);
    w->extensions = (llvm_list){0};
    w->last_slot = NULL;
    w->to_freeze = w->target ? find_values_to_freeze(w) : NULL;
    write_blocks(w);
    bound_temporaries(w);
    suit_calls_to_function(w);
    arena_release(w->context, arena, mark);
}
