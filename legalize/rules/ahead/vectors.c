/* Chains of inserts, and tests of a whole mask. */
#include "legalize/rules/ahead/ahead.h"

/* Each insert copies the list of its vector's parts. Up to this many, that costs less than looking ahead. */
enum { MOST_COPIED_PARTS = 32 };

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
bool join_inserts(builder *b, node_id insert)
{
    if (!starts_long_inserts(b, insert))
        return false;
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
    return true;
}

/* LLVM spells "any" and "all" as a mask's bits, compared with zeros or ones. Gathering them costs more than the test.
 */
bool find_mask_test(builder *b, node_id bits)
{
    value mask = operand(b->f, bits, 0);
    if (bits_of(b, mask) != 1 || !type_lanes(b, type_of(b, mask)) || type_lanes(b, type_of(b, bits)) ||
        is_legal_type(b, type_of(b, mask)) || only_user(b, mask, OP_BITCAST) != bits)
        return false;
    node_id test = only_user(b, bits, OP_ICMP);
    if (!test || operand(b->f, test, 0) != bits)
        return false;
    unsigned relation = node_at(b->f, test)->detail;
    bool is_any = is_zero(b, operand(b->f, test, 1));
    if ((relation != TEST_EQ && relation != TEST_NE) || (!is_any && !is_all_ones(b, operand(b->f, test, 1))))
        return false;
    builder here = builder_beside(b, test);
    value holds = reduce_lanes(&here, is_any ? OP_OR : OP_AND, mask);
    return replace_by_truth(&here, test, is_any == (relation == TEST_NE) ? holds : bit_not(&here, holds));
}
