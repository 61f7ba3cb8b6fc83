/* A step: asking the rules about a Ready node, and making their answer so. */
#include "dag/graph/cse.h"
#include "legalize/engine/records.h"
#include "legalize/rules/lower.h"

enum { MOST_RESULTS_SPENT = 4 };

/* A copy of the node, which stays good while a rule moves the graph's arrays. */
struct task {
    struct operation o;
    value few_operands[MOST_FIXED_OPERANDS];
    type_id few_types[2];
};

/* Also puts the builder in the node's place, and returns how many results it has, with the chain, which is last. The
 * operands that a rule may read beyond the last are 0. */
ALWAYS_INLINE uint32_t read_task(builder *b, node_id id, struct task *task)
{
    lgl_function *f = b->f;
    const struct node *nodes = f->nodes.items, *node = &nodes[id];
    uint32_t count = node->operand_count, results = node->type != TYPE_NONE;
    value *in = task->few_operands;
    type_id *types = task->few_types;
    if (UNLIKELY(count > MOST_FIXED_OPERANDS || nodes[node->next_result].next_result)) {
        in = SCRATCH(b->context, value, count + 4);
        types = SCRATCH(b->context, type_id, result_count(f, id) + 1);
    }
    in[0] = in[1] = in[2] = in[3] = 0;
    const struct use *uses = use_at(f, node->operands);
    for (size_t i = 0; i < count; i++)
        in[i] = uses[i].value;
    types[0] = node->type;
    for (value v = node->next_result; v; v = nodes[v].next_result)
        types[results++] = nodes[v].type;
    task->o = (struct operation){node->op, node->flags, node->detail, count, results, in, types};
    b->chain = block_at(f, node->block)->entry;
    if (op_is(node->op, TRAIT_CHAINED)) {
        b->chain = *task->o.in++;
        task->o.count--;
        types[task->o.result_count -= results != 0] = TYPE_NONE;
    }
    f->heredity.block = b->block = node->block;
    b->location = node->location;
    return results;
}

bool engine_offer(struct engine *e, node_id node, value *results)
{
    value chain = e->b.chain;
    if (!e->options.hook(e->options.hook_user, &e->b, node, results)) {
        e->b.chain = chain;
        return false;
    }
    e->last_fixed_serial = e->b.f->last_serial;
    e->row = NULL;
    return true;
}

/* Gives a result the parts of the value that a rule found for it or, if that has none yet, replaces it. */
ALWAYS_INLINE void settle(struct engine *e, struct node *nodes, value result, value found)
{
    struct node *old = &nodes[result];
    const struct node *new = &nodes[found];
    if (UNLIKELY(found == result || new->type != old->type))
        violation(e, "one-record", result, "it got neither parts nor a replacement of its type");
    if (!(new->pass_state & MARK_PARTS)) {
        engine_replace(e, result, found);
        return;
    }
    old->pass_word = new->pass_word;
    old->pass_state |= MARK_PARTS;
    if (new->serial > e->serial_before_step && !new->first_use && !(new->pass_state & MARK_HELD))
        e->spare = found;
    observe(e, EVENT_PARTS, result, 0, 0);
}

/* Deleting a node as soon as it is spent lets its slot be reused while it is warm. One with many results is left to the
 * sweep, since each of its users would look through them all. */
static NEVER_INLINE void delete_if_spent(lgl_function *f, value v)
{
    const struct node *nodes = f->nodes.items;
    v = node_of(f, v);
    for (uint32_t i = 0, result = v; result; i++, result = nodes[result].next_result)
        if (i == MOST_RESULTS_SPENT || nodes[result].first_use || nodes[result].pass_state & MARK_HELD)
            return;
    if (nodes[v].op == OP_PARTS)
        node_destroy(f, v, 0);
}

ALWAYS_INLINE void release_operands(lgl_function *f, const struct node *nodes, struct node *node)
{
    uint32_t count = node->operand_count;
    if (!count)
        return;
    node->operand_count = 0;
    for (const struct use *use = use_at(f, node->operands), *end = use + count; use != end; use++) {
        use_unlink(f, use);
        if (!(use->previous | use->next) && nodes[use->value].pass_state & MARK_PARTS)
            delete_if_spent(f, use->value);
    }
    free_operands(f, node->operands, count);
}

void engine_rewrite(struct engine *e, node_id node)
{
    builder *b = &e->b;
    struct task task;
    uint32_t count = read_task(b, node, &task);
    value few_results[2], *results = count > 2 ? SCRATCH(b->context, value, count) : few_results;
    if ((!e->options.hook || !engine_offer(e, node, results)) && !try_rows(b, node, &task.o, results))
        refuse(b, &task.o, "the target has neither an instruction nor a routine for it");
    if (count > task.o.result_count)
        results[count - 1] = b->chain;
    observe(e, EVENT_RULE, node, 0, 0);
    engine_analyse(e, results, count);
    if (UNLIKELY(e->is_observed))
        announce_made(e, results, count);
    node_morph(b->f, node, OP_PARTS);
    struct node *nodes = b->f->nodes.items; /* nothing is made from here on */
    for (uint32_t i = 0, v = node; i < count; i++, v = nodes[v].next_result)
        settle(e, nodes, v, results[i]);
    engine_finish(e, nodes, node);
    release_operands(b->f, nodes, &nodes[node]);
    if (!nodes[node].first_use)
        delete_if_spent(b->f, node);
}
