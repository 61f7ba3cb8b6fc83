/* LLVM's types as the graph's and back, and how they lie in memory. */
#ifndef TOOLS_LLVM_SHAPES_H
#define TOOLS_LLVM_SHAPES_H

#include "tools/llvm/source.h"

/* The values that a type flattens to. Void and tokens have none. */
struct flat_type {
    const type_id *leaves;
    uint32_t count;
};

/* These refuse a type that the graph cannot hold, and an aggregate beyond the limits. Only `flatten` takes room for
 * each leaf. */
const struct flat_type *flatten(struct bridge *bridge, LLVMTypeRef type);
uint32_t leaf_count(struct bridge *bridge, LLVMTypeRef type);
/* How many leaves come before a member. */
uint32_t member_start(struct bridge *bridge, LLVMTypeRef aggregate, uint32_t index);
/* Of a type that is no aggregate. */
type_id graph_type(struct bridge *bridge, LLVMTypeRef type);
LLVMTypeRef llvm_type(struct bridge *bridge, type_id type);

/* A scalable vector stands for the fixed one that it is at this vscale, until the next call. 0 changes nothing. */
void use_vscale(struct bridge *bridge, uint32_t vscale);
/* That vscale for a scalable vector, and 1 for a fixed one. */
uint32_t scale_of(const struct bridge *bridge, LLVMTypeRef vector);
bool is_scalable_vector(LLVMTypeRef type);
/* Whether it is one, or is an aggregate or function type that has one. */
bool is_scalable(struct bridge *bridge, LLVMTypeRef type);

bool is_aggregate(LLVMTypeRef type);
uint64_t member_count(LLVMTypeRef aggregate);
/* These two also take a vector. */
LLVMTypeRef member_type(LLVMTypeRef aggregate, uint64_t index);
uint64_t member_offset(struct bridge *bridge, LLVMTypeRef aggregate, uint64_t index);

/* Takes the layout that is given, or else the target's, or else LLVM's default. Both may be NULL. */
void choose_layout(struct bridge *bridge, const char *layout, const lgl_target *target);
/* In bytes, with the padding at its end. */
uint64_t size_of(struct bridge *bridge, LLVMTypeRef type);
/* The integer of offsets in an address space. */
type_id index_type(struct bridge *bridge, uint32_t space);

#endif
