/* Loads and stores. An access touches exactly its own bytes, and claims only the alignment that it has. */
#include "legalize/rules/rules.h"

/* An access's address, which is `offset` bytes on from `base`. */
struct place {
    value address, base;
    union access access;
    uint64_t offset;
};

/* Some of the bytes there. */
struct span {
    uint64_t first, size;
};

/* Returns all of the value's bytes. Seeing through a small constant offset spares the folder doing so for every part.
 */
static struct span find_place(builder *b, const operation *o, type_id type, struct place *place)
{
    struct span whole = {0, (target_bits(b->target, type) + 7) / 8};
    *place = (struct place){o->in[0], o->in[0], {.detail = o->detail}, 0};
    if (node_at(b->f, o->in[0])->op != OP_PTRADD)
        return whole;
    const struct node *offset = node_at(b->f, operand(b->f, o->in[0], 1));
    uint32_t bits = smaller(type_bits(b, offset->type), 32);
    if (offset->op == OP_CONST && offset->type == b->target->offset_type && offset->type <= TYPE_I64 &&
        (offset->bits | (offset->bits + whole.size)) >> (bits - 1) == 0) {
        place->base = operand(b->f, o->in[0], 0);
        place->offset = offset->bits;
    }
    return whole;
}

static value address_in(builder *b, const struct place *place, uint64_t first)
{
    return first ? offset_address(b, place->base, place->offset + first) : place->address;
}

static value load_at(builder *b, type_id type, const struct place *place, uint64_t first)
{
    return load(b, type, address_in(b, place, first), access_at(place->access, first));
}

static void store_at(builder *b, value x, const struct place *place, uint64_t first)
{
    store(b, address_in(b, place, first), x, access_at(place->access, first));
}

/* The next piece of an odd number of bytes, from the lowest address: the largest power of two left. */
static uint32_t piece_size(uint64_t left)
{
    return 1U << log2_floor(left);
}

static uint64_t piece_shift(builder *b, struct span span, uint64_t done, uint32_t size)
{
    return 8 * (b->target->big_endian ? span.size - done - size : done);
}

/* Zero-extended into a register that holds them. */
static value load_bytes(builder *b, type_id type, const struct place *place, struct span span)
{
    value result = 0;
    for (uint32_t done = 0, size; done < span.size; done += size) {
        size = piece_size(span.size - done);
        union access access = narrow_access(b, access_at(place->access, span.first + done), type, size);
        value bytes = load(b, type, address_in(b, place, span.first + done), access);
        bytes = shift_left(b, bytes, piece_shift(b, span, done, size));
        result = result ? bit_or(b, result, bytes) : bytes;
    }
    return result;
}

static void store_bytes(builder *b, value x, const struct place *place, struct span span)
{
    for (uint32_t done = 0, size; done < span.size; done += size) {
        size = piece_size(span.size - done);
        union access access = narrow_access(b, access_at(place->access, span.first + done), type_of(b, x), size);
        value bytes = shift_right(b, x, piece_shift(b, span, done, size));
        store(b, address_in(b, place, span.first + done), bytes, access);
    }
}

/* Limbs are visited by rising address. */
static uint32_t limb_in_turn(builder *b, uint32_t count, uint32_t turn)
{
    return b->target->big_endian ? count - 1 - turn : turn;
}

/* Of parts that follow each other from the low end; the last may be cut short. */
static struct span part_span(builder *b, struct span whole, type_id part, uint32_t index, bool starts_high)
{
    uint64_t size = target_bits(b->target, part) / 8;
    uint64_t before = index * size;
    size = size < whole.size - before ? size : whole.size - before;
    return (struct span){whole.first + (starts_high ? whole.size - before - size : before), size};
}

static value load_integer(builder *b, type_id type, const struct place *place, struct span span)
{
    struct breakdown step = breakdown_of(b, type);
    struct parts parts = new_parts(b, step.count);
    for (uint32_t turn = 0; turn < step.count; turn++) {
        uint32_t i = limb_in_turn(b, step.count, turn);
        parts.at[i] = load_bytes(b, step.part, place, part_span(b, span, step.part, i, b->target->big_endian));
    }
    parts.known = type_bits(b, type) % 8 ? EXTEND_ANY : EXTEND_ZERO;
    return from_parts(b, type, parts);
}

