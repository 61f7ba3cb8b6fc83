/* A whole function: its tables, its blocks, and which values may be used where. */
#include "dag/graph/cse.h"
#include "dag/text/format.h"
#include "dag/verify/checker.h"

static void check_place(const struct checker *c)
{
    const lgl_function *f = c->f;
    const struct node *node = node_at(f, c->node);
    if (node->block == NO_BLOCK)
        return;
    const struct block *block = block_at(f, node->block);
    if ((node->op == OP_ENTRY && block->entry != c->node) || (node->op == OP_PARAMS && block->params != c->node))
        reject(c, "a block has only one %s", op_table[node->op].name);
    if (op_is(node->op, TRAIT_TERMINATOR) && block->terminator != c->node)
        reject(c, "a block has only one terminator");
    if (node->op == OP_PIN && (node->detail >= f->pins.count || f->pins.items[node->detail] != c->node))
        reject(c, "another pin has the number %u", node->detail);
    if (op_is(node->op, TRAIT_TERMINATOR))
        check_successors(c, block->successors, block->successor_count);
}

/* Counts them, and stops at `most` in case the list is a ring. */
static uint64_t count_uses(const lgl_function *f, node_id node, uint64_t most)
{
    uint64_t count = 0;
    FOR_EACH_RESULT (f, v, node)
        for (uint32_t u = node_at(f, v)->first_use; u && u < f->uses.count && count <= most; u = use_at(f, u)->next)
            count++;
    return count;
}

struct twin_key {
    const lgl_function *f;
    node_id node;
};

static bool is_other_twin(const void *key, uint32_t id)
{
    const lgl_function *f = ((const struct twin_key *)key)->f;
    node_id node = ((const struct twin_key *)key)->node;
    const struct node *a = node_at(f, node), *b = node_at(f, id);
    if (id == node || a->op != b->op || a->type != b->type || a->block != b->block ||
        a->operand_count != b->operand_count || (a->operand_count ? a->detail != b->detail : a->bits != b->bits) ||
        value_type(f, a->next_result) != value_type(f, b->next_result))
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (operand(f, node, i) != operand(f, id, i))
            return false;
    return true;
}

static uint32_t hash_of_operands(const lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    uint64_t hash = hash_mix(hash_mix(node->op, node->type), node->operand_count ? node->detail : node->bits);
    for (uint32_t i = 0; i < node->operand_count; i++)
        hash = hash_mix(hash, operand(f, id, i));
    return (uint32_t)hash_mix(hash, node->block);
}

/* With a table of its own, so that it shares no fault with the search among users. */
static void check_no_twins(struct checker *c)
{
    struct arena_mark mark = arena_mark(&c->context->scratch);
    struct index seen = {.arena = &c->context->scratch};
    index_reserve(c->context, &seen, c->f->node_count);
    FOR_EACH_NODE (c->f, node) {
        if (!node_is_mergeable(node_at(c->f, node)))
            continue;
        uint32_t hash = hash_of_operands(c->f, node);
        if (index_find(&seen, hash, is_other_twin, &(struct twin_key){c->f, node})) {
            turn_to_block(c, node_at(c->f, node)->block, node);
            reject(c, "the node has a twin that CSE did not merge");
        }
        index_place(&seen, hash, node);
    }
    arena_release(c->context, &c->context->scratch, mark);
}

static void check_cse(struct checker *c, uint32_t hashed)
{
    const struct index *cse = &c->f->cse;
    uint32_t held = 0;
    for (uint32_t i = 0; i < cse->capacity; i++)
        held += cse->entries[i].id != 0;
    if (held != hashed || cse->count != hashed)
        reject(c, "the CSE table holds %u nodes, but %u belong there", held, hashed);
    check_no_twins(c);
}

static void check_tables(struct checker *c)
{
    lgl_function *f = c->f;
    uint64_t operands = 0, uses = 0;
    uint32_t nodes = 0, hashed = 0;
    FOR_EACH_NODE (f, node) {
        check_links(c, node);
        nodes++;
        hashed += belongs_in_cse_table(f, node_at(f, node));
        operands += node_at(f, node)->operand_count;
        uses += count_uses(f, node, f->uses.count);
    }
    turn_to_block(c, NO_BLOCK, 0);
    if (nodes != f->node_count)
        reject(c, "the function counts %u nodes, but has %u", f->node_count, nodes);
    if (uses != operands)
        reject(c, "the use lists hold something other than the operands");
    if (!f->cse_dropped)
        check_cse(c, hashed);
}

static bool is_node_of_block(const lgl_function *f, node_id node, block_id block)
{
    return node < f->nodes.count && node_at(f, node)->op < OP_COUNT && node_at(f, node)->block == block;
}

static void check_block_ends(struct checker *c)
{
    const lgl_function *f = c->f;
    if (!f->blocks.count)
        reject(c, "the function has no blocks");
    for (block_id id = 0; id < f->blocks.count; id++) {
        const struct block *block = block_at(f, id);
        turn_to_block(c, id, 0);
        if (!is_node_of_block(f, block->entry, id) || (block->params && !is_node_of_block(f, block->params, id)))
            reject(c, "the block has lost its entry or its parameters");
        if (!is_node_of_block(f, block->terminator, id))
            reject(c, "the block has no terminator");
    }
}

