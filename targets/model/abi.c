/* Lowering signatures. */
#include "targets/model/abi.h"

enum { WIDE_ALIGNMENT = 16 };

typedef VECTOR(struct param) param_list;

/* The parameters so far, and where the next would go. */
struct placement {
    lgl_target *target;
    param_list params;
    uint32_t integer_registers, float_registers;
    uint64_t stack_bytes;
};

static bool are_legal(lgl_target *target, const struct param *params, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!target_holds(target, params[i].type))
            return false;
    return true;
}

bool abi_is_legal(lgl_target *target, signature_id signature)
{
    const struct signature *s = signature_at(target->context, signature);
    return are_legal(target, s->params, s->param_count) && are_legal(target, s->results, s->result_count);
}

uint32_t abi_alignment(const lgl_target *target, type_id type)
{
    uint32_t align = 1;
    while (align < target->max_align && (uint64_t)align * 8 < target_bits(target, type))
        align *= 2;
    return align;
}

static struct passing classify(lgl_target *target, type_id type, uint32_t indirect_bits)
{
    if (target_holds(target, type))
        return (struct passing){.kind = PASS_PARTS, .count = 1};
    for (uint32_t i = 0; i < target->carriers.count; i++)
        if (target->carriers.items[i].type == type)
            return (struct passing){.kind = PASS_CARRIER, .count = 1, .carrier = target->carriers.items[i]};
    const struct type *t = type_at(target->context, type);
    if (indirect_bits && !t->lanes && t->bits > indirect_bits)
        return (struct passing){.kind = PASS_POINTER, .count = 1};
    type_id part;
    uint64_t count = target_registers(target, type, &part);
    if (count > target->context->max_nodes)
        fail(target->context, LGL_ERROR_LIMIT, "the parts of %s exceed the node budget of %u (--max-nodes)",
             type_name(target->context, type), target->context->max_nodes);
    return (struct passing){.kind = PASS_PARTS, .count = (uint32_t)count};
}

/* Meets the budget before any part is made. */
static struct passing *classify_all(lgl_target *target, const struct param *params, uint32_t count,
                                    uint32_t indirect_bits)
{
    struct passing *passings = SCRATCH(target->context, struct passing, count);
    uint64_t parts = 0;
    for (uint32_t i = 0; i < count; i++) {
        passings[i] = classify(target, params[i].type, indirect_bits);
        parts += passings[i].count;
    }
    if (parts > target->context->max_nodes)
        fail_beyond_budget(target->context, "a signature exceeds");
    return passings;
}

/* What each of a value's parts is declared as. */
static struct param lowered_param(lgl_target *target, struct param source, struct passing passing)
{
    struct param param = {.type = passing.kind == PASS_CARRIER ? passing.carrier.carrier : TYPE_PTR};
    if (passing.kind != PASS_PARTS)
        return param;
    if (target_holds(target, source.type))
        return source;
    target_registers(target, source.type, &param.type);
    param.flags = source.flags & (passing.count == 1 ? PARAM_SIGNEXT | PARAM_ZEROEXT | PARAM_INREG : PARAM_INREG);
    return param;
}

static uint32_t word_bytes(const lgl_target *target)
{
    return type_at(target->context, target->widest)->bits / 8;
}

static void place(struct placement *p, struct param param, bool is_variadic)
{
    lgl_target *target = p->target;
    const struct type *type = type_at(target->context, param.type);
    bool is_float = type->kind == KIND_FLOAT || type->lanes;
    bool in_memory = param.flags & PARAM_BYVAL || param.type == TYPE_X86_FP80 || target->pairs == PAIRS_ALIGN_128;
    if (target->pairs == PAIRS_EVEN_VARIADIC && (is_variadic || p->float_registers == target->float_registers))
        is_float = false;
    if (!in_memory && is_float && p->float_registers < target->float_registers) {
        p->float_registers++;
    } else if (!in_memory && !is_float && p->integer_registers < target->integer_registers) {
        p->integer_registers++;
    } else {
        uint64_t word = word_bytes(target);
        uint64_t size = param.flags & PARAM_BYVAL ? param.size : target_bits(target, param.type) / 8;
        uint64_t align = param.flags & PARAM_BYVAL ? param.align : size > 8 && word == 8 ? WIDE_ALIGNMENT : word;
        align = align > word ? align : word;
        p->stack_bytes = (p->stack_bytes + align - 1) / align * align + (size + word - 1) / word * word;
    }
    SCRATCH_PUSH(target->context, p->params, param);
}

