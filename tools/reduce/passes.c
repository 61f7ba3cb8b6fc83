/* The passes that edit functions, and the order in which all passes are tried: the boldest first. */
#include "tools/reduce/passes.h"

enum { PLAIN_CUT, RESCUING_CUT, CUT_VARIANTS };

static void drop_edges(struct edit *edit, struct selection *selection)
{
    edit->rescues_values = selection->variant == RESCUING_CUT;
    for (block_id id = 0; id < edit->f->blocks.count; id++)
        for (uint32_t i = 0; i < block_at(edit->f, id)->successor_count; i++)
            edit->blocks[id].dropped_edges[i] = is_chosen(selection);
}

/* Leaves one way to each block that is not chosen, and no other edge. So halving the blocks finds one that lies deep,
 * which halving the edges would only cut off. */
static void keep_paths(struct edit *edit, struct selection *selection)
{
    lgl_function *f = edit->f;
    struct block_order order = order_blocks(f);
    bool *is_wanted = SCRATCH_ZEROED(f->context, bool, f->blocks.count);
    bool **way_in = SCRATCH_ZEROED(f->context, bool *, f->blocks.count);
    block_id *parents = SCRATCH_ZEROED(f->context, block_id, f->blocks.count);
    for (uint32_t rank = 0; rank < order.reachable_count; rank++) {
        block_id id = order.blocks[rank];
        is_wanted[id] = rank && !is_chosen(selection);
        for (uint32_t i = 0; i < block_at(f, id)->successor_count; i++) {
            block_id next = block_at(f, id)->successors[i];
            edit->blocks[id].dropped_edges[i] = true;
            parents[next] = way_in[next] ? parents[next] : id;
            way_in[next] = way_in[next] ? way_in[next] : &edit->blocks[id].dropped_edges[i];
        }
    }
    for (uint32_t rank = order.reachable_count; --rank;) {
        block_id id = order.blocks[rank];
        is_wanted[parents[id]] |= is_wanted[id];
        *way_in[id] = !is_wanted[id];
    }
}

static void absorb_successor(struct edit *edit, block_id id)
{
    lgl_function *f = edit->f;
    node_id branch = block_at(f, id)->terminator;
    block_id successor = block_at(f, id)->successors[0];
    edit->blocks[successor].absorber = id;
    edit->dropped[branch] = true;
    edit->substitutes[block_at(f, successor)->entry] = operand(f, branch, 0);
    FOR_EACH_RESULT (f, param, block_at(f, successor)->params)
        edit->substitutes[param] = operand(f, branch, 1 + result_index(f, param));
}

static void merge_blocks(struct edit *edit, struct selection *selection)
{
    lgl_function *f = edit->f;
    uint32_t *predecessors = SCRATCH_ZEROED(f->context, uint32_t, f->blocks.count);
    struct block_order order = order_blocks(f);
    for (uint32_t rank = 0; rank < order.reachable_count; rank++)
        for (uint32_t i = 0; i < block_at(f, order.blocks[rank])->successor_count; i++)
            predecessors[block_at(f, order.blocks[rank])->successors[i]]++;
    for (uint32_t rank = 0; rank < order.reachable_count; rank++) {
        const struct block *block = block_at(f, order.blocks[rank]);
        if (node_at(f, block->terminator)->op == OP_BR && predecessors[block->successors[0]] == 1 &&
            is_chosen(selection))
            absorb_successor(edit, order.blocks[rank]);
    }
}

/* A parameter is as opaque as what it stands for, and costs no node. */
static value opaque_substitute(const struct edit *edit)
{
    return edit->owns_signature ? BY_PARAMETER : BY_ZERO;
}

/* Its chain goes round it, and its other results have this substitute. */
static void drop_node(struct edit *edit, node_id node, value substitute)
{
    edit->dropped[node] = true;
    FOR_EACH_RESULT (edit->f, v, node)
        edit->substitutes[v] = value_type(edit->f, v) == TYPE_CHAIN ? operand(edit->f, node, 0) : substitute;
}

static bool is_operation(const struct node *node)
{
    return node->block != NO_BLOCK && node->op != OP_ENTRY && node->op != OP_PARAMS &&
           !op_is(node->op, TRAIT_TERMINATOR) && (node->operand_count || node->type != TYPE_CHAIN);
}

static void cut_nodes(struct edit *edit, struct selection *selection)
{
    lgl_function *f = edit->f;
    edit->rescues_values = selection->variant == RESCUING_CUT;
    for (uint32_t i = 0; i < f->node_count; i++) {
        node_id node = edit->nodes[i];
        if (is_operation(node_at(f, node)) && is_chosen(selection))
            drop_node(edit, node, opaque_substitute(edit));
        else if (node_at(f, node)->op == OP_PARAMS && node_at(f, node)->block)
            FOR_EACH_RESULT (f, param, node)
                edit->substitutes[param] = is_chosen(selection) ? opaque_substitute(edit) : 0;
    }
}

