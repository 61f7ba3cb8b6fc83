/* The shapes of control flow: a switch as a search, and block parameters as copies or slots. */
#include "legalize/rules/memory/memory.h"
#include "legalize/rules/shape/shape.h"

#include <stdlib.h>

enum { MOST_CASES_IN_TURN = 3 };

struct branch_edge {
    block_id to;
    uint32_t count;
    const value *arguments;
};

/* A terminator, taken apart. */
struct branch {
    operation o; /* with its own operands alone */
    struct branch_edge *edges;
    uint32_t edge_count;
};

static struct branch branch_at(builder *b, node_id terminator)
{
    const struct block *block = block_at(b->f, node_at(b->f, terminator)->block);
    struct branch branch = {operation_at(b, terminator),
                            SCRATCH(b->context, struct branch_edge, block->successor_count), block->successor_count};
    branch.o.count = terminator_own_operands(b->f, terminator) - 1;
    const value *next = branch.o.in + branch.o.count;
    for (uint32_t i = 0; i < branch.edge_count; next += branch.edges[i++].count) {
        block_id to = block->successors[i];
        branch.edges[i] = (struct branch_edge){to, result_count(b->f, block_at(b->f, to)->params), next};
    }
    return branch;
}

static void build_branch(builder *b, struct branch branch)
{
    id_list in = {0}, successors = {0};
    for (uint32_t i = 0; i < branch.o.count; i++)
        SCRATCH_PUSH(b->context, in, branch.o.in[i]);
    for (const struct branch_edge *edge = branch.edges; edge < branch.edges + branch.edge_count; edge++) {
        SCRATCH_PUSH(b->context, successors, edge->to);
        for (uint32_t i = 0; i < edge->count; i++)
            SCRATCH_PUSH(b->context, in, edge->arguments[i]);
    }
    build_terminator(b, branch.o.op, in.items, in.count, successors.items, successors.count);
}

static void jump_along(builder *b, struct branch_edge edge)
{
    build_branch(b, (struct branch){{.op = OP_BR}, &edge, 1});
}

static void fork_on(builder *b, value condition, struct branch_edge yes, struct branch_edge no)
{
    build_branch(b,
                 (struct branch){{.op = OP_BR_IF, .count = 1, .in = &condition}, (struct branch_edge[]){yes, no}, 2});
}

static struct branch_edge to_new_block(builder *b)
{
    return (struct branch_edge){.to = block_new(b->f, NULL, NULL, 0)};
}

/* The same way, through a block of its own that passes the arguments. */
static struct branch_edge split_edge(const builder *b, struct branch_edge edge)
{
    if (!edge.count)
        return edge;
    builder between = *b;
    struct branch_edge first = to_new_block(&between);
    builder_enter(&between, first.to);
    jump_along(&between, edge);
    return first;
}

struct switch_arm {
    const lgl_function *f;
    value number;
    struct branch_edge edge;
};

static int compare_arms(const void *first, const void *second)
{
    const struct switch_arm *x = first, *y = second;
    const uint64_t *xs = constant_words(x->f, x->number), *ys = constant_words(y->f, y->number);
    uint32_t i = word_count(type_at(x->f->context, value_type(x->f, x->number))->bits) - 1;
    while (i && xs[i] == ys[i])
        i--;
    return (xs[i] > ys[i]) - (xs[i] < ys[i]);
}

static void search_arms(builder *b, value x, const struct switch_arm *arms, uint32_t count,
                        struct branch_edge otherwise)
{
    if (count > MOST_CASES_IN_TURN) {
        struct branch_edge below = to_new_block(b), rest = to_new_block(b);
        fork_on(b, compare(b, TEST_ULT, x, arms[count / 2].number), below, rest);
        builder_enter(b, below.to);
        search_arms(b, x, arms, count / 2, otherwise);
        builder_enter(b, rest.to);
        search_arms(b, x, arms + count / 2, count - count / 2, otherwise);
        return;
    }
    if (!count)
        jump_along(b, otherwise);
    for (uint32_t i = 0; i < count; i++) {
        struct branch_edge next = i + 1 < count ? to_new_block(b) : otherwise;
        fork_on(b, compare(b, TEST_EQ, x, arms[i].number), arms[i].edge, next);
        builder_enter(b, next.to);
    }
}

void search_cases(builder *b, node_id terminator)
{
    struct branch branch = branch_at(b, terminator);
    uint32_t count = branch.edge_count - 1;
    struct switch_arm *arms = SCRATCH(b->context, struct switch_arm, branch.edge_count);
    for (uint32_t i = 0; i < count; i++)
        arms[i] = (struct switch_arm){b->f, branch.o.in[1 + i], branch.edges[1 + i]};
    qsort(arms, count, sizeof *arms, compare_arms);
    search_arms(b, branch.o.in[0], arms, count,
                count > MOST_CASES_IN_TURN ? split_edge(b, branch.edges[0]) : branch.edges[0]);
    node_delete(b->f, terminator);
}

/* A computed branch goes to its block's own address, and so does an unwinder. */
static bool can_split(enum op terminator, uint32_t edge)
{
    return terminator != OP_BR_INDIRECT && (terminator != OP_BR_UNWIND || !edge);
}

