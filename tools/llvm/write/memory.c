/* The stack, loads, stores and atomics. A narrow access is an LLVM one of the narrow type, and a cast. */
#include "tools/llvm/write/writer.h"

#include <string.h>

enum { LARGEST_ALIGN_LOG2 = 31, MOST_ADDRESS_STEPS = 8 };

static union access access_of(struct writer *w, node_id node)
{
    return (union access){.detail = node_at(w->f, node)->detail};
}

static unsigned alignment(unsigned log2)
{
    return 1U << (log2 < LARGEST_ALIGN_LOG2 ? log2 : LARGEST_ALIGN_LOG2);
}

/* Whether the origin is an alloca of just this many bytes. A copy of it keeps its type and its markings. */
static bool is_like_origin(struct writer *w, LLVMValueRef size)
{
    LLVMValueRef count = LLVMIsAAllocaInst(w->origin) ? LLVMIsAConstantInt(LLVMGetOperand(w->origin, 0)) : NULL;
    return count && LLVMIsAConstantInt(size) && !is_scalable(w->bridge, LLVMGetAllocatedType(w->origin)) &&
           LLVMConstIntGetZExtValue(count) * size_of(w->bridge, LLVMGetAllocatedType(w->origin)) ==
               LLVMConstIntGetZExtValue(size);
}

static LLVMValueRef write_allocation(struct writer *w, node_id node, LLVMValueRef size)
{
    if (is_like_origin(w, size))
        return insert_copy(w, w->origin);
    LLVMTypeRef byte = integer_type(w, 8);
    LLVMValueRef allocation =
        LLVMIsAConstantInt(size) ? LLVMBuildAlloca(w->builder, LLVMArrayType2(byte, LLVMConstIntGetZExtValue(size)), "")
                                 : LLVMBuildArrayAlloca(w->builder, byte, size, "");
    LLVMSetAlignment(allocation, alignment(access_of(w, node).align_log2));
    return LLVMBuildPointerCast(w->builder, allocation, written_type(w, node), "");
}

/* Slots gather at the head of the entry block, where LLVM takes an alloca for part of the frame. */
static LLVMValueRef write_slot(struct writer *w, node_id node)
{
    LLVMBasicBlockRef here = LLVMGetInsertBlock(w->builder);
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(w->builder);
    LLVMValueRef next = w->last_slot ? LLVMGetNextInstruction(w->last_slot) : LLVMGetFirstInstruction(w->blocks[0]);
    LLVMPositionBuilderBeforeDbgRecords(w->builder, w->blocks[0], next);
    LLVMSetCurrentDebugLocation2(w->builder, NULL);
    w->last_slot = write_allocation(w, node, written_operand(w, node, 0));
    LLVMPositionBuilderAtEnd(w->builder, here);
    LLVMSetCurrentDebugLocation2(w->builder, location);
    return w->last_slot;
}

/* A rule's own piece of stack, of which the origin's metadata says nothing. */
static bool is_temporary(struct writer *w, value address)
{
    for (unsigned i = 0; i < MOST_ADDRESS_STEPS && node_at(w->f, address)->op == OP_PTRADD; i++)
        address = operand(w->f, address, 0);
    const struct node *base = node_at(w->f, address);
    return base->op == OP_SLOT && !LLVMIsAAllocaInst(origin_at(w, base->location));
}

static LLVMValueRef finish_access(struct writer *w, node_id node, LLVMValueRef instruction)
{
    union access access = access_of(w, node);
    if (node_at(w->f, node)->op != OP_FENCE) {
        LLVMSetAlignment(instruction, alignment(access.align_log2));
        /* Only a volatile load gives what the machine does, and not poison for all of its bytes if one is. */
        LLVMSetVolatile(instruction, access.is_volatile || access.has_lanes);
    }
    if (access.ordering && w->origin && LLVMIsAtomic(w->origin))
        LLVMSetAtomicSyncScopeID(instruction, LLVMGetAtomicSyncScopeID(w->origin));
    else if (access.ordering)
        LLVMSetAtomicSingleThread(instruction, access.single_thread != 0);
    if (node_at(w->f, node)->op == OP_FENCE || !is_temporary(w, operand(w->f, node, 1)))
        inherit_metadata(w, instruction);
    return instruction;
}

static LLVMTypeRef memory_type(struct writer *w, node_id node, value v)
{
    unsigned bytes = narrow_bytes(access_of(w, node));
    return bytes ? integer_type(w, 8 * (uint64_t)bytes) : written_type(w, v);
}

static LLVMValueRef stored_operand(struct writer *w, node_id node, uint32_t index)
{
    value v = operand(w->f, node, index);
    return fit(w, written(w, v), memory_type(w, node, v));
}

