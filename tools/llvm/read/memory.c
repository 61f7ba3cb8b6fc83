/* Addresses, the stack, loads, stores and atomics. */
#include "tools/llvm/read/reader.h"

_Static_assert((unsigned)RMW_FMINIMUM == (unsigned)LLVMAtomicRMWBinOpFMinimum,
               "the atomic operations have LLVM's numbers");

unsigned alignment_log2(uint64_t alignment)
{
    return alignment ? (unsigned)__builtin_ctzll(alignment) : 0;
}

/* The integers that move this pointer, or these pointers. */
static type_id offset_type(struct reader *r, type_id pointer)
{
    uint32_t space = type_at(r->context, type_at(r->context, pointer)->scalar)->space;
    return type_like(r->context, pointer, index_type(r->bridge, space));
}

static value add_bytes(struct reader *r, value pointer, uint64_t bytes, unsigned flags)
{
    if (!bytes)
        return pointer;
    type_id type = type_of(&r->b, pointer);
    type_id offset = offset_type(r, type);
    value amount =
        type_at(r->context, offset)->bits <= 64
            ? constant(&r->b, offset, bytes)
            : resize_integer(r, constant(&r->b, type_like(r->context, type, TYPE_I64), bytes), offset, OP_SEXT);
    return build(&r->b, OP_PTRADD, type, flags, 0, pointer, amount, 0);
}

static value scale(struct reader *r, value count, uint64_t size)
{
    builder *b = &r->b;
    type_id type = type_of(b, count);
    if (size == 1)
        return count;
    if (size && !(size & (size - 1)) && alignment_log2(size) < type_at(r->context, type)->bits)
        return build(b, OP_SHL, type, 0, 0, count, constant(b, type, alignment_log2(size)), 0);
    return build(b, OP_MUL, type, 0, 0, count, constant(b, type, size), 0);
}

value add_elements(struct reader *r, value pointer, value index, uint64_t size, unsigned flags)
{
    builder *b = &r->b;
    type_id lane = type_at(r->context, offset_type(r, type_of(b, pointer)))->scalar;
    value bytes = scale(r, resize_integer(r, index, type_like(r->context, type_of(b, index), lane), OP_SEXT), size);
    pointer = splat_like(r, pointer, type_of(b, bytes));
    bytes = splat_like(r, bytes, type_of(b, pointer));
    return build(b, OP_PTRADD, type_of(b, pointer), flags, 0, pointer, bytes, 0);
}

static bool is_short_constant(LLVMValueRef v)
{
    return LLVMIsAConstantInt(v) && LLVMGetTypeKind(LLVMTypeOf(v)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(v)) <= 64;
}

/* In a vector of addresses, a field's number is a splat; a scalable one is a shuffle of an insertion. */
static uint64_t field_number(LLVMValueRef index)
{
    if (LLVMIsAConstantExpr(index))
        return field_number(LLVMGetOperand(LLVMGetOperand(index, 0), 1));
    return LLVMConstIntGetZExtValue(is_short_constant(index) ? index : LLVMGetAggregateElement(index, 0));
}

/* The steps stay in order, since `inbounds` speaks of each in turn. Neighbouring constants add up. */
value read_address(struct reader *r, LLVMValueRef gep)
{
    unsigned flags = LLVMIsInBounds(gep) ? FLAG_INBOUNDS : 0;
    value pointer = read_operand(r, gep, 0);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t pending = 0;
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            pending += member_offset(r->bridge, type, field_number(index));
            type = member_type(type, field_number(index));
            continue;
        }
        type = i > 1 ? member_type(type, 0) : type;
        uint64_t size = size_of(r->bridge, type);
        if (is_short_constant(index)) {
            pending += size * (uint64_t)LLVMConstIntGetSExtValue(index);
        } else {
            pointer = add_bytes(r, pointer, pending, flags);
            pointer = add_elements(r, pointer, read_operand(r, gep, i), size, flags);
            pending = 0;
        }
    }
    return splat_like(r, add_bytes(r, pointer, pending, flags), read_type(r, gep));
}

