/* The few rewritings of vectors that depend on how a value is used, which no rule can see. They come before the engine,
 * and give it nodes that mean the same. */
#include "legalize/rules/rules.h"

/* Each insert copies the list of its vector's parts. Up to this many, that costs less than looking ahead. */
enum { MOST_COPIED_PARTS = 32 };

builder builder_beside(const builder *b, node_id node)
{
    builder beside = *b;
    builder_enter(&beside, node_at(b->f, node)->block);
    beside.location = node_at(b->f, node)->location;
    if (op_is(node_at(b->f, node)->op, TRAIT_CHAINED))
        beside.chain = operand(b->f, node, 0);
    return beside;
}

/* The last first, so that no merge deletes a value that is still to be used. */
void replace_pairs(builder *b, id_list pairs)
{
    while (pairs.count) {
        value to = VECTOR_POP(pairs);
        replace_all_uses(b->f, VECTOR_POP(pairs), to);
    }
}

/* The insert that goes on from this one, if nothing else needs the whole vector between them. */
static node_id next_insert(const builder *b, node_id insert)
{
    node_id next = 0;
    FOR_EACH_USE (b->f, u, insert) {
        node_id user = use_at(b->f, u)->user;
        enum op op = node_at(b->f, user)->op;
        if (op == OP_EXTRACT || op == OP_DEBUG_VALUE)
            continue;
        if (op != OP_INSERT || next)
            return 0;
        next = user;
    }
    return next;
}

static bool starts_long_inserts(builder *b, node_id insert)
{
    type_id part;
    value before = operand(b->f, insert, 0);
    return type_lanes(b, type_of(b, insert)) > MOST_COPIED_PARTS &&
           target_registers(b->target, type_of(b, insert), &part) > MOST_COPIED_PARTS && next_insert(b, insert) &&
           (node_at(b->f, before)->op != OP_INSERT || !next_insert(b, before));
}

static void forward_extracts(builder *b, node_id insert, value base, const value *lanes, id_list *pairs)
{
    FOR_EACH_USE (b->f, u, insert) {
        node_id user = use_at(b->f, u)->user;
        if (node_at(b->f, user)->op != OP_EXTRACT)
            continue;
        builder here = builder_beside(b, user);
        uint32_t lane = node_at(b->f, user)->detail;
        type_id type = type_of(b, user);
        value x = lanes[lane] ? resize(&here, lanes[lane], type, EXTEND_ZERO)
                              : build(&here, OP_EXTRACT, type, 0, lane, base, 0, 0);
        SCRATCH_PUSH(b->context, *pairs, user);
        SCRATCH_PUSH(b->context, *pairs, x);
    }
}

/* A chain of inserts is one `build`, shuffled into the vector that it starts from. */
static void join_inserts(builder *b, node_id insert)
{
    value base = operand(b->f, insert, 0);
    type_id type = type_of(b, base), lane = type_scalar(b, type);
    uint32_t count = type_lanes(b, type);
    value *lanes = SCRATCH_ZEROED(b->context, value, count);
    id_list pairs = {0};
    builder here;
    for (node_id next;; insert = next) {
        here = builder_beside(b, insert);
        value x = resize(&here, operand(b->f, insert, 1), lane, EXTEND_ANY);
        lanes[node_at(b->f, insert)->detail] = x;
        next = next_insert(b, insert);
        if (!next)
            break;
        forward_extracts(b, insert, base, lanes, &pairs);
    }
    uint32_t *mask = SCRATCH(b->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        mask[i] = lanes[i] ? count + i : i;
        lanes[i] = lanes[i] ? lanes[i] : undefined(b, lane);
    }
    value built = build_operation(&here, &(operation){OP_BUILD, 0, 0, count, 1, lanes, &type}, NULL);
    replace_all_uses(b->f, insert, build_shuffle(&here, base, built, mask, count));
    replace_pairs(b, pairs);
}

static node_id sole_user(const builder *b, value v)
{
    node_id only = 0;
    FOR_EACH_USE (b->f, u, v) {
        node_id user = use_at(b->f, u)->user;
        if (node_at(b->f, user)->op == OP_DEBUG_VALUE)
            continue;
        if (only)
            return 0;
        only = user;
    }
    return only;
}

/* LLVM spells "any" and "all" as a mask's bits, compared with zeros or ones. Gathering them costs more than the test.
 */
static bool find_mask_test(builder *b, value mask)
{
    node_id bits = sole_user(b, mask);
    node_id test =
        bits && node_at(b->f, bits)->op == OP_BITCAST && !type_lanes(b, type_of(b, bits)) ? sole_user(b, bits) : 0;
    if (!test || node_at(b->f, test)->op != OP_ICMP || operand(b->f, test, 0) != bits)
        return false;
    unsigned relation = node_at(b->f, test)->detail;
    bool is_any = is_zero(b, operand(b->f, test, 1));
    if ((relation != TEST_EQ && relation != TEST_NE) || (!is_any && !is_all_ones(b, operand(b->f, test, 1))))
        return false;
    builder here = builder_beside(b, test);
    value holds = reduce_lanes(&here, is_any ? OP_OR : OP_AND, mask);
    holds = is_any == (relation == TEST_NE) ? holds : bit_not(&here, holds);
    replace_all_uses(b->f, test, resize(&here, holds, type_of(b, test), EXTEND_ZERO));
    return true;
}

void prepare_vectors(builder *b)
{
    lgl_function *f = b->f;
    struct arena_mark mark = arena_mark(&b->context->scratch);
    bool has_changed = false, may_pack = false,
         interleaves = (b->target->has[OP_LOAD_INTERLEAVED] | b->target->has[OP_STORE_INTERLEAVED]) & MASK_ALWAYS;
    for (node_id n = 1, end = f->nodes.count; n < end; n++) {
        const struct node *node = node_at(f, n);
        if (node->op >= OP_COUNT || node->type < TYPE_FIXED_COUNT || !type_lanes(b, node->type))
            continue;
        if (node->op == OP_LOAD) {
            may_pack = may_pack || action_for(b, node->type) == ACTION_SCALARIZE;
            has_changed |= interleaves && find_interleaved_load(b, n);
        } else if (node->op == OP_SHUFFLE && type_bits(b, node->type) > 1) {
            has_changed |= interleaves && sole_user(b, n) && find_interleaved_store(b, n, sole_user(b, n));
        } else if (node->op == OP_INSERT && starts_long_inserts(b, n)) {
            join_inserts(b, n);
            has_changed = true;
        } else if (type_bits(b, node->type) == 1 && node->block != NO_BLOCK && !is_legal_type(b, node->type)) {
            has_changed |= find_mask_test(b, n);
        }
    }
    if (has_changed)
        function_sweep(f);
    if (may_pack && pack_lanes_in_words(b))
        function_sweep(f);
    arena_release(b->context, &b->context->scratch, mark);
}
