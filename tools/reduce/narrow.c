/* The passes that narrow integers and shorten vectors. A type changes throughout the module, so that calls go on
 * agreeing with their callees. */
#include "tools/reduce/passes.h"

/* The sizes to try, smallest first; the last variant tries half the size. Only an odd width becomes another odd one. */
static const uint32_t widths[WIDTH_VARIANTS - 1] = {8, 16, 32, 64, 128, 256, 512, 9, 17, 33, 65, 129, 257};
static const uint32_t lane_counts[LANE_VARIANTS - 1] = {0, 1, 2, 3, 4, 8, 16};

static bool is_power_of_two(uint32_t number)
{
    return !(number & (number - 1));
}

static uint32_t narrower(struct type type, uint32_t variant)
{
    uint32_t width = variant < COUNT_OF(widths) ? widths[variant] : (type.bits + 1) / 2;
    bool is_sensible =
        type.kind == KIND_INT && width >= widths[0] && (is_power_of_two(width) || !is_power_of_two(type.bits));
    return is_sensible && width < type.bits ? width : type.bits;
}

static uint32_t shorter(struct type type, uint32_t variant)
{
    uint32_t lanes = variant < COUNT_OF(lane_counts) ? lane_counts[variant] : (type.lanes + 1) / 2;
    return lanes < type.lanes ? lanes : type.lanes;
}

struct shrinking {
    struct selection *selection;
    bool by_lanes;
    enum choice { UNSEEN, PASSED_OVER, CHOSEN } * choices; /* by width, or by lane count */
    type_id *new_types;
};

static uint32_t size_of_type(const lgl_context *context, bool by_lanes, type_id id)
{
    return by_lanes                                 ? type_at(context, id)->lanes
           : type_at(context, id)->kind == KIND_INT ? type_at(context, id)->bits
                                                    : 0;
}

/* There is one opportunity for each width, or each lane count: all types that share it change together. */
static void consider_type(lgl_context *context, struct shrinking *s, type_id id)
{
    struct type type = *type_at(context, id);
    uint32_t size = size_of_type(context, s->by_lanes, id);
    uint32_t new_size = (s->by_lanes ? shorter : narrower)(type, s->selection->variant);
    if (!size || new_size == size)
        return;
    if (s->choices[size] == UNSEEN)
        s->choices[size] = is_chosen(s->selection) ? CHOSEN : PASSED_OVER;
    if (s->choices[size] == PASSED_OVER)
        return;
    type_id scalar = s->by_lanes ? type.scalar : type_int(context, new_size);
    uint32_t lanes = s->by_lanes ? new_size : type.lanes;
    s->new_types[id] = lanes ? type_vector(context, scalar, lanes) : scalar;
}

/* Only whoever made a foreign node knows what other types it could have. */
static void spare_foreign_types(const lgl_function *f, struct shrinking *s, node_id node)
{
    if (node_at(f, node)->op != OP_FOREIGN && node_at(f, node)->op != OP_FOREIGN_PURE)
        return;
    FOR_EACH_RESULT (f, v, node)
        s->choices[size_of_type(f->context, s->by_lanes, value_type(f, v))] = PASSED_OVER;
    for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++)
        s->choices[size_of_type(f->context, s->by_lanes, value_type(f, operand(f, node, i)))] = PASSED_OVER;
}

static void retype_symbol(lgl_context *context, struct symbol *symbol, const type_id *new_types)
{
    if (symbol->function) {
        struct edit edit = edit_new(symbol->function, false);
        edit.new_types = new_types;
        edit_apply(&edit);
    } else if (symbol->signature) {
        symbol->signature = retyped_signature(context, new_types, symbol->signature);
    }
}

static void shrink_types(lgl_module *module, struct selection *selection, bool by_lanes)
{
    lgl_context *context = module->context;
    uint32_t largest = 0;
    for (type_id id = 1; id < context->types.all.count; id++) {
        uint32_t size = size_of_type(context, by_lanes, id);
        largest = size > largest ? size : largest;
    }
    struct shrinking s = {selection, by_lanes, SCRATCH_ZEROED(context, enum choice, largest + 1),
                          SCRATCH_ZEROED(context, type_id, context->types.all.count)};
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (symbol_at(module, id)->function)
            FOR_EACH_NODE (symbol_at(module, id)->function, node)
                spare_foreign_types(symbol_at(module, id)->function, &s, node);
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        const lgl_function *f = symbol_at(module, id)->function;
        for (value v = 1; f && v < f->nodes.count; v++)
            if (node_at(f, v)->op != OP_FREE && is_data(value_type(f, v)))
                consider_type(context, &s, value_type(f, v));
    }
    for (symbol_id id = 1; took_any_since(selection, 0) && id <= module->symbols.count; id++)
        retype_symbol(context, symbol_at(module, id), s.new_types);
}

void narrow_integers(lgl_module *module, struct selection *selection)
{
    shrink_types(module, selection, false);
}

void shorten_vectors(lgl_module *module, struct selection *selection)
{
    shrink_types(module, selection, true);
}
