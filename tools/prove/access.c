/* What the memory operations mean. */
#include "tools/prove/memory.h"

enum { MOST_COPIED_BYTES = 1024 };

static uint32_t byte_size(const struct side *side, type_id type)
{
    uint64_t size = (target_bits(side->query->target, type) + 7) / 8;
    terms_spend(side->t, size);
    return (uint32_t)size;
}

static lanes map_pointers(struct side *side, type_id type, lanes in, struct lane map(struct side *, struct lane))
{
    if (type_at(side->t->context, type)->kind != KIND_PTR)
        return in;
    struct lane *out = side_new_lanes(side, side_lane_count(side, type));
    for (uint32_t i = 0; i < side_lane_count(side, type); i++)
        out[i] = map(side, in[i]);
    return out;
}

/* Lanes that are not whole bytes are in memory as one integer, with padding above it. */
lanes memory_load(struct side *side, struct extent extent, type_id type)
{
    uint32_t width = side_lane_width(side, type);
    extent.size = byte_size(side, type);
    lanes bytes = memory_read(side, extent);
    if (width % 8 == 0) {
        lanes loaded = lanes_in_memory_order(side, type, lanes_regroup(side, bytes, extent.size, width));
        return map_pointers(side, type, loaded, memory_resolve);
    }
    struct lane padded = *lanes_regroup(side, bytes, extent.size, extent.size * 8);
    struct lane whole = lane_slice(side->t, padded, 0, width * side_lane_count(side, type));
    return lanes_regroup(side, &whole, 1, width);
}

void memory_store(struct side *side, struct extent extent, type_id type, lanes in)
{
    uint32_t count = side_lane_count(side, type);
    uint32_t width = side_lane_width(side, type);
    extent.size = byte_size(side, type);
    in = lanes_in_memory_order(side, type, map_pointers(side, type, in, memory_expose));
    if (width % 8 == 0) {
        memory_write(side, extent, lanes_regroup(side, in, count, 8));
        return;
    }
    struct lane whole = *lanes_regroup(side, in, count, count * width);
    if (count * width % 8)
        whole = lane_concat(side->t, lane_of_undef(side, extent.size * 8 - count * width), whole);
    memory_write(side, extent, lanes_regroup(side, &whole, 1, 8));
}

static struct extent extent_at(const struct side *side, struct lane pointer, unsigned align_log2)
{
    return (struct extent){
        .pointer = pointer, .align = 1U << (align_log2 < 31 ? align_log2 : 31), .guard = side->t->yes};
}

static void load(struct side *side, const struct step *step, union access access)
{
    struct extent extent = extent_at(side, *step->in[0], access.align_log2);
    if (!access.narrow) {
        step->out[0] = memory_load(side, extent, step->out_types[0]);
        return;
    }
    struct lane *extended = side_new_lanes(side, 1);
    type_id narrow = type_int(side->t->context, 8 * (uint64_t)narrow_bytes(access));
    *extended = lane_resize(side->t, *memory_load(side, extent, narrow), side_lane_width(side, step->out_types[0]));
    step->out[0] = extended;
}

static void store(struct side *side, const struct step *step, union access access)
{
    struct extent extent = extent_at(side, *step->in[0], access.align_log2);
    if (!access.narrow) {
        memory_store(side, extent, step->in_types[1], step->in[1]);
        return;
    }
    uint32_t width = 8 * narrow_bytes(access);
    struct lane cut = lane_resize(side->t, *step->in[1], width);
    memory_store(side, extent, type_int(side->t->context, width), &cut);
}

static void access_low(struct side *side, const struct step *step, union access access, bool is_store)
{
    struct extent extent = extent_at(side, *step->in[0], access.align_log2);
    type_id vector = is_store ? step->in_types[1] : step->out_types[0];
    uint32_t width = side_lane_width(side, vector), count = 8 * narrow_bytes(access) / width;
    type_id low = type_vector(side->t->context, type_at(side->t->context, vector)->scalar, count);
    if (is_store) {
        memory_store(side, extent, low, step->in[1]);
        return;
    }
    lanes loaded = memory_load(side, extent, low);
    struct lane *out = side_new_lanes(side, side_lane_count(side, vector));
    for (uint32_t i = 0; i < side_lane_count(side, vector); i++)
        out[i] = i < count ? loaded[i] : lane_of_poison(side->t, width);
    step->out[0] = out;
}

static void access_interleaved(struct side *side, const struct step *step, union access access, bool is_store)
{
    struct extent extent = extent_at(side, *step->in[0], access.align_log2);
    type_id field = is_store ? step->in_types[1] : step->out_types[0];
    uint32_t ways = is_store ? step->count - 1 : step->result_count, count = side_lane_count(side, field);
    type_id whole = type_vector(side->t->context, type_at(side->t->context, field)->scalar, (uint64_t)ways * count);
    struct lane *moved = side_new_lanes(side, ways * count);
    lanes loaded = is_store ? NULL : memory_load(side, extent, whole);
    for (uint32_t k = 0; k < ways; k++) {
        for (uint32_t i = 0; i < count; i++)
            moved[is_store ? i * ways + k : k * count + i] = is_store ? step->in[1 + k][i] : loaded[i * ways + k];
        if (!is_store)
            step->out[k] = moved + (size_t)k * count;
    }
    if (is_store)
        memory_store(side, extent, whole, moved);
}