static void check_parameters(struct checker *c)
{
    lgl_function *f = c->f;
    const struct signature *signature = signature_at(c->context, f->symbol->signature);
    turn_to_block(c, 0, block_at(f, 0)->params);
    uint32_t count = result_count(f, c->node), index = 0;
    if (count != signature->param_count)
        reject(c, "the entry block has %u parameters, but the signature has %u", count, signature->param_count);
    FOR_EACH_RESULT (f, param, c->node) {
        type_id wanted = signature->params[index++].type;
        if (value_type(f, param) != wanted)
            reject(c, "parameter %u is %s, but the signature says %s", index,
                   type_name(c->context, value_type(f, param)), type_name(c->context, wanted));
    }
}

static void note_special(const struct checker *c, struct specials *specials)
{
    enum op op = c->operation.op;
    if (op == OP_VA_START && !signature_at(c->context, c->f->symbol->signature)->variadic)
        reject(c, "va_start needs a variadic function");
    if (op != OP_LANDING_PAD && op != OP_INVOKE && op != OP_TAIL_CALL)
        return;
    node_id *special = op == OP_LANDING_PAD ? &specials[c->block].landing_pad : &specials[c->block].last_call;
    if (*special)
        reject(c, "a block has only one %s", op == OP_LANDING_PAD ? "landing_pad" : "invoke or tail_call");
    *special = c->node;
}

static void check_nodes(struct checker *c, const node_id *nodes, struct specials *specials)
{
    for (uint32_t i = 0; i < c->f->node_count; i++) {
        struct arena_mark mark = arena_mark(&c->context->scratch);
        check_node(c, nodes[i]);
        check_place(c);
        if (c->mode == VERIFY_FINISHED) {
            note_special(c, specials);
            if (op_is(c->operation.op, TRAIT_TERMINATOR))
                check_edges(c, block_at(c->f, c->block)->successors, block_at(c->f, c->block)->successor_count);
        }
        arena_release(c->context, &c->context->scratch, mark);
    }
}

static void check_acyclic(struct checker *c)
{
    struct arena_mark mark = arena_mark(&c->context->scratch);
    struct node_span cycle = find_cycle(c->f);
    if (cycle.count) {
        turn_to_block(c, node_at(c->f, cycle.nodes[0])->block, cycle.nodes[0]);
        reject(c, "%s", describe_cycle(c->f, cycle, c->blame ? c->blame->names : NULL));
    }
    arena_release(c->context, &c->context->scratch, mark);
}

static void check_dominance(struct checker *c, const node_id *nodes, const struct dominators *dominators)
{
    lgl_function *f = c->f;
    for (uint32_t n = 0; n < f->node_count; n++) {
        turn_to_block(c, node_at(f, nodes[n])->block, nodes[n]);
        for (uint32_t i = 0; i < node_at(f, c->node)->operand_count; i++) {
            value v = operand(f, c->node, i);
            block_id home = node_at(f, node_of(f, v))->block;
            if (home != NO_BLOCK && home != c->block && !dominates(dominators, home, c->block))
                reject(c, "%s is defined in %s, which does not dominate this use", checked_name(c, v),
                       describe_block(f, home));
        }
    }
}

static void check_function(struct checker *c)
{
    lgl_function *f = c->f;
    struct arena_mark mark = arena_mark(&c->context->scratch);
    if (f->broken)
        reject(c, "an earlier failure left the function half rewritten");
    if (f->symbol->signature - 1 >= c->context->signatures.all.count)
        reject(c, "the function has no signature");
    check_tables(c);
    check_block_ends(c);
    const node_id *nodes = nodes_by_serial(f);
    struct specials *specials = SCRATCH_ZEROED(c->context, struct specials, f->blocks.count);
    check_nodes(c, nodes, specials);
    check_acyclic(c);
    struct dominators dominators = dominators_of(f);
    check_dominance(c, nodes, &dominators);
    if (c->mode == VERIFY_FINISHED) {
        check_parameters(c);
        check_unwinding(c, specials, &dominators);
    }
    arena_release(c->context, &c->context->scratch, mark);
}

void verify_function(lgl_function *f, enum verify_mode mode)
{
    struct checker c = checker_new(f, mode);
    check_function(&c);
}

/* Returns whether there is any glue. */
static bool check_special_nodes(struct checker *c, struct specials *specials)
{
    bool has_glue = false;
    for (value v = 1; v < c->f->nodes.count; v++) {
        const struct node *slot = node_at(c->f, v);
        if (UNLIKELY(slot->type == TYPE_GLUE) && slot->op != OP_FREE) {
            has_glue = true;
            FOR_EACH_USE (c->f, use, v)
                check_node(c, use_at(c->f, use)->user);
        } else if (UNLIKELY(slot->op < OP_COUNT && op_is(slot->op, TRAIT_CHAINED))) {
            turn_to_block(c, slot->block, v);
            c->operation.op = slot->op;
            note_special(c, specials);
        }
    }
    return has_glue;
}

/* Operands are older than their users, so only glue can close a cycle. */
void verify_structure(lgl_function *f)
{
    struct arena_mark mark = arena_mark(&f->context->scratch);
    struct checker c = checker_new(f, VERIFY_FINISHED);
    check_block_ends(&c);
    struct specials *specials = SCRATCH_ZEROED(f->context, struct specials, f->blocks.count);
    if (check_special_nodes(&c, specials))
        check_acyclic(&c);
    struct dominators dominators = {0};
    if (f->blocks.count > 1 || specials->landing_pad || specials->last_call) {
        dominators = dominators_of(f);
        check_dominance(&c, nodes_by_serial(f), &dominators);
    }
    check_parameters(&c);
    check_unwinding(&c, specials, &dominators);
    arena_release(f->context, &f->context->scratch, mark);
}

void verify_function_blaming(lgl_function *f, struct blame *blame)
{
    struct checker c = checker_new(f, VERIFY_FINISHED);
    c.blame = blame;
    check_function(&c);
}
