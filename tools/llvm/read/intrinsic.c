/* Intrinsics: those that are an operation of the graph, and small ones that other operations spell. */
#include "tools/llvm/read/reader.h"

#include <string.h>

/* How a callee is read. With neither function, it is foreign. */
struct reading {
    struct intrinsic intrinsic;
    intrinsic_reader *read;
    struct values (*expand)(struct reader *r, LLVMValueRef call);
};

uint64_t immediate_argument(LLVMValueRef call, unsigned index)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, index));
}

static struct values read_nothing(struct reader *r, LLVMValueRef call)
{
    (void)r, (void)call;
    return (struct values){0};
}

static struct values read_first_argument(struct reader *r, LLVMValueRef call)
{
    return read_values(r, LLVMGetOperand(call, 0));
}

static struct values read_true(struct reader *r, LLVMValueRef call)
{
    return read_values(r, LLVMConstAllOnes(LLVMTypeOf(call)));
}

static struct values read_is_constant(struct reader *r, LLVMValueRef call)
{
    LLVMValueRef x = LLVMGetOperand(call, 0);
    return one_value(r, constant(&r->b, TYPE_I1, LLVMIsConstant(x) && !is_carried(x)));
}

/* "Unknown" is always a right answer: 0 for a lower bound, and all ones for an upper. */
static struct values read_object_size(struct reader *r, LLVMValueRef call)
{
    return read_values(r, (immediate_argument(call, 1) ? LLVMConstNull : LLVMConstAllOnes)(LLVMTypeOf(call)));
}

static struct values read_arithmetic_fence(struct reader *r, LLVMValueRef call)
{
    return one_value(r,
                     build(&r->b, OP_BARRIER, read_type(r, call), 0, BARRIER_FENCES, read_operand(r, call, 0), 0, 0));
}

/* A coroutine may wake on another thread, where the variable is elsewhere. */
static struct values read_thread_address(struct reader *r, LLVMValueRef call)
{
    return named_attribute(r->function, "presplitcoroutine") ? read_foreign(r, call) : read_first_argument(r, call);
}

/* The pointer moves down by the bits that the mask clears, and so keeps its provenance. */
static struct values read_pointer_mask(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    value pointer = read_operand(r, call, 0);
    value mask = read_operand(r, call, 1);
    type_id type = type_of(b, mask);
    value address = build(b, OP_PTRTOINT, type, 0, 0, pointer, 0, 0);
    value distance = build(b, OP_SUB, type, 0, 0, build(b, OP_AND, type, 0, 0, address, mask, 0), address, 0);
    return one_value(r, build(b, OP_PTRADD, type_of(b, pointer), 0, 0, pointer, distance, 0));
}

static struct values read_relative_load(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    value table = read_operand(r, call, 0);
    value entry = build(b, OP_PTRADD, TYPE_PTR, 0, 0, table, read_operand(r, call, 1), 0);
    value offset = build(b, OP_LOAD, TYPE_I32, 0, 0, entry, 0, 0);
    return one_value(r, build(b, OP_PTRADD, TYPE_PTR, 0, 0, table, offset, 0));
}

static struct values read_from_half(struct reader *r, LLVMValueRef call)
{
    value half = build(&r->b, OP_BITCAST, TYPE_HALF, 0, 0, read_operand(r, call, 0), 0, 0);
    return one_value(r, build(&r->b, OP_FPEXT, read_type(r, call), 0, 0, half, 0, 0));
}

static struct values read_to_half(struct reader *r, LLVMValueRef call)
{
    value half = build(&r->b, OP_FPTRUNC, TYPE_HALF, 0, 0, read_operand(r, call, 0), 0, 0);
    return one_value(r, build(&r->b, OP_BITCAST, TYPE_I16, 0, 0, half, 0, 0));
}

static struct values read_block_operation(struct reader *r, LLVMValueRef call)
{
    enum op op = LLVMIsAMemSetInst(call) ? OP_MEMSET : LLVMIsAMemMoveInst(call) ? OP_MEMMOVE : OP_MEMCPY;
    union access access = {.detail = 0};
    access.align_log2 = alignment_log2(argument_alignment(call, 0)) & 63;
    access.source_align_log2 = alignment_log2(argument_alignment(call, 1)) & 63;
    access.is_volatile = immediate_argument(call, 3) != 0;
    value to = read_operand(r, call, 0);
    value from = read_operand(r, call, 1);
    build(&r->b, op, TYPE_NONE, 0, access.detail, to, from, read_operand(r, call, 2));
    return (struct values){0};
}

