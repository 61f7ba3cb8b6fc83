/* Instructions on values, and the constant expressions that look like them. */
#include "tools/llvm/read/reader.h"

#include <string.h>

static struct values read_plain(struct reader *r, LLVMValueRef v, enum op op, uint32_t detail)
{
    value x = read_operand(r, v, 0);
    value y = LLVMGetNumOperands(v) > 1 ? read_operand(r, v, 1) : 0;
    return one_value(r, build(&r->b, op, read_type(r, v), flags_of(v), detail, x, y, 0));
}

/* LLVM also casts between a pointer and a vector of one. */
static value read_bitcast(struct reader *r, LLVMValueRef v)
{
    value x = read_operand(r, v, 0);
    type_id type = read_type(r, v);
    if (type == type_of(&r->b, x))
        return x;
    if (type_at(r->context, type)->kind != KIND_PTR)
        return build(&r->b, OP_BITCAST, type, 0, 0, x, 0, 0);
    return type_at(r->context, type)->lanes ? build_vector(r, &x, 1) : build(&r->b, OP_EXTRACT, type, 0, 0, x, 0, 0);
}

/* Member by member. */
static struct values read_select(struct reader *r, LLVMValueRef v)
{
    value condition = read_operand(r, v, 0);
    struct values x = read_values(r, LLVMGetOperand(v, 1));
    struct values y = read_values(r, LLVMGetOperand(v, 2));
    struct values chosen = new_values(r, x.count);
    for (uint32_t i = 0; i < x.count; i++)
        chosen.items[i] =
            build(&r->b, OP_SELECT, type_of(&r->b, x.items[i]), flags_of(v), 0, condition, x.items[i], y.items[i]);
    return chosen;
}

static struct values read_freeze(struct reader *r, LLVMValueRef v)
{
    struct values x = read_values(r, LLVMGetOperand(v, 0));
    struct values frozen = new_values(r, x.count);
    for (uint32_t i = 0; i < x.count; i++)
        frozen.items[i] = build(&r->b, OP_FREEZE, type_of(&r->b, x.items[i]), 0, 0, x.items[i], 0, 0);
    return frozen;
}

static value read_lane_operation(struct reader *r, LLVMValueRef v, bool is_insert)
{
    builder *b = &r->b;
    value vector = read_operand(r, v, 0);
    value element = is_insert ? read_operand(r, v, 1) : 0;
    value index = read_operand(r, v, is_insert ? 2 : 1);
    type_id type = read_type(r, v);
    uint64_t lane;
    if (!is_constant(b, index))
        return is_insert ? build(b, OP_INSERT_AT, type, 0, 0, vector, element, index)
                         : build(b, OP_EXTRACT_AT, type, 0, 0, vector, index, 0);
    if (!is_small_constant(b, index, &lane) || lane >= type_at(r->context, type_of(b, vector))->lanes)
        return undefined(b, type);
    return build(b, is_insert ? OP_INSERT : OP_EXTRACT, type, 0, (uint32_t)lane, vector, element, 0);
}

/* A scalable shuffle repeats the first lane, which an insertion has usually just put there. */
static value read_scalable_shuffle(struct reader *r, LLVMValueRef v)
{
    LLVMValueRef from = LLVMGetOperand(v, 0);
    type_id type = read_type(r, v);
    if (LLVMIsAShuffleVectorInst(v) && LLVMGetMaskValue(v, 0) < 0)
        return undefined(&r->b, type);
    if (LLVMIsAConstantExpr(from) && LLVMGetConstOpcode(from) == LLVMInsertElement &&
        LLVMIsNull(LLVMGetOperand(from, 2)))
        return splat_like(r, read_operand(r, from, 1), type);
    uint32_t lanes = type_at(r->context, type)->lanes;
    return take_lanes(r, read_operand(r, v, 0), 0, lanes, 0, 0);
}

static value read_shuffle(struct reader *r, LLVMValueRef v)
{
    if (is_scalable_vector(LLVMTypeOf(v)))
        return read_scalable_shuffle(r, v);
    uint32_t lanes = type_at(r->context, read_type(r, v))->lanes;
    uint32_t *mask = SCRATCH(r->context, uint32_t, lanes);
    for (uint32_t i = 0; i < lanes; i++) {
        int lane = LLVMGetMaskValue(v, i);
        mask[i] = lane < 0 ? UNDEFINED_LANE : (uint32_t)lane;
    }
    value x = read_operand(r, v, 0);
    return build_shuffle(&r->b, x, read_operand(r, v, 1), mask, lanes);
}