static void fill_or_copy(struct side *side, const struct step *step, union access access)
{
    uint64_t size;
    if (!bv_is_number(side->t, step->in[2]->bits, &size) || size > MOST_COPIED_BYTES)
        side_cannot_model(side, scratch_format(side->t->context, "a long or variable '%s'", op_table[step->op].name));
    side_forbid(side, step->in[2]->poison);
    if (!size)
        return;
    struct extent to = extent_at(side, *step->in[0], access.align_log2);
    to.size = (uint32_t)size;
    if (step->op == OP_MEMSET) {
        struct lane *bytes = side_new_lanes(side, to.size);
        for (uint32_t i = 0; i < to.size; i++)
            bytes[i] = lane_resize(side->t, *step->in[1], 8);
        memory_write(side, to, bytes);
        return;
    }
    struct extent from = extent_at(side, *step->in[1], access.source_align_log2);
    from.size = to.size;
    if (step->op == OP_MEMCPY)
        side_forbid(side, memory_overlap_in_part(side, to.pointer, from.pointer, to.size));
    memory_write(side, to, memory_read(side, from));
}

/* The masked operations are one scalar access for each lane whose mask is set, from the first lane on. */
static void access_lanes(struct side *side, const struct step *step, union access access, bool is_store)
{
    terms *t = side->t;
    type_id scalar = type_at(t->context, step->in_types[2])->scalar;
    uint32_t count = side_lane_count(side, step->in_types[2]);
    bool is_scattered = step->op == OP_GATHER || step->op == OP_SCATTER;
    bool is_packed = step->op == OP_EXPAND_LOAD || step->op == OP_COMPRESS_STORE;
    if (!is_scattered && side_lane_width(side, scalar) % 8)
        side_cannot_model(side, "a masked access to lanes that are not whole bytes");
    uint32_t size = byte_size(side, scalar);
    struct lane *out = side_new_lanes(side, count);
    struct extent extent = extent_at(side, *step->in[0], access.align_log2);
    uint32_t align = extent.align;
    for (uint32_t i = 0; i < count; i++) {
        side_forbid(side, step->in[1][i].poison);
        extent.guard = bool_not(t, bv_is_zero(t, step->in[1][i].bits));
        if (is_scattered)
            extent.pointer = step->in[0][i];
        else if (i)
            extent.align = 1U << __builtin_ctz(align | (is_packed ? size : i * size));
        if (is_store)
            memory_store(side, extent, scalar, &step->in[2][i]);
        else
            out[i] = lane_if(t, extent.guard, *memory_load(side, extent, scalar), step->in[2][i]);
        extent.pointer.bits =
            term_if(t, is_packed ? extent.guard : t->yes, bv_offset(t, extent.pointer.bits, size), extent.pointer.bits);
    }
    if (!is_store)
        step->out[0] = out;
}

static void allocate(struct side *side, const struct step *step, union access access)
{
    struct lane *pointer = side_new_lanes(side, 1);
    side_forbid(side, step->in[0]->poison);
    *pointer = memory_new_object(side, step->in[0]->bits, extent_at(side, *step->in[0], access.align_log2).align);
    step->out[0] = pointer;
}

void encode_access(struct side *side, const struct step *step)
{
    union access access = {.detail = step->detail};
    /* What matters about these is what another thread or a device sees, and a proof would say nothing of that. */
    if (access.is_volatile || access.ordering)
        side_cannot_model(side, "volatile and atomic accesses");
    switch (step->op) {
    case OP_SLOT:
    case OP_ALLOCA: allocate(side, step, access); break;
    case OP_LOAD: load(side, step, access); break;
    case OP_STORE: store(side, step, access); break;
    case OP_LOAD_INTERLEAVED:
    case OP_STORE_INTERLEAVED: access_interleaved(side, step, access, step->op == OP_STORE_INTERLEAVED); break;
    case OP_LOAD_LOW:
    case OP_STORE_LOW: access_low(side, step, access, step->op == OP_STORE_LOW); break;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: fill_or_copy(side, step, access); break;
    case OP_MASKED_LOAD:
    case OP_GATHER:
    case OP_EXPAND_LOAD: access_lanes(side, step, access, false); break;
    case OP_MASKED_STORE:
    case OP_SCATTER:
    case OP_COMPRESS_STORE: access_lanes(side, step, access, true); break;
    default: side_cannot_model_op(side, step->op);
    }
}
