/* A step: asking the rules about a Ready node, and making their answer so. */
#include "dag/graph/cse.h"
#include "legalize/engine/records.h"
#include "legalize/rules/lower.h"

enum { MOST_RESULTS_SPENT = 4 };

/* A copy of the node, which stays good while a rule moves the graph's arrays. A short one needs no allocation. */
struct task {
    struct operation o;
    uint32_t all_results; /* with the chain, which is last */
    value *results;
    value few_operands[MOST_FIXED_OPERANDS], few_results[2];
    type_id few_types[2];
};

static NEVER_INLINE void make_task_room(builder *b, node_id id, struct task *task)
{
    task->o.in = SCRATCH(b->context, value, node_at(b->f, id)->operand_count + 4);
    task->o.types = SCRATCH(b->context, type_id, result_count(b->f, id) + 1);
    task->results = SCRATCH(b->context, value, result_count(b->f, id) + 2);
}

/* Also puts the builder in the node's place. The operands that a rule may read beyond the last are 0. */
ALWAYS_INLINE void read_task(builder *b, node_id id, struct task *task)
{
    lgl_function *f = b->f;
    const struct node *nodes = f->nodes.items, *node = &nodes[id];
    size_t count = node->operand_count;
    task->o.in = task->few_operands;
    task->o.types = task->few_types;
    task->results = task->few_results;
    if (UNLIKELY(count > MOST_FIXED_OPERANDS || nodes[node->next_result].next_result))
        make_task_room(b, id, task);
    value *in = (value *)task->o.in;
    type_id *types = (type_id *)task->o.types;
    in[0] = in[1] = in[2] = in[3] = 0;
    for (size_t i = 0; i < count; i++)
        in[i] = f->uses.items[node->operands + i].value;
    uint32_t results = (types[0] = node->type) != TYPE_NONE;
    for (value v = node->next_result; v; v = nodes[v].next_result)
        types[results++] = nodes[v].type;
    task->all_results = results;
    if (op_is(node->op, TRAIT_CHAINED)) {
        b->chain = *task->o.in++;
        count--;
        types[results -= results != 0] = TYPE_NONE;
    } else {
        b->chain = block_at(f, node->block)->entry;
    }
    task->o.op = node->op;
    task->o.flags = node->flags;
    task->o.detail = node->detail;
    task->o.count = (uint32_t)count;
    task->o.result_count = results;
    f->heredity.block = b->block = node->block;
    b->location = node->location;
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
static void settle(struct engine *e, value result, value found)
{
    struct node *old = node_at(e->b.f, result);
    const struct node *new = node_at(e->b.f, found);
    if (UNLIKELY(found == result || new->type != old->type))
        violation(e, "one-record", result, "it got neither parts nor a replacement of its type");
    if (!has_record(&e->b, found)) {
        engine_replace(e, result, found);
        return;
    }
    old->pass_words[WORD_RECORD] = new->pass_words[WORD_RECORD];
    old->pass_state |= MARK_PARTS;
    if (new->serial > e->serial_before_step && !new->first_use && !(new->pass_state & MARK_HELD))
        e->spare = found;
    observe(e, EVENT_PARTS, result, 0, 0);
}

/* Deleting a node as soon as it is spent lets its slot be reused while it is warm. One with many results is left to the
 * sweep, since each of its users would look through them all. */
ALWAYS_INLINE void delete_if_spent(lgl_function *f, value v)
{
    const struct node *nodes = f->nodes.items;
    if (nodes[v].op == OP_FREE || nodes[v].first_use || nodes[node_of(f, v)].op != OP_PARTS)
        return;
    value result = node_of(f, v);
    for (uint32_t i = 0; result; i++, result = nodes[result].next_result)
        if (i == MOST_RESULTS_SPENT || nodes[result].first_use || nodes[result].pass_state & MARK_HELD)
            return;
    node_destroy(f, node_of(f, v), 0);
}

static void rewrite(struct engine *e, node_id node, struct task *task)
{
    builder *b = &e->b;
    read_task(b, node, task);
    if (!e->options.hook || !engine_offer(e, node, task->results))
        lower(b, node, &task->o, task->results);
    if (task->all_results > task->o.result_count)
        task->results[task->o.result_count] = b->chain;
    observe(e, EVENT_RULE, node, 0, 0);
    engine_analyse(e, task->results, task->all_results);
    if (UNLIKELY(e->is_observed))
        announce_made(e, task->results, task->all_results);
    node_morph(b->f, node, OP_PARTS);
    for (uint32_t i = 0, v = node; i < task->all_results; i++, v = node_at(b->f, v)->next_result)
        settle(e, v, task->results[i]);
}

void engine_step(struct engine *e, node_id node)
{
    lgl_function *f = e->b.f;
    struct task task;
    task.o.count = 0;
    if (!(node_at(f, node)->pass_state & MARK_LEGAL))
        rewrite(e, node, &task);
    engine_finish(e, node);
    for (size_t i = 0; i < task.o.count; i++)
        delete_if_spent(f, task.o.in[i]);
    delete_if_spent(f, node);
}
