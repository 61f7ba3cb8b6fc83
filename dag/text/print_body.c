/* Printing a function's blocks and nodes. Values are numbered in the order in which they are printed, which is the
 * schedule's, so the text owes nothing to slots. */
#include "dag/order/order.h"
#include "dag/text/debug.h"
#include "dag/text/detail.h"
#include "dag/text/format.h"
#include "dag/text/literal.h"
#include "dag/text/print.h"

#include <string.h>

struct printer {
    struct text *text;
    lgl_function *f;
    struct schedule schedule;
    uint32_t *number; /* by value: 1 + its name, or 0 for a chain that no line mentions */
    bool *repeats;    /* by block: an earlier one has the same name */
    id_list unused_leaves;
    uint32_t numbered;
};

static bool is_leaf(const lgl_function *f, value v)
{
    return node_at(f, node_of(f, v))->block == NO_BLOCK;
}

static bool has_line(const lgl_function *f, node_id node)
{
    return node_at(f, node)->op != OP_ENTRY && node_at(f, node)->op != OP_PARAMS;
}

static value chain_given(const lgl_function *f, node_id node, value otherwise)
{
    FOR_EACH_RESULT (f, v, node)
        if (value_type(f, v) == TYPE_CHAIN)
            return v;
    return otherwise;
}

static id_list unused_leaves(lgl_function *f)
{
    id_list leaves = {0};
    bool any = false;
    FOR_EACH_NODE (f, node)
        any |= is_leaf(f, node) && !node_is_used(f, node);
    const node_id *nodes = any ? nodes_by_serial(f) : NULL;
    for (uint32_t i = 0; any && i < f->node_count; i++)
        if (is_leaf(f, nodes[i]) && !node_is_used(f, nodes[i]))
            SCRATCH_PUSH(f->context, leaves, nodes[i]);
    return leaves;
}

static void mark_mentioned_chains(struct printer *p, struct node_span nodes)
{
    lgl_function *f = p->f;
    value chain = 0;
    for (uint32_t at = 0; at < nodes.count; at++) {
        const struct node *node = node_at(f, nodes.nodes[at]);
        if (follows_chain(node->op) && operand(f, nodes.nodes[at], 0) != chain)
            p->number[operand(f, nodes.nodes[at], 0)] = 1;
        for (uint32_t i = 0; node->op == OP_JOIN && i < node->operand_count; i++)
            p->number[operand(f, nodes.nodes[at], i)] = 1;
        chain = chain_given(f, nodes.nodes[at], chain);
    }
}

static void number_results(struct printer *p, node_id node)
{
    FOR_EACH_RESULT (p->f, v, node)
        if (value_type(p->f, v) != TYPE_CHAIN || p->number[v] || node_at(p->f, node)->op == OP_JOIN)
            p->number[v] = ++p->numbered;
}

static void number_values(struct printer *p)
{
    lgl_function *f = p->f;
    for (block_id block = 0; block < f->blocks.count; block++) {
        struct node_span nodes = p->schedule.in_block[block];
        mark_mentioned_chains(p, nodes);
        number_results(p, block_at(f, block)->params);
        for (uint32_t i = 0; !block && i < p->unused_leaves.count; i++)
            number_results(p, p->unused_leaves.items[i]);
        for (uint32_t at = 0; at < nodes.count; at++)
            if (has_line(f, nodes.nodes[at]))
                number_results(p, nodes.nodes[at]);
    }
}

struct label_key {
    const lgl_function *f;
    const char *name;
};

static bool has_label(const void *key, uint32_t id)
{
    const struct label_key *wanted = key;
    return !strcmp(block_at(wanted->f, id - 1)->name, wanted->name);
}

static void find_repeated_labels(struct printer *p)
{
    struct index seen = {.arena = &p->f->context->scratch};
    for (block_id block = 0; block < p->f->blocks.count; block++) {
        const char *name = block_at(p->f, block)->name;
        uint32_t hash = name ? hash_bytes(name, strlen(name)) : 0;
        p->repeats[block] = name && index_find(&seen, hash, has_label, &(struct label_key){p->f, name});
        if (name && !p->repeats[block])
            index_insert(p->f->context, &seen, hash, block + 1);
    }
}

static void add(const struct printer *p, const char *string)
{
    text_add(p->text, string);
}

static void print_label(const struct printer *p, block_id block)
{
    const char *name = block_at(p->f, block)->name;
    if (name)
        print_name(p->text, '^', name);
    if (!name || p->repeats[block]) {
        add(p, name ? "#" : "^");
        print_number(p->text, block);
    }
}

static void print_value_name(const struct printer *p, value v)
{
    add(p, "%");
    print_number(p->text, p->number[v] - 1);
}

