/* LLVM's values as the graph's: what each instruction was bound to, and constants. */
#include "tools/llvm/read/reader.h"

#include <stdlib.h>
#include <string.h>

struct binding {
    value *items;
    uint32_t count;
    block_id only_in; /* a constant may take nodes, which each block needs anew; else NO_BLOCK */
};

struct values new_values(struct reader *r, uint32_t count)
{
    return (struct values){arena_allocate(r->context, &r->bridge->function_arena, count * sizeof(value)), count};
}

struct values one_value(struct reader *r, value v)
{
    struct values values = new_values(r, 1);
    values.items[0] = v;
    return values;
}

void bind_values(struct reader *r, LLVMValueRef v, struct values values)
{
    struct binding *binding = map_add_new(&r->bindings, v, sizeof *binding);
    *binding = (struct binding){values.items, values.count, NO_BLOCK};
}

type_id read_type(struct reader *r, LLVMValueRef v)
{
    return graph_type(r->bridge, LLVMTypeOf(v));
}

/* The C API gives 64 bits at most, and printing takes quadratic time. So LLVM folds an integer into its halves. */
static void copy_bits(struct bridge *bridge, LLVMValueRef integer, uint32_t bits, uint64_t *words)
{
    if (bits <= 64) {
        *words = LLVMConstIntGetZExtValue(integer);
        return;
    }
    uint32_t half = 64;
    while (2 * half < bits)
        half *= 2;
    LLVMValueRef shifted = LLVMBuildLShr(bridge->builder, integer, LLVMConstInt(LLVMTypeOf(integer), half, false), "");
    LLVMValueRef low = LLVMConstTrunc(integer, LLVMIntTypeInContext(bridge->llvm, half));
    LLVMValueRef high = LLVMConstTrunc(shifted, LLVMIntTypeInContext(bridge->llvm, bits - half));
    copy_bits(bridge, low, half, words);
    if (high == low)
        memcpy(words + half / 64, words, half / 8);
    else
        copy_bits(bridge, high, bits - half, words + half / 64);
}

/* LLVM does not fold a pair's bitcast, so its bits come from its text: `ppc_fp128 0xM` and 16 digits for each. */
static void parse_pair(const char *text, uint64_t *words)
{
    enum { DIGITS = 16 };
    const char *digits = strchr(text, 'M') + 1;
    char first[DIGITS + 1] = {0};
    memcpy(first, digits, DIGITS);
    words[0] = strtoull(first, NULL, 16);
    words[1] = strtoull(digits + DIGITS, NULL, 16);
}

const uint64_t *constant_bits(struct reader *r, LLVMValueRef constant)
{
    type_id type = read_type(r, constant);
    uint32_t bits = type_at(r->context, type)->bits;
    uint64_t *words = SCRATCH_ZEROED(r->context, uint64_t, word_count(bits));
    if (type == TYPE_PPC_FP128)
        parse_pair(take_string(r->context, LLVMPrintValueToString(constant)), words);
    else
        copy_bits(r->bridge, LLVMConstBitCast(constant, LLVMIntTypeInContext(r->bridge->llvm, bits)), bits, words);
    return words;
}

value build_vector(struct reader *r, const value *lanes, uint32_t count)
{
    type_id type = type_vector(r->context, type_of(&r->b, lanes[0]), count);
    struct operation operation = {.op = OP_BUILD, .count = count, .result_count = 1, .in = lanes, .types = &type};
    return build_operation(&r->b, &operation, NULL);
}

