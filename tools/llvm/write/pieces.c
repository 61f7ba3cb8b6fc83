/* Putting a value together from its pieces, and cutting one into them: see tools/llvm/pieces.h. */
#include "tools/llvm/pieces.h"

#include "tools/llvm/write/writer.h"

/* `count` lanes of x and then y, from `first` on. y may be NULL. */
static LLVMValueRef some_lanes(struct writer *w, LLVMValueRef x, LLVMValueRef y, uint32_t first, uint32_t count)
{
    uint32_t own = LLVMGetVectorSize(LLVMTypeOf(x));
    if (!first && count == own)
        return x;
    LLVMValueRef *mask = SCRATCH(w->context, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = first + i < 2 * own ? LLVMConstInt(integer_type(w, 32), first + i, false)
                                      : LLVMGetPoison(integer_type(w, 32));
    return LLVMBuildShuffleVector(w->builder, x, y ? y : LLVMGetPoison(LLVMTypeOf(x)), LLVMConstVector(mask, count),
                                  "");
}

/* Neighbours join, and then their neighbours, as registers do. */
static LLVMValueRef concatenate(struct writer *w, LLVMValueRef *pieces, uint32_t count, uint32_t lanes)
{
    LLVMValueRef *parts = arena_copy(w->context, &w->context->scratch, pieces, count * sizeof(LLVMValueRef));
    for (; count > 1; count = (count + 1) / 2) {
        uint32_t doubled = 2 * LLVMGetVectorSize(LLVMTypeOf(parts[0]));
        for (uint32_t i = 0; i < count; i += 2)
            parts[i / 2] = some_lanes(w, parts[i], i + 1 < count ? parts[i + 1] : NULL, 0, doubled);
    }
    return some_lanes(w, parts[0], NULL, 0, lanes);
}

/* From fixed to scalable, or back. */
static LLVMValueRef rescale(struct writer *w, LLVMValueRef v, LLVMTypeRef type)
{
    if (LLVMTypeOf(v) == type)
        return v;
    LLVMValueRef room = room_for_lanes(w->bridge, is_scalable_vector(type) ? type : LLVMTypeOf(v));
    store_lanes_apart(w->bridge, v, room);
    return load_lanes_apart(w->bridge, type, room);
}

static LLVMValueRef add_piece(struct writer *w, type_id type, LLVMValueRef whole, LLVMValueRef piece, uint32_t index)
{
    struct type part = *type_at(w->context, graph_type(w->bridge, LLVMTypeOf(piece)));
    if (part.kind == KIND_PTR)
        return LLVMBuildInsertElement(w->builder, whole, piece, LLVMConstInt(integer_type(w, 32), index, false), "");
    LLVMValueRef bits = fit(w, piece, integer_type(w, all_bits(w->context, type)));
    LLVMValueRef place = LLVMConstInt(LLVMTypeOf(bits), (uint64_t)index * part.bits, false);
    return index ? LLVMBuildOr(w->builder, whole, LLVMBuildShl(w->builder, bits, place, ""), "") : bits;
}

LLVMValueRef put_together(struct writer *w, LLVMTypeRef type, LLVMValueRef **pieces)
{
    LLVMValueRef whole = LLVMGetPoison(type);
    if (is_aggregate(type)) {
        for (unsigned i = 0; leaf_count(w->bridge, type) && i < member_count(type); i++)
            whole = LLVMBuildInsertValue(w->builder, whole, put_together(w, member_type(type, i), pieces), i, "");
        return whole;
    }
    type_id id = graph_type(w->bridge, type);
    type_id piece = graph_type(w->bridge, LLVMTypeOf(**pieces));
    if (piece == id)
        return rescale(w, *(*pieces)++, type);
    uint32_t count = piece_count(w->context, id, piece);
    whole = LLVMGetPoison(llvm_type(w->bridge, id));
    if (type_at(w->context, piece)->lanes)
        whole = concatenate(w, *pieces, count, type_at(w->context, id)->lanes);
    else
        for (uint32_t i = 0; i < count; i++)
            whole = add_piece(w, id, whole, (*pieces)[i], i);
    *pieces += count;
    return rescale(w, LLVMBuildBitCast(w->builder, whole, llvm_type(w->bridge, id), ""), type);
}

static LLVMValueRef piece_at(struct writer *w, LLVMValueRef v, type_id piece, uint32_t index)
{
    struct type part = *type_at(w->context, piece);
    if (part.lanes)
        return some_lanes(w, v, NULL, index * part.lanes, part.lanes);
    if (part.kind == KIND_PTR)
        return LLVMBuildExtractElement(w->builder, v, LLVMConstInt(integer_type(w, 32), index, false), "");
    LLVMTypeRef bits = integer_type(w, all_bits(w->context, graph_type(w->bridge, LLVMTypeOf(v))));
    v = LLVMBuildBitCast(w->builder, v, bits, "");
    if (index)
        v = LLVMBuildLShr(w->builder, v, LLVMConstInt(bits, (uint64_t)index * part.bits, false), "");
    return fit(w, v, llvm_type(w->bridge, piece));
}

value take_apart(struct writer *w, LLVMValueRef v, value first, llvm_list *pieces)
{
    LLVMTypeRef type = LLVMTypeOf(v);
    if (!leaf_count(w->bridge, type))
        return first;
    if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            first = take_apart(w, LLVMBuildExtractValue(w->builder, v, i, ""), first, pieces);
        return first;
    }
    type_id id = graph_type(w->bridge, type);
    type_id piece = value_type(w->f, first);
    v = rescale(w, v, llvm_type(w->bridge, id));
    for (uint32_t i = 0; i < piece_count(w->context, id, piece); i++, first = node_at(w->f, first)->next_result) {
        LLVMValueRef cut = piece == id ? v : piece_at(w, v, piece, i);
        SCRATCH_PUSH(w->context, *pieces, cut);
    }
    return first;
}
