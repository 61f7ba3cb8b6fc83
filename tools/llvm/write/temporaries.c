/* Lifetimes for the stack slots that rules make, so that LLVM lets them share room.
 *
 * A target that returns one value at most has a temporary for each wide result and each long division, and eBPF has
 * 512 bytes of stack for them all. A rule writes its temporary before it reads it, so one that is used in a single
 * block lives from its first use there to its last. */
#include "tools/llvm/write/writer.h"

struct temporary {
    LLVMValueRef slot, first, last;
    LLVMBasicBlockRef block;
};

/* A generated routine may return an address within its first argument. */
static bool derives_address(LLVMValueRef user, LLVMValueRef address)
{
    bool is_routine = LLVMIsACallInst(user) && has_prefix(name_of(LLVMGetCalledValue(user)), "lgl.");
    return (is_routine || LLVMIsAGetElementPtrInst(user)) && LLVMGetOperand(user, 0) == address &&
           LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind;
}

static bool only_accesses(LLVMValueRef user, LLVMValueRef address)
{
    return LLVMIsALoadInst(user) || LLVMIsACallInst(user) ||
           (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address);
}

/* Lists every address within the temporary. Returns false if one goes to another block, or anywhere unknown. */
static bool follow_addresses(struct writer *w, struct temporary *t, llvm_list *addresses)
{
    ARENA_PUSH(w->context, &w->bridge->function_arena, *addresses, t->slot);
    for (uint32_t i = 0; i < addresses->count; i++) {
        LLVMValueRef address = addresses->items[i];
        for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            t->block = t->block ? t->block : LLVMGetInstructionParent(user);
            if (LLVMGetInstructionParent(user) != t->block)
                return false;
            if (derives_address(user, address))
                ARENA_PUSH(w->context, &w->bridge->function_arena, *addresses, user);
            else if (!only_accesses(user, address))
                return false;
        }
    }
    return t->block != NULL;
}

static void find_first_and_last_uses(struct writer *w, const struct map *owners)
{
    for (LLVMBasicBlockRef block = w->blocks[0]; block; block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef user = LLVMGetFirstInstruction(block); user; user = LLVMGetNextInstruction(user)) {
            for (int i = 0; i < LLVMGetNumOperands(user); i++) {
                struct temporary *t = map_find(owners, LLVMGetOperand(user, (unsigned)i));
                if (t) {
                    t->first = t->first ? t->first : user;
                    t->last = user;
                }
            }
        }
    }
}

static void mark_before(struct writer *w, const char *intrinsic, LLVMValueRef slot, LLVMValueRef place)
{
    LLVMPositionBuilderBefore(w->builder, place);
    call_intrinsic(w, intrinsic, (LLVMTypeRef[]){LLVMTypeOf(slot)}, 1, &slot, 1);
}

/* Only a source in LLVM IR tells its own slots from the rules'. */
void bound_temporaries(struct writer *w)
{
    if (!w->target || !w->target->shape.one_result || !w->bridge->has_source)
        return;
    struct map owners = function_map(w->bridge);
    FOR_EACH_NODE (w->f, node) {
        if (node_at(w->f, node)->op != OP_SLOT || !w->values[node].llvm ||
            LLVMIsAAllocaInst(origin_at(w, node_at(w->f, node)->location)))
            continue;
        struct temporary *t = arena_zeroed(w->context, &w->bridge->function_arena, sizeof *t);
        t->slot = w->values[node].llvm;
        llvm_list addresses = {0};
        bool is_bounded = follow_addresses(w, t, &addresses);
        for (uint32_t i = 0; is_bounded && i < addresses.count; i++)
            if (!map_find(&owners, addresses.items[i]))
                map_add(&owners, addresses.items[i], t);
    }
    find_first_and_last_uses(w, &owners);
    for (uint32_t i = 0; i < owners.entries.count; i++) {
        const struct temporary *t = owners.entries.items[i].item;
        if (owners.entries.items[i].key != t->slot)
            continue;
        mark_before(w, "llvm.lifetime.start", t->slot, t->first);
        mark_before(w, "llvm.lifetime.end", t->slot, LLVMGetNextInstruction(t->last));
    }
}
