/* Nodes and places in a line, for traces and messages. The graph may be half rewritten, or wrong. */
#include "dag/text/detail.h"
#include "dag/text/format.h"
#include "dag/text/literal.h"

enum { MOST_LISTED = 12, LONGEST_PART = 100 };

const char *describe_block(lgl_function *f, block_id block)
{
    struct text text = {.context = f->context};
    if (block < f->blocks.count && block_at(f, block)->name)
        print_name(&text, '^', block_at(f, block)->name);
    else
        text_format(&text, "^%u", block);
    return text_string(&text);
}

const char *describe_place(lgl_function *f, block_id block)
{
    struct text text = {.context = f->context};
    text_add(&text, "in ");
    print_name(&text, '@', f->symbol->name);
    if (block != NO_BLOCK)
        text_format(&text, ", block %s", describe_block(f, block));
    return text_string(&text);
}

static void cut_short(struct text *text, uint32_t start)
{
    if (text->bytes.count - start <= LONGEST_PART)
        return;
    text->bytes.count = start + LONGEST_PART;
    text_add(text, "...");
}

static bool has_its_words(const lgl_function *f, const struct node *node)
{
    uint32_t bits = type_at(f->context, node->type)->bits;
    return bits <= 64 ||
           (node->bits - 1 < f->blobs.count && blob_at(f, (blob_id)node->bits).size == 8 * (size_t)word_count(bits));
}

/* What tells a leaf from the others of its type. */
static void add_leaf(struct text *text, lgl_function *f, value v)
{
    const struct node *node = node_at(f, v);
    uint32_t start = text->bytes.count;
    if (node->op == OP_CONST && has_its_words(f, node))
        print_literal(text, node->type, constant_words(f, v));
    else if (node->op == OP_ADDRESS && node->detail - 1 < f->module->symbols.count)
        print_name(text, '@', symbol_at(f->module, node->detail)->name);
    else if (node->op == OP_BLOCK_ADDRESS)
        text_add(text, describe_block(f, node->detail));
    else
        text_add(text, node->op == OP_UNDEF ? "undef" : "?");
    cut_short(text, start);
}

static bool is_live(const lgl_function *f, value v)
{
    return v < f->nodes.count && node_at(f, v)->op != OP_FREE;
}

static bool is_leaf(const lgl_function *f, value v)
{
    return node_at(f, v)->op < OP_COUNT && op_table[node_at(f, v)->op].op_class == CLASS_LEAF;
}

static void add_name(struct text *text, lgl_function *f, value v)
{
    text_add(text, "%");
    print_number(text, node_at(f, v)->serial);
}

static void add_type(struct text *text, lgl_function *f, value v)
{
    print_type(text, value_type(f, v));
}

static void add_operand(struct text *text, lgl_function *f, value v)
{
    if (!is_live(f, v)) {
        text_add(text, "(deleted)");
    } else if (is_leaf(f, v)) {
        add_type(text, f, v);
        text_add(text, " ");
        add_leaf(text, f, v);
    } else {
        add_name(text, f, v);
    }
}

static void add_results(struct text *text, lgl_function *f, node_id node,
                        void (*add)(struct text *, lgl_function *, value))
{
    uint32_t count = 0;
    for (value v = node; is_live(f, v); v = node_at(f, v)->next_result) {
        text_add(text, count ? ", " : "");
        if (count++ == MOST_LISTED) {
            text_add(text, "...");
            return;
        }
        add(text, f, v);
    }
}

static void add_operands(struct text *text, lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        text_add(text, i ? ", " : " ");
        if (i == MOST_LISTED || node->operands + i >= f->uses.count) {
            text_format(text, "... (%u operands)", node->operand_count);
            return;
        }
        add_operand(text, f, operand(f, id, i));
    }
}

static void add_words(struct text *text, lgl_function *f, node_id node,
                      void (*print)(struct text *, lgl_function *, node_id))
{
    uint32_t start = text->bytes.count;
    print(text, f, node);
    cut_short(text, start);
}

const char *describe_node(lgl_function *f, node_id node)
{
    if (is_live(f, node))
        node = node_of(f, node);
    if (!is_live(f, node) || node_at(f, node)->op >= OP_COUNT)
        return "(deleted)";
    struct text text = {.context = f->context};
    add_results(&text, f, node, add_name);
    text_add(&text, " = ");
    text_add(&text, op_table[node_at(f, node)->op].name);
    if (is_leaf(f, node) && node_at(f, node)->op != OP_UNDEF) {
        text_add(&text, " ");
        add_leaf(&text, f, node);
    }
    add_words(&text, f, node, print_leading_words);
    add_operands(&text, f, node);
    add_words(&text, f, node, print_trailing_words);
    if (value_type(f, node)) {
        text_add(&text, " : ");
        add_results(&text, f, node, add_type);
    }
    return text_string(&text);
}
