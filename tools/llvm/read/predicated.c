/* `llvm.vp.*`: operations with a mask and a length. A lane that is off gives poison, so most are simply the plain
 * operation on all lanes. Only what could trap, touch memory or be counted has to heed which lanes are on. */
#include "tools/llvm/read/reader.h"

#include <string.h>

struct intrinsic predicated_intrinsic(lgl_context *context, const char *stem)
{
    if (has_prefix(stem, "reduce."))
        return intrinsic_with_stem(scratch_format(context, "vector.%s", stem));
    return intrinsic_with_stem(strcmp(stem, "roundtozero") ? stem : "ftrunc");
}

static value choose_lanes(struct reader *r, value mask, value x, value y)
{
    return build(&r->b, OP_SELECT, type_of(&r->b, x), 0, 0, mask, x, y);
}

static value length_of(struct reader *r, LLVMValueRef call)
{
    return read_operand(r, call, LLVMGetNumArgOperands(call) - 1);
}

/* Beyond the length, the mask may be poison. */
static value within(struct reader *r, value mask, value length)
{
    type_id type = type_of(&r->b, mask);
    value first = first_lanes(r, type, length);
    if (is_all_ones(&r->b, first))
        return mask;
    return build(&r->b, OP_AND, type, 0, 0, first, build(&r->b, OP_FREEZE, type, 0, 0, mask, 0, 0), 0);
}

static value mask_of(struct reader *r, LLVMValueRef call)
{
    return read_operand(r, call, LLVMGetNumArgOperands(call) - 2);
}

static value lanes_on(struct reader *r, LLVMValueRef call)
{
    value mask = mask_of(r, call);
    return within(r, mask, length_of(r, call));
}

/* What leaves the reduction as it is. For a least or a greatest, the start itself does. */
static value neutral_lanes(struct reader *r, LLVMValueRef call, enum op op)
{
    LLVMTypeRef scalar = LLVMTypeOf(call);
    switch (op) {
    case OP_ADD:
    case OP_OR:
    case OP_XOR: return constant(&r->b, read_type(r, call), 0);
    case OP_MUL: return constant(&r->b, read_type(r, call), 1);
    case OP_FADD: return read_values(r, LLVMConstReal(scalar, -0.0)).items[0];
    case OP_FMUL: return read_values(r, LLVMConstReal(scalar, 1.0)).items[0];
    default: return read_operand(r, call, 0);
    }
}

static value read_predicated_reduction(struct reader *r, LLVMValueRef call, enum op op)
{
    value vector = read_operand(r, call, 1);
    value neutral = splat_like(r, neutral_lanes(r, call, op), type_of(&r->b, vector));
    value counted = choose_lanes(r, lanes_on(r, call), vector, neutral);
    return build_reduction(r, op, flags_of(call), read_operand(r, call, 0), counted);
}

struct values read_predicated(struct reader *r, LLVMValueRef call, const struct intrinsic *intrinsic)
{
    if (intrinsic->form == FORM_REDUCE)
        return one_value(r, read_predicated_reduction(r, call, intrinsic->op));
    value *in;
    bool has_mask = intrinsic->op != OP_SELECT;
    struct operation operation = spelled_operation(r, call, intrinsic, LLVMGetNumArgOperands(call) - 1 - has_mask, &in);
    if (op_is(operation.op, TRAIT_CHAINED)) {
        value is_on = lanes_on(r, call);
        in[1] = choose_lanes(r, is_on, in[1], constant(&r->b, type_of(&r->b, in[1]), 1));
    }
    return build_like(r, operation, LLVMTypeOf(call));
}

static struct values read_merge(struct reader *r, LLVMValueRef call)
{
    value mask = read_operand(r, call, 0);
    mask = within(r, mask, length_of(r, call));
    value x = read_operand(r, call, 1);
    return one_value(r, choose_lanes(r, mask, x, read_operand(r, call, 2)));
}

/* The argument, or the addresses of all lanes if a stride follows it. */
static value addresses_of(struct reader *r, LLVMValueRef call, unsigned index)
{
    builder *b = &r->b;
    value address = read_operand(r, call, index);
    if (LLVMGetNumArgOperands(call) == index + 3)
        return address;
    type_id offset = index_type(r->bridge, type_at(r->context, type_of(b, address))->space);
    value numbers = lane_numbers(r, offset, lane_count(r, mask_of(r, call)));
    value stride =
        splat_like(r, resize_integer(r, read_operand(r, call, index + 1), offset, OP_SEXT), type_of(b, numbers));
    return add_elements(r, address, build(b, OP_MUL, type_of(b, numbers), 0, 0, numbers, stride, 0), 1, 0);
}

