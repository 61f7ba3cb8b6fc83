/* LLVM's types as the graph's and back, and how they lie in memory. */
#include "tools/llvm/shapes.h"

#include <stdlib.h>
#include <string.h>

/* Loading one member of an aggregate takes an offset, an address, a value and a chain. */
enum { NODES_FOR_A_LEAF = 4, WIDE_REGISTER_BITS = 128 };

static _Noreturn void refuse_type(struct bridge *bridge, LLVMTypeRef type)
{
    const char *reason = LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind
                             ? "scalable vectors have no fixed number of parts"
                             : "it is no integer, float, pointer or fixed vector";
    fail(bridge->context, LGL_ERROR_UNSUPPORTED, "cannot legalize %s: %s",
         take_string(bridge->context, LLVMPrintTypeToString(type)), reason);
}

static void check_depth(struct bridge *bridge, unsigned depth)
{
    if (depth > LIMIT_NESTING)
        fail(bridge->context, LGL_ERROR_LIMIT, "a type exceeds the nesting limit of %d", LIMIT_NESTING);
}

void check_leaf_count(struct bridge *bridge, uint64_t count)
{
    if (count > 1 && count > bridge->context->max_nodes / NODES_FOR_A_LEAF)
        fail_beyond_budget(bridge->context, "the parts of one value exceed");
}

type_id graph_type(struct bridge *bridge, LLVMTypeRef type)
{
    lgl_context *context = bridge->context;
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return type_int(context, LLVMGetIntTypeWidth(type));
    case LLVMHalfTypeKind: return TYPE_HALF;
    case LLVMBFloatTypeKind: return TYPE_BFLOAT;
    case LLVMFloatTypeKind: return TYPE_FLOAT;
    case LLVMDoubleTypeKind: return TYPE_DOUBLE;
    case LLVMX86_FP80TypeKind: return TYPE_X86_FP80;
    case LLVMFP128TypeKind: return TYPE_FP128;
    case LLVMPPC_FP128TypeKind: return TYPE_PPC_FP128;
    case LLVMPointerTypeKind: return type_pointer(context, LLVMGetPointerAddressSpace(type));
    case LLVMVectorTypeKind:
        return type_vector(context, graph_type(bridge, LLVMGetElementType(type)), LLVMGetVectorSize(type));
    default: refuse_type(bridge, type);
    }
}

LLVMTypeRef llvm_type(struct bridge *bridge, type_id type)
{
    const struct type *t = type_at(bridge->context, type);
    if (t->lanes)
        return LLVMVectorType(llvm_type(bridge, t->scalar), t->lanes);
    if (t->kind == KIND_PTR)
        return LLVMPointerTypeInContext(bridge->llvm, t->space);
    switch (type) {
    case TYPE_HALF: return LLVMHalfTypeInContext(bridge->llvm);
    case TYPE_BFLOAT: return LLVMBFloatTypeInContext(bridge->llvm);
    case TYPE_FLOAT: return LLVMFloatTypeInContext(bridge->llvm);
    case TYPE_DOUBLE: return LLVMDoubleTypeInContext(bridge->llvm);
    case TYPE_X86_FP80: return LLVMX86FP80TypeInContext(bridge->llvm);
    case TYPE_FP128: return LLVMFP128TypeInContext(bridge->llvm);
    case TYPE_PPC_FP128: return LLVMPPCFP128TypeInContext(bridge->llvm);
    default: return LLVMIntTypeInContext(bridge->llvm, t->bits);
    }
}