/* Where the member that an extractvalue or insertvalue names starts among the flattened values. */
static uint32_t first_leaf(struct reader *r, LLVMValueRef v)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(v, 0));
    uint32_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(v); level++) {
        unsigned index = LLVMGetIndices(v)[level];
        first += member_start(r->bridge, type, index);
        type = member_type(type, index);
    }
    return first;
}

static struct values read_extract_value(struct reader *r, LLVMValueRef v)
{
    struct values whole = read_values(r, LLVMGetOperand(v, 0));
    return (struct values){whole.items + first_leaf(r, v), leaf_count(r->bridge, LLVMTypeOf(v))};
}

/* A run of insertions shares one list, or filling an array would take quadratic room. Inserting an empty member makes
 * no list of its own. A short list is left alone for debug records, which LLVM does not count among the uses. */
bool inserts_in_place(struct reader *r, LLVMValueRef insertion)
{
    LLVMValueRef before = LLVMGetOperand(insertion, 0);
    return LLVMIsAInsertValueInst(before) && !LLVMGetNextUse(LLVMGetFirstUse(before)) &&
           leaf_count(r->bridge, LLVMTypeOf(before)) > FEW_LEAVES &&
           leaf_count(r->bridge, LLVMTypeOf(LLVMGetOperand(before, 1)));
}

static struct values read_insert_value(struct reader *r, LLVMValueRef v)
{
    struct values whole = read_values(r, LLVMGetOperand(v, 0));
    struct values member = read_values(r, LLVMGetOperand(v, 1));
    if (!member.count)
        return whole;
    if (!inserts_in_place(r, v))
        whole.items = arena_copy(r->context, &r->bridge->function_arena, whole.items, whole.count * sizeof(value));
    memcpy(whole.items + first_leaf(r, v), member.items, member.count * sizeof(value));
    return whole;
}

static struct values read_va_arg(struct reader *r, LLVMValueRef v)
{
    value list = read_operand(r, v, 0);
    const struct flat_type *flat = flatten(r->bridge, LLVMTypeOf(v));
    struct values values = new_values(r, flat->count);
    for (uint32_t i = 0; i < flat->count; i++)
        values.items[i] = build(&r->b, OP_VA_ARG, flat->leaves[i], 0, 0, list, 0, 0);
    return values;
}

struct values read_operation(struct reader *r, LLVMValueRef v, LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMFNeg: return read_plain(r, v, OP_FNEG, 0);
    case LLVMICmp: return read_plain(r, v, OP_ICMP, test_for_predicate(LLVMGetICmpPredicate(v)));
    case LLVMFCmp: return read_plain(r, v, OP_FCMP, LLVMGetFCmpPredicate(v));
    case LLVMPtrToAddr: return read_plain(r, v, OP_PTRTOINT, 0);
    case LLVMBitCast: return one_value(r, read_bitcast(r, v));
    case LLVMSelect: return read_select(r, v);
    case LLVMFreeze: return read_freeze(r, v);
    case LLVMExtractElement:
    case LLVMInsertElement: return one_value(r, read_lane_operation(r, v, opcode == LLVMInsertElement));
    case LLVMShuffleVector: return one_value(r, read_shuffle(r, v));
    case LLVMExtractValue: return read_extract_value(r, v);
    case LLVMInsertValue: return read_insert_value(r, v);
    case LLVMGetElementPtr: return one_value(r, read_address(r, v));
    case LLVMAlloca:
    case LLVMLoad:
    case LLVMStore:
    case LLVMFence:
    case LLVMAtomicCmpXchg:
    case LLVMAtomicRMW: return read_memory_operation(r, v, opcode);
    case LLVMVAArg: return read_va_arg(r, v);
    case LLVMCall: return read_call(r, v);
    case LLVMLandingPad: return read_landing_pad(r, v);
    default: return op_for_opcode(opcode) == OP_COUNT ? read_foreign(r, v) : read_plain(r, v, op_for_opcode(opcode), 0);
    }
}
