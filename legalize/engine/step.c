/* A step: asking the rules about a Ready node, and making their answer so. */
#include "dag/graph/cse.h"
#include "legalize/engine/records.h"
#include "legalize/rules/lower.h"

enum { MOST_RESULTS_SPENT = 4 };

/* Copies the node, since a rule may move the graph's arrays, and puts the builder in its place. `in` and `types` have
 * room for its operands and results. The first type, and the first four operands, are 0 if it lacks them. */
ALWAYS_INLINE struct operation read_node(builder *b, const struct node *node, value *in, type_id *types)
{
    const struct node *nodes = b->f->nodes.items;
    const struct use *use = use_at(b->f, node->operands);
    uint32_t count = node->operand_count, results = 0;
    b->f->heredity.block = b->block = node->block;
    b->location = node->location;
    b->chain = op_is(node->op, TRAIT_CHAINED) ? (count--, use++->value) : block_at(b->f, node->block)->entry;
    in[0] = in[1] = in[2] = in[3] = types[0] = 0;
    for (size_t i = count; i--;)
        in[i] = use[i].value;
    for (const struct node *result = node; result->type && result->type != TYPE_CHAIN;) {
        types[results++] = result->type;
        result = &nodes[result->next_result];
    }
    return (struct operation){node->op, node->flags, node->detail, count, results, in, types};
}

bool engine_offer(struct engine *e, node_id node, value *results)
{
    value chain = e->b.chain;
    if (e->options.hook(e->options.hook_user, &e->b, node, results))
        return true;
    e->b.chain = chain;
    return false;
}

/* Observers also want to hear of what was born Processed. */
ALWAYS_INLINE void analyse_answer(struct engine *e, value v)
{
    if (!is_processed(node_at(e->b.f, v)))
        engine_analyse(e, v, 0);
    else if (UNLIKELY(e->watch.is_on) && node_at(e->b.f, v)->serial > e->serial_before_step)
        tell_observers(e, EVENT_MADE, node_of(e->b.f, v), 0, 0);
}

/* Gives a result the parts of the value that a rule found for it or, if that has none yet, replaces it. */
ALWAYS_INLINE void settle(struct engine *e, struct node *nodes, value result, value found)
{
    struct node *old = &nodes[result];
    const struct node *given = &nodes[found];
    if (UNLIKELY(given == old || given->type != old->type))
        violation(e, "one-record", result, "it got neither parts nor a replacement of its type");
    if (!(given->pass_state & MARK_PARTS)) {
        engine_replace(e, result, found);
        return;
    }
    old->pass_word = given->pass_word;
    old->pass_state |= MARK_PARTS;
    observe(e, EVENT_PARTS, result, 0, 0);
}

/* Deleting a `parts` node as soon as it is spent lets its slot be reused while it is warm. One with many results is
 * left to the sweep, since each of its users would look through them all. */
ALWAYS_INLINE void delete_if_spent(lgl_function *f, node_id node)
{
    const struct node *result = node_at(f, node);
    for (uint32_t i = 0; i < MOST_RESULTS_SPENT && !result->first_use && !(result->pass_state & MARK_HELD); i++) {
        if (!result->next_result) {
            if (node_at(f, node)->op == OP_PARTS)
                node_destroy(f, node, 0);
            return;
        }
        result = node_at(f, result->next_result);
    }
}

/* Lets go of what a rewritten node no longer needs: the rule's `parts` node for its first result, and its operands. */
static NEVER_INLINE void release(lgl_function *f, node_id id, const value *results)
{
    struct node *node = node_at(f, id);
    if (node->pass_state & MARK_PARTS)
        delete_if_spent(f, *results);
    uint32_t count = node->operand_count;
    node->operand_count = 0;
    const struct use *use = use_at(f, node->operands);
    for (uint32_t left = count; left; left--, use++) {
        use_unlink(f, use);
        if (!(use->previous | use->next) && node_at(f, use->value)->pass_state & MARK_PARTS)
            delete_if_spent(f, node_of(f, use->value));
    }
    if (count)
        free_operands(f, node->operands, count);
    delete_if_spent(f, id);
}

ALWAYS_INLINE void commit(struct engine *e, node_id node, const value *results)
{
    node_morph(e->b.f, node, OP_PARTS);
    struct node *nodes = e->b.f->nodes.items; /* nothing is made from here on */
    const value *found = results;
    for (value v = node; v; v = nodes[v].next_result) {
        if (nodes[v].type)
            settle(e, nodes, v, *found++);
        finish_value(e, nodes, v);
    }
    release(e->b.f, node, results);
}

void engine_rewrite(struct engine *e, node_id node)
{
    builder *b = &e->b;
    const struct node *fields = node_at(b->f, node);
    value few_operands[MOST_FIXED_OPERANDS], few_results[3], *in = few_operands, *results = few_results;
    type_id few_types[2], *types = few_types;
    if (UNLIKELY(fields->operand_count > MOST_FIXED_OPERANDS || node_at(b->f, fields->next_result)->next_result)) {
        in = SCRATCH(b->context, value, fields->operand_count + 4);
        types = SCRATCH(b->context, type_id, result_count(b->f, node) + 1);
        results = SCRATCH(b->context, value, result_count(b->f, node) + 2);
    }
    struct operation o = read_node(b, fields, in, types);
    bool is_hooked = e->options.hook && engine_offer(e, node, results);
    e->watch.row = is_hooked ? NULL : try_rows(b, node, &o, results);
    if (!is_hooked && !e->watch.row)
        refuse(b, &o, "the target has neither an instruction nor a routine for it");
    value *next = results;
    for (const value *end = results + o.result_count; next != end; next++)
        analyse_answer(e, *next);
    if (op_is(o.op, TRAIT_CHAINED) && !op_is(o.op, TRAIT_TERMINATOR))
        analyse_answer(e, *next = b->chain);
    if (UNLIKELY(e->unanalysed.count))
        analyse_the_rest(e);
    observe(e, EVENT_RULE, node, 0, 0);
    commit(e, node, results);
}
