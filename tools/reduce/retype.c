/* Keeps a function well typed while its integers get narrower and its vectors shorter. */
#include "tools/reduce/edit.h"

type_id retyped(const type_id *new_types, type_id type)
{
    return new_types && new_types[type] ? new_types[type] : type;
}

static const struct param *retyped_params(lgl_context *context, const type_id *new_types, const struct param *params,
                                          uint32_t count)
{
    struct param *copy = SCRATCH(context, struct param, count);
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = params[i];
        copy[i].type = retyped(new_types, params[i].type);
    }
    return copy;
}

signature_id retyped_signature(lgl_context *context, const type_id *new_types, signature_id signature)
{
    struct signature copy = *signature_at(context, signature);
    copy.params = retyped_params(context, new_types, copy.params, copy.param_count);
    copy.results = retyped_params(context, new_types, copy.results, copy.result_count);
    return signature_intern(context, &copy);
}

static void refit_cast(struct node_request *cast, struct type from, struct type to)
{
    if ((cast->op == OP_TRUNC) == (from.bits > to.bits))
        return;
    cast->op = cast->op == OP_TRUNC ? OP_ZEXT : OP_TRUNC;
    cast->flags = 0;
}

static void refit_mask(lgl_function *f, struct node_request *shuffle, struct type from, struct type to)
{
    const uint32_t *old = blob_at(f, (blob_id)shuffle->detail).bytes;
    uint32_t *mask = SCRATCH(f->context, uint32_t, to.lanes);
    for (uint32_t i = 0; i < to.lanes; i++)
        mask[i] = old[i] == UNDEFINED_LANE ? UNDEFINED_LANE : old[i] % (2 * from.lanes);
    shuffle->detail = blob_intern(f, mask, to.lanes * sizeof *mask);
}

/* A vector that is a scalar now leaves nothing to choose among. */
static value only_lane(const struct node_request *request)
{
    bool is_second = request->op == OP_INSERT || request->op == OP_INSERT_AT || request->op == OP_REDUCE_ORDERED;
    return request->operands[is_second];
}

value refit(lgl_function *f, struct node_request *request)
{
    if (!request->operand_count || !request->result_count)
        return 0;
    type_id first = value_type(f, request->operands[0]);
    struct type from = *type_at(f->context, first), to = *type_at(f->context, request->types[0]);
    switch (request->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: refit_cast(request, from, to); return first == request->types[0] ? request->operands[0] : 0;
    case OP_BITCAST: return first == request->types[0] ? request->operands[0] : 0;
    case OP_BUILD: request->operand_count = to.lanes; return to.lanes ? 0 : only_lane(request);
    case OP_SHUFFLE:
        if (!from.lanes)
            return only_lane(request);
        refit_mask(f, request, from, to);
        return 0;
    case OP_EXTRACT:
    case OP_INSERT:
    case OP_EXTRACT_AT:
    case OP_INSERT_AT:
        if (!from.lanes)
            return only_lane(request);
        request->detail %= from.lanes;
        return 0;
    case OP_REDUCE:
    case OP_REDUCE_ORDERED:
        return type_at(f->context, value_type(f, only_lane(request)))->lanes ? 0 : only_lane(request);
    default:
        if (op_table[request->op].op_class == CLASS_LANEWISE && op_table[request->op].detail == DETAIL_NUMBER &&
            request->detail >= to.bits)
            request->detail = to.bits / 2; /* a scale, or how many bits to extend */
        return 0;
    }
}