/* Among a node's operands and then theirs, the one of its own type that has `skipped` such ones before it; or 0. */
static value nearby_value(const lgl_function *f, node_id node, uint32_t skipped)
{
    uint32_t count = node_at(f, node)->operand_count;
    for (uint32_t i = 0; i <= count; i++) {
        node_id user = i ? node_of(f, operand(f, node, i - 1)) : node;
        for (uint32_t j = 0; j < node_at(f, user)->operand_count; j++)
            if (value_type(f, operand(f, user, j)) == value_type(f, node) && !skipped--)
                return operand(f, user, j);
    }
    return 0;
}

static void forward_operands(struct edit *edit, struct selection *selection)
{
    lgl_function *f = edit->f;
    for (uint32_t i = 0; i < f->node_count; i++) {
        node_id node = edit->nodes[i];
        value nearby = is_data(value_type(f, node)) ? nearby_value(f, node, selection->variant) : 0;
        if (nearby && is_chosen(selection)) {
            drop_node(edit, node, opaque_substitute(edit));
            edit->substitutes[node] = nearby;
        }
    }
}

static void drop_results(struct edit *edit, struct selection *selection)
{
    uint32_t count = signature_at(edit->f->context, edit->f->symbol->signature)->result_count;
    for (uint32_t i = 0; edit->owns_signature && i < count; i++)
        edit->dropped_results[i] = is_chosen(selection);
}

static void drop_unused_parameters(struct edit *edit, struct selection *selection)
{
    FOR_EACH_RESULT (edit->f, param, block_at(edit->f, 0)->params)
        if (edit->owns_signature && !node_at(edit->f, param)->first_use && is_chosen(selection))
            edit->substitutes[param] = BY_ZERO;
}

/* Each becomes the first of its type. */
static void share_parameters(struct edit *edit, struct selection *selection)
{
    lgl_function *f = edit->f;
    value *firsts = SCRATCH_ZEROED(f->context, value, f->context->types.all.count);
    FOR_EACH_RESULT (f, param, block_at(f, 0)->params) {
        value *first = &firsts[value_type(f, param)];
        if (!*first)
            *first = param;
        else if (edit->owns_signature && is_chosen(selection))
            edit->substitutes[param] = *first;
    }
}

/* Making constants opaque comes first, and then making them the one zero of their type. */
static void drop_leaves(struct edit *edit, struct selection *selection)
{
    for (uint32_t i = 0; i < edit->f->node_count; i++)
        if (node_at(edit->f, edit->nodes[i])->block == NO_BLOCK && is_chosen(selection))
            drop_node(edit, edit->nodes[i], selection->variant ? BY_ZERO : opaque_substitute(edit));
}

static void strip_nodes(struct edit *edit, struct selection *selection)
{
    for (uint32_t i = 0; i < edit->f->node_count; i++) {
        const struct node *node = node_at(edit->f, edit->nodes[i]);
        edit->stripped[edit->nodes[i]] = (node->flags || is_located(edit->f, node)) && is_chosen(selection);
    }
}

const struct pass *pass_at(size_t index)
{
    static const struct pass passes[] = {
        {"definitions", drop_definitions, NULL, 1, false},
        {"declarations", drop_declarations, NULL, 1, false},
        {"paths", NULL, keep_paths, 1, false},
        {"edges", NULL, drop_edges, CUT_VARIANTS, false},
        {"blocks", NULL, merge_blocks, 1, false},
        {"nodes", NULL, cut_nodes, CUT_VARIANTS, false},
        {"results", NULL, drop_results, 1, false},
        {"unused parameters", NULL, drop_unused_parameters, 1, false},
        {"operands", NULL, forward_operands, 4, true},
        {"constants", NULL, drop_leaves, 2, true},
        {"lanes", shorten_vectors, NULL, LANE_VARIANTS, true},
        {"widths", narrow_integers, NULL, WIDTH_VARIANTS, true},
        {"parameters", NULL, share_parameters, 1, true},
        {"flags and locations", NULL, strip_nodes, 1, true},
        {"attributes", drop_attributes, NULL, 1, true},
    };
    return index < COUNT_OF(passes) ? &passes[index] : NULL;
}

static void edit_functions(const struct pass *pass, lgl_module *module, struct selection *selection)
{
    const bool *referenced = referenced_symbols(module);
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        if (!symbol_at(module, id)->function)
            continue;
        struct arena_mark mark = arena_mark(&module->context->scratch);
        struct edit edit = edit_new(symbol_at(module, id)->function, !referenced[id]);
        uint32_t first = selection->seen;
        pass->plan_edit(&edit, selection);
        if (took_any_since(selection, first))
            edit_apply(&edit);
        arena_release(module->context, &module->context->scratch, mark);
    }
}

uint32_t pass_run(const struct pass *pass, lgl_module *module, struct selection selection)
{
    struct arena_mark mark = arena_mark(&module->context->scratch);
    if (pass->change_module)
        pass->change_module(module, &selection);
    else
        edit_functions(pass, module, &selection);
    arena_release(module->context, &module->context->scratch, mark);
    return selection.seen;
}
