/* Loads and stores of two to four vectors whose lanes alternate in memory. */
#include "legalize/rules/ahead/ahead.h"

static bool fills_own_registers(builder *b, enum op op, type_id type)
{
    return registers_have(b, op, type) && type_lanes(b, type) % lanes_held(b, type) == 0;
}

static void access_each_register(builder *b, const operation *o, type_id type, uint32_t ways, struct parts *fields)
{
    type_id piece = register_for(b, type), types[] = {piece, piece, piece, piece};
    for (uint32_t i = 0; i < fields->count; i++) {
        uint64_t first = (uint64_t)i * ways * target_bits(b->target, piece) / 8;
        value in[1 + MOST_INTERLEAVED] = {offset_address(b, o->in[0], first)}, out[MOST_INTERLEAVED];
        for (uint32_t k = 1; k < o->count; k++)
            in[k] = fields[k - 1].at[i];
        union access access = access_at((union access){.detail = o->detail}, first);
        build_operation(b, &(operation){o->op, 0, access.detail, o->count, o->result_count, in, types}, out);
        for (uint32_t k = 0; k < o->result_count; k++)
            fields[k].at[i] = out[k];
    }
}

static void load_fields(builder *b, const operation *o, value *results)
{
    type_id type = o->types[0];
    uint32_t ways = o->result_count, lanes = type_lanes(b, type);
    if (!fills_own_registers(b, o->op, type)) {
        value whole = load(b, with_lanes(b, type, ways * lanes), o->in[0], (union access){.detail = o->detail});
        for (uint32_t k = 0; k < ways; k++)
            results[k] = slice_lanes(b, whole, k, lanes, ways);
        return;
    }
    struct parts fields[MOST_INTERLEAVED] = {0};
    for (uint32_t k = 0; k < ways; k++)
        fields[k] = new_parts(b, breakdown_of(b, type).count);
    access_each_register(b, o, type, ways, fields);
    for (uint32_t k = 0; k < ways; k++)
        results[k] = from_parts(b, type, fields[k]);
}

static void store_fields(builder *b, const operation *o)
{
    type_id type = type_of(b, o->in[1]);
    uint32_t ways = o->count - 1, lanes = type_lanes(b, type);
    if (fills_own_registers(b, o->op, type)) {
        struct parts fields[MOST_INTERLEAVED] = {0};
        for (uint32_t k = 0; k < ways; k++)
            fields[k] = one_step_parts(b, o->in[1 + k]);
        access_each_register(b, o, type, ways, fields);
        return;
    }
    uint32_t *mask = SCRATCH(b->context, uint32_t, (size_t)ways *lanes);
    for (uint32_t i = 0; i < ways * lanes; i++)
        mask[i] = i % ways * lanes + i / ways;
    value first = concatenate(b, o->in[1], o->in[2]);
    value second = ways > 2 ? concatenate(b, o->in[3], o->in[ways]) : first;
    store(b, o->in[0], build_shuffle(b, first, second, mask, ways * lanes), (union access){.detail = o->detail});
}

void lower_interleaved(builder *b, const operation *o, value *results)
{
    if (o->result_count)
        load_fields(b, o, results);
    else
        store_fields(b, o);
}

static bool is_plain_access(const builder *b, node_id node)
{
    union access access = {.detail = node_at(b->f, node)->detail};
    return !access.ordering && !access.is_volatile && !access.has_lanes;
}

uint32_t field_taken(const builder *b, node_id shuffle, uint32_t ways)
{
    const uint32_t *mask = shuffle_mask(b->f, shuffle);
    for (uint32_t i = 0; i < type_lanes(b, type_of(b, shuffle)); i++)
        if (mask[0] >= ways || mask[i] != mask[0] + i * ways)
            return ways;
    return mask[0];
}

bool find_interleaved_load(builder *b, node_id whole)
{
    uint32_t lanes = type_lanes(b, type_of(b, whole)), ways = 0;
    id_list pairs = {0};
    type_id type = TYPE_NONE;
    FOR_EACH_USE (b->f, u, whole) {
        node_id user = use_at(b->f, u)->user;
        if (node_at(b->f, user)->op == OP_DEBUG_VALUE)
            continue;
        type = type ? type : type_of(b, user);
        if (node_at(b->f, user)->op != OP_SHUFFLE || type_of(b, user) != type || operand(b->f, user, 0) != whole)
            return false;
        ways = lanes % type_lanes(b, type) ? 0 : lanes / type_lanes(b, type);
        if (ways < 2 || ways > MOST_INTERLEAVED || field_taken(b, user, ways) == ways)
            return false;
        SCRATCH_PUSH(b->context, pairs, user);
        SCRATCH_PUSH(b->context, pairs, field_taken(b, user, ways));
    }
    if (!ways || !is_plain_access(b, whole) || type_bits(b, type) < 8 ||
        !fills_own_registers(b, OP_LOAD_INTERLEAVED, type))
        return false;
    builder here = builder_beside(b, whole);
    value address = operand(b->f, whole, 1), fields[MOST_INTERLEAVED];
    type_id types[] = {type, type, type, type};
    build_operation(&here, &(operation){OP_LOAD_INTERLEAVED, 0, node_at(b->f, whole)->detail, 1, ways, &address, types},
                    fields);
    for (uint32_t i = 1; i < pairs.count; i += 2)
        pairs.items[i] = fields[pairs.items[i]];
    replace_all_uses(b->f, node_at(b->f, whole)->next_result, here.chain);
    replace_pairs(b, pairs);
    return true;
}

/* How many runs of neighbouring lanes a shuffle alternates, or 0. */
static uint32_t ways_interleaved(const builder *b, node_id shuffle)
{
    const uint32_t *mask = shuffle_mask(b->f, shuffle);
    uint32_t lanes = type_lanes(b, type_of(b, shuffle));
    for (uint32_t ways = 2; ways <= MOST_INTERLEAVED; ways++) {
        bool alternates = lanes % ways == 0 && lanes > ways;
        for (uint32_t i = 0; alternates && i < lanes; i++)
            alternates = mask[i % ways] != UNDEFINED_LANE && mask[i] == mask[i % ways] + i / ways;
        if (alternates)
            return ways;
    }
    return 0;
}

bool find_interleaved_store(builder *b, node_id shuffle, node_id store)
{
    uint32_t ways =
        node_at(b->f, store)->op == OP_STORE && is_plain_access(b, store) ? ways_interleaved(b, shuffle) : 0;
    uint32_t lanes = ways ? type_lanes(b, type_of(b, shuffle)) / ways : 0;
    if (!ways || bits_of(b, shuffle) < 8 ||
        !fills_own_registers(b, OP_STORE_INTERLEAVED, with_lanes(b, type_of(b, shuffle), lanes)))
        return false;
    builder here = builder_beside(b, store);
    value in[1 + MOST_INTERLEAVED] = {operand(b->f, store, 1)};
    uint32_t *run = SCRATCH(b->context, uint32_t, lanes);
    for (uint32_t k = 0; k < ways; k++) {
        for (uint32_t i = 0; i < lanes; i++)
            run[i] = shuffle_mask(b->f, shuffle)[k] + i;
        in[1 + k] = build_shuffle(&here, operand(b->f, shuffle, 0), operand(b->f, shuffle, 1), run, lanes);
    }
    build_operation(&here, &(operation){OP_STORE_INTERLEAVED, 0, node_at(b->f, store)->detail, 1 + ways, 0, in, NULL},
                    NULL);
    replace_all_uses(b->f, store, here.chain);
    return true;
}