/* Whether a scalar of `bits` in `count` parts cannot start at the next place. */
static bool needs_padding(const struct placement *p, uint32_t bits, uint32_t count, bool is_variadic)
{
    const lgl_target *target = p->target;
    uint32_t free_registers = target->integer_registers - p->integer_registers;
    bool is_misaligned = p->stack_bytes % (2 * (uint64_t)word_bytes(target)) != 0;
    switch (target->pairs) {
    case PAIRS_UNSPLIT: return count == 2 && (free_registers == 1 || (!free_registers && is_misaligned));
    case PAIRS_EVEN_VARIADIC:
        return count == 2 && (free_registers ? is_variadic && p->integer_registers % 2 : is_misaligned);
    case PAIRS_ALIGN_128: return bits == 128 && p->stack_bytes % WIDE_ALIGNMENT;
    default: return false;
    }
}

static struct passing place_param(struct placement *p, struct param source, struct passing passing, bool is_variadic)
{
    lgl_target *target = p->target;
    struct param param = lowered_param(target, source, passing);
    struct type type = *type_at(target->context, source.type);
    while (passing.count > 1 && !type.lanes && param.type == target->widest &&
           needs_padding(p, type.bits, passing.count, is_variadic))
        place(p, (struct param){.type = target->widest, .flags = PARAM_PADDING}, is_variadic);
    passing.first = p->params.count;
    for (uint32_t i = 0; i < passing.count; i++)
        place(p, param, is_variadic);
    return passing;
}

static struct passing place_result(struct placement *p, param_list *results, const struct signature *source, uint32_t i,
                                   struct passing passing)
{
    lgl_target *target = p->target;
    type_id type = source->results[i].type;
    struct param param = lowered_param(target, source->results[i], passing);
    passing.first = passing.kind == PASS_POINTER ? p->params.count : results->count;
    if (passing.kind != PASS_POINTER) {
        for (uint32_t k = 0; k < passing.count; k++)
            SCRATCH_PUSH(target->context, *results, param);
        return passing;
    }
    if (source->result_count == 1) {
        param.flags = PARAM_SRET;
        param.size = (uint32_t)((target_bits(target, type) + 7) / 8);
        param.align = abi_alignment(target, type);
    }
    place(p, param, false);
    return passing;
}

struct abi_plan abi_plan(lgl_target *target, signature_id source)
{
    lgl_context *context = target->context;
    const struct signature *s = signature_at(context, source);
    struct passing *params = classify_all(target, s->params, s->param_count, target->indirect_argument_bits);
    struct passing *results = classify_all(target, s->results, s->result_count, target->indirect_result_bits);
    struct placement placement = {.target = target};
    param_list result_parts = {0};
    struct signature lowered = {.convention = s->convention, .variadic = s->variadic};
    for (uint32_t i = 0; i < s->result_count; i++)
        results[i] = place_result(&placement, &result_parts, s, i, results[i]);
    lowered.fixed_count = placement.params.count;
    for (uint32_t i = 0; i < s->param_count; i++) {
        params[i] = place_param(&placement, s->params[i], params[i], i >= s->fixed_count);
        if (i < s->fixed_count)
            lowered.fixed_count = placement.params.count;
    }
    lowered.params = placement.params.items;
    lowered.param_count = placement.params.count;
    lowered.results = result_parts.items;
    lowered.result_count = result_parts.count;
    return (struct abi_plan){signature_intern(context, &lowered), params, results};
}
