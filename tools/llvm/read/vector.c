/* Vector intrinsics that have no operation of their own. Most are shuffles. */
#include "tools/llvm/read/reader.h"

uint32_t lane_count(struct reader *r, value v)
{
    return type_at(r->context, type_of(&r->b, v))->lanes;
}

static uint32_t result_lanes(struct reader *r, LLVMValueRef call)
{
    return type_at(r->context, read_type(r, call))->lanes;
}

value take_lanes(struct reader *r, value x, value y, uint32_t count, int64_t first, int64_t step)
{
    int64_t available = (int64_t)lane_count(r, x) * (y ? 2 : 1);
    uint32_t *mask = SCRATCH(r->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        int64_t lane = first + step * i;
        mask[i] = lane >= 0 && lane < available ? (uint32_t)lane : UNDEFINED_LANE;
    }
    return build_shuffle(&r->b, x, y ? y : undefined(&r->b, type_of(&r->b, x)), mask, count);
}

value put_lanes(struct reader *r, value whole, value part, uint64_t first, uint32_t step)
{
    uint32_t count = lane_count(r, whole);
    uint32_t *mask = SCRATCH(r->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = i;
    for (uint32_t i = 0; i < lane_count(r, part) && first + (uint64_t)i * step < count; i++)
        mask[first + (uint64_t)i * step] = count + i;
    return build_shuffle(&r->b, whole, take_lanes(r, part, 0, count, 0, 1), mask, count);
}

/* The place of a scalable part is scaled as its length is. */
static uint64_t first_lane_of(struct reader *r, LLVMValueRef part, LLVMValueRef call, unsigned index)
{
    uint64_t first = immediate_argument(call, index);
    return (first < LIMIT_LANES ? first : LIMIT_LANES) * scale_of(r->bridge, LLVMTypeOf(part));
}

static struct values read_extract(struct reader *r, LLVMValueRef call)
{
    value x = read_operand(r, call, 0);
    return one_value(r, take_lanes(r, x, 0, result_lanes(r, call), (int64_t)first_lane_of(r, call, call, 1), 1));
}

static struct values read_insert(struct reader *r, LLVMValueRef call)
{
    value whole = read_operand(r, call, 0);
    return one_value(
        r, put_lanes(r, whole, read_operand(r, call, 1), first_lane_of(r, LLVMGetOperand(call, 1), call, 2), 1));
}

static struct values read_reverse(struct reader *r, LLVMValueRef call)
{
    value x = read_operand(r, call, 0);
    return one_value(r, take_lanes(r, x, 0, lane_count(r, x), lane_count(r, x) - 1, -1));
}

static struct values read_splice(struct reader *r, LLVMValueRef call, int64_t first)
{
    value x = read_operand(r, call, 0);
    return one_value(r, take_lanes(r, x, read_operand(r, call, 1), lane_count(r, x), first, 1));
}

static struct values read_splice_left(struct reader *r, LLVMValueRef call)
{
    return read_splice(r, call, (int64_t)immediate_argument(call, 2));
}

static struct values read_splice_right(struct reader *r, LLVMValueRef call)
{
    return read_splice(r, call, result_lanes(r, call) - (int64_t)immediate_argument(call, 2));
}

/* The first two take one shuffle, and each further one is put among them. */
static struct values read_interleave(struct reader *r, LLVMValueRef call)
{
    uint32_t ways = LLVMGetNumArgOperands(call);
    uint32_t count = result_lanes(r, call);
    uint32_t *mask = SCRATCH(r->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = i % ways < 2 ? i % ways * (count / ways) + i / ways : UNDEFINED_LANE;
    value first = read_operand(r, call, 0);
    value whole = build_shuffle(&r->b, first, read_operand(r, call, 1), mask, count);
    for (uint32_t i = 2; i < ways; i++)
        whole = put_lanes(r, whole, read_operand(r, call, i), i, ways);
    return one_value(r, whole);
}

static struct values read_deinterleave(struct reader *r, LLVMValueRef call)
{
    value x = read_operand(r, call, 0);
    struct values parts = new_values(r, (uint32_t)member_count(LLVMTypeOf(call)));
    for (uint32_t i = 0; i < parts.count; i++)
        parts.items[i] = take_lanes(r, x, 0, lane_count(r, x) / parts.count, i, parts.count);
    return parts;
}

value lane_numbers(struct reader *r, type_id scalar, uint32_t count)
{
    value *lanes = SCRATCH(r->context, value, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = constant(&r->b, scalar, i);
    return build_vector(r, lanes, count);
}

static struct values read_step_vector(struct reader *r, LLVMValueRef call)
{
    struct type type = *type_at(r->context, read_type(r, call));
    return one_value(r, lane_numbers(r, type.scalar, type.lanes));
}

value first_lanes(struct reader *r, type_id mask, value count)
{
    builder *b = &r->b;
    uint32_t lanes = type_at(r->context, mask)->lanes;
    uint64_t known;
    if (is_small_constant(b, count, &known)) {
        value *flags = SCRATCH(r->context, value, lanes);
        for (uint32_t i = 0; i < lanes; i++)
            flags[i] = constant(b, TYPE_I1, i < known);
        return build_vector(r, flags, lanes);
    }
    if (lanes - 1 > low_bits_mask(type_at(r->context, type_of(b, count))->bits))
        count = resize_integer(r, count, TYPE_I32, OP_ZEXT);
    value numbers = lane_numbers(r, type_of(b, count), lanes);
    return build(b, OP_ICMP, mask, 0, TEST_ULT, numbers, splat_like(r, count, mask), 0);
}

/* base + i < limit, without overflow, is i < limit - base, saturated. */
static struct values read_active_lane_mask(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    value base = read_operand(r, call, 0);
    value active = build(b, OP_USUB_SAT, type_of(b, base), 0, 0, read_operand(r, call, 1), base, 0);
    return one_value(r, first_lanes(r, read_type(r, call), active));
}

/* As many lanes are safe as fit between the two addresses. If none does, the accesses do not depend on each other. */
static struct values read_dependence_mask(struct reader *r, LLVMValueRef call, bool is_either_way)
{
    builder *b = &r->b;
    type_id type = index_type(r->bridge, 0);
    value from = build(b, OP_PTRTOINT, type, 0, 0, read_operand(r, call, 0), 0, 0);
    value to = build(b, OP_PTRTOINT, type, 0, 0, read_operand(r, call, 1), 0, 0);
    value bytes = build(b, OP_SUB, type, 0, 0, to, from, 0);
    if (is_either_way)
        bytes = build(b, OP_ABS, type, 0, 0, bytes, 0, 0);
    value fitting = build(b, OP_SDIV, type, 0, 0, bytes, constant(b, type, immediate_argument(call, 2)), 0);
    value is_limited = build(b, OP_ICMP, TYPE_I1, 0, TEST_SGT, fitting, constant(b, type, 0), 0);
    value safe = build(b, OP_SELECT, type, 0, 0, is_limited, fitting, constant(b, type, result_lanes(r, call)));
    return one_value(r, first_lanes(r, read_type(r, call), safe));
}

static struct values read_write_after_read_mask(struct reader *r, LLVMValueRef call)
{
    return read_dependence_mask(r, call, false);
}

static struct values read_read_after_write_mask(struct reader *r, LLVMValueRef call)
{
    return read_dependence_mask(r, call, true);
}

static struct values read_vector_length(struct reader *r, LLVMValueRef call)
{
    uint64_t most = immediate_argument(call, 1) * (immediate_argument(call, 2) ? r->bridge->vscale : 1);
    value count = read_operand(r, call, 0);
    if (type_at(r->context, type_of(&r->b, count))->bits < 32)
        count = resize_integer(r, count, TYPE_I32, OP_ZEXT);
    type_id type = type_of(&r->b, count);
    value length = build(&r->b, OP_UMIN, type, 0, 0, count, constant(&r->b, type, most), 0);
    return one_value(r, resize_integer(r, length, TYPE_I32, OP_ZEXT));
}

static struct values read_vscale(struct reader *r, LLVMValueRef call)
{
    return one_value(r, constant(&r->b, read_type(r, call), r->bridge->vscale));
}

/* Lane by lane, since two may have one bucket. */
static struct values read_histogram(struct reader *r, LLVMValueRef call, enum op op)
{
    builder *b = &r->b;
    value buckets = read_operand(r, call, 0);
    value amount = read_operand(r, call, 1);
    value mask = read_operand(r, call, 2);
    amount = build_vector(r, &amount, 1);
    type_id type = type_of(b, amount);
    for (uint32_t i = 0; i < lane_count(r, buckets); i++) {
        value bucket = take_lanes(r, buckets, 0, 1, i, 1);
        value is_active = take_lanes(r, mask, 0, 1, i, 1);
        value old = build(b, OP_GATHER, type, 0, 0, bucket, is_active, amount);
        build(b, OP_SCATTER, TYPE_NONE, 0, 0, bucket, is_active, build(b, op, type, 0, 0, old, amount, 0));
    }
    return (struct values){0};
}

static struct values read_histogram_sum(struct reader *r, LLVMValueRef call)
{
    return read_histogram(r, call, OP_ADD);
}

static struct values read_histogram_saturated_sum(struct reader *r, LLVMValueRef call)
{
    return read_histogram(r, call, OP_UADD_SAT);
}

static struct values read_histogram_minimum(struct reader *r, LLVMValueRef call)
{
    return read_histogram(r, call, OP_UMIN);
}

static struct values read_histogram_maximum(struct reader *r, LLVMValueRef call)
{
    return read_histogram(r, call, OP_UMAX);
}

value nonzero_lanes(struct reader *r, value x)
{
    type_id type = type_of(&r->b, x);
    return build(&r->b, OP_ICMP, type_like(r->context, type, TYPE_I1), 0, TEST_NE, x, constant(&r->b, type, 0), 0);
}

value first_set_lane(struct reader *r, value mask, type_id type)
{
    builder *b = &r->b;
    uint32_t count = lane_count(r, mask);
    type_id lane = count <= UINT8_MAX ? TYPE_I8 : TYPE_I32;
    value numbers = lane_numbers(r, lane, count);
    value candidates =
        build(b, OP_SELECT, type_of(b, numbers), 0, 0, mask, numbers, constant(b, type_of(b, numbers), count));
    return resize_integer(r, build(b, OP_REDUCE, lane, 0, OP_UMIN, candidates, 0, 0), type, OP_ZEXT);
}

static struct values read_trailing_zero_lanes(struct reader *r, LLVMValueRef call)
{
    return one_value(r, first_set_lane(r, nonzero_lanes(r, read_operand(r, call, 0)), read_type(r, call)));
}

static struct values read_match(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    type_id mask = read_type(r, call);
    value x = read_operand(r, call, 0);
    value wanted = read_operand(r, call, 1);
    foresee_steps(r, lane_count(r, wanted), lane_count(r, x));
    value found = constant(b, mask, 0);
    for (uint32_t i = 0; i < lane_count(r, wanted); i++) {
        value one = take_lanes(r, wanted, 0, lane_count(r, x), i, 0);
        found = build(b, OP_OR, mask, 0, 0, found, build(b, OP_ICMP, mask, 0, TEST_EQ, x, one, 0), 0);
    }
    return one_value(r, build(b, OP_AND, mask, 0, 0, found, read_operand(r, call, 2), 0));
}

static struct values read_partial_sum(struct reader *r, LLVMValueRef call)
{
    value sum = read_operand(r, call, 0);
    value x = read_operand(r, call, 1);
    type_id type = type_of(&r->b, sum);
    enum op op = type_at(r->context, type)->kind == KIND_INT ? OP_ADD : OP_FADD;
    uint32_t count = lane_count(r, sum);
    for (uint32_t first = 0; first < lane_count(r, x); first += count)
        sum = build(&r->b, op, type, 0, 0, sum, take_lanes(r, x, 0, count, first, 1), 0);
    return one_value(r, sum);
}

/* A matrix lies column after column. */
static struct values read_transpose(struct reader *r, LLVMValueRef call)
{
    value x = read_operand(r, call, 0);
    uint32_t rows = (uint32_t)immediate_argument(call, 1);
    uint32_t columns = (uint32_t)immediate_argument(call, 2);
    uint32_t *mask = SCRATCH(r->context, uint32_t, lane_count(r, x));
    for (uint32_t i = 0; i < lane_count(r, x); i++)
        mask[i] = i % columns * rows + i / columns;
    return one_value(r, build_shuffle(&r->b, x, undefined(&r->b, type_of(&r->b, x)), mask, lane_count(r, x)));
}

/* Each step multiplies a column of x, repeated, by a row of y, spread. */
static struct values read_matrix_product(struct reader *r, LLVMValueRef call)
{
    builder *b = &r->b;
    value in[] = {read_operand(r, call, 0), read_operand(r, call, 1)};
    uint32_t rows = (uint32_t)immediate_argument(call, 2);
    uint32_t inner = (uint32_t)immediate_argument(call, 3);
    uint32_t count = result_lanes(r, call);
    type_id type = read_type(r, call);
    bool is_float = type_at(r->context, type)->kind == KIND_FLOAT;
    foresee_steps(r, inner, 2 * (uint64_t)count);
    uint32_t *mask = SCRATCH(r->context, uint32_t, count);
    value sum = 0;
    for (uint32_t k = 0; k < inner; k++) {
        value factors[2];
        for (unsigned side = 0; side < 2; side++) {
            for (uint32_t i = 0; i < count; i++)
                mask[i] = side ? i / rows * inner + k : k * rows + i % rows;
            factors[side] = build_shuffle(b, in[side], undefined(b, type_of(b, in[side])), mask, count);
            if (type_of(b, factors[side]) != type)
                return read_foreign(r, call);
        }
        value term = build(b, is_float ? OP_FMUL : OP_MUL, type, flags_of(call), 0, factors[0], factors[1], 0);
        sum = k ? build(b, is_float ? OP_FADD : OP_ADD, type, flags_of(call), 0, sum, term, 0) : term;
    }
    return one_value(r, sum);
}

/* The arguments from `first` on are the address, the stride, whether it is volatile, and the rows. */
static value column_address(struct reader *r, LLVMValueRef call, unsigned first, uint32_t column)
{
    builder *b = &r->b;
    value start = read_operand(r, call, first);
    LLVMTypeRef lane = LLVMGetElementType(LLVMTypeOf(first ? LLVMGetOperand(call, 0) : call));
    type_id type = index_type(r->bridge, type_at(r->context, type_of(b, start))->space);
    value stride = resize_integer(r, read_operand(r, call, first + 1), type, OP_ZEXT);
    value bytes = build(b, OP_MUL, type, 0, 0, stride, constant(b, type, column * size_of(r->bridge, lane)), 0);
    return build(b, OP_PTRADD, type_of(b, start), 0, 0, start, bytes, 0);
}

static uint32_t column_access(LLVMValueRef call, unsigned first)
{
    union access access = {.detail = 0};
    access.is_volatile = immediate_argument(call, first + 2) != 0;
    return access.detail;
}

static struct values read_matrix_load(struct reader *r, LLVMValueRef call)
{
    uint32_t rows = (uint32_t)immediate_argument(call, 3);
    type_id column_type = type_vector(r->context, type_at(r->context, read_type(r, call))->scalar, rows);
    value matrix = undefined(&r->b, read_type(r, call));
    foresee_steps(r, lane_count(r, matrix) / rows, 3 * (uint64_t)lane_count(r, matrix));
    for (uint32_t i = 0; i * rows < lane_count(r, matrix); i++) {
        value address = column_address(r, call, 0, i);
        value column = build(&r->b, OP_LOAD, column_type, 0, column_access(call, 0), address, 0, 0);
        matrix = put_lanes(r, matrix, column, (uint64_t)i * rows, 1);
    }
    return one_value(r, matrix);
}

static struct values read_matrix_store(struct reader *r, LLVMValueRef call)
{
    uint32_t rows = (uint32_t)immediate_argument(call, 4);
    value matrix = read_operand(r, call, 0);
    for (uint32_t i = 0; i * rows < lane_count(r, matrix); i++) {
        value address = column_address(r, call, 1, i);
        value column = take_lanes(r, matrix, 0, rows, (int64_t)i * rows, 1);
        build(&r->b, OP_STORE, TYPE_NONE, 0, column_access(call, 1), address, column, 0);
    }
    return (struct values){0};
}

#define WAYS(n)                                                                                                        \
    {"llvm.vector.interleave" #n, read_interleave},                                                                    \
    {                                                                                                                  \
        "llvm.vector.deinterleave" #n, read_deinterleave                                                               \
    }

const struct expansion vector_expansions[] = {
    {"llvm.vector.extract", read_extract},
    {"llvm.vector.insert", read_insert},
    {"llvm.vector.reverse", read_reverse},
    {"llvm.vector.splice.left", read_splice_left},
    {"llvm.vector.splice.right", read_splice_right},
    WAYS(2),
    WAYS(3),
    WAYS(4),
    WAYS(5),
    WAYS(6),
    WAYS(7),
    WAYS(8),
    {"llvm.vscale", read_vscale},
    {"llvm.stepvector", read_step_vector},
    {"llvm.get.active.lane.mask", read_active_lane_mask},
    {"llvm.loop.dependence.war.mask", read_write_after_read_mask},
    {"llvm.loop.dependence.raw.mask", read_read_after_write_mask},
    {"llvm.experimental.get.vector.length", read_vector_length},
    {"llvm.experimental.vector.histogram.add", read_histogram_sum},
    {"llvm.experimental.vector.histogram.uadd.sat", read_histogram_saturated_sum},
    {"llvm.experimental.vector.histogram.umin", read_histogram_minimum},
    {"llvm.experimental.vector.histogram.umax", read_histogram_maximum},
    {"llvm.experimental.cttz.elts", read_trailing_zero_lanes},
    {"llvm.experimental.vector.match", read_match},
    {"llvm.vector.partial.reduce.add", read_partial_sum},
    {"llvm.vector.partial.reduce.fadd", read_partial_sum},
    {"llvm.matrix.transpose", read_transpose},
    {"llvm.matrix.multiply", read_matrix_product},
    {"llvm.matrix.column.major.load", read_matrix_load},
    {"llvm.matrix.column.major.store", read_matrix_store},
    {NULL, NULL},
};