static void set_loaded(struct writer *w, node_id node, LLVMValueRef loaded)
{
    bool is_signed = node_at(w->f, node)->op == OP_LOAD_SIGNED;
    set_value(w, node,
              is_signed ? LLVMBuildSExtOrBitCast(w->builder, loaded, written_type(w, node), "")
                        : fit(w, loaded, written_type(w, node)));
}

static void write_load(struct writer *w, node_id node)
{
    LLVMValueRef load = LLVMBuildLoad2(w->builder, memory_type(w, node, node), written_operand(w, node, 1), "");
    LLVMSetOrdering(load, ordering_to_llvm(access_of(w, node).ordering));
    set_loaded(w, node, finish_access(w, node, load));
}

static void write_store(struct writer *w, node_id node)
{
    LLVMValueRef store = LLVMBuildStore(w->builder, stored_operand(w, node, 2), written_operand(w, node, 1));
    LLVMSetOrdering(store, ordering_to_llvm(access_of(w, node).ordering));
    finish_access(w, node, store);
}

static void write_update(struct writer *w, node_id node)
{
    union access access = access_of(w, node);
    LLVMValueRef update = LLVMBuildAtomicRMW(w->builder, (LLVMAtomicRMWBinOp)access.rmw, written_operand(w, node, 1),
                                             stored_operand(w, node, 2), ordering_to_llvm(access.ordering), false);
    set_loaded(w, node, finish_access(w, node, update));
}

static void write_exchange(struct writer *w, node_id node)
{
    union access access = access_of(w, node);
    LLVMValueRef expected = stored_operand(w, node, 2);
    LLVMValueRef pair =
        LLVMBuildAtomicCmpXchg(w->builder, written_operand(w, node, 1), expected, stored_operand(w, node, 3),
                               ordering_to_llvm(access.ordering), ordering_to_llvm(access.failure_ordering), false);
    LLVMSetWeak(pair, access.weak != 0);
    finish_access(w, node, pair);
    set_loaded(w, node, LLVMBuildExtractValue(w->builder, pair, 0, ""));
    set_truth(w, node_at(w->f, node)->next_result, LLVMBuildExtractValue(w->builder, pair, 1, ""), false);
}

/* The `.inline` forms promise to call no routine. */
static bool is_inline_origin(struct writer *w)
{
    return LLVMIsAMemIntrinsic(w->origin) && strstr(name_of(LLVMGetCalledValue(w->origin)), ".inline.");
}

static void write_block_operation(struct writer *w, node_id node)
{
    enum op op = node_at(w->f, node)->op;
    union access access = access_of(w, node);
    LLVMValueRef *in = written_operands(w, node, 1, 3);
    LLVMValueRef arguments[] = {in[0], op == OP_MEMSET ? fit(w, in[1], integer_type(w, 8)) : in[1], in[2],
                                LLVMConstInt(integer_type(w, 1), access.is_volatile, false)};
    LLVMTypeRef types[] = {LLVMTypeOf(in[0]), LLVMTypeOf(in[op == OP_MEMSET ? 2 : 1]), LLVMTypeOf(in[2])};
    const char *name = scratch_format(w->context, "llvm.%s%s", op_table[op].name,
                                      op != OP_MEMMOVE && is_inline_origin(w) ? ".inline" : "");
    LLVMValueRef call = call_intrinsic(w, name, types, op == OP_MEMSET ? 2 : 3, arguments, COUNT_OF(arguments));
    LLVMSetInstrParamAlignment(call, 1, alignment(access.align_log2));
    if (op != OP_MEMSET)
        LLVMSetInstrParamAlignment(call, 2, alignment(access.source_align_log2));
    if (LLVMIsAMemIntrinsic(w->origin))
        inherit_call_metadata(w, call);
}

bool write_memory_operation(struct writer *w, node_id node)
{
    switch (node_at(w->f, node)->op) {
    case OP_LOAD:
    case OP_LOAD_SIGNED: write_load(w, node); break;
    case OP_STORE: write_store(w, node); break;
    case OP_SLOT: set_value(w, node, write_slot(w, node)); break;
    case OP_ALLOCA: set_value(w, node, write_allocation(w, node, written_operand(w, node, 1))); break;
    case OP_ATOMIC_RMW: write_update(w, node); break;
    case OP_CMPXCHG: write_exchange(w, node); break;
    case OP_FENCE:
        finish_access(w, node, LLVMBuildFence(w->builder, ordering_to_llvm(access_of(w, node).ordering), false, ""));
        break;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: write_block_operation(w, node); break;
    case OP_VA_ARG:
        set_value(w, node, LLVMBuildVAArg(w->builder, written_operand(w, node, 1), written_type(w, node), ""));
        break;
    default: return false;
    }
    return true;
}