/* The spare bits of a last byte are stored as zeros. */
static void store_integer(builder *b, value x, const struct place *place, struct span span)
{
    struct breakdown step = breakdown_of(b, type_of(b, x));
    enum extension extension = bits_of(b, x) % 8 ? EXTEND_ZERO : EXTEND_ANY;
    if (step.action == ACTION_PROMOTE) {
        store_bytes(b, in_register(b, x, step.part, extension), place, span);
        return;
    }
    struct parts parts = limbs(b, x, extension);
    for (uint32_t turn = 0; turn < parts.count; turn++) {
        uint32_t i = limb_in_turn(b, parts.count, turn);
        store_bytes(b, parts.at[i], place, part_span(b, span, step.part, i, b->target->big_endian));
    }
}

/* The widest integer that fits the `left` bytes and that the register can be seen as lanes of; else its own lane. */
static type_id chunk_view(builder *b, type_id vector, uint64_t left)
{
    uint32_t bits = type_bits(b, vector) * type_lanes(b, vector);
    for (uint32_t chunk = smaller(8 * piece_size(left), type_bits(b, b->target->widest)); chunk > type_bits(b, vector);
         chunk /= 2) {
        type_id view = type_vector(b->context, type_int(b->context, chunk), bits / chunk);
        if (is_legal_type(b, view))
            return view;
    }
    return vector;
}

/* The most lanes of a register that one access of its low end can take from `left` bytes. */
static uint32_t low_lanes(builder *b, type_id vector, uint64_t left)
{
    return 8 * piece_size(left) / type_bits(b, vector);
}

static union access low_access(const struct place *place, uint64_t first, uint32_t bytes)
{
    union access access = access_at(place->access, first);
    access.narrow = (log2_floor(bytes) + 1) & 15;
    return access;
}

/* A short vector as runs of lanes, each a power of two and loaded into a register's low end. */
static value load_runs(builder *b, type_id type, const struct place *place, struct span span)
{
    uint32_t size = type_bits(b, type) / 8, held = type_lanes(b, type);
    uint32_t *mask = SCRATCH(b->context, uint32_t, held);
    value vector = undefined(b, type);
    for (uint32_t done = 0, run; done < span.size / size; done += run) {
        uint64_t first = span.first + (uint64_t)done * size;
        run = low_lanes(b, type, span.size - (uint64_t)done * size);
        if (run == 1)
            return build(b, OP_INSERT, type, 0, done, vector, load_at(b, type_scalar(b, type), place, first), 0);
        value low = build(b, OP_LOAD_LOW, type, 0, low_access(place, first, run * size).detail,
                          address_in(b, place, first), 0, 0);
        for (uint32_t i = 0; i < held; i++)
            mask[i] = i < done ? i : i < done + run ? held + i - done : UNDEFINED_LANE;
        vector = build_shuffle(b, vector, low, mask, held);
    }
    return vector;
}

static void store_runs(builder *b, value vector, const struct place *place, struct span span)
{
    type_id type = type_of(b, vector);
    uint32_t size = type_bits(b, type) / 8;
    for (uint32_t done = 0, run; done < span.size / size; done += run) {
        uint64_t first = span.first + (uint64_t)done * size;
        run = low_lanes(b, type, span.size - (uint64_t)done * size);
        value x = run == 1 ? lane_of(b, vector, done) : slice_lanes(b, vector, done, type_lanes(b, type), 1);
        if (run == 1)
            store_at(b, x, place, first);
        else
            build(b, OP_STORE_LOW, TYPE_NONE, 0, low_access(place, first, run * size).detail,
                  address_in(b, place, first), x, 0);
    }
}

