/* How a value of an illegal type crosses between the graph and a foreign node: as legal pieces, all of one type.
 *
 * An integer piece holds the next bits of the value, lowest first. A vector or a pointer piece holds its next lanes.
 * The last may have room to spare. So the two types say all, and the writer needs no target to put a value together. */
#ifndef TOOLS_LLVM_PIECES_H
#define TOOLS_LLVM_PIECES_H

#include "tools/llvm/source.h"

/* A legal type is its own piece; with no target, so is any. */
type_id piece_type(lgl_target *target, type_id type);
/* 0 if that is no piece of the type. */
uint32_t piece_count(const lgl_context *context, type_id type, type_id piece);
/* Of a type that has no pointer. */
uint64_t all_bits(const lgl_context *context, type_id type);

/* In memory, a scalable vector is the fixed one that it stands for, once each lane of a mask has a byte of its own.
 * These take any type, and build at the bridge's builder. */
LLVMValueRef room_for_lanes(struct bridge *bridge, LLVMTypeRef type);
void store_lanes_apart(struct bridge *bridge, LLVMValueRef v, LLVMValueRef address);
LLVMValueRef load_lanes_apart(struct bridge *bridge, LLVMTypeRef type, LLVMValueRef address);

#endif
