/* Which pieces a value has. */
#include "tools/llvm/pieces.h"

#include "tools/llvm/shapes.h"

uint64_t all_bits(const lgl_context *context, type_id type)
{
    const struct type *t = type_at(context, type);
    return (uint64_t)t->bits * (t->lanes ? t->lanes : 1);
}

type_id piece_type(lgl_target *target, type_id type)
{
    if (!target || target_holds(target, type))
        return type;
    lgl_context *context = target->context;
    type_id piece;
    target_registers(target, type, &piece);
    type_id scalar = type_at(context, type)->scalar;
    if (type_at(context, type)->kind == KIND_PTR)
        return scalar;
    if (type_at(context, type)->lanes && type_at(context, piece)->lanes && type_at(context, piece)->scalar == scalar)
        return piece;
    if (scalar == type && type_at(context, type)->kind == KIND_FLOAT && all_bits(context, type) < 32 &&
        target_holds(target, TYPE_I32))
        return TYPE_I32; /* the least that a vector register takes */
    target_registers(target, type_int(context, all_bits(context, type)), &piece);
    return piece;
}

uint32_t piece_count(const lgl_context *context, type_id type, type_id piece)
{
    const struct type *whole = type_at(context, type);
    const struct type *part = type_at(context, piece);
    if (type == piece)
        return 1;
    if (whole->kind == KIND_PTR)
        return piece == whole->scalar ? whole->lanes : 0;
    if (part->lanes)
        return part->scalar == whole->scalar ? (whole->lanes + part->lanes - 1) / part->lanes : 0;
    return part->kind == KIND_INT ? (uint32_t)((all_bits(context, type) + part->bits - 1) / part->bits) : 0;
}

static LLVMTypeRef type_in_memory(struct bridge *bridge, LLVMTypeRef type)
{
    bool is_vector = is_scalable_vector(type) || LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    if (!is_vector || LLVMGetElementType(type) != llvm_type(bridge, TYPE_I1))
        return type;
    return (is_scalable_vector(type) ? LLVMScalableVectorType : LLVMVectorType)(llvm_type(bridge, TYPE_I8),
                                                                                LLVMGetVectorSize(type));
}

LLVMValueRef room_for_lanes(struct bridge *bridge, LLVMTypeRef type)
{
    return LLVMBuildAlloca(bridge->builder, type_in_memory(bridge, type), "");
}

void store_lanes_apart(struct bridge *bridge, LLVMValueRef v, LLVMValueRef address)
{
    v = LLVMBuildZExt(bridge->builder, v, type_in_memory(bridge, LLVMTypeOf(v)), "");
    LLVMSetAlignment(LLVMBuildStore(bridge->builder, v, address), 1);
}

LLVMValueRef load_lanes_apart(struct bridge *bridge, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load = LLVMBuildLoad2(bridge->builder, type_in_memory(bridge, type), address, "");
    LLVMSetAlignment(load, 1);
    return LLVMBuildTrunc(bridge->builder, load, type, "");
}
