/* One node: refusing it, its chain and glue, and its links into the graph. */
#include "dag/graph/cse.h"
#include "dag/text/format.h"
#include "dag/verify/checker.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_TYPES_LISTED = 8 };

void reject(const struct checker *c, const char *format, ...)
{
    char cause[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (c->blame) {
        c->blame->node = c->node;
        fail(c->context, LGL_ERROR_INVALID, "%s", cause);
    }
    if (c->node)
        fail(c->context, LGL_ERROR_INVALID, "%s: %s\n  %s", describe_place(c->f, c->block), cause,
             describe_node(c->f, c->node));
    fail(c->context, LGL_ERROR_INVALID, "%s: %s", describe_place(c->f, c->block), cause);
}

const char *checked_name(const struct checker *c, value v)
{
    if (c->blame && c->blame->names && c->blame->names[v])
        return c->blame->names[v];
    return scratch_format(c->context, "%%%u", node_at(c->f, v)->serial);
}

static const char *list_types(const struct checker *c, type_id (*type_of_one)(const struct checker *, uint32_t),
                              uint32_t count)
{
    struct text text = {.context = c->context};
    for (uint32_t i = 0; i < count && i <= MOST_TYPES_LISTED; i++)
        text_format(&text, "%s%s", i ? ", " : "",
                    i < MOST_TYPES_LISTED ? type_name(c->context, type_of_one(c, i)) : "...");
    return text_string(&text);
}

void reject_types(const struct checker *c, const char *rule)
{
    reject(c, "%s %s, but here it is (%s) -> (%s)", op_table[c->operation.op].name, rule,
           list_types(c, in, c->operation.count), list_types(c, out, c->operation.result_count));
}

void verify_operation(lgl_function *f, const struct operation *operation)
{
    if ((unsigned)operation->op < OP_COUNT && operation->count == 2 && operation->result_count == 1 &&
        !operation->flags && !operation->detail &&
        is_plain_arithmetic(f->context, operation->op, operation->types[0]) &&
        value_type(f, operation->in[0]) == operation->types[0] &&
        value_type(f, operation->in[1]) == operation->types[0])
        return;
    struct checker c = checker_new(f, VERIFY_FINISHED);
    c.operation = *operation;
    check_operation(&c);
}

void verify_terminator(lgl_function *f, const struct operation *operation, const block_id *successors, uint32_t count)
{
    struct arena_mark mark = arena_mark(&f->context->scratch);
    struct checker c = checker_new(f, VERIFY_FINISHED);
    c.operation = *operation;
    check_operation(&c);
    if (!op_is(operation->op, TRAIT_TERMINATOR))
        reject(&c, "%s does not end a block", op_table[operation->op].name);
    check_successors(&c, successors, count);
    check_edges(&c, successors, count);
    arena_release(f->context, &f->context->scratch, mark);
}

static void turn_to(struct checker *c, node_id id)
{
    const struct node *node = node_at(c->f, id);
    c->node = id;
    c->block = NO_BLOCK;
    if (node->op >= OP_COUNT)
        reject(c, "the slot holds no node");
    bool is_leaf = op_table[node->op].op_class == CLASS_LEAF || (node->op == OP_PARTS && node->block == NO_BLOCK);
    if (is_leaf ? node->block != NO_BLOCK : node->block >= c->f->blocks.count)
        reject(c, "a leaf must be in no block, and any other node in one of the function's");
    c->block = node->block;
}

static struct operation operation_with_chain(const struct checker *c)
{
    const struct node *node = node_at(c->f, c->node);
    value *operands = SCRATCH(c->context, value, node->operand_count);
    type_id *types = SCRATCH(c->context, type_id, result_count(c->f, c->node));
    uint32_t results = 0;
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = operand(c->f, c->node, i);
    FOR_EACH_RESULT (c->f, v, c->node)
        types[results++] = value_type(c->f, v);
    return (struct operation){node->op, node->flags, node->detail, node->operand_count, results, operands, types};
}

static void leave_out_chain(struct checker *c)
{
    require(c, in(c, 0) == TYPE_CHAIN, "first takes a chain");
    if (!op_is(c->operation.op, TRAIT_TERMINATOR)) {
        require(c, out(c, c->operation.result_count - 1) == TYPE_CHAIN, "gives a chain last");
        c->operation.result_count--;
    }
    c->operation.in++;
    c->operation.count--;
}

static bool has_two_uses(const lgl_function *f, value v)
{
    return node_at(f, v)->first_use && use_at(f, node_at(f, v)->first_use)->next;
}

static void check_chains_and_glue(const struct checker *c)
{
    for (uint32_t i = 0; i < c->operation.count; i++) {
        value v = c->operation.in[i];
        if ((in(c, i) == TYPE_CHAIN || in(c, i) == TYPE_GLUE) && node_at(c->f, node_of(c->f, v))->block != c->block)
            reject(c, "%s cannot come from another block", in(c, i) == TYPE_CHAIN ? "a chain" : "glue");
        /* While a glued node is being replaced, its replacement shares its glue. */
        if (in(c, i) == TYPE_GLUE && c->mode == VERIFY_FINISHED && has_two_uses(c->f, v))
            reject(c, "glue can have only one user, and this glue has another");
    }
}

static void check_constant(const struct checker *c)
{
    const struct node *node = node_at(c->f, c->node);
    uint32_t bits = bits_of(c, node->type), count = word_count(bits);
    if (bits > 64 &&
        (node->bits - 1 >= c->f->blobs.count || blob_at(c->f, (blob_id)node->bits).size != 8 * (size_t)count))
        reject(c, "the constant does not have the words that its type needs");
    if (bits && constant_words(c->f, c->node)[count - 1] & ~low_bits_mask(bits - 64 * (count - 1)))
        reject(c, "the constant has bits set beyond its width");
}

void check_node(struct checker *c, node_id node)
{
    turn_to(c, node);
    c->operation = operation_with_chain(c);
    if (node_at(c->f, node)->location > c->f->location_count)
        reject(c, "the node's location is not one of the function's");
    check_chains_and_glue(c);
    if (op_is(c->operation.op, TRAIT_CHAINED))
        leave_out_chain(c);
    check_operation(c);
    if (c->operation.op == OP_CONST)
        check_constant(c);
}

void verify_node(lgl_function *f, node_id node, enum verify_mode mode)
{
    struct arena_mark mark = arena_mark(&f->context->scratch);
    struct checker c = checker_new(f, mode);
    check_node(&c, node);
    arena_release(f->context, &f->context->scratch, mark);
}

static bool is_live_slot(const lgl_function *f, value v)
{
    return v < f->nodes.count && node_at(f, v)->op != OP_FREE;
}

static bool is_linked(const lgl_function *f, uint32_t id)
{
    const struct use *use = use_at(f, id);
    if (use->previous >= f->uses.count || use->next >= f->uses.count)
        return false;
    const struct use *before = use_at(f, use->previous), *after = use_at(f, use->next);
    return (use->previous ? before->next == id && before->value == use->value
                          : node_at(f, use->value)->first_use == id) &&
           (!use->next || (after->previous == id && after->value == use->value));
}

static void check_operand_links(const struct checker *c)
{
    const struct node *node = node_at(c->f, c->node);
    if (node->operand_count && (uint64_t)node->operands + node->operand_count > c->f->uses.count)
        reject(c, "the node's operands lie outside the function");
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const struct use *use = use_at(c->f, node->operands + i);
        if (!is_live_slot(c->f, use->value) || !value_type(c->f, use->value))
            reject(c, "operand %u is not a live value", i);
        if (use->user != c->node || !is_linked(c->f, node->operands + i))
            reject(c, "operand %u is not on its value's use list", i);
    }
}

static void check_result_links(const struct checker *c)
{
    uint32_t index = 0;
    for (value v = c->node; v; v = node_at(c->f, v)->next_result, index++) {
        if (!is_live_slot(c->f, v) || node_of(c->f, v) != c->node || result_index(c->f, v) != index)
            reject(c, "result %u does not point back at its node", index);
        uint32_t first = node_at(c->f, v)->first_use;
        if (first && (first >= c->f->uses.count || use_at(c->f, first)->value != v || use_at(c->f, first)->previous))
            reject(c, "the use list of result %u starts at something else", index);
    }
}

void check_links(struct checker *c, node_id node)
{
    turn_to(c, node);
    check_operand_links(c);
    check_result_links(c);
    if (!c->f->cse_dropped && belongs_in_cse_table(c->f, node_at(c->f, node)) && !cse_table_holds(c->f, node))
        reject(c, "the node is missing from the CSE table");
}

void verify_links(lgl_function *f, node_id node)
{
    struct checker c = checker_new(f, VERIFY_REWRITING);
    check_links(&c, node);
}
