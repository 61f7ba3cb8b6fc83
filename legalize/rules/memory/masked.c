/* Masked memory operations. Rules add no blocks, so a lane that is masked off is not skipped: it goes to a private
 * slot in place of its own address. No pointer in another address space may reach that slot, so there each lane is a
 * call of a routine that branches. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

struct lane_access {
    value address;
    union access access;
    type_id container; /* the lane's type or, if it is packed among others, the bytes that it touches */
    uint32_t shift;    /* of the lane within those */
    value guard;       /* if not 0, the address is touched only where this holds */
};

/* Lanes are packed in a plain vector. Gathered or expanded, each has whole bytes to itself. */
static struct lane_access packed_lane(builder *b, const operation *o, type_id vector, uint32_t lane)
{
    type_id scalar = type_scalar(b, vector);
    uint64_t bits = target_bits(b->target, scalar);
    uint64_t first = lane * bits;
    if (b->target->big_endian)
        first += (8 - target_bits(b->target, vector) % 8) % 8;
    uint32_t span = round_up((uint32_t)(first % 8 + bits), 8);
    return (struct lane_access){offset_address(b, o->in[0], first / 8),
                                access_at((union access){.detail = o->detail}, first / 8),
                                bits % 8 ? type_int(b->context, span) : scalar,
                                (uint32_t)(b->target->big_endian ? span - first % 8 - bits : first % 8), 0};
}

/* Takes an address, a condition and a value. It gives that value back unless it loads. */
static value access_if(builder *b, const operation *o)
{
    block_id ways[] = {block_new(b->f, "active", NULL, 0), block_new(b->f, "off", NULL, 0)};
    build_terminator(b, OP_BR_IF, &o->in[1], 1, ways, 2);
    builder_enter(b, ways[0]);
    value x = o->in[2];
    if (o->op == OP_LOAD)
        x = load(b, o->types[0], o->in[0], (union access){.detail = o->detail});
    else
        store(b, o->in[0], x, (union access){.detail = o->detail});
    build_terminator(b, OP_RET, &x, 1, NULL, 0);
    builder_enter(b, ways[1]);
    return o->in[2];
}

static value guarded_access(builder *b, enum op op, struct lane_access lane, value x)
{
    uint32_t space = type_at(b->context, type_of(b, lane.address))->space;
    const char *stem = scratch_format(b->context, "%s_if.%x.%u", op_table[op].name, lane.access.detail, space);
    value in[] = {lane.address, lane.guard, x};
    return call_generated(b, stem, &(operation){op, 0, lane.access.detail, 3, 1, in, &lane.container}, access_if);
}

static value load_container(builder *b, struct lane_access lane)
{
    return lane.guard ? guarded_access(b, OP_LOAD, lane, zero(b, lane.container))
                      : load(b, lane.container, lane.address, lane.access);
}

static value load_lane(builder *b, struct lane_access lane, type_id type)
{
    value x = load_container(b, lane);
    return lane.container == type ? x : resize(b, shift_right(b, x, lane.shift), type, EXTEND_ANY);
}

static void store_lane(builder *b, struct lane_access lane, value x)
{
    if (lane.container != type_of(b, x)) {
        value others = bit_not(b, constant_ones(b, lane.container, lane.shift, lane.shift + bits_of(b, x)));
        value around = bit_and(b, unary(b, OP_FREEZE, load_container(b, lane)), others);
        x = bit_or(b, around,
                   shift_left(b, resize(b, unary(b, OP_FREEZE, x), lane.container, EXTEND_ZERO), lane.shift));
    }
    if (lane.guard)
        guarded_access(b, OP_STORE, lane, x);
    else
        store(b, lane.address, x, lane.access);
}

/* Big enough and aligned enough to stand in for any lane. */
static value dummy_slot(builder *b, const operation *o, uint64_t lane_bytes)
{
    union access access = {.detail = 0};
    access.align_log2 = ((union access){.detail = o->detail}).align_log2;
    return stack_slot(b, lane_bytes + 8, access);
}

/* A mask for each register, with its spare lanes off: in the target's mask registers, or as wide as the lanes. */
static struct parts register_masks(builder *b, const operation *o, type_id piece)
{
    uint32_t held = type_lanes(b, piece);
    value mask = bits_of(b, o->in[1]) > 1 ? is_nonzero(b, o->in[1]) : o->in[1];
    if (!has(b, o->op, with_lanes(b, type_of(b, mask), held))) {
        if (!has(b, o->op, integer_like(b, piece, type_bits(b, piece))))
            return (struct parts){0};
        mask = in_register(b, mask, integer_like(b, type_of(b, mask), type_bits(b, piece)), EXTEND_SIGN);
    }
    return in_pieces(b, padded_lanes(b, mask, number(b, mask, 0), held), held);
}

