/* With no vector unit, lanes that are only loaded, combined bit by bit, added, compared and stored stay packed in
 * words.
 *
 * Packing and unpacking would cost more than that saves, so a whole web of values is packed or none of it. Carries are
 * kept out of each lane's top bit, and a mask is those top bits. */
#include "legalize/rules/ahead/ahead.h"

/* Adding two lanes in a word costs as much as adding them apart. */
enum { LEAST_WORD_BITS = 32, LEAST_LANES_TO_ADD = 4 };

struct web {
    builder *b;
    type_id lanes, words; /* the type of its values, and the same bits as words */
    id_list nodes;
    node_id *owners; /* by node: the load whose web has met it */
    value *packed;   /* by node: its words */
    uint32_t slots;
};

static enum op op_at(const struct web *web, node_id node)
{
    return node_at(web->b->f, node)->op;
}

static uint32_t lanes_a_word(const struct web *web)
{
    return type_bits(web->b, web->words) / type_bits(web->b, web->lanes);
}

static bool is_mask_of(const struct web *web, value v)
{
    return bits_of(web->b, v) == 1 && type_lanes(web->b, type_of(web->b, v)) == type_lanes(web->b, web->lanes);
}

static bool is_in_web(const struct web *web, value v)
{
    return type_of(web->b, v) == web->lanes || is_mask_of(web, v);
}

static bool is_splat_shuffle(const struct web *web, value v)
{
    bool is_splat = op_at(web, v) == OP_SHUFFLE;
    for (uint32_t i = 0; is_splat && i < type_lanes(web->b, web->lanes); i++)
        is_splat = shuffle_mask(web->b->f, v)[i] == 0;
    return is_splat;
}

/* A constant or a splat, which is packed where it is used, and may have other users. */
static bool is_ready_made(const struct web *web, value v)
{
    const builder *b = web->b;
    bool is_listed = op_at(web, v) == OP_BUILD;
    for (uint32_t i = 0; is_listed && i < node_at(b->f, v)->operand_count; i++)
        is_listed = is_constant(b, operand(b->f, v, i));
    return is_constant(b, v) || (!is_mask_of(web, v) && (is_listed || is_splat_shuffle(web, v)));
}

/* Some machines would take an unaligned word apart again. */
static bool is_word_access(const struct web *web, node_id node)
{
    union access access = {.detail = node_at(web->b->f, node)->detail};
    return !access.ordering && !access.is_volatile && (uint64_t)8 << access.align_log2 >= type_bits(web->b, web->words);
}

static bool can_pack(const struct web *web, node_id id)
{
    builder *b = web->b;
    const struct node *node = node_at(b->f, id);
    value last = node->op < OP_COUNT && node->operand_count ? operand(b->f, id, node->operand_count - 1) : 0;
    bool can_add = lanes_a_word(web) >= LEAST_LANES_TO_ADD, can_gather = has(b, OP_MUL, b->target->widest);
    uint64_t amount;
    switch (node->op) {
    case OP_LOAD: return node->type == web->lanes && is_word_access(web, id);
    case OP_STORE:
        return is_mask_of(web, last) ? can_gather && !((union access){.detail = node->detail}).ordering
                                     : is_word_access(web, id);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return true;
    case OP_ADD:
    case OP_SUB: return can_add && node->type == web->lanes;
    case OP_SHL:
    case OP_LSHR: return node->type == web->lanes && is_small_constant(b, last, &amount) && amount < bits_of(b, id);
    case OP_ICMP: return can_add && type_of(b, last) == web->lanes && is_mask_of(web, id);
    case OP_SELECT: return node->type == web->lanes && is_mask_of(web, operand(b->f, id, 0));
    case OP_ZEXT:
    case OP_SEXT: return node->type == web->lanes && is_mask_of(web, last);
    case OP_REDUCE: return is_mask_of(web, last) && (node->detail == OP_OR || node->detail == OP_AND);
    case OP_BITCAST: return !type_lanes(b, node->type) && (can_gather || !is_mask_of(web, last));
    default: return false;
    }
}

/* False for a node that is another web's, or was made for one. */
static bool meet(struct web *web, node_id load, node_id node)
{
    if (node >= web->slots || web->owners[node])
        return node < web->slots && web->owners[node] == load;
    web->owners[node] = load;
    SCRATCH_PUSH(web->b->context, web->nodes, node);
    return true;
}