static const struct expansion scalar_expansions[] = {
    {"llvm.memcpy", read_block_operation},
    {"llvm.memcpy.inline", read_block_operation},
    {"llvm.memmove", read_block_operation},
    {"llvm.memset", read_block_operation},
    {"llvm.memset.inline", read_block_operation},
    {"llvm.assume", read_nothing},
    {"llvm.fake.use", read_nothing},
    {"llvm.donothing", read_nothing},
    {"llvm.expect", read_first_argument},
    {"llvm.expect.with.probability", read_first_argument},
    {"llvm.annotation", read_first_argument},
    {"llvm.ssa.copy", read_first_argument},
    {"llvm.threadlocal.address", read_thread_address},
    {"llvm.allow.runtime.check", read_true},
    {"llvm.allow.ubsan.check", read_true},
    {"llvm.experimental.widenable.condition", read_true},
    {"llvm.is.constant", read_is_constant},
    {"llvm.objectsize", read_object_size},
    {"llvm.arithmetic.fence", read_arithmetic_fence},
    {"llvm.ptrmask", read_pointer_mask},
    {"llvm.sincospi", read_sincospi},
    {"llvm.load.relative", read_relative_load},
    {"llvm.convert.from.fp16", read_from_half},
    {"llvm.convert.to.fp16", read_to_half},
    {NULL, NULL},
};

/* With `reassoc`, a float sum or product may go in any order. */
value build_reduction(struct reader *r, enum op op, unsigned flags, value start, value vector)
{
    builder *b = &r->b;
    type_id type = type_at(r->context, type_of(b, vector))->scalar;
    if ((op == OP_FADD || op == OP_FMUL) && !(flags & FLAG_REASSOC))
        return build(b, OP_REDUCE_ORDERED, type, flags, op, start, vector, 0);
    value reduced = build(b, OP_REDUCE, type, flags, op, vector, 0, 0);
    return start ? build(b, op, type, flags, 0, start, reduced, 0) : reduced;
}

static struct values read_reduction(struct reader *r, LLVMValueRef call, const struct intrinsic *intrinsic)
{
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    value start = last ? read_operand(r, call, 0) : 0;
    return one_value(r, build_reduction(r, intrinsic->op, flags_of(call), start, read_operand(r, call, last)));
}

uint32_t masked_access(LLVMValueRef call, unsigned address)
{
    union access access = {.detail = 0};
    access.align_log2 = alignment_log2(argument_alignment(call, address)) & 63;
    return access.detail;
}

struct operation spelled_operation(struct reader *r, LLVMValueRef call, const struct intrinsic *intrinsic,
                                   unsigned argument_count, value **operands)
{
    enum form form = intrinsic->form;
    unsigned count =
        argument_count - (form == FORM_EDGE || form == FORM_NUMBER || form == FORM_TEST || form == FORM_MODE);
    value *in = *operands = SCRATCH(r->context, value, count);
    for (unsigned i = 0; i < count; i++)
        in[i] = read_operand(r, call, form == FORM_STORE ? (i + 1) % count : i);
    struct operation operation = {.op = intrinsic->op, .flags = flags_of(call), .count = count, .in = in};
    if (form == FORM_EDGE && immediate_argument(call, count))
        operation.flags |= FLAG_EDGE_POISON;
    if (form == FORM_NUMBER)
        operation.detail = (uint32_t)immediate_argument(call, count);
    if (form == FORM_MODE)
        operation.detail = rounding_named(metadata_argument(r->context, call, count));
    if (form == FORM_TEST)
        operation.detail = test_named(metadata_argument(r->context, call, count), operation.op == OP_FCMP);
    if (form == FORM_LOAD || form == FORM_STORE) {
        operation.flags = 0;
        operation.detail = masked_access(call, form == FORM_STORE);
    }
    if (operation.op == OP_POWI)
        in[1] = splat_like(r, in[1], type_of(&r->b, in[0]));
    return operation;
}

static struct values read_as_operation(struct reader *r, LLVMValueRef call, const struct intrinsic *intrinsic)
{
    value *in;
    return build_like(r, spelled_operation(r, call, intrinsic, LLVMGetNumArgOperands(call), &in), LLVMTypeOf(call));
}

static struct reading find_reading(struct reader *r, LLVMValueRef callee)
{
    static const struct expansion *const tables[] = {scalar_expansions, vector_expansions, predicated_expansions};
    const char *name = base_name(r->context, callee);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct expansion *row = tables[i]; row->name; row++)
            if (!strcmp(row->name, name))
                return (struct reading){.expand = row->read};
    if (has_prefix(name, CONSTRAINED_PREFIX))
        return (struct reading){constrained_intrinsic(name + strlen(CONSTRAINED_PREFIX)), read_constrained, NULL};
    if (has_prefix(name, PREDICATED_PREFIX))
        return (struct reading){predicated_intrinsic(r->context, name + strlen(PREDICATED_PREFIX)), read_predicated,
                                NULL};
    const struct intrinsic *own = intrinsic_with_id(LLVMGetIntrinsicID(callee));
    if (!own)
        return (struct reading){0};
    return (struct reading){*own, own->form == FORM_REDUCE ? read_reduction : read_as_operation, NULL};
}

bool read_intrinsic(struct reader *r, LLVMValueRef call, struct values *results)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    struct reading *reading = map_find(&r->intrinsics, callee);
    if (!reading) {
        reading = map_add_new(&r->intrinsics, callee, sizeof *reading);
        *reading = LLVMGetIntrinsicID(callee) ? find_reading(r, callee) : (struct reading){0};
    }
    if (!reading->expand && (!reading->read || reading->intrinsic.op == OP_COUNT))
        return false;
    *results = reading->expand ? reading->expand(r, call) : reading->read(r, call, &reading->intrinsic);
    return true;
}
