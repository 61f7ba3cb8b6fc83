/* A module as a graphviz digraph. Functions and blocks are nested boxes, and leaves are written inside their users.
 * Edges run from a value to its user: data solid, chains dashed and blue, glue bold and green, and a value of an
 * illegal type red, as is the node that gives it. Branches are dotted. */
#include "dag/order/order.h"
#include "dag/text/format.h"
#include "dag/text/words.h"

struct drawing {
    struct text *text;
    legality_test *is_legal;
    void *user;
    node_filter *shows; /* or NULL for all */
    void *filter_user;
    lgl_function *f;
};

/* What is quoted here is ASCII, since names have their own escapes already. */
static void add_quoted(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (; *string; string++) {
        if (*string == '"' || *string == '\\')
            text_add(text, "\\");
        text_append(text, string, 1);
        if (*string == '&')
            text_add(text, "amp;");
    }
    text_add(text, "\"");
}

static void add_id(const struct drawing *d, node_id node)
{
    text_format(d->text, "n%u_%u", d->f->symbol->id, node_at(d->f, node)->serial);
}

static bool is_illegal(const struct drawing *d, value v)
{
    type_id type = value_type(d->f, v);
    return d->is_legal && type != TYPE_CHAIN && type != TYPE_GLUE && !d->is_legal(d->user, type);
}

static const char *node_style(const struct drawing *d, node_id node)
{
    bool illegal = false;
    FOR_EACH_RESULT (d->f, v, node)
        illegal |= is_illegal(d, v);
    if (illegal)
        return ", color=\"#c62828\", fillcolor=\"#ffcdd2\"";
    for (uint32_t i = 0; i < node_at(d->f, node)->operand_count; i++)
        illegal |= is_illegal(d, operand(d->f, node, i));
    return illegal ? ", color=\"#c62828\"" : "";
}

static bool is_drawn(const struct drawing *d, node_id node)
{
    return !d->shows || d->shows(d->filter_user, d->f, node);
}

static bool is_any_drawn(const struct drawing *d, struct node_span nodes)
{
    for (uint32_t at = 0; at < nodes.count; at++)
        if (is_drawn(d, nodes.nodes[at]))
            return true;
    return false;
}

static void draw_block(const struct drawing *d, block_id block, struct node_span nodes)
{
    if (!is_any_drawn(d, nodes))
        return;
    text_format(d->text, "    subgraph cluster_%u_%u {\n      label=", d->f->symbol->id, block);
    add_quoted(d->text, describe_block(d->f, block));
    text_add(d->text, "; style=\"filled,rounded\"; color=\"#bdbdbd\"; fillcolor=\"#f5f5f5\";\n");
    for (uint32_t at = 0; at < nodes.count; at++) {
        if (!is_drawn(d, nodes.nodes[at]))
            continue;
        text_add(d->text, "      ");
        add_id(d, nodes.nodes[at]);
        text_add(d->text, " [label=");
        add_quoted(d->text, describe_node(d->f, nodes.nodes[at]));
        text_format(d->text, "%s];\n", node_style(d, nodes.nodes[at]));
    }
    text_add(d->text, "    }\n");
}

static void draw_edge(const struct drawing *d, node_id from, node_id to, const char *style)
{
    if (!is_drawn(d, from) || !is_drawn(d, to))
        return;
    text_add(d->text, "    ");
    add_id(d, from);
    text_add(d->text, " -> ");
    add_id(d, to);
    text_format(d->text, "%s;\n", style);
}

static const char *edge_style(const struct drawing *d, value v)
{
    if (value_type(d->f, v) == TYPE_CHAIN)
        return " [style=dashed, color=\"#1565c0\"]";
    if (value_type(d->f, v) == TYPE_GLUE)
        return " [penwidth=4, color=\"#2e7d32\", weight=8]";
    return is_illegal(d, v) ? " [color=\"#c62828\"]" : "";
}

static void draw_operands(const struct drawing *d, node_id node)
{
    for (uint32_t i = 0; i < node_at(d->f, node)->operand_count; i++) {
        value v = operand(d->f, node, i);
        if (node_at(d->f, v)->block != NO_BLOCK)
            draw_edge(d, node_of(d->f, v), node, edge_style(d, v));
    }
}

/* A branch backwards must not pull its target down the page. */
static void draw_branches(const struct drawing *d, block_id id, const struct block_order *order)
{
    const struct block *block = block_at(d->f, id);
    for (uint32_t i = 0; i < block->successor_count; i++)
        draw_edge(d, block->terminator, block_at(d->f, block->successors[i])->entry,
                  order->rank[block->successors[i]] > order->rank[id]
                      ? " [style=dotted, penwidth=2, arrowhead=empty]"
                      : " [style=dotted, penwidth=2, arrowhead=empty, constraint=false]");
}

static void draw_function(const struct drawing *d)
{
    struct schedule order = schedule(d->f);
    struct text name = {.context = d->f->context};
    if (!is_any_drawn(d, order.all))
        return;
    print_name(&name, '@', d->f->symbol->name);
    text_format(d->text, "  subgraph cluster_%u {\n    label=", d->f->symbol->id);
    add_quoted(d->text, text_string(&name));
    text_add(d->text, ";\n");
    for (block_id block = 0; block < d->f->blocks.count; block++)
        draw_block(d, block, order.in_block[block]);
    for (uint32_t at = 0; at < order.all.count; at++)
        draw_operands(d, order.all.nodes[at]);
    for (block_id block = 0; block < d->f->blocks.count; block++)
        draw_branches(d, block, &order.order);
    text_add(d->text, "  }\n");
}

void print_dot(struct text *text, lgl_module *module, legality_test *is_legal, void *user)
{
    print_dot_of(text, module, is_legal, user, NULL, NULL);
}

void print_dot_of(struct text *text, lgl_module *module, legality_test *is_legal, void *user, node_filter *shows,
                  void *filter_user)
{
    text_add(text,
             "digraph module {\n"
             "  graph [fontname=\"monospace\", labeljust=l, ranksep=0.35];\n"
             "  node [shape=box, style=filled, fillcolor=white, fontname=\"monospace\", fontsize=11, height=0.3];\n");
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (symbol_at(module, id)->function)
            draw_function(&(struct drawing){text, is_legal, user, shows, filter_user, symbol_at(module, id)->function});
    text_add(text, "}\n");
}