static bool is_struct(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

bool is_aggregate(LLVMTypeRef type)
{
    return is_struct(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

uint64_t member_count(LLVMTypeRef aggregate)
{
    return is_struct(aggregate) ? LLVMCountStructElementTypes(aggregate) : LLVMGetArrayLength2(aggregate);
}

LLVMTypeRef member_type(LLVMTypeRef aggregate, uint64_t index)
{
    return is_struct(aggregate) ? LLVMStructGetTypeAtIndex(aggregate, (unsigned)index) : LLVMGetElementType(aggregate);
}

uint64_t member_offset(struct bridge *bridge, LLVMTypeRef aggregate, uint64_t index)
{
    if (is_struct(aggregate))
        return LLVMOffsetOfElement(bridge->layout, aggregate, (unsigned)index);
    return index * size_of(bridge, LLVMGetElementType(aggregate));
}

static const struct flat_type *flatten_at_depth(struct bridge *bridge, LLVMTypeRef type, unsigned depth);

static struct flat_type flatten_aggregate(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    uint64_t members = member_count(type);
    uint64_t count = 0;
    if (is_struct(type)) {
        for (uint64_t i = 0; i < members; i++)
            count += flatten_at_depth(bridge, member_type(type, i), depth + 1)->count;
    } else if (members) {
        count = flatten_at_depth(bridge, member_type(type, 0), depth + 1)->count;
        count *= members < UINT32_MAX ? members : UINT32_MAX;
    }
    check_leaf_count(bridge, count);
    type_id *leaves = arena_allocate(bridge->context, &bridge->arena, count * sizeof *leaves);
    for (uint64_t i = 0, filled = 0; filled < count; i++) {
        const struct flat_type *member = flatten(bridge, member_type(type, i));
        for (uint32_t k = 0; k < member->count; k++)
            leaves[filled++] = member->leaves[k];
    }
    return (struct flat_type){leaves, (uint32_t)count};
}

static struct flat_type flatten_anew(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    if (is_aggregate(type))
        return flatten_aggregate(bridge, type, depth);
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind || LLVMGetTypeKind(type) == LLVMTokenTypeKind)
        return (struct flat_type){0};
    type_id leaf = graph_type(bridge, type);
    return (struct flat_type){arena_copy(bridge->context, &bridge->arena, &leaf, sizeof leaf), 1};
}

/* Wide members, and wide lanes, become many registers each. This meets the budget before their nodes take memory. */
static void check_size(struct bridge *bridge, struct flat_type shape)
{
    uint64_t registers = 0;
    for (uint32_t i = 0; i < shape.count; i++) {
        const struct type *leaf = type_at(bridge->context, shape.leaves[i]);
        if (shape.count > 1 || leaf->lanes)
            registers += (uint64_t)leaf->bits * (leaf->lanes ? leaf->lanes : 1) / WIDE_REGISTER_BITS;
    }
    check_leaf_count(bridge, registers);
}

static const struct flat_type *flatten_at_depth(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    struct flat_type *known = map_find(&bridge->shapes, type);
    if (known)
        return known;
    check_depth(bridge, depth);
    struct flat_type shape = flatten_anew(bridge, type, depth);
    check_size(bridge, shape);
    known = map_add_new(&bridge->shapes, type, sizeof shape);
    *known = shape;
    return known;
}

const struct flat_type *flatten(struct bridge *bridge, LLVMTypeRef type)
{
    return flatten_at_depth(bridge, type, 0);
}

/* It visits the members first, since LLVM aborts on a scalable one. */
static uint64_t size_at_depth(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    uint64_t *known = map_find(&bridge->sizes, type);
    if (known)
        return *known;
    check_depth(bridge, depth);
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind || LLVMGetTypeKind(type) == LLVMTargetExtTypeKind)
        refuse_type(bridge, type);
    for (unsigned i = 0; is_aggregate(type) && i < LLVMGetNumContainedTypes(type); i++)
        size_at_depth(bridge, member_type(type, i), depth + 1);
    known = map_add_new(&bridge->sizes, type, sizeof *known);
    *known = LLVMTypeIsSized(type) ? LLVMABISizeOfType(bridge->layout, type) : 0;
    return *known;
}

uint64_t size_of(struct bridge *bridge, LLVMTypeRef type)
{
    return size_at_depth(bridge, type, 0);
}

/* For a target that gives no layout: scalars are aligned to their size, as far as it aligns anything. */
static const char *natural_layout(const lgl_target *target)
{
    struct text text = {.context = target->context};
    uint32_t most = target->max_align * 8;
    uint32_t pointer_align = 8;
    while (pointer_align < target->pointer_bits && pointer_align < most)
        pointer_align *= 2;
    text_format(&text, "%c-p:%u:%u", target->big_endian ? 'E' : 'e', target->pointer_bits, pointer_align);
    for (uint32_t bits = 16; bits <= 128; bits *= 2) {
        uint32_t align = bits < most ? bits : most;
        text_format(&text, "-i%u:%u-f%u:%u", bits, align, bits, align);
    }
    return text_string(&text);
}

void choose_layout(struct bridge *bridge, const char *layout, const lgl_target *target)
{
    lgl_context *context = bridge->context;
    if (!layout && target)
        layout = target->data_layout ? target->data_layout : natural_layout(target);
    layout = layout ? layout : "";
    const char *line = scratch_format(context, "target datalayout = \"%s\"", layout);
    if (strpbrk(layout, "\"\\") || !parse_fragment(bridge, line, strlen(line)))
        fail(context, LGL_ERROR_INVALID, "'%s' is not a data layout that LLVM accepts", layout);
    bridge->layout_text = arena_string(context, &bridge->arena, layout, strlen(layout));
    LLVMDisposeTargetData(bridge->layout);
    bridge->layout = LLVMCreateTargetData(layout);
    bridge->sizes = map_new(context, &bridge->arena);
}

/* The last field of `p<space>:<size>:<abi>:<preferred>:<index>`, which the C API does not give; or 0. */
static unsigned long stated_index_bits(const char *layout, uint32_t space)
{
    for (const char *p = strchr(layout, 'p'); p; p = strchr(p + 1, 'p')) {
        char *end;
        unsigned long number = strtoul(p + 1 + strspn(p + 1, "ue"), &end, 10);
        if (number != space || (p > layout && p[-1] != '-'))
            continue;
        unsigned fields = 0;
        for (; *end == ':'; fields++)
            number = strtoul(end + 1, &end, 10);
        return fields == 4 ? number : 0;
    }
    return 0;
}

type_id index_type(struct bridge *bridge, uint32_t space)
{
    unsigned long bits = stated_index_bits(bridge->layout_text, space);
    return type_int(bridge->context, bits ? bits : 8UL * LLVMPointerSizeForAS(bridge->layout, space));
}
