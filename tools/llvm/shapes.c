/* LLVM's types as the graph's and back, and how they lie in memory. */
#include "tools/llvm/shapes.h"

#include <stdlib.h>
#include <string.h>

/* Loading one member of an aggregate takes an offset, an address, a value and a chain. */
enum { NODES_FOR_A_LEAF = 4, WIDE_REGISTER_BITS = 128 };

static _Noreturn void refuse_type(struct bridge *bridge, LLVMTypeRef type)
{
    fail(bridge->context, LGL_ERROR_UNSUPPORTED, "cannot legalize %s: it is no integer, float, pointer or vector",
         take_string(bridge->context, LLVMPrintTypeToString(type)));
}

static void check_depth(struct bridge *bridge, unsigned depth)
{
    if (depth > LIMIT_NESTING)
        fail(bridge->context, LGL_ERROR_LIMIT, "a type exceeds the nesting limit of %d", LIMIT_NESTING);
}

static void check_leaf_count(struct bridge *bridge, uint64_t count)
{
    if (count > 1 && count > bridge->context->max_nodes / NODES_FOR_A_LEAF)
        fail_beyond_budget(bridge->context, "the parts of one value exceed");
}

bool is_scalable_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind;
}

uint32_t scale_of(const struct bridge *bridge, LLVMTypeRef vector)
{
    return is_scalable_vector(vector) ? bridge->vscale : 1;
}

void use_vscale(struct bridge *bridge, uint32_t vscale)
{
    if (vscale && vscale != bridge->vscale)
        bridge->outlines = bridge->sizes = map_new(bridge->context, &bridge->arena);
    bridge->vscale = vscale ? vscale : bridge->vscale;
}

static bool is_scalable_at_depth(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    if (!is_aggregate(type) && LLVMGetTypeKind(type) != LLVMFunctionTypeKind)
        return is_scalable_vector(type);
    bool *known = map_find(&bridge->scalables, type);
    if (known)
        return *known;
    unsigned count = depth > LIMIT_NESTING ? 0 : LLVMGetNumContainedTypes(type);
    LLVMTypeRef *inner = SCRATCH(bridge->context, LLVMTypeRef, count);
    if (count)
        LLVMGetSubtypes(type, inner);
    known = map_add_new(&bridge->scalables, type, sizeof *known);
    for (unsigned i = 0; i < count && !*known; i++)
        *known = is_scalable_at_depth(bridge, inner[i], depth + 1);
    return *known;
}

bool is_scalable(struct bridge *bridge, LLVMTypeRef type)
{
    return is_scalable_at_depth(bridge, type, 0);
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
    case LLVMScalableVectorTypeKind:
        return type_vector(context, graph_type(bridge, LLVMGetElementType(type)),
                           (uint64_t)LLVMGetVectorSize(type) * scale_of(bridge, type));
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
    if (is_struct(aggregate) && !is_scalable(bridge, aggregate))
        return LLVMOffsetOfElement(bridge->layout, aggregate, (unsigned)index);
    return index * size_of(bridge, member_type(aggregate, 0));
}

/* What a type flattens to. Measuring one costs no more than its text, so the leaves are listed only on demand. */
struct outline {
    struct flat_type flat;
    uint32_t *starts;   /* of a struct: each member's first leaf */
    uint32_t height;    /* how deep it nests */
    uint64_t registers; /* that its leaves fill, at the least */
};

static struct outline *outline_of(struct bridge *bridge, LLVMTypeRef type, unsigned depth);

static void add_members(struct bridge *bridge, struct outline *whole, const struct outline *member, uint64_t times)
{
    times = times < UINT32_MAX ? times : UINT32_MAX;
    uint64_t count = whole->flat.count + member->flat.count * times;
    check_leaf_count(bridge, count);
    whole->flat.count = (uint32_t)count;
    whole->registers += member->registers * times;
    whole->height = member->height < whole->height ? whole->height : member->height + 1;
}

static struct outline outline_aggregate(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    struct outline whole = {0};
    uint64_t members = member_count(type);
    if (is_struct(type)) {
        whole.starts = arena_allocate(bridge->context, &bridge->arena, members * sizeof *whole.starts);
        for (uint64_t i = 0; i < members; i++) {
            whole.starts[i] = whole.flat.count;
            add_members(bridge, &whole, outline_of(bridge, member_type(type, i), depth + 1), 1);
        }
    } else if (members) {
        add_members(bridge, &whole, outline_of(bridge, member_type(type, 0), depth + 1), members);
    }
    return whole;
}

