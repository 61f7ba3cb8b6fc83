/* Indexing the rule table, refusing what it has no row for, and taking a lane to its rule. */
#include "dag/support/text.h"
#include "legalize/rules/lower.h"
#include "legalize/rules/rules.h"

/* The type that makes an operation hard: an illegal one if there is any. */
static type_id troubling_type(builder *b, const operation *o)
{
    for (uint32_t i = 0; i < o->count; i++)
        if (!is_legal_type(b, type_of(b, o->in[i])))
            return type_of(b, o->in[i]);
    for (uint32_t i = 0; i < o->result_count; i++)
        if (!is_legal_type(b, o->types[i]))
            return o->types[i];
    return o->count ? type_of(b, o->in[0]) : o->types[0];
}

void refuse(builder *b, const operation *o, const char *reason)
{
    bool is_foreign = op_table[o->op].detail == DETAIL_FOREIGN;
    fail(b->context, LGL_ERROR_UNSUPPORTED, "cannot legalize %s on %s for %s: %s",
         is_foreign ? (const char *)blob_at(b->f, o->detail).bytes : op_table[o->op].name,
         type_name(b->context, troubling_type(b, o)), b->target->name, reason);
}

bool target_does(builder *b, enum op op, type_id first, type_id second)
{
    return has(b, op, first) && has(b, op, second);
}

/* The narrowest group that the operation is in. */
static unsigned group_of(enum op op)
{
    switch (op_table[op].op_class) {
    case CLASS_LANEWISE:
        if (op_table[op].shape == SHAPE_OWN)
            return EVERY_LANEWISE_OP;
        return has_integer_shape(op) ? EVERY_INTEGER_OP : EVERY_FLOAT_OP;
    case CLASS_REDUCTION: return EVERY_REDUCTION;
    case CLASS_STRUCTURAL: return EVERY_STRUCTURAL_OP;
    case CLASS_MEMORY: return EVERY_MEMORY_OP;
    case CLASS_BOUNDARY: return EVERY_BOUNDARY_OP;
    default: return op;
    }
}

void index_rules(struct rule_index *index)
{
    uint64_t bit = 1;
    for (const struct rule_row *row = rule_table; row->name; row++, bit <<= 1) {
        for (uint32_t i = 0; i < MOST_OPS_A_ROW && row->ops[i]; i++)
            index->naming[row->ops[i]] |= bit;
        for (unsigned actions = row->actions; actions; actions &= actions - 1)
            index->on[__builtin_ctz(actions)] |= bit;
    }
}

uint64_t rows_serving(struct rule_index *index, enum op op)
{
    uint64_t lanewise = op_table[op].op_class == CLASS_LANEWISE ? index->naming[EVERY_LANEWISE_OP] : 0;
    return index->serving[op] = index->naming[op] | index->naming[group_of(op)] | lanewise;
}

/* A `both` has then served its purpose. */
void split_results(builder *b, value *results)
{
    value whole = results[0];
    results[0] = first_of(b, whole);
    results[1] = second_of(b, whole);
    if (node_at(b->f, whole)->op == OP_BOTH && !node_is_used(b->f, whole))
        node_delete(b->f, whole);
}

/* A hook is owed the lane as a node. If it declines, that node goes again, and the run is as it would have been. */
static NEVER_INLINE bool is_lane_hooked(builder *b, const operation *o, value *results)
{
    value chain = b->chain;
    uint32_t last_serial = b->f->last_serial;
    value lane = build_operation(b, o, results);
    if (node_at(b->f, lane)->op != o->op || stage_of(b->f, lane) == STAGE_PROCESSED) /* it folded */
        return false;
    bool is_made = node_at(b->f, lane)->serial > last_serial;
    b->chain = chain;
    bool is_hooked = engine_offer(b->engine, lane, results);
    if (is_made && !node_is_used(b->f, lane))
        node_delete(b->f, lane);
    return is_hooked;
}

/* A node for each lane of an illegal type would be made only to be taken apart, so the lane goes straight to its rule.
 */
value lower_lane(builder *b, const operation *o)
{
    value results[2] = {0};
    bool is_illegal = !is_legal_type(b, o->types[0]) || !is_legal_type(b, type_of(b, o->in[0]));
    if (is_illegal && ((b->engine->options.hook && is_lane_hooked(b, o, results)) || try_rows(b, 0, o, results)))
        return both(b, results[0], o->result_count > 1 ? results[1] : 0);
    return rebuild(b, o, o->in, o->types);
}
