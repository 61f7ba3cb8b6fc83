/* One division for a quotient and a remainder of the same operands, where one of them dominates the other.
 *
 * The two are undefined for the same operands, so the later may be done in the earlier's place. */
#include "dag/order/order.h"
#include "legalize/rules/ahead/ahead.h"
#include "legalize/runtime/division.h"

static bool is_remainder(enum op op)
{
    return op == OP_UREM || op == OP_SREM;
}

static bool is_quotient(enum op op)
{
    return op == OP_UDIV || op == OP_SDIV;
}

static enum op partner_op(enum op op)
{
    return is_remainder(op) ? quotient_op(op) : op == OP_UDIV ? OP_UREM : OP_SREM;
}

/* The rule for a constant divisor shifts, or multiplies if that pays. */
static bool needs_no_division(builder *b, value divisor)
{
    uint64_t bits = 0;
    if (!is_constant(b, divisor))
        return node_at(b->f, divisor)->op == OP_BUILD && is_constant(b, operand(b->f, divisor, 0));
    return type_lanes(b, type_of(b, divisor)) || (has(b, OP_MUL, b->target->widest) && !b->target->prefers_size) ||
           !is_small_constant(b, divisor, &bits) || has_top_bit(b, divisor) || !(bits & (bits - 1));
}

/* `chain` is what then comes in its place. */
static void retire_division(builder *b, node_id node, value result, value chain)
{
    if (result == node)
        return;
    replace_all_uses(b->f, node_at(b->f, node)->next_result, chain);
    replace_all_uses(b->f, node, result);
    node_delete(b->f, node);
}

SELDOM static void share_division(builder *b, node_id earlier, node_id later)
{
    node_id nodes[] = {earlier, later};
    uint32_t rest = is_remainder(node_at(b->f, later)->op); /* which of them is the remainder */
    enum op op = node_at(b->f, nodes[rest])->op;
    type_id type = type_of(b, earlier);
    value in[] = {operand(b->f, earlier, 1), operand(b->f, earlier, 2)};
    type_id scalar = type_scalar(b, type);
    struct divider d = divider_for(b, op, scalar);
    if (has(b, op, type) || (d.type && has(b, op, d.type)) || needs_no_division(b, in[1]))
        return;
    builder here = builder_beside(b, earlier);
    value results[2];
    if (d.pair && type == scalar) {
        d.single = NULL;
        value pair = divide_with(&here, &(operation){op, 0, 0, 2, 1, in, &type}, d);
        results[!rest] = resize(&here, pair, type, EXTEND_ANY);
        results[rest] = resize(&here, second_of(b, pair), type, EXTEND_ANY);
    } else if (!d.type && (leaves_both_results(b, scalar) || leaves_both_results(b, register_for(b, scalar)))) {
        /* Side by side, the second finds the first one's call. */
        results[1] = binary(&here, node_at(b->f, later)->op, in[0], in[1]);
        results[0] = binary(&here, node_at(b->f, earlier)->op, in[0], in[1]);
    } else {
        builder there = builder_beside(b, nodes[rest]);
        results[!rest] = binary(&here, quotient_op(op), in[0], in[1]);
        results[rest] = subtract(&there, in[0], multiply(&there, results[!rest], in[1]));
    }
    retire_division(b, later, results[1], operand(b->f, later, 0));
    retire_division(b, earlier, results[0], here.chain);
}

struct division_key {
    const lgl_function *f;
    enum op op;
    value x, y;
};

static bool is_that_division(const void *key, uint32_t node)
{
    const struct division_key *k = key;
    return node_at(k->f, node)->op == k->op && operand(k->f, node, 1) == k->x && operand(k->f, node, 2) == k->y;
}

/* `unpaired` has one division of each kind and operands. Sharing can merge later nodes, and reuse their slots. */
void pair_divisions(builder *b)
{
    lgl_function *f = b->f;
    struct node_span all = schedule_by_first_use(f).all;
    struct dominators dominators = dominators_of(f);
    struct index unpaired = {.arena = &b->context->scratch};
    for (uint32_t i = 0, last_serial = f->last_serial; i < all.count; i++) {
        node_id node = all.nodes[i];
        enum op op = node_at(f, node)->op;
        if (!(is_quotient(op) || is_remainder(op)) || node_at(f, node)->serial > last_serial)
            continue;
        struct division_key key = {f, partner_op(op), operand(f, node, 1), operand(f, node, 2)};
        uint32_t hash = (uint32_t)hash_mix(hash_mix(0, node_at(f, key.x)->serial), node_at(f, key.y)->serial);
        node_id partner = index_find(&unpaired, hash, is_that_division, &key);
        if (partner && dominates(&dominators, node_at(f, partner)->block, node_at(f, node)->block)) {
            index_remove(&unpaired, hash, partner);
            share_division(b, partner, node);
            continue;
        }
        key.op = op;
        node_id twin = index_find(&unpaired, hash, is_that_division, &key);
        if (twin && dominates(&dominators, node_at(f, twin)->block, node_at(f, node)->block))
            continue;
        if (twin)
            index_remove(&unpaired, hash, twin);
        index_insert(b->context, &unpaired, hash, node);
    }
}

/* It looks among a few users of the dividend. */
bool may_have_quotient(const builder *b, node_id remainder)
{
    enum { MOST_USERS_SEEN = 32 };
    uint32_t seen = 0;
    FOR_EACH_USE (b->f, use, operand(b->f, remainder, 1))
        if (is_quotient(node_at(b->f, use_at(b->f, use)->user)->op) || ++seen > MOST_USERS_SEEN)
            return true;
    return false;
}