static void make_param_slots(builder *b, block_id block, value **slots)
{
    node_id params = block_at(b->f, block)->params;
    if (!params || slots[block])
        return;
    value *slot = slots[block] = SCRATCH(b->context, value, result_count(b->f, params));
    builder at_entry = *b;
    builder_enter(&at_entry, 0);
    FOR_EACH_RESULT (b->f, v, params)
        *slot++ = slot_for(&at_entry, type_of(b, v));
}

static bool passes_arguments(builder *b, block_id block)
{
    const struct block *own = block_at(b->f, block);
    return node_at(b->f, own->terminator)->operand_count > terminator_own_operands(b->f, own->terminator);
}

static void split_edges(builder *b, node_id terminator, value **slots)
{
    struct branch branch = branch_at(b, terminator);
    for (uint32_t i = 0; i < branch.edge_count; i++)
        if (can_split(branch.o.op, i))
            branch.edges[i] = split_edge(b, branch.edges[i]);
        else
            make_param_slots(b, branch.edges[i].to, slots);
    build_branch(b, branch);
    node_delete(b->f, terminator);
}

/* So that the parameters can be assigned in turn: one that is read after its own turn is copied first. */
static const value *safe_in_turn(builder *b, struct branch_edge edge)
{
    value *arguments = arena_copy(b->context, &b->context->scratch, edge.arguments, edge.count * sizeof *arguments);
    for (uint32_t i = 0; i < edge.count; i++) {
        uint32_t turn = result_index(b->f, arguments[i]);
        if (node_of(b->f, arguments[i]) == block_at(b->f, edge.to)->params && turn < i &&
            edge.arguments[turn] != arguments[i])
            arguments[i] = unary(b, OP_FREEZE, arguments[i]);
    }
    return arguments;
}

static void store_arguments(builder *b, struct branch_edge edge, const value *slots)
{
    for (uint32_t i = 0; i < edge.count; i++)
        store(b, slots[i], edge.arguments[i], natural_access(b, type_of(b, edge.arguments[i])));
}

static void pass_arguments(builder *b, node_id terminator, node_id invoke, value *const *slots)
{
    struct branch branch = branch_at(b, terminator);
    builder storing = *b;
    if (invoke)
        build_at(&storing, invoke);
    for (struct branch_edge *edge = branch.edges; edge < branch.edges + branch.edge_count; edge++)
        if (edge->count && slots[edge->to]) {
            store_arguments(&storing, *edge, slots[edge->to]);
            edge->count = 0;
        } else {
            edge->arguments = safe_in_turn(b, *edge);
        }
    if (invoke)
        replace_operand(b->f, invoke, 0, storing.chain);
    else
        b->chain = storing.chain;
    build_branch(b, branch);
    node_delete(b->f, terminator);
}

/* All else in the block comes after the loads, so that none of them sees what its own branch stores. */
static void load_params(builder *b, block_id block, node_id landing_pad, const value *slots)
{
    lgl_function *f = b->f;
    node_id params = block_at(f, block)->params;
    build_at(b, params);
    if (landing_pad)
        b->chain = result_at(f, landing_pad, result_count(f, landing_pad) - 1);
    id_list later = {0};
    FOR_EACH_USE (f, use, b->chain)
        SCRATCH_PUSH(b->context, later, use);
    FOR_EACH_RESULT (f, v, params)
        replace_all_uses(f, v, load(b, type_of(b, v), *slots++, natural_access(b, type_of(b, v))));
    for (uint32_t i = 0; i < later.count; i++) {
        node_id user = use_at(f, later.items[i])->user;
        replace_operand(f, user, later.items[i] - node_at(f, user)->operands, b->chain);
    }
    node_delete(f, params);
}

/* By block; there is at most one in each. */
static const node_id *nodes_of_op(builder *b, enum op op)
{
    node_id *nodes = SCRATCH_ZEROED(b->context, node_id, b->f->blocks.count);
    FOR_EACH_NODE (b->f, n)
        if (node_at(b->f, n)->op == op)
            nodes[node_at(b->f, n)->block] = n;
    return nodes;
}

void place_block_params(builder *b)
{
    lgl_function *f = b->f;
    uint32_t first_blocks = f->blocks.count;
    value **slots = SCRATCH_ZEROED(b->context, value *, first_blocks); /* by block, if its parameters go there */
    for (block_id block = 0; block < first_blocks; block++) {
        node_id terminator = block_at(f, block)->terminator;
        build_at(b, terminator);
        if (block && b->target->shape.block_params == PARAMS_IN_SLOTS)
            make_param_slots(b, block, slots);
        if (passes_arguments(b, block) && node_at(f, terminator)->op != OP_BR)
            split_edges(b, terminator, slots);
    }
    const node_id *invokes = nodes_of_op(b, OP_INVOKE), *landing_pads = nodes_of_op(b, OP_LANDING_PAD);
    for (block_id block = 0; block < f->blocks.count; block++) {
        build_at(b, block_at(f, block)->terminator);
        if (passes_arguments(b, block))
            pass_arguments(b, block_at(f, block)->terminator, invokes[block], slots);
    }
    for (block_id block = 0; block < first_blocks; block++)
        if (slots[block])
            load_params(b, block, landing_pads[block], slots[block]);
}