value splat_like(struct reader *r, value v, type_id shape)
{
    uint32_t count = type_at(r->context, shape)->lanes;
    if (!count || type_at(r->context, type_of(&r->b, v))->lanes)
        return v;
    value *lanes = SCRATCH(r->context, value, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = v;
    return build_vector(r, lanes, count);
}

value resize_integer(struct reader *r, value v, type_id type, enum op extend)
{
    uint32_t from = type_at(r->context, type_of(&r->b, v))->bits;
    uint32_t to = type_at(r->context, type)->bits;
    return from == to ? v : build(&r->b, from < to ? extend : OP_TRUNC, type, 0, 0, v, 0, 0);
}

struct values build_like(struct reader *r, struct operation operation, LLVMTypeRef type)
{
    const struct flat_type *flat = flatten(r->bridge, type);
    struct values results = new_values(r, flat->count);
    operation.types = flat->leaves;
    operation.result_count = flat->count;
    build_operation(&r->b, &operation, results.items);
    return results;
}

bool is_uniform(LLVMValueRef v)
{
    return LLVMIsUndef(v) || LLVMIsNull(v);
}

static void fill_uniform(struct reader *r, LLVMValueRef v, value *items)
{
    const struct flat_type *flat = flatten(r->bridge, LLVMTypeOf(v));
    bool is_undefined = LLVMIsUndef(v);
    for (uint32_t i = 0; i < flat->count; i++)
        items[i] = is_undefined ? undefined(&r->b, flat->leaves[i]) : constant(&r->b, flat->leaves[i], 0);
}

/* Inner aggregates get no lists of their own, which would take room for each leaf at each level. */
static void fill_members(struct reader *r, LLVMValueRef v, value *items)
{
    LLVMTypeRef type = LLVMTypeOf(v);
    if (is_uniform(v))
        fill_uniform(r, v, items);
    else if (!is_aggregate(type))
        *items = read_values(r, v).items[0];
    else if (leaf_count(r->bridge, type))
        for (uint32_t i = 0; i < member_count(type); i++)
            fill_members(r, LLVMGetAggregateElement(v, i), items + member_start(r->bridge, type, i));
}

static value read_lanes(struct reader *r, LLVMValueRef v, uint32_t count)
{
    value *lanes = SCRATCH(r->context, value, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = read_values(r, LLVMGetAggregateElement(v, is_scalable_vector(LLVMTypeOf(v)) ? 0 : i)).items[0];
    return build_vector(r, lanes, count);
}

/* As in LLVM, the address of a block that is gone is 1. */
static value read_block_address(struct reader *r, LLVMValueRef v)
{
    if (LLVMGetBlockAddressFunction(v) != r->function)
        return read_foreign_constant(r, v);
    block_id block = block_for(r, LLVMGetBlockAddressBasicBlock(v));
    return block == NO_BLOCK ? constant(&r->b, read_type(r, v), 1) : address_of_block(&r->b, block);
}

static value read_single_constant(struct reader *r, LLVMValueRef v)
{
    type_id id = read_type(r, v);
    struct type type = *type_at(r->context, id);
    if (type.lanes)
        return read_lanes(r, v, type.lanes);
    if (type.kind != KIND_PTR)
        return constant_from_words(&r->b, id, constant_bits(r, v), word_count(type.bits));
    if (LLVMGetValueKind(v) == LLVMBlockAddressValueKind)
        return read_block_address(r, v);
    const struct symbol *symbol = map_find(&r->bridge->symbols, v);
    return symbol ? address_of(&r->b, symbol) : read_foreign_constant(r, v);
}

static struct values read_constant_expression(struct reader *r, LLVMValueRef v)
{
    enter_constant(r);
    struct values values = read_operation(r, v, LLVMGetConstOpcode(v));
    r->depth--;
    return values;
}

static struct values read_constant(struct reader *r, LLVMValueRef v)
{
    uint32_t count = leaf_count(r->bridge, LLVMTypeOf(v));
    if (LLVMIsAConstantExpr(v))
        return read_constant_expression(r, v);
    if (!is_uniform(v) && !is_aggregate(LLVMTypeOf(v)))
        return one_value(r, read_single_constant(r, v));
    struct values values = new_values(r, count);
    fill_members(r, v, values.items);
    return values;
}

void enter_constant(struct reader *r)
{
    if (++r->depth > LIMIT_NESTING)
        fail(r->context, LGL_ERROR_LIMIT, "a constant exceeds the nesting limit of %d", LIMIT_NESTING);
}

struct values read_values(struct reader *r, LLVMValueRef v)
{
    struct binding *binding = map_find(&r->bindings, v);
    if (binding && (binding->only_in == NO_BLOCK || binding->only_in == r->b.block))
        return (struct values){binding->items, binding->count};
    if (!LLVMIsConstant(v))
        fail(r->context, LGL_ERROR_UNSUPPORTED, "cannot legalize an operand of type %s",
             take_string(r->context, LLVMPrintTypeToString(LLVMTypeOf(v))));
    struct values values = read_constant(r, v);
    binding = binding ? binding : map_add_new(&r->bindings, v, sizeof *binding);
    bool is_leaf = values.count == 1 && node_at(r->b.f, values.items[0])->block == NO_BLOCK;
    *binding = (struct binding){values.items, values.count, is_leaf ? NO_BLOCK : r->b.block};
    return values;
}

void append_values(struct reader *r, value_list *list, LLVMValueRef v)
{
    struct values values = read_values(r, v);
    for (uint32_t i = 0; i < values.count; i++)
        SCRATCH_PUSH(r->context, *list, values.items[i]);
}

value read_operand(struct reader *r, LLVMValueRef user, unsigned index)
{
    return read_values(r, LLVMGetOperand(user, index)).items[0];
}
