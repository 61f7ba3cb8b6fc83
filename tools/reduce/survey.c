/* Works out which blocks, nodes and operands of a function are left after an edit. */
#include "tools/reduce/edit.h"

struct edit edit_new(lgl_function *f, bool owns_signature)
{
    lgl_context *context = f->context;
    struct edit edit = {
        .f = f,
        .nodes = nodes_by_serial(f),
        .owns_signature = owns_signature,
        .substitutes = SCRATCH_ZEROED(context, value, f->nodes.count),
        .dropped = SCRATCH_ZEROED(context, bool, f->nodes.count),
        .stripped = SCRATCH_ZEROED(context, bool, f->nodes.count),
        .blocks = SCRATCH(context, struct block_edit, f->blocks.count),
        .dropped_results = SCRATCH_ZEROED(context, bool, signature_at(context, f->symbol->signature)->result_count),
    };
    for (block_id id = 0; id < f->blocks.count; id++)
        edit.blocks[id] =
            (struct block_edit){SCRATCH_ZEROED(context, bool, block_at(f, id)->successor_count), NO_BLOCK};
    return edit;
}

static bool is_forwarded(const struct edit *edit, value v)
{
    return edit->substitutes[v] && edit->substitutes[v] < BY_ZERO;
}

value resolved(struct edit *edit, value v)
{
    value end = v;
    while (is_forwarded(edit, end))
        end = edit->substitutes[end];
    while (v != end) {
        value next = edit->substitutes[v];
        edit->substitutes[v] = end;
        v = next;
    }
    return end;
}

id_list kept_successors(const struct edit *edit, block_id block)
{
    id_list kept = {0};
    for (uint32_t i = 0; i < block_at(edit->f, block)->successor_count; i++)
        if (!edit->blocks[block].dropped_edges[i])
            SCRATCH_PUSH(edit->f->context, kept, block_at(edit->f, block)->successors[i]);
    return kept;
}

/* A branch left with one successor has no condition. The first edge that a switch keeps becomes its default. */
static id_list kept_branch_operands(const struct edit *edit, node_id branch)
{
    lgl_function *f = edit->f;
    block_id id = node_at(f, branch)->block;
    const struct block *block = block_at(f, id);
    const bool *dropped_edges = edit->blocks[id].dropped_edges;
    uint32_t next = terminator_own_operands(f, branch);
    uint32_t edges = kept_successors(edit, id).count;
    id_list kept = {0};
    SCRATCH_PUSH(f->context, kept, operand(f, branch, 0));
    if (next > 1 && (edges > 1 || edges == block->successor_count))
        SCRATCH_PUSH(f->context, kept, operand(f, branch, 1));
    for (uint32_t i = 0, seen = 0; node_at(f, branch)->op == OP_SWITCH && i < block->successor_count; i++)
        if (!dropped_edges[i] && seen++)
            SCRATCH_PUSH(f->context, kept, operand(f, branch, 1 + i));
    for (uint32_t i = 0; i < block->successor_count; i++)
        FOR_EACH_RESULT (f, param, block_at(f, block->successors[i])->params) {
            if (!dropped_edges[i] && !edit->substitutes[param])
                SCRATCH_PUSH(f->context, kept, operand(f, branch, next));
            next++;
        }
    return kept;
}

id_list kept_operands(const struct edit *edit, node_id node)
{
    lgl_function *f = edit->f;
    const struct node *fields = node_at(f, node);
    if (op_is(fields->op, TRAIT_TERMINATOR) && block_at(f, fields->block)->successor_count)
        return kept_branch_operands(edit, node);
    id_list kept = {0};
    for (uint32_t i = 0; i < fields->operand_count; i++)
        if (fields->op != OP_RET || !i || !edit->dropped_results[i - 1])
            SCRATCH_PUSH(f->context, kept, operand(f, node, i));
    return kept;
}

static bool *reachable_blocks(const struct edit *edit)
{
    lgl_context *context = edit->f->context;
    bool *reachable = SCRATCH_ZEROED(context, bool, edit->f->blocks.count);
    id_list stack = {0};
    SCRATCH_PUSH(context, stack, 0);
    while (stack.count) {
        block_id block = VECTOR_POP(stack);
        if (reachable[block])
            continue;
        reachable[block] = true;
        for (id_list successors = kept_successors(edit, block); successors.count;)
            SCRATCH_PUSH(context, stack, VECTOR_POP(successors));
    }
    return reachable;
}

/* `is_fresh` is by value. */
static void mark_needed(struct edit *edit, struct survey *survey, bool *is_fresh, node_id root)
{
    lgl_function *f = edit->f;
    id_list stack = {0};
    survey->needed[root] = true;
    SCRATCH_PUSH(f->context, stack, root);
    while (stack.count)
        for (id_list operands = kept_operands(edit, VECTOR_POP(stack)); operands.count;) {
            value v = resolved(edit, VECTOR_POP(operands));
            is_fresh[v] = edit->substitutes[v] == BY_PARAMETER;
            if (!edit->substitutes[v] && !survey->needed[node_of(f, v)]) {
                survey->needed[node_of(f, v)] = true;
                SCRATCH_PUSH(f->context, stack, node_of(f, v));
            }
        }
}

static bool may_stay(const struct edit *edit, const struct survey *survey, node_id node)
{
    block_id block = node_at(edit->f, node)->block;
    return !edit->dropped[node] && block != NO_BLOCK && survey->reachable[block];
}

/* From the last node back, so that one rescue saves as much as it can. */
static void rescue_values(struct edit *edit, struct survey *survey, bool *is_fresh)
{
    lgl_function *f = edit->f;
    for (uint32_t i = f->node_count; i--;) {
        node_id node = edit->nodes[i];
        if (survey->needed[node] || !may_stay(edit, survey, node) || node_at(f, node)->op == OP_PARAMS ||
            !is_data(value_type(f, node)))
            continue;
        SCRATCH_PUSH(f->context, survey->rescued, node);
        mark_needed(edit, survey, is_fresh, node);
    }
}

struct survey survey_of(struct edit *edit)
{
    lgl_function *f = edit->f;
    struct survey survey = {.reachable = reachable_blocks(edit),
                            .needed = SCRATCH_ZEROED(f->context, bool, f->nodes.count)};
    bool *is_fresh = SCRATCH_ZEROED(f->context, bool, f->nodes.count);
    /* What had no user stays until it is dropped: that is the terminators, and dead code, which may matter too. */
    FOR_EACH_NODE (f, node)
        if (!node_is_used(f, node) && may_stay(edit, &survey, node))
            mark_needed(edit, &survey, is_fresh, node);
    if (edit->rescues_values && edit->owns_signature)
        rescue_values(edit, &survey, is_fresh);
    for (value v = 1; v < f->nodes.count; v++)
        if (is_fresh[v])
            SCRATCH_PUSH(f->context, survey.fresh, v);
    return survey;
}