static value read_alloca(struct reader *r, LLVMValueRef v)
{
    type_id type = read_type(r, v);
    value count = resize_integer(r, read_operand(r, v, 0), offset_type(r, type), OP_ZEXT);
    value size = scale(r, count, size_of(r->bridge, LLVMGetAllocatedType(v)));
    bool is_static = r->b.block == 0 && is_constant(&r->b, size);
    union access access = {.detail = 0};
    access.align_log2 = alignment_log2(LLVMGetAlignment(v)) & 63;
    return build(&r->b, is_static ? OP_SLOT : OP_ALLOCA, type, 0, access.detail, size, 0, 0);
}

static union access read_access(LLVMValueRef v, LLVMOpcode opcode)
{
    union access access = {.detail = 0};
    bool is_exchange = opcode == LLVMAtomicCmpXchg;
    access.ordering = ordering_from_llvm(is_exchange ? LLVMGetCmpXchgSuccessOrdering(v) : LLVMGetOrdering(v)) & 7;
    access.single_thread = access.ordering && LLVMIsAtomicSingleThread(v);
    if (opcode != LLVMFence) {
        access.align_log2 = alignment_log2(LLVMGetAlignment(v)) & 63;
        access.is_volatile = LLVMGetVolatile(v) != 0;
    }
    if (is_exchange) {
        access.failure_ordering = ordering_from_llvm(LLVMGetCmpXchgFailureOrdering(v)) & 7;
        access.weak = LLVMGetWeak(v) != 0;
    }
    if (opcode == LLVMAtomicRMW)
        access.rmw = LLVMGetAtomicRMWBinOp(v) & 31;
    return access;
}

/* A load or store of a whole value, member by member. */
struct transfer {
    enum op op;
    value address;
    union access access;
    value *next; /* to load into, or to store */
};

static void transfer(struct reader *r, struct transfer *t, LLVMTypeRef type, uint64_t offset)
{
    if (is_aggregate(type)) {
        uint64_t count = leaf_count(r->bridge, type) ? member_count(type) : 0;
        for (uint64_t i = 0; i < count; i++)
            transfer(r, t, member_type(type, i), offset + member_offset(r->bridge, type, i));
        return;
    }
    union access access = t->access;
    access.align_log2 = alignment_log2(offset | (uint64_t)1 << access.align_log2) & 63;
    value address = add_bytes(r, t->address, offset, 0);
    if (t->op == OP_LOAD)
        *t->next++ = build(&r->b, OP_LOAD, graph_type(r->bridge, type), 0, access.detail, address, 0, 0);
    else
        build(&r->b, OP_STORE, TYPE_NONE, 0, access.detail, address, *t->next++, 0);
}

static struct values read_load(struct reader *r, LLVMValueRef v)
{
    struct values loaded = new_values(r, leaf_count(r->bridge, LLVMTypeOf(v)));
    struct transfer load = {OP_LOAD, read_operand(r, v, 0), read_access(v, LLVMLoad), loaded.items};
    transfer(r, &load, LLVMTypeOf(v), 0);
    return loaded;
}

static struct values read_store(struct reader *r, LLVMValueRef v)
{
    struct values stored = read_values(r, LLVMGetOperand(v, 0));
    struct transfer store = {OP_STORE, read_operand(r, v, 1), read_access(v, LLVMStore), stored.items};
    transfer(r, &store, LLVMTypeOf(LLVMGetOperand(v, 0)), 0);
    return (struct values){0};
}

static struct values read_atomic(struct reader *r, LLVMValueRef v, LLVMOpcode opcode, enum op op)
{
    value_list in = {0};
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(v); i++)
        append_values(r, &in, LLVMGetOperand(v, i));
    struct operation operation = {.op = op, .detail = read_access(v, opcode).detail, .count = in.count, .in = in.items};
    return build_like(r, operation, LLVMTypeOf(v));
}

struct values read_memory_operation(struct reader *r, LLVMValueRef v, LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMAlloca: return one_value(r, read_alloca(r, v));
    case LLVMLoad: return read_load(r, v);
    case LLVMStore: return read_store(r, v);
    case LLVMFence: return read_atomic(r, v, opcode, OP_FENCE);
    case LLVMAtomicCmpXchg: return read_atomic(r, v, opcode, OP_CMPXCHG);
    default: return read_atomic(r, v, opcode, OP_ATOMIC_RMW);
    }
}