static value load_lanes(struct reader *r, LLVMValueRef call, type_id type, value mask)
{
    value address = addresses_of(r, call, 0);
    return build(&r->b, lane_count(r, address) ? OP_GATHER : OP_MASKED_LOAD, type, 0, masked_access(call, 0), address,
                 mask, undefined(&r->b, type));
}

static struct values read_predicated_load(struct reader *r, LLVMValueRef call)
{
    return one_value(r, load_lanes(r, call, read_type(r, call), lanes_on(r, call)));
}

static struct values read_predicated_store(struct reader *r, LLVMValueRef call)
{
    value x = read_operand(r, call, 0);
    value address = addresses_of(r, call, 1);
    value mask = lanes_on(r, call);
    build(&r->b, lane_count(r, address) ? OP_SCATTER : OP_MASKED_STORE, TYPE_NONE, 0, masked_access(call, 1), address,
          mask, x);
    return (struct values){0};
}

/* Only the first lane is sure to be there, and a first-fault load may stop after it. */
static struct values read_first_fault_load(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    struct values results = new_values(r, 2);
    value length = length_of(r, call);
    results.items[1] = build(b, OP_UMIN, TYPE_I32, 0, 0, length, constant(b, TYPE_I32, 1), 0);
    results.items[0] = load_lanes(r, call, flatten(r->bridge, LLVMTypeOf(call))->leaves[0],
                                  within(r, mask_of(r, call), results.items[1]));
    return results;
}

static struct values read_predicated_zero_count(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    value is_set = nonzero_lanes(r, read_operand(r, call, 0));
    value none = constant(b, type_of(b, is_set), 0);
    value first = first_set_lane(r, choose_lanes(r, lanes_on(r, call), is_set, none), TYPE_I32);
    value count = build(b, OP_UMIN, TYPE_I32, 0, 0, first, length_of(r, call), 0);
    return one_value(r, resize_integer(r, count, read_type(r, call), OP_ZEXT));
}

/* The lanes from `start` on, of the first `length` of x and then y. They meet in memory, in whole bytes each. */
static value window(struct reader *r, LLVMValueRef call, value x, value y, value length, value start)
{
    builder *b = &r->b;
    type_id type = type_of(b, x);
    uint64_t size = (LLVMSizeOfTypeInBits(r->bridge->layout, LLVMGetElementType(LLVMTypeOf(call))) + 7) / 8;
    bool is_integer = type_at(r->context, type)->kind == KIND_INT;
    type_id held = is_integer ? type_like(r->context, type, type_int(r->context, 8 * size)) : type;
    value room =
        build(b, OP_SLOT, TYPE_PTR, 0, 0, constant(b, index_type(r->bridge, 0), 2 * size * lane_count(r, x)), 0, 0);
    union access unaligned = {.detail = 0};
    build_store(b, room, resize_integer(r, x, held, OP_ZEXT), unaligned);
    value rest = add_elements(r, room, length, size, 0);
    build_store(b, rest, resize_integer(r, y, held, OP_ZEXT), unaligned);
    return resize_integer(r, build_load(b, held, add_elements(r, room, start, size, 0), unaligned), type, OP_ZEXT);
}

static struct values read_predicated_splice(struct reader *r, LLVMValueRef call)
{
    value x = read_operand(r, call, 0);
    value y = read_operand(r, call, 1);
    value start = read_operand(r, call, 2);
    value length = read_operand(r, call, 4);
    if (LLVMConstIntGetSExtValue(LLVMGetOperand(call, 2)) < 0)
        start = build(&r->b, OP_ADD, TYPE_I32, 0, 0, length, start, 0);
    return one_value(r, window(r, call, x, y, length, start));
}

static struct values read_predicated_reverse(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    value x = read_operand(r, call, 0);
    uint32_t count = lane_count(r, x);
    value reversed = take_lanes(r, x, 0, count, count - 1, -1);
    value all = constant(b, TYPE_I32, count);
    value start = build(b, OP_SUB, TYPE_I32, 0, 0, all, length_of(r, call), 0);
    return one_value(r, is_zero(b, start) ? reversed : window(r, call, reversed, reversed, all, start));
}

const struct expansion predicated_expansions[] = {
    {"llvm.vp.merge", read_merge},
    {"llvm.vp.load", read_predicated_load},
    {"llvm.vp.gather", read_predicated_load},
    {"llvm.experimental.vp.strided.load", read_predicated_load},
    {"llvm.vp.store", read_predicated_store},
    {"llvm.vp.scatter", read_predicated_store},
    {"llvm.experimental.vp.strided.store", read_predicated_store},
    {"llvm.vp.load.ff", read_first_fault_load},
    {"llvm.vp.cttz.elts", read_predicated_zero_count},
    {"llvm.experimental.vp.splice", read_predicated_splice},
    {"llvm.experimental.vp.reverse", read_predicated_reverse},
    {NULL, NULL},
};
