/* Cutting a foreign node's operands into pieces, and joining those of its results. */
#include "tools/llvm/pieces.h"

#include "tools/llvm/read/reader.h"

static value cut_piece(struct reader *r, value v, type_id piece, uint32_t index, enum op extend)
{
    builder *b = &r->b;
    struct type part = *type_at(r->context, piece);
    if (part.lanes)
        return take_lanes(r, v, 0, part.lanes, (int64_t)index * part.lanes, 1);
    if (part.kind == KIND_PTR)
        return build(b, OP_EXTRACT, piece, 0, index, v, 0, 0);
    type_id bits = type_int(r->context, all_bits(r->context, type_of(b, v)));
    v = build(b, OP_BITCAST, bits, 0, 0, v, 0, 0);
    return resize_integer(r, build(b, OP_LSHR, bits, 0, 0, v, constant(b, bits, (uint64_t)index * part.bits), 0), piece,
                          extend);
}

/* Lanes that come to share an integer must not share their poison. */
void append_pieces(struct reader *r, value_list *list, value v, bool is_signed)
{
    type_id type = type_of(&r->b, v);
    type_id piece = piece_type(r->target, type);
    if (type_at(r->context, type)->lanes && !type_at(r->context, piece)->lanes)
        v = build(&r->b, OP_FREEZE, type, 0, 0, v, 0, 0);
    for (uint32_t i = 0; i < piece_count(r->context, type, piece); i++) {
        value cut = piece == type ? v : cut_piece(r, v, piece, i, is_signed ? OP_SEXT : OP_ZEXT);
        SCRATCH_PUSH(r->context, *list, cut);
    }
}

struct flat_type pieces_of(struct reader *r, LLVMTypeRef type)
{
    const struct flat_type *flat = flatten(r->bridge, type);
    VECTOR(type_id) types = {0};
    for (uint32_t i = 0; i < flat->count; i++) {
        type_id piece = piece_type(r->target, flat->leaves[i]);
        for (uint32_t k = piece_count(r->context, flat->leaves[i], piece); k; k--)
            SCRATCH_PUSH(r->context, types, piece);
    }
    return (struct flat_type){types.items, types.count};
}

static value join_bits(struct reader *r, type_id type, const value *pieces, uint32_t count)
{
    builder *b = &r->b;
    type_id bits = type_int(r->context, all_bits(r->context, type));
    value whole = constant(b, bits, 0);
    for (uint32_t i = 0; i < count; i++) {
        value place = constant(b, bits, i * all_bits(r->context, type_of(b, pieces[i])));
        value shifted = build(b, OP_SHL, bits, 0, 0, resize_integer(r, pieces[i], bits, OP_ZEXT), place, 0);
        whole = build(b, OP_OR, bits, 0, 0, whole, shifted, 0);
    }
    return build(b, OP_BITCAST, type, 0, 0, whole, 0, 0);
}

static value join_leaf(struct reader *r, type_id type, const value *pieces, uint32_t count)
{
    struct type part = *type_at(r->context, type_of(&r->b, pieces[0]));
    if (type_of(&r->b, pieces[0]) == type)
        return pieces[0];
    if (part.kind == KIND_PTR)
        return build_vector(r, pieces, count);
    if (!part.lanes)
        return join_bits(r, type, pieces, count);
    value whole = take_lanes(r, pieces[0], 0, type_at(r->context, type)->lanes, 0, 1);
    for (uint32_t i = 1; i < count; i++)
        whole = put_lanes(r, whole, pieces[i], (uint64_t)i * part.lanes, 1);
    return whole;
}

struct values join_pieces(struct reader *r, LLVMTypeRef type, struct values pieces)
{
    const struct flat_type *flat = flatten(r->bridge, type);
    struct values joined = new_values(r, flat->count);
    for (uint32_t i = 0; i < flat->count; i++) {
        uint32_t count = piece_count(r->context, flat->leaves[i], type_of(&r->b, pieces.items[0]));
        joined.items[i] = join_leaf(r, flat->leaves[i], pieces.items, count);
        pieces.items += count;
    }
    return joined;
}
