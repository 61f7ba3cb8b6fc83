/* One look at each node, for all the rewritings of ahead.h. A table turns most away. */
#include "legalize/rules/ahead/ahead.h"

/* By operation, the types that are worth a closer look, as the complement of the last that is not: so an operation
 * that has no row has no such type. */
#define ABOVE(type) (~(type_id)(type))
#define VECTORS ABOVE(TYPE_FIXED_COUNT - 1)
/* clang-format off */
static const type_id types_sought[OP_FREE + 1] = {
    [OP_UREM] = ABOVE(TYPE_NONE),  [OP_SREM] = ABOVE(TYPE_NONE),
    [OP_CTPOP] = ABOVE(TYPE_NONE), [OP_EXTRACT_AT] = ABOVE(TYPE_NONE), [OP_BITCAST] = ABOVE(TYPE_NONE),
    [OP_SELECT] = ABOVE(TYPE_I64), [OP_LSHR] = ABOVE(TYPE_I64),        [OP_ASHR] = ABOVE(TYPE_I64),
    [OP_ADD] = VECTORS,            [OP_LOAD] = VECTORS,                [OP_SHUFFLE] = VECTORS, [OP_INSERT] = VECTORS};
/* clang-format on */
#undef VECTORS
#undef ABOVE

/* The rewritings that take the whole function, which the look finds reason for. */
struct prospects {
    bool may_pack, may_pair;
};

static bool look_at_load(builder *b, node_id load, struct prospects *prospects)
{
    if (!type_lanes(b, type_of(b, load)))
        return false;
    prospects->may_pack |= action_for(b, type_of(b, load)) == ACTION_SCALARIZE;
    return has_anywhere(b, OP_LOAD_INTERLEAVED) && find_interleaved_load(b, load);
}

static bool look_at_shuffle(builder *b, node_id shuffle)
{
    node_id store = has_anywhere(b, OP_STORE_INTERLEAVED) ? only_user(b, shuffle, OP_STORE) : 0;
    return store && bits_of(b, shuffle) > 1 && find_interleaved_store(b, shuffle, store);
}

static bool look_at_remainder(builder *b, node_id remainder, struct prospects *prospects)
{
    if (has(b, node_at(b->f, remainder)->op, type_of(b, remainder)))
        return false;
    prospects->may_pair = prospects->may_pair || may_have_quotient(b, remainder);
    return test_divisibility(b, remainder);
}

static NEVER_INLINE bool look_at_node(builder *b, node_id node, struct prospects *prospects)
{
    switch (node_at(b->f, node)->op) {
    case OP_LOAD: return look_at_load(b, node, prospects);
    case OP_SHUFFLE: return look_at_shuffle(b, node);
    case OP_INSERT: return join_inserts(b, node);
    case OP_BITCAST: return find_mask_test(b, node);
    case OP_CTPOP: return shorten_bit_count(b, node);
    case OP_ADD: return find_dot_product(b, node);
    case OP_EXTRACT_AT: return find_bit_test(b, node) || load_one_lane(b, node);
    case OP_SELECT: return load_one_arm(b, node);
    case OP_LSHR: return load_one_field(b, node);
    case OP_ASHR: return find_sign_extension(b, node) || load_one_field(b, node);
    default: return look_at_remainder(b, node, prospects);
    }
}

/* The first node from `first` on, and before `end`, that is sought; or 0. */
static node_id next_sought(const lgl_function *f, node_id first, node_id end)
{
    const struct node *nodes = f->nodes.items;
    for (const struct node *node = nodes + first; node < nodes + end; node++)
        if (node->type > ~types_sought[node->op])
            return (node_id)(node - nodes);
    return 0;
}

void look_ahead(builder *b)
{
    struct arena_mark mark = arena_mark(&b->context->scratch);
    struct prospects prospects = {0};
    bool has_changed = false;
    for (node_id node = 0, end = b->f->nodes.count; (node = next_sought(b->f, node + 1, end));)
        has_changed |= look_at_node(b, node, &prospects);
    if (has_changed)
        function_sweep(b->f);
    if (prospects.may_pack && pack_lanes_in_words(b))
        function_sweep(b->f);
    if (prospects.may_pair)
        pair_divisions(b);
    arena_release(b->context, &b->context->scratch, mark);
}