static void print_leaf(const struct printer *p, value v)
{
    const struct node *node = node_at(p->f, v);
    if (node->op == OP_CONST) {
        print_literal(p->text, node->type, constant_words(p->f, v));
    } else if (node->op == OP_ADDRESS) {
        print_name(p->text, '@', symbol_at(p->f->module, node->detail)->name);
    } else {
        add(p, node->op == OP_UNDEF ? "undef" : "block_address ");
        if (node->op == OP_BLOCK_ADDRESS)
            print_label(p, node->detail);
    }
}

static void print_operand(const struct printer *p, value v, type_id implied)
{
    const struct node *node = node_at(p->f, v);
    if (node->op == OP_ENTRY) {
        add(p, "entry");
    } else if (!is_leaf(p->f, v)) {
        print_value_name(p, v);
    } else {
        if (node->type != (node->op == OP_CONST || node->op == OP_UNDEF ? implied : TYPE_PTR)) {
            print_type(p->text, node->type);
            add(p, " ");
        }
        print_leaf(p, v);
    }
}

/* Those from `first` up to `end`. */
static void print_operands(const struct printer *p, node_id id, uint32_t first, uint32_t end)
{
    const struct node *node = node_at(p->f, id);
    for (uint32_t i = first; i < end; i++) {
        type_id first_type = i > first ? value_type(p->f, operand(p->f, id, first)) : TYPE_NONE;
        add(p, i > first ? ", " : " ");
        print_operand(p, operand(p->f, id, i),
                      implied_type(p->f->context, node->op, i - first, first_type, node->type));
    }
}

static void print_call(const struct printer *p, node_id call)
{
    const struct signature *signature = signature_at(p->f->context, node_at(p->f, call)->detail);
    print_operands(p, call, 1, 2);
    add(p, "(");
    for (uint32_t i = 0; i < signature->param_count; i++) {
        add(p, i ? ", " : "");
        add(p, i == signature->fixed_count ? "..., " : "");
        print_operand(p, operand(p->f, call, 2 + i), TYPE_NONE);
        print_param_words(p->text, signature->params[i]);
    }
    if (signature->variadic && signature->fixed_count == signature->param_count)
        add(p, signature->param_count ? ", ..." : "...");
    add(p, ")");
    print_field(p->text, "cc", signature->convention);
}

/* Returns the index of the next successor's first argument. */
static uint32_t print_edge(const struct printer *p, node_id terminator, block_id successor, uint32_t index)
{
    node_id params = block_at(p->f, successor)->params;
    print_label(p, successor);
    FOR_EACH_RESULT (p->f, param, params) {
        add(p, param == params ? "(" : ", ");
        print_operand(p, operand(p->f, terminator, index++), value_type(p->f, param));
    }
    add(p, params ? ")" : "");
    return index;
}

static void print_terminator(const struct printer *p, node_id node)
{
    const struct block *block = block_at(p->f, node_at(p->f, node)->block);
    bool is_switch = node_at(p->f, node)->op == OP_SWITCH;
    uint32_t argument = terminator_own_operands(p->f, node);
    print_operands(p, node, 1, is_switch ? 2 : argument);
    for (uint32_t i = 0, own = argument; i < block->successor_count; i++) {
        add(p, i || own > 1 ? ", " : " ");
        if (is_switch && i) {
            print_leaf(p, operand(p->f, node, 1 + i));
            add(p, " ");
        }
        argument = print_edge(p, node, block->successors[i], argument);
    }
}

static void print_result_types(const struct printer *p, node_id id)
{
    const struct node *node = node_at(p->f, id);
    const struct signature *signature =
        op_table[node->op].detail == DETAIL_SIGNATURE ? signature_at(p->f->context, node->detail) : NULL;
    FOR_EACH_RESULT (p->f, v, id) {
        if (!p->number[v])
            continue;
        add(p, v == id ? " : " : ", ");
        print_type(p->text, value_type(p->f, v));
        if (signature && value_type(p->f, v) != TYPE_CHAIN)
            print_param_words(p->text, signature->results[result_index(p->f, v)]);
    }
}

static void print_location(const struct printer *p, node_id node)
{
    struct location location = location_at(p->f, node_at(p->f, node)->location);
    if (!location.line && !location.column && !location.scope)
        return;
    add(p, " at ");
    print_number(p->text, location.line);
    add(p, ":");
    print_number(p->text, location.column);
    if (location.scope)
        print_scope(p->text, p->f, location.scope);
}