/* The first lanes of a vector register. Chunks only get smaller, so each starts at a multiple of its size. */
static value load_lanes(builder *b, type_id type, const struct place *place, struct span span)
{
    if (has(b, OP_LOAD_LOW, type))
        return load_runs(b, type, place, span);
    value vector = undefined(b, type);
    for (uint32_t done = 0, size; done < span.size; done += size) {
        type_id view = chunk_view(b, type, span.size - done);
        size = type_bits(b, view) / 8;
        union access access = access_at(place->access, span.first + done);
        access.has_lanes = view != type;
        value lane = load(b, type_scalar(b, view), address_in(b, place, span.first + done), access);
        vector = build(b, OP_INSERT, view, 0, done / size, bitcast(b, vector, view), lane, 0);
    }
    return bitcast(b, vector, type);
}

/* A lane that is poison must not spoil the others in its chunk. */
static void store_lanes(builder *b, value vector, const struct place *place, struct span span)
{
    if (has(b, OP_STORE_LOW, type_of(b, vector))) {
        store_runs(b, vector, place, span);
        return;
    }
    if (chunk_view(b, type_of(b, vector), span.size) != type_of(b, vector))
        vector = unary(b, OP_FREEZE, vector);
    for (uint32_t done = 0, size; done < span.size; done += size) {
        type_id view = chunk_view(b, type_of(b, vector), span.size - done);
        size = type_bits(b, view) / 8;
        store_at(b, lane_of(b, bitcast(b, vector, view), done / size), place, span.first + done);
    }
}

static bool is_whole(builder *b, struct span span, type_id type)
{
    return 8 * span.size == target_bits(b->target, type);
}

/* A promoted vector's lanes are packed, so memory sees it as scalarized. */
static struct breakdown parts_in_memory(builder *b, type_id type)
{
    struct breakdown step = breakdown_of(b, type);
    if (step.action == ACTION_PROMOTE_LANES)
        return (struct breakdown){step.action, type_scalar(b, type), type_lanes(b, type)};
    return step;
}

static bool is_illegal_integer(builder *b, type_id type)
{
    return action_for(b, type) == ACTION_PROMOTE || action_for(b, type) == ACTION_EXPAND;
}

static NEVER_INLINE value lower_load(builder *b, const operation *o)
{
    type_id type = o->types[0];
    struct place place;
    struct span span = find_place(b, o, type, &place);
    if (place.access.narrow) {
        type_id stored = type_int(b->context, 8 * (uint64_t)narrow_bytes(place.access));
        place.access.narrow = 0;
        return resize(b, load(b, stored, place.address, place.access), type, EXTEND_ZERO);
    }
    if (!type_lanes(b, type) && is_integer(b, type))
        return load_integer(b, type, &place, span);
    if (type_bits(b, type) % 8) {
        place.access.has_lanes = span.size > 1 && type_lanes(b, type) > 1;
        type_id packed = type_int(b->context, target_bits(b->target, type));
        return bitcast(b, load(b, packed, place.address, place.access), type);
    }
    struct breakdown step = parts_in_memory(b, type);
    struct parts parts = new_parts(b, step.count);
    for (uint32_t i = 0; i < step.count; i++) {
        struct span part = part_span(b, span, step.part, i, false);
        if (is_illegal_integer(b, step.part))
            parts.at[i] = load_integer(b, step.part, &place, part);
        else if (is_whole(b, part, step.part))
            parts.at[i] = load_at(b, step.part, &place, part.first);
        else
            parts.at[i] = load_lanes(b, step.part, &place, part);
    }
    return step.action == ACTION_PROMOTE_LANES ? from_lanes(b, type, parts.at) : from_parts(b, type, parts);
}

static void store_parts(builder *b, value x, const struct place *place, struct span span)
{
    struct breakdown step = parts_in_memory(b, type_of(b, x));
    const value *parts = step.action == ACTION_PROMOTE_LANES ? lanes_of(b, x) : one_step_parts(b, x).at;
    for (uint32_t i = 0; i < step.count; i++) {
        struct span part = part_span(b, span, step.part, i, false);
        if (is_illegal_integer(b, step.part))
            store_integer(b, parts[i], place, part);
        else if (is_whole(b, part, step.part))
            store_at(b, parts[i], place, part.first);
        else
            store_lanes(b, parts[i], place, part);
    }
}