static struct outline outline_leaf(struct bridge *bridge, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind || LLVMGetTypeKind(type) == LLVMTokenTypeKind)
        return (struct outline){0};
    type_id id = graph_type(bridge, type);
    const struct type *leaf = type_at(bridge->context, id);
    return (struct outline){.flat = {arena_copy(bridge->context, &bridge->arena, &id, sizeof id), 1},
                            .registers = (uint64_t)leaf->bits * (leaf->lanes ? leaf->lanes : 1) / WIDE_REGISTER_BITS};
}

static struct outline *outline_of(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    struct outline *known = map_find(&bridge->outlines, type);
    if (known)
        return known;
    check_depth(bridge, depth);
    struct outline outline = is_aggregate(type) ? outline_aggregate(bridge, type, depth) : outline_leaf(bridge, type);
    check_depth(bridge, outline.height);
    /* Wide members, and wide lanes, become many registers each. */
    if (outline.flat.count > 1 || LLVMGetTypeKind(type) == LLVMVectorTypeKind || is_scalable_vector(type))
        check_leaf_count(bridge, outline.registers);
    known = map_add_new(&bridge->outlines, type, sizeof outline);
    *known = outline;
    return known;
}

uint32_t leaf_count(struct bridge *bridge, LLVMTypeRef type)
{
    return outline_of(bridge, type, 0)->flat.count;
}

uint32_t member_start(struct bridge *bridge, LLVMTypeRef aggregate, uint32_t index)
{
    return is_struct(aggregate) ? outline_of(bridge, aggregate, 0)->starts[index]
                                : index * leaf_count(bridge, member_type(aggregate, 0));
}

static void list_leaves(struct bridge *bridge, LLVMTypeRef type, type_id *leaves)
{
    struct flat_type flat = outline_of(bridge, type, 0)->flat;
    if (flat.leaves) {
        memcpy(leaves, flat.leaves, flat.count * sizeof *leaves);
    } else if (flat.count && is_struct(type)) {
        for (uint32_t i = 0; i < member_count(type); i++)
            list_leaves(bridge, member_type(type, i), leaves + member_start(bridge, type, i));
    } else if (flat.count) {
        list_leaves(bridge, member_type(type, 0), leaves);
        for (uint32_t period = member_start(bridge, type, 1), i = period; i < flat.count; i++)
            leaves[i] = leaves[i - period];
    }
}

const struct flat_type *flatten(struct bridge *bridge, LLVMTypeRef type)
{
    struct flat_type *flat = &outline_of(bridge, type, 0)->flat;
    if (flat->count && !flat->leaves) {
        type_id *leaves = arena_allocate(bridge->context, &bridge->arena, flat->count * sizeof *leaves);
        list_leaves(bridge, type, leaves);
        flat->leaves = leaves;
    }
    return flat;
}

/* LLVM aborts if it is asked. The members of a scalable struct are all alike. */
static uint64_t scalable_size(struct bridge *bridge, LLVMTypeRef type)
{
    if (is_aggregate(type))
        return member_offset(bridge, type, member_count(type));
    return bridge->vscale * size_of(bridge, LLVMVectorType(LLVMGetElementType(type), LLVMGetVectorSize(type)));
}

/* It visits the members first, since LLVM aborts on a target's scalable type. */
static uint64_t size_at_depth(struct bridge *bridge, LLVMTypeRef type, unsigned depth)
{
    uint64_t *known = map_find(&bridge->sizes, type);
    if (known)
        return *known;
    check_depth(bridge, depth);
    if (LLVMGetTypeKind(type) == LLVMTargetExtTypeKind)
        refuse_type(bridge, type);
    for (unsigned i = 0; is_aggregate(type) && i < LLVMGetNumContainedTypes(type); i++)
        size_at_depth(bridge, member_type(type, i), depth + 1);
    uint64_t size = is_scalable(bridge, type) ? scalable_size(bridge, type)
                    : LLVMTypeIsSized(type)   ? LLVMABISizeOfType(bridge->layout, type)
                                              : 0;
    known = map_add_new(&bridge->sizes, type, sizeof *known);
    return *known = size;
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