/* Whether all of it can be packed, in the order of its making. Each node is met once, whatever the answer. */
static bool find_web(struct web *web, node_id load)
{
    const lgl_function *f = web->b->f;
    bool is_whole = meet(web, load, load);
    for (uint32_t i = 0; is_whole && i < web->nodes.count; i++) {
        node_id node = web->nodes.items[i];
        is_whole = can_pack(web, node);
        for (uint32_t k = 0; is_whole && k < node_at(f, node)->operand_count; k++) {
            value v = operand(f, node, k);
            if (is_in_web(web, v) && !is_ready_made(web, v))
                is_whole = node_at(f, v)->serial < node_at(f, node)->serial && meet(web, load, v);
        }
        if (!is_whole || !is_in_web(web, node))
            continue;
        FOR_EACH_USE (f, u, node)
            if (op_at(web, use_at(f, u)->user) != OP_DEBUG_VALUE)
                is_whole = is_whole && meet(web, load, use_at(f, u)->user);
    }
    return is_whole;
}

/* These bits in every lane. */
static value in_each_lane(const struct web *web, builder *b, uint64_t bits)
{
    uint64_t lane = low_bits_mask(type_bits(b, web->lanes));
    return constant(b, web->words, UINT64_MAX / lane * (bits & lane));
}

static value top_bits(const struct web *web, builder *b)
{
    return in_each_lane(web, b, (uint64_t)1 << (type_bits(b, web->lanes) - 1));
}

static value words_of(const struct web *web, builder *b, value v)
{
    if (is_constant(b, v))
        return is_mask_of(web, v) && !is_zero(b, v) ? top_bits(web, b) : in_each_lane(web, b, node_at(b->f, v)->bits);
    if (op_at(web, v) == OP_BUILD)
        return bitcast(b, v, web->words);
    if (op_at(web, v) != OP_SHUFFLE)
        return web->packed[v];
    value lane = build(b, OP_EXTRACT, type_scalar(b, web->words), 0, 0, operand(b->f, v, 0), 0, 0);
    for (uint32_t bits = type_bits(b, web->lanes); bits < bits_of(b, lane); bits *= 2)
        lane = bit_or(b, lane, shift_left(b, lane, bits));
    struct parts words = new_parts(b, type_lanes(b, web->words));
    for (uint32_t i = 0; i < words.count; i++)
        words.at[i] = lane;
    return build_operation(b, &(operation){OP_BUILD, 0, 0, words.count, 1, words.at, &web->words}, NULL);
}

/* The difference of all but the top bits, each of which stays set unless its lane borrows. */
static value low_difference(builder *b, value x, value y, value top)
{
    x = bit_or(b, x, top);
    return subtract(b, x, bit_and(b, y, bit_not(b, top)));
}

/* Where the top bits differ they decide, and elsewhere the borrow does. */
static value packed_less(builder *b, bool is_signed, value x, value y, value top)
{
    value differing = bit_xor(b, x, y);
    value by_top = bit_and(b, differing, is_signed ? x : y);
    return bit_and(b, bit_or(b, by_top, bit_not(b, bit_or(b, differing, low_difference(b, x, y, top)))), top);
}

static value packed_compare(builder *b, unsigned test, value x, value y, value top)
{
    unsigned strict = test & TEST_EQUAL ? test ^ (TEST_EQUAL | TEST_NE) : test;
    value holds, low = bit_not(b, top);
    if (strict == TEST_NE) {
        value differing = bit_xor(b, x, y);
        holds = bit_and(b, bit_or(b, add(b, bit_and(b, differing, low), low), differing), top);
    } else {
        holds = packed_less(b, test & TEST_SIGNED, strict & TEST_LESS ? x : y, strict & TEST_LESS ? y : x, top);
    }
    return test & TEST_EQUAL ? bit_xor(b, holds, top) : holds;
}

static value packed_sum(builder *b, enum op op, value x, value y, value top)
{
    value tops = bit_and(b, bit_xor(b, x, y), top), low = bit_not(b, top);
    if (op == OP_SUB)
        return bit_xor(b, bit_xor(b, low_difference(b, x, y, top), top), tops);
    x = bit_and(b, x, low);
    return bit_xor(b, add(b, x, bit_and(b, y, low)), tops);
}

/* Each top bit, taken from the bit above it, fills its lane. */
static value whole_lanes(const struct web *web, builder *b, value mask)
{
    value above = shift_left(b, mask, 1);
    return subtract(b, above, shift_right(b, mask, type_bits(b, web->lanes) - 1));
}

/* One multiply moves each top bit to its place at the top of the word, and nothing else there. */
static value gathered_bits(const struct web *web, builder *b, value mask, type_id type)
{
    uint32_t count = lanes_a_word(web), bits = type_bits(b, web->lanes);
    uint64_t factor = 0;
    for (uint32_t i = 0; i < count; i++)
        factor |= (uint64_t)1 << i * (bits - 1);
    value gathered = shift_right(b, multiply(b, mask, number(b, mask, factor)), bits_of(b, mask) - count);
    return bitcast(b, resize(b, gathered, integer_like(b, web->words, count), EXTEND_ANY), type);
}

