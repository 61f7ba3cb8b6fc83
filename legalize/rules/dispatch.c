/* Choosing the rule for a node: a specific rule, then its class's, then its definition. */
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

/* Tries a rule, and returns its result if it applies. */
#define TRY(candidate)                                                                                                 \
    do {                                                                                                               \
        value result = candidate(b, o);                                                                                \
        b->rule = #candidate;                                                                                          \
        if (result)                                                                                                    \
            return result;                                                                                             \
    } while (0)

static value lower_integer(builder *b, const operation *o)
{
    enum action action = action_for(b, o->types[0]);
    if (action == ACTION_PROMOTE)
        TRY(promote);
    if (action == ACTION_EXPAND)
        TRY(expand);
    TRY(define_integer);
    TRY(define_bit_operation);
    TRY(lower_by_routine);
    return 0;
}

static value lower_scalar(builder *b, const operation *o)
{
    switch (o->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: TRY(lower_resize); return 0;
    case OP_ICMP:
    case OP_ICMP_MASK: TRY(lower_compare); return 0;
    case OP_SELECT: TRY(lower_select); return 0;
    case OP_FREEZE: TRY(lower_freeze); return 0;
    case OP_PTRADD:
    case OP_PTRTOINT:
    case OP_INTTOPTR: TRY(lower_pointer_operation); return 0;
    default: break;
    }
    if (!is_float(b, type_of(b, o->in[0])) && !is_float(b, o->types[0]))
        return lower_integer(b, o);
    TRY(lower_double_double);
    TRY(lower_float_conversion);
    TRY(lower_float);
    TRY(define_float);
    TRY(define_float_by_bits);
    return 0;
}

static value lower_structural(builder *b, const operation *o)
{
    switch (o->op) {
    case OP_BITCAST:
    case OP_TO_BITS:
    case OP_FROM_BITS: TRY(lower_bitcast); return 0;
    case OP_ADDC:
    case OP_ADDE:
    case OP_SUBC:
    case OP_SUBE: TRY(lower_glue); return 0;
    case OP_SHUFFLE: TRY(lower_shuffle); return 0;
    default: TRY(lower_lanes); return 0;
    }
}

static value lower_value(builder *b, const operation *o)
{
    switch (op_table[o->op].op_class) {
    case CLASS_STRUCTURAL: return lower_structural(b, o);
    case CLASS_REDUCTION: TRY(lower_reduction); return 0;
    case CLASS_MEMORY:
        TRY(lower_atomic);
        TRY(lower_memory);
        TRY(lower_masked);
        return 0;
    default: break;
    }
    if (!type_lanes(b, o->types[0]))
        return lower_scalar(b, o);
    TRY(lower_lanewise);
    TRY(unroll);
    return 0;
}

/* A node for each lane of an illegal type would be made only to be taken apart. A hook must see them all, though. */
value lower_lane(builder *b, const operation *o)
{
    value result = 0;
    if (!b->engine->options.hook && (!is_legal_type(b, o->types[0]) || !is_legal_type(b, type_of(b, o->in[0]))))
        result = lower_scalar(b, o);
    return result ? result : rebuild(b, o, o->in, o->types);
}

static const char *lower_boundary(builder *b, node_id node, const operation *o, value *results)
{
    switch (o->op) {
    case OP_PART: results[0] = one_step_part(b, o->in[0], o->detail); return "one_step_part";
    case OP_CALL:
    case OP_INVOKE:
    case OP_TAIL_CALL: lower_call(b, o, results); return "lower_call";
    case OP_RET: lower_return(b, o); return "lower_return";
    case OP_VA_ARG: results[0] = lower_va_arg(b, o); return "lower_va_arg";
    case OP_DEBUG_VALUE: lower_debug_value(b, o); return "lower_debug_value";
    case OP_FOREIGN:
    case OP_FOREIGN_PURE: refuse(b, o, "it is a foreign operation, and no hook lowers it");
    default: lower_control(b, node, o, results); return "lower_control";
    }
}

static NEVER_INLINE value lower_any(builder *b, node_id node, const operation *o, value *results)
{
    if (op_table[o->op].op_class == CLASS_BOUNDARY) {
        results[0] = 0;
        b->rule = lower_boundary(b, node, o, results);
        return results[0];
    }
    value first = lower_value(b, o);
    if (!first)
        refuse(b, o, "the target has neither an instruction nor a routine for it");
    results[1] = b->second;
    return first;
}

#define JUMP_TO(chosen) (b->rule = #chosen, chosen(b, o))

/* The commonest nodes go straight to their rules. */
value lower(builder *b, node_id node, const operation *o, value *results)
{
    if (o->op >= OP_ADD && o->op <= OP_ASHR) {
        enum action action = action_for(b, o->types[0]);
        if (action == ACTION_PROMOTE)
            return JUMP_TO(promote);
        if (action == ACTION_EXPAND)
            return JUMP_TO(expand);
    } else if ((o->op == OP_LOAD || o->op == OP_STORE) && !((union access){.detail = o->detail}).ordering) {
        return JUMP_TO(lower_access);
    }
    return lower_any(b, node, o, results);
}
