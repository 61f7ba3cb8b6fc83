/* Calls of the target's runtime routines, which do the operation that their name says. */
#include "tools/eval/eval.h"
#include "tools/prove/crossing.h"

/* Only the sign of the result is specified. */
static lanes compare(struct side *side, struct eval_routine routine, const struct step *step)
{
    terms *t = side->t;
    type_id type = step->in_types[0];
    term x = step->in[0]->bits;
    term y = step->in[1]->bits;
    uint32_t width = side_lane_width(side, step->out_types[0]);
    unsigned zero_test = routine.if_unordered ? TEST_EQUAL : TEST_EQUAL | TEST_NE;
    unsigned negative_test = routine.if_unordered < 0 ? TEST_LESS | TEST_UNORDERED : TEST_LESS;
    term size = bv_fresh(t, width - 1);
    size = term_if(t, bv_is_zero(t, size), bv_number(t, width - 1, 1), size);
    term nonzero = bv_concat(t, bv_from_bool(t, 1, float_test(side, type, negative_test, x, y)), size);
    struct lane *out = side_new_lanes(side, 1);
    *out = (struct lane){.bits = term_if(t, float_test(side, type, zero_test, x, y), bv_number(t, width, 0), nonzero),
                         .poison = bool_or(t, step->in[0]->poison, step->in[1]->poison)};
    return out;
}

static const type_id *types_of(lgl_context *context, const struct param *params, uint32_t count)
{
    type_id *types = SCRATCH(context, type_id, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = params[i].type;
    return types;
}

/* The routine's own signature, with the extensions that the call asks for. A call may ignore what memcpy returns. */
static signature_id signature_for(const struct side *side, struct eval_routine routine, const struct step *call)
{
    struct signature signature = *signature_at(side->t->context, routine.signature);
    struct param result = {.type = signature.results->type};
    if (call->result_count == 1)
        result.flags = signature_at(side->t->context, call->detail)->results->flags;
    else if (op_table[routine.op].op_class == CLASS_MEMORY)
        signature.result_count = 0;
    signature.results = &result;
    return signature_intern(side->t->context, &signature);
}

static bool is_modelled(enum op op)
{
    if (op == OP_COUNT || op == OP_FREXP)
        return false;
    return op_table[op].op_class == CLASS_LANEWISE || op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET;
}

void encode_routine(struct side *side, const struct symbol *callee, const struct step *call)
{
    lgl_context *context = side->t->context;
    struct eval_routine routine = eval_routine_named(side->query->target, callee->name);
    struct crossing crossing;
    /* What the original calls by such a name may do more, as by setting errno. */
    if (side_is_original(side) || !is_modelled(routine.op) ||
        signature_at(context, routine.signature)->result_count > 1 ||
        !crossing_plan(&crossing, side, signature_for(side, routine, call), call->detail))
        side_cannot_model(side, scratch_format(context, "a call of @%s, which has no body", callee->name));
    const struct signature *source = crossing.source;
    lanes result = NULL;
    struct step step = {.op = routine.op, .count = source->param_count, .result_count = 1, .out = &result};
    step.in = crossing_take_arguments(&crossing, call->in);
    step.in_types = types_of(context, source->params, source->param_count);
    step.out_types = types_of(context, source->results, source->result_count);
    if (op_table[routine.op].op_class == CLASS_MEMORY) {
        encode_access(side, &step);
        result = step.in[0];
    } else if (routine.op == OP_FCMP) {
        result = compare(side, routine, &step);
    } else {
        encode_lanewise(side, &step);
    }
    crossing_send_results(&crossing, call->in, &result, call->out);
}
