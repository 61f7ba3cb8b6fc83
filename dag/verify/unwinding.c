/* The nodes that tie a block to how it is entered or left: landing pads, invokes and tail calls. */
#include "dag/text/format.h"
#include "dag/verify/checker.h"

static enum op op_of(const lgl_function *f, node_id node)
{
    return node_at(f, node)->op;
}

/* By node: whether its block's terminator follows it by chains alone. */
static const bool *mark_chained(lgl_function *f, const struct schedule *order)
{
    bool *chained = SCRATCH_ZEROED(f->context, bool, f->nodes.count);
    for (uint32_t at = order->all.count; at--;) {
        node_id node = order->all.nodes[at];
        if (!chained[node] && !op_is(op_of(f, node), TRAIT_TERMINATOR))
            continue;
        for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++)
            if (value_type(f, operand(f, node, i)) == TYPE_CHAIN)
                chained[node_of(f, operand(f, node, i))] = true;
    }
    return chained;
}

static void check_landing_pad(const struct checker *c)
{
    const lgl_function *f = c->f;
    if (!c->block)
        reject(c, "the entry block cannot have a landing_pad");
    if (operand(f, c->node, 0) != block_at(f, c->block)->entry)
        reject(c, "landing_pad must be the first effect in its block");
    for (uint32_t i = 1; i < node_at(f, c->node)->operand_count; i++)
        if (node_at(f, node_of(f, operand(f, c->node, i)))->block == c->block)
            reject(c, "landing_pad comes first in its block, so it can use nothing from there");
}

static void check_last_call(const struct checker *c)
{
    enum op wanted = op_of(c->f, c->node) == OP_INVOKE ? OP_BR_UNWIND : OP_RET;
    if (op_of(c->f, block_at(c->f, c->block)->terminator) != wanted)
        reject(c, "a block with %s must end in %s", op_table[op_of(c->f, c->node)].name, op_table[wanted].name);
}

/* Other schemes of exception handling have pads of their own. */
static bool starts_with_foreign(const lgl_function *f, block_id block)
{
    FOR_EACH_USE (f, use, block_at(f, block)->entry)
        if (op_of(f, use_at(f, use)->user) == OP_FOREIGN)
            return true;
    return false;
}

/* Returns whether the block has a special node. */
static bool check_block(struct checker *c, block_id id, const struct specials *specials)
{
    const struct block *block = block_at(c->f, id);
    turn_to_block(c, id, specials[id].landing_pad);
    if (c->node)
        check_landing_pad(c);
    turn_to_block(c, id, specials[id].last_call);
    if (c->node)
        check_last_call(c);
    turn_to_block(c, id, block->terminator);
    bool unwinds = op_of(c->f, block->terminator) == OP_BR_UNWIND;
    if (unwinds && !specials[id].last_call)
        reject(c, "br_unwind needs an invoke in its block");
    for (uint32_t i = 0; i < block->successor_count; i++) {
        bool has_pad = specials[block->successors[i]].landing_pad;
        bool is_unwinding = unwinds && i == 1;
        if (has_pad != is_unwinding && !(is_unwinding && starts_with_foreign(c->f, block->successors[i])))
            reject(c,
                   has_pad ? "%s has a landing_pad, so only unwinding may enter it"
                           : "%s is entered by unwinding, so it needs a landing_pad",
                   describe_block(c->f, block->successors[i]));
    }
    return specials[id].landing_pad || specials[id].last_call;
}

/* By block: how many edges enter it from outside what it dominates. */
static const uint32_t *count_entrances(lgl_function *f, const struct dominators *dominators)
{
    uint32_t *entrances = SCRATCH_ZEROED(f->context, uint32_t, f->blocks.count);
    for (block_id id = 0; id < f->blocks.count; id++) {
        const struct block *block = block_at(f, id);
        for (uint32_t i = 0;
             i < block->successor_count && dominators->order.rank[id] < dominators->order.reachable_count; i++)
            entrances[block->successors[i]] += !dominates(dominators, block->successors[i], id);
    }
    return entrances;
}

struct invoke_check {
    const struct dominators *dominators;
    const uint32_t *entrances;
    uint32_t first_unwind_argument; /* among the terminator's operands */
};

static bool is_after_return(const struct checker *c, const struct invoke_check *check, block_id home, uint32_t use)
{
    const struct block *block = block_at(c->f, home);
    const struct block_order *order = &check->dominators->order;
    if (c->node == block->terminator)
        return use - node_at(c->f, c->node)->operands < check->first_unwind_argument;
    return c->block == home || order->rank[c->block] >= order->reachable_count ||
           (check->entrances[block->successors[0]] == 1 &&
            dominates(check->dominators, block->successors[0], c->block));
}

/* What depends on an invoke exists only if the invoke returns. The schedule puts exactly that behind it. */
static void check_invoke_results(struct checker *c, const struct schedule *order, struct invoke_check check,
                                 node_id invoke)
{
    lgl_function *f = c->f;
    block_id home = node_at(f, invoke)->block;
    const struct block *block = block_at(f, home);
    check.first_unwind_argument = 1 + result_count(f, block_at(f, block->successors[0])->params);
    for (uint32_t at = order->position[invoke]; at < order->position[block->terminator]; at++)
        FOR_EACH_RESULT (f, v, order->all.nodes[at - 1])
            FOR_EACH_USE (f, use, v) {
                turn_to_block(c, node_at(f, use_at(f, use)->user)->block, use_at(f, use)->user);
                if (!is_after_return(c, &check, home, use))
                    reject(c, "%s exists only if the invoke in %s returns, which it may not have here",
                           checked_name(c, v), describe_block(f, home));
            }
}

static void require_chained(struct checker *c, const bool *chained, block_id block, node_id node)
{
    turn_to_block(c, block, node);
    if (node && !chained[node])
        reject(c, "%s must be on the chain to its block's terminator", op_table[op_of(c->f, node)].name);
}

void check_unwinding(struct checker *c, const struct specials *specials, const struct dominators *dominators)
{
    lgl_function *f = c->f;
    bool any = false;
    for (block_id id = 0; id < f->blocks.count; id++)
        any |= check_block(c, id, specials);
    if (!any)
        return;
    struct schedule order = schedule_by_first_use(f);
    const bool *chained = mark_chained(f, &order);
    struct invoke_check check = {dominators, count_entrances(f, dominators), 0};
    for (block_id id = 0; id < f->blocks.count; id++) {
        require_chained(c, chained, id, specials[id].landing_pad);
        require_chained(c, chained, id, specials[id].last_call);
        if (op_of(f, specials[id].last_call) == OP_INVOKE)
            check_invoke_results(c, &order, check, specials[id].last_call);
    }
}