static NEVER_INLINE void lower_store(builder *b, const operation *o)
{
    value x = o->in[1];
    type_id type = type_of(b, x);
    struct place place;
    struct span span = find_place(b, o, type, &place);
    if (place.access.narrow) {
        type_id stored = type_int(b->context, 8 * (uint64_t)narrow_bytes(place.access));
        place.access.narrow = 0;
        store(b, place.address, resize(b, x, stored, EXTEND_ANY), place.access);
    } else if (!type_lanes(b, type) && is_integer(b, type)) {
        store_integer(b, x, &place, span);
    } else if (type_bits(b, type) % 8) {
        store(b, place.address, packed_bits(b, x), place.access);
    } else {
        store_parts(b, x, &place, span);
    }
}

/* memcpy, memmove and memset. */
static void lower_bulk(builder *b, const operation *o)
{
    type_id size = address_type(b);
    value in[] = {o->in[0], o->in[1], resize(b, o->in[2], size, EXTEND_ZERO)};
    if (has(b, o->op, size) && has(b, o->op, b->target->narrowest) && has(b, o->op, TYPE_PTR)) {
        if (o->op == OP_MEMSET)
            in[1] = in_register(b, in[1], b->target->narrowest, EXTEND_ANY);
        rebuild(b, o, in, NULL);
        return;
    }
    if (b->target->lacks_memory_routines) {
        generate_bulk_access(b, o);
        return;
    }
    if (o->op == OP_MEMSET)
        in[1] = resize(b, in[1], type_int(b->context, b->target->int_bits), EXTEND_ZERO);
    call_runtime(b, op_table[o->op].routine_stem, TYPE_PTR, in, 3, EXTEND_SIGN);
}

/* The commonest illegal accesses, of 1, 2, 4 or 8 bytes from a wider register, stay one access. */
static bool is_one_narrow_access(const builder *b, const operation *o, type_id type)
{
    return action_for(b, type) == ACTION_PROMOTE && type >= TYPE_I8 && !(type & (type - 1)) &&
           !((union access){.detail = o->detail}).narrow;
}

static union access one_narrow_access(builder *b, const operation *o, type_id type)
{
    return narrow_access(b, (union access){.detail = o->detail}, register_for(b, type), type_bits(b, type) / 8);
}

value lower_access(builder *b, const operation *o)
{
    if ((union access){.detail = o->detail}.ordering != ORDERING_NONE)
        return 0;
    type_id type = o->op == OP_LOAD ? o->types[0] : type_of(b, o->in[1]);
    bool is_one = is_one_narrow_access(b, o, type);
    if (o->op == OP_LOAD && !is_one)
        return lower_load(b, o);
    if (o->op == OP_LOAD)
        return record_parts(b, type, &(value){load(b, register_for(b, type), o->in[0], one_narrow_access(b, o, type))},
                            1, EXTEND_ZERO);
    if (is_one)
        store(b, o->in[0], in_register(b, o->in[1], register_for(b, type), EXTEND_ANY), one_narrow_access(b, o, type));
    else
        lower_store(b, o);
    return b->chain;
}

static value define_low_access(builder *b, const operation *o)
{
    type_id type = o->op == OP_LOAD_LOW ? o->types[0] : type_of(b, o->in[1]);
    union access access = {.detail = o->detail};
    uint32_t count = 8 * narrow_bytes(access) / type_bits(b, type);
    access.narrow = 0;
    if (o->op == OP_LOAD_LOW)
        return slice_lanes(b, load(b, with_lanes(b, type, count), o->in[0], access), 0, type_lanes(b, type), 1);
    store(b, o->in[0], slice_lanes(b, o->in[1], 0, count, 1), access);
    return b->chain;
}

value lower_memory(builder *b, const operation *o)
{
    switch (o->op) {
    case OP_SLOT:
    case OP_ALLOCA: return lower_reservation(b, o);
    case OP_LOAD_LOW:
    case OP_STORE_LOW: return define_low_access(b, o);
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: lower_bulk(b, o); return b->chain;
    default: return 0;
    }
}
