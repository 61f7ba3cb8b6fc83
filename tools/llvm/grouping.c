/* Marking the leaves of aggregate arguments and results. */
#include "tools/llvm/grouping.h"

#include "tools/llvm/shapes.h"

void note_grouping(struct bridge *bridge, LLVMTypeRef aggregate, struct param *leaves)
{
    leaves[0].flags |= LLVMGetTypeKind(aggregate) == LLVMArrayTypeKind ? PARAM_ARRAY : PARAM_STRUCT;
    for (uint32_t i = 1, count = leaf_count(bridge, aggregate); i < count; i++)
        leaves[i].flags |= PARAM_MEMBER;
}

struct offset_walk {
    struct bridge *bridge;
    struct param *next;
    uint64_t plain_end; /* of the leaves so far, as members of one plain struct */
    bool is_plain;
};

static void walk_offsets(struct offset_walk *walk, LLVMTypeRef type, uint64_t offset)
{
    if (!leaf_count(walk->bridge, type))
        return;
    if (is_aggregate(type)) {
        for (uint64_t i = 0; i < member_count(type); i++)
            walk_offsets(walk, member_type(type, i), offset + member_offset(walk->bridge, type, i));
        return;
    }
    uint64_t align = LLVMABIAlignmentOfType(walk->bridge->layout, type);
    walk->is_plain &= offset == (walk->plain_end + align - 1) / align * align;
    walk->plain_end = offset + size_of(walk->bridge, type);
    walk->next++->offset = (uint32_t)offset;
}

void note_offsets(struct bridge *bridge, LLVMTypeRef aggregate, struct param *leaves)
{
    struct offset_walk walk = {bridge, leaves, 0, true};
    walk_offsets(&walk, aggregate, 0);
    while (walk.is_plain && leaves < walk.next)
        leaves++->offset = 0;
}
