/* Making and reading leaves: constants, undefined values and addresses. */
#include "dag/graph/build.h"
#include "dag/graph/cse.h"

/* `entry` is its place in the table, or NULL if that is not known. */
static NEVER_INLINE value make_leaf(builder *b, enum op op, type_id type, uint64_t bits, struct index_entry *entry)
{
    lgl_function *f = b->f;
    struct node fields = {.op = (uint16_t)op, .type = type, .block = NO_BLOCK};
    fields.bits = bits;
    if (!entry || !has_room(f, 1) || !index_room(&f->cse))
        return node_make_simple(f, &fields, NULL);
    entry->hash = leaf_hash(op, type, bits);
    cse_fill(f, entry, occupy_node(f, &fields, NULL, 0));
    node_at(f, entry->id)->is_crowded = true;
    node_at(f, entry->id)->pass_state = HEREDITARY_STATE;
    return entry->id;
}

/* Rules ask for the same few leaves over and over. */
ALWAYS_INLINE value find_leaf(builder *b, enum op op, type_id type, uint64_t bits)
{
    const lgl_function *f = b->f;
    for (uint32_t i = leaf_hash(op, type, bits); f->cse.capacity; i++) {
        struct index_entry *entry = &f->cse.entries[i & (f->cse.capacity - 1)];
        const struct node *node = node_at(f, entry->id);
        if (node->op == op && node->bits == bits && node->type == type)
            return entry->id;
        if (!entry->id)
            return make_leaf(b, op, type, bits, entry);
    }
    return make_leaf(b, op, type, bits, NULL);
}

static value leaf(builder *b, enum op op, type_id type, uint32_t detail)
{
    return find_leaf(b, op, type, (struct node){.detail = detail}.bits);
}

static NEVER_INLINE value constant_of_any_type(builder *b, type_id type, uint64_t bits)
{
    uint32_t width = type_at(b->context, type)->bits;
    if (width > 64)
        return constant_from_words(b, type, &bits, 1);
    return find_leaf(b, OP_CONST, type, width ? bits & low_bits_mask(width) : bits);
}

value constant(builder *b, type_id type, uint64_t bits)
{
    if (type > TYPE_I64)
        return constant_of_any_type(b, type, bits);
    return find_leaf(b, OP_CONST, type, bits & UINT64_MAX >> (TYPE_I64 - type) % 64);
}

value constant_from_words(builder *b, type_id type, const uint64_t *words, uint32_t count)
{
    uint32_t width = type_at(b->context, type)->bits;
    if (width <= 64)
        return constant(b, type, count ? words[0] : 0);
    uint32_t total = word_count(width);
    uint64_t *whole = SCRATCH(b->context, uint64_t, total);
    for (uint32_t i = 0; i < total; i++)
        whole[i] = i < count ? words[i] & low_bits_mask(width - i * 64) : 0;
    return find_leaf(b, OP_CONST, type, blob_intern(b->f, whole, total * sizeof *whole));
}

value constant_ones(builder *b, type_id type, uint32_t low, uint32_t high)
{
    if (high <= 64)
        return constant(b, type, low_bits_mask(high) & ~low_bits_mask(low));
    uint32_t count = word_count(high);
    uint64_t *words = SCRATCH(b->context, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = low_bits_mask(high - i * 64) & ~(low > i * 64 ? low_bits_mask(low - i * 64) : 0);
    return constant_from_words(b, type, words, count);
}

value undefined(builder *b, type_id type)
{
    b->f->has_undef = true;
    return leaf(b, OP_UNDEF, type, 0);
}

value address_of(builder *b, const struct symbol *symbol)
{
    return leaf(b, OP_ADDRESS, type_pointer(b->context, symbol->space), symbol->id);
}

value address_of_block(builder *b, block_id block)
{
    return leaf(b, OP_BLOCK_ADDRESS, type_pointer(b->context, b->f->symbol->space), block);
}

bool is_small_constant(const builder *b, value v, uint64_t *bits)
{
    if (!is_constant(b, v))
        return false;
    const uint64_t *words = constant_words(b->f, v);
    for (uint32_t i = 1; i < word_count(type_at(b->context, type_of(b, v))->bits); i++)
        if (words[i])
            return false;
    *bits = words[0];
    return true;
}

bool is_all_ones(const builder *b, value v)
{
    uint32_t width = type_at(b->context, type_of(b, v))->bits;
    if (!is_constant(b, v) || !width)
        return false;
    const uint64_t *words = constant_words(b->f, v);
    for (uint32_t i = 0; i < word_count(width); i++)
        if (words[i] != low_bits_mask(width - i * 64))
            return false;
    return true;
}