static value masked_by_registers(builder *b, const operation *o)
{
    type_id vector = type_of(b, o->in[2]), piece = register_for(b, vector);
    if ((o->op != OP_MASKED_LOAD && o->op != OP_MASKED_STORE) || !registers_have(b, o->op, vector) ||
        type_bits(b, piece) < 8)
        return 0;
    struct parts masks = register_masks(b, o, piece), parts = one_step_parts(b, o->in[2]);
    if (!masks.count)
        return 0;
    for (uint32_t i = 0; i < parts.count; i++) {
        uint64_t first = i * target_bits(b->target, piece) / 8;
        parts.at[i] = build(b, o->op, o->result_count ? piece : TYPE_NONE, 0,
                            access_at((union access){.detail = o->detail}, first).detail,
                            offset_address(b, o->in[0], first), masks.at[i], parts.at[i]);
    }
    return o->result_count ? from_parts(b, vector, parts) : b->chain;
}

static value masked_by_lanes(builder *b, const operation *o)
{
    type_id vector = type_of(b, o->in[2]);
    type_id scalar = type_scalar(b, vector);
    uint64_t size = (target_bits(b->target, scalar) + 7) / 8;
    value *lanes = lanes_of(b, o->in[2]);
    value dummy = type_scalar(b, type_of(b, o->in[0])) == TYPE_PTR ? dummy_slot(b, o, size) : 0;
    value next = o->in[0];
    for (uint32_t i = 0; i < type_lanes(b, vector); i++) {
        value is_active = unary(b, OP_FREEZE, lane_of(b, o->in[1], i));
        if (is_zero(b, is_active))
            continue;
        struct lane_access lane = {next, {.detail = o->detail}, scalar, 0, 0};
        if (o->op == OP_MASKED_LOAD || o->op == OP_MASKED_STORE) {
            lane = packed_lane(b, o, vector, i);
        } else if (o->op == OP_GATHER || o->op == OP_SCATTER) {
            lane.address = lane_of(b, o->in[0], i);
        } else {
            lane.access = access_at(lane.access, size);
            next = choose(b, is_active, offset_address(b, next, size), next);
        }
        if (dummy)
            lane.address = choose(b, is_active, lane.address, dummy);
        else
            lane.guard = is_active;
        if (o->result_count)
            lanes[i] = choose(b, is_active, load_lane(b, lane, scalar), lanes[i]);
        else
            store_lane(b, lane, lanes[i]);
    }
    return o->result_count ? from_lanes(b, vector, lanes) : b->chain;
}

/* Each lane chooses between the vector in memory and a private one, which for a load has the other lanes. */
static value masked_beside_copy(builder *b, const operation *o)
{
    type_id vector = type_of(b, o->in[2]), scalar = type_scalar(b, vector);
    uint64_t size = type_bits(b, scalar) / 8;
    if ((o->op != OP_MASKED_LOAD && o->op != OP_MASKED_STORE) || !in_vector_registers(b, vector) || !size ||
        type_of(b, o->in[0]) != TYPE_PTR || !can_reserve(b, size * type_lanes(b, vector)))
        return 0;
    union access whole = natural_access(b, register_for(b, vector)), access = {.detail = o->detail};
    access.align_log2 = smaller(access.align_log2, whole.align_log2) & 63;
    value copy = stack_slot(b, size * type_lanes(b, vector), whole), *lanes = lanes_of(b, o->in[2]);
    if (o->result_count)
        store(b, copy, o->in[2], whole);
    for (uint32_t i = 0; i < type_lanes(b, vector); i++) {
        value is_active = unary(b, OP_FREEZE, lane_of(b, o->in[1], i));
        if (is_zero(b, is_active))
            continue;
        value address = offset_address(b, choose(b, is_active, o->in[0], copy), i * size);
        if (o->result_count)
            lanes[i] = load(b, scalar, address, access_at(access, i * size));
        else
            store(b, address, lanes[i], access_at(access, i * size));
    }
    return o->result_count ? from_lanes(b, vector, lanes) : b->chain;
}

value lower_masked(builder *b, const operation *o)
{
    value result = masked_by_registers(b, o);
    result = result ? result : masked_beside_copy(b, o);
    return result ? result : masked_by_lanes(b, o);
}