static void print_result_names(const struct printer *p, node_id node)
{
    add(p, "  ");
    FOR_EACH_RESULT (p->f, v, node)
        if (p->number[v]) {
            add(p, v == node ? "" : ", ");
            print_value_name(p, v);
        }
    add(p, p->number[node] ? " = " : "");
}

static void print_leaf_line(const struct printer *p, node_id leaf)
{
    enum op op = node_at(p->f, leaf)->op;
    print_result_names(p, leaf);
    add(p, op == OP_CONST ? "const " : op == OP_ADDRESS ? "address " : "");
    print_leaf(p, leaf);
    print_result_types(p, leaf);
    add(p, "\n");
}

/* `chain` is the one that a line follows unless it says otherwise. */
static void print_line(const struct printer *p, node_id id, value chain)
{
    const struct node *node = node_at(p->f, id);
    print_result_names(p, id);
    add(p, op_table[node->op].name);
    print_leading_words(p->text, p->f, id);
    if (op_table[node->op].detail == DETAIL_SIGNATURE)
        print_call(p, id);
    else if (op_is(node->op, TRAIT_TERMINATOR))
        print_terminator(p, id);
    else
        print_operands(p, id, follows_chain(node->op), node->operand_count);
    print_trailing_words(p->text, p->f, id);
    if (follows_chain(node->op) && operand(p->f, id, 0) != chain) {
        add(p, " after ");
        print_operand(p, operand(p->f, id, 0), TYPE_NONE);
    }
    print_result_types(p, id);
    print_location(p, id);
    add(p, "\n");
}

static void print_block_heading(const struct printer *p, block_id block)
{
    node_id params = block ? block_at(p->f, block)->params : 0;
    print_label(p, block);
    FOR_EACH_RESULT (p->f, param, params) {
        add(p, param == params ? "(" : ", ");
        print_value_name(p, param);
        add(p, ": ");
        print_type(p->text, value_type(p->f, param));
    }
    add(p, params ? "):\n" : ":\n");
}

static void print_block(const struct printer *p, block_id block)
{
    if (block || block_at(p->f, block)->name)
        print_block_heading(p, block);
    for (uint32_t i = 0; !block && i < p->unused_leaves.count; i++)
        print_leaf_line(p, p->unused_leaves.items[i]);
    struct node_span nodes = p->schedule.in_block[block];
    value chain = 0;
    for (uint32_t at = 0; at < nodes.count; at++) {
        if (has_line(p->f, nodes.nodes[at]))
            print_line(p, nodes.nodes[at], chain);
        chain = chain_given(p->f, nodes.nodes[at], chain);
    }
}

void print_body(struct text *text, lgl_function *f)
{
    struct printer p = {.text = text,
                        .f = f,
                        .schedule = schedule_by_first_use(f),
                        .number = SCRATCH_ZEROED(f->context, uint32_t, f->nodes.count),
                        .repeats = SCRATCH(f->context, bool, f->blocks.count),
                        .unused_leaves = unused_leaves(f)};
    number_values(&p);
    find_repeated_labels(&p);
    for (block_id block = 0; block < f->blocks.count; block++)
        print_block(&p, block);
}

static struct node_span debug_values_last(lgl_function *f, struct node_span all)
{
    id_list sorted = {0};
    for (int is_debug = 0; is_debug < 2; is_debug++)
        for (uint32_t at = 0; at < all.count; at++)
            if ((node_at(f, all.nodes[at])->op == OP_DEBUG_VALUE) == is_debug)
                SCRATCH_PUSH(f->context, sorted, all.nodes[at]);
    return (struct node_span){sorted.items, sorted.count};
}

const node_id *nodes_in_parse_order(lgl_function *f)
{
    node_id *nodes = SCRATCH(f->context, node_id, f->node_count);
    bool *listed = SCRATCH_ZEROED(f->context, bool, f->nodes.count);
    uint32_t count = 0;
    for (block_id block = 0; block < f->blocks.count; block++) {
        nodes[count++] = block_at(f, block)->entry;
        if (block_at(f, block)->params)
            nodes[count++] = block_at(f, block)->params;
    }
    id_list leaves = unused_leaves(f);
    for (uint32_t i = 0; i < leaves.count; i++)
        nodes[count++] = leaves.items[i];
    struct node_span all = debug_values_last(f, schedule_by_first_use(f).all);
    for (uint32_t at = 0; at < all.count; at++) {
        for (uint32_t i = 0; i < node_at(f, all.nodes[at])->operand_count; i++) {
            value v = operand(f, all.nodes[at], i);
            if (is_leaf(f, v) && !listed[v])
                nodes[count++] = v;
            listed[v] = true;
        }
        if (has_line(f, all.nodes[at]))
            nodes[count++] = all.nodes[at];
    }
    return nodes;
}