/* The node's words; or, if it is the web's end, what takes its place. */
static value pack_node(const struct web *web, builder *b, node_id id)
{
    struct node node = *node_at(b->f, id);
    value in[3] = {0}, top = top_bits(web, b), last = operand(b->f, id, node.operand_count - 1);
    for (uint32_t k = 0; k < node.operand_count; k++)
        in[k] = is_in_web(web, operand(b->f, id, k)) ? words_of(web, b, operand(b->f, id, k)) : operand(b->f, id, k);
    union access access = {.detail = node.detail};
    uint64_t amount = node_at(b->f, last)->bits, lane = low_bits_mask(type_bits(b, web->lanes));
    switch (node.op) {
    case OP_LOAD: access.has_lanes = true; return load(b, web->words, in[1], access);
    case OP_STORE:
        in[2] = is_mask_of(web, last) ? gathered_bits(web, b, in[2], type_int(b->context, type_lanes(b, web->lanes)))
                                      : in[2];
        store(b, in[1], in[2], access);
        return b->chain;
    case OP_ADD:
    case OP_SUB: return packed_sum(b, node.op, in[0], in[1], top);
    case OP_SHL: in[0] = shift_left(b, in[0], amount); return bit_and(b, in[0], in_each_lane(web, b, lane << amount));
    case OP_LSHR: in[0] = shift_right(b, in[0], amount); return bit_and(b, in[0], in_each_lane(web, b, lane >> amount));
    case OP_ICMP: return packed_compare(b, node.detail, in[0], in[1], top);
    case OP_SELECT: return select_by_mask(b, whole_lanes(web, b, in[0]), in[1], in[2]);
    case OP_ZEXT: return shift_right(b, in[0], type_bits(b, web->lanes) - 1);
    case OP_SEXT: return whole_lanes(web, b, in[0]);
    case OP_REDUCE:
        in[0] = reduce_lanes(b, node.detail, in[0]);
        return node.detail == OP_OR ? is_nonzero(b, in[0])
                                    : compare(b, TEST_EQ, in[0], number(b, in[0], node_at(b->f, top)->bits));
    case OP_BITCAST:
        return is_mask_of(web, last) ? gathered_bits(web, b, in[0], node.type) : bitcast(b, in[0], node.type);
    default: return binary(b, node.op, in[0], in[1]);
    }
}

static void pack_web(struct web *web)
{
    lgl_function *f = web->b->f;
    uint64_t *keys = SCRATCH(f->context, uint64_t, web->nodes.count);
    for (uint32_t i = 0; i < web->nodes.count; i++)
        keys[i] = (uint64_t)node_at(f, web->nodes.items[i])->serial << 32 | web->nodes.items[i];
    sort_keys(keys, web->nodes.count);
    id_list pairs = {0};
    for (uint32_t i = 0; i < web->nodes.count; i++) {
        node_id node = (node_id)keys[i];
        builder here = builder_beside(web->b, node);
        web->packed[node] = pack_node(web, &here, node);
        bool loads = op_at(web, node) == OP_LOAD;
        if (!loads && is_in_web(web, node))
            continue;
        SCRATCH_PUSH(f->context, pairs, loads ? node_at(f, node)->next_result : node);
        SCRATCH_PUSH(f->context, pairs, loads ? here.chain : web->packed[node]);
    }
    replace_pairs(web->b, pairs);
}

/* TYPE_NONE unless the lanes fill some words, each of at least two. */
static type_id words_for(builder *b, type_id type)
{
    uint64_t total = target_bits(b->target, type);
    uint32_t lane = type_bits(b, type), word = smaller(type_bits(b, b->target->widest), 64);
    if (action_for(b, type) != ACTION_SCALARIZE || !is_integer(b, type) || lane < 8 || lane & (lane - 1))
        return TYPE_NONE;
    while (total % word)
        word /= 2;
    return word >= LEAST_WORD_BITS && word > lane ? type_vector(b->context, word, total / word) : TYPE_NONE;
}

bool pack_lanes_in_words(builder *b)
{
    uint32_t slots = b->f->nodes.count;
    node_id *owners = SCRATCH_ZEROED(b->context, node_id, slots);
    value *packed = SCRATCH(b->context, value, slots);
    bool has_packed = false;
    for (node_id n = 1; n < slots; n++) {
        if (node_at(b->f, n)->op != OP_LOAD || owners[n])
            continue;
        struct web web = {b, type_of(b, n), words_for(b, type_of(b, n)), {0}, owners, packed, slots};
        if (web.words && find_web(&web, n)) {
            pack_web(&web);
            has_packed = true;
        }
    }
    return has_packed;
}
