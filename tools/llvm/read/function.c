/* A function's blocks and the ways between them. Phis become parameters, and unreachable blocks are dropped. */
#include "legalize/reproducer/slot_state.h"
#include "tools/llvm/read/reader.h"

#include <llvm-c/DebugInfo.h>

struct incoming {
    LLVMValueRef phi, v;
    struct incoming *next;
};

struct source_block {
    LLVMBasicBlockRef llvm;
    block_id id;
    struct incoming *outgoing; /* what it gives to the phis of its successors */
    struct source_block *next; /* in the order of reading */
};

typedef VECTOR(type_id) type_list;

#define FOR_EACH_PHI(phi, block)                                                                                       \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); (phi) = LLVMGetNextInstruction(phi))

block_id block_for(struct reader *r, LLVMBasicBlockRef block)
{
    const struct source_block *known = map_find(&r->blocks, block);
    return known ? known->id : NO_BLOCK;
}

static struct source_block *entry_block(struct reader *r)
{
    return map_find(&r->blocks, LLVMGetEntryBasicBlock(r->function));
}

static struct source_block *add_block(struct reader *r, LLVMBasicBlockRef llvm)
{
    struct source_block *block = map_add_new(&r->blocks, llvm, sizeof *block);
    block->llvm = llvm;
    return block;
}

/* Each block comes after one of its predecessors, and so after all that dominate it. Returns how many there are. */
static uint32_t find_reachable_blocks(struct reader *r)
{
    struct source_block *last = add_block(r, LLVMGetEntryBasicBlock(r->function));
    uint32_t count = 0;
    for (const struct source_block *block = last; block; block = block->next, count++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->llvm);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            if (!map_find(&r->blocks, LLVMGetSuccessor(terminator, i)))
                last = last->next = add_block(r, LLVMGetSuccessor(terminator, i));
    }
    return count;
}

void survey_function(struct reader *r, LLVMValueRef function, struct source_symbol *source)
{
    r->function = function;
    source->block_count = find_reachable_blocks(r);
    for (const struct source_block *block = entry_block(r); block; block = block->next)
        for (LLVMValueRef v = LLVMGetFirstInstruction(block->llvm); v; v = LLVMGetNextInstruction(v)) {
            r->instruction = v;
            foresee_instruction(r, v);
            source->instruction_count++;
        }
    r->instruction = NULL;
}

static LLVMValueRef first_parameter(struct reader *r, LLVMBasicBlockRef block)
{
    bool is_entry = block == LLVMGetEntryBasicBlock(r->function);
    return is_entry ? LLVMGetFirstParam(r->function) : LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

static LLVMValueRef next_parameter(LLVMValueRef parameter)
{
    return LLVMIsAArgument(parameter) ? LLVMGetNextParam(parameter) : LLVMIsAPHINode(LLVMGetNextInstruction(parameter));
}

static void note_incoming(struct reader *r, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct source_block *from = map_find(&r->blocks, LLVMGetIncomingBlock(phi, i));
        if (!from)
            continue;
        struct incoming incoming = {phi, LLVMGetIncomingValue(phi, i), from->outgoing};
        from->outgoing = arena_copy(r->context, &r->bridge->function_arena, &incoming, sizeof incoming);
    }
}

static block_id declare_block(struct reader *r, LLVMBasicBlockRef llvm)
{
    lgl_function *f = r->b.f;
    type_list types = {0};
    for (LLVMValueRef p = first_parameter(r, llvm); p; p = next_parameter(p)) {
        r->instruction = LLVMIsAPHINode(p);
        const struct flat_type *flat = flatten(r->bridge, LLVMTypeOf(p));
        for (uint32_t i = 0; i < flat->count; i++)
            SCRATCH_PUSH(r->context, types, flat->leaves[i]);
    }
    const char *name = name_of(LLVMBasicBlockAsValue(llvm));
    block_id block = block_new(f, *name ? name : NULL, types.items, types.count);
    value next = block_at(f, block)->params;
    for (LLVMValueRef p = first_parameter(r, llvm); p; p = next_parameter(p)) {
        struct values values = new_values(r, leaf_count(r->bridge, LLVMTypeOf(p)));
        for (uint32_t i = 0; i < values.count; i++, next = node_at(f, next)->next_result)
            values.items[i] = next;
        bind_values(r, p, values);
        if (LLVMIsAPHINode(p))
            note_incoming(r, p);
    }
    return block;
}

static void declare_blocks(struct reader *r, struct source_symbol *source)
{
    source->blocks = arena_allocate(r->context, &r->bridge->arena, source->block_count * sizeof(LLVMBasicBlockRef));
    for (LLVMBasicBlockRef llvm = LLVMGetFirstBasicBlock(r->function); llvm; llvm = LLVMGetNextBasicBlock(llvm)) {
        struct source_block *block = map_find(&r->blocks, llvm);
        if (!block)
            continue;
        block->id = declare_block(r, llvm);
        source->blocks[block->id] = llvm;
    }
}

static void end_block(struct reader *r, const struct source_block *block, enum op op, value_list operands)
{
    struct map given = map_new(r->context, &r->context->scratch);
    for (const struct incoming *incoming = block->outgoing; incoming; incoming = incoming->next)
        if (!map_find(&given, incoming->phi))
            map_add(&given, incoming->phi, incoming->v);
    unsigned count = LLVMGetNumSuccessors(r->instruction);
    block_id *successors = SCRATCH(r->context, block_id, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMBasicBlockRef successor = LLVMGetSuccessor(r->instruction, i);
        successors[i] = block_for(r, successor);
        FOR_EACH_PHI(phi, successor)
        append_values(r, &operands, map_find(&given, phi));
    }
    build_terminator(&r->b, op, operands.items, operands.count, successors, count);
}

/* It goes on through an address that the foreign node gives. */
static enum op read_foreign_terminator(struct reader *r, LLVMValueRef terminator, value_list *operands)
{
    struct values results = read_foreign(r, terminator);
    SCRATCH_PUSH(r->context, *operands, results.items[--results.count]);
    bind_values(r, terminator, results);
    return OP_BR_INDIRECT;
}

/* Says which operation it is, and gathers that one's own operands. */
static enum op read_terminator(struct reader *r, LLVMValueRef terminator, value_list *operands)
{
    switch (LLVMGetInstructionOpcode(terminator)) {
    case LLVMRet:
        if (LLVMGetNumOperands(terminator))
            append_values(r, operands, LLVMGetOperand(terminator, 0));
        return OP_RET;
    case LLVMBr:
        if (!LLVMIsConditional(terminator))
            return OP_BR;
        append_values(r, operands, LLVMGetCondition(terminator));
        return OP_BR_IF;
    case LLVMSwitch:
        append_values(r, operands, LLVMGetOperand(terminator, 0));
        for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
            append_values(r, operands, LLVMGetSwitchCaseValue(terminator, i));
        return OP_SWITCH;
    case LLVMIndirectBr: append_values(r, operands, LLVMGetOperand(terminator, 0)); return OP_BR_INDIRECT;
    case LLVMResume: append_values(r, operands, LLVMGetOperand(terminator, 0)); return OP_RESUME;
    case LLVMUnreachable: return OP_UNREACHABLE;
    case LLVMInvoke: bind_values(r, terminator, read_call(r, terminator)); return OP_BR_UNWIND;
    default: return read_foreign_terminator(r, terminator, operands);
    }
}

static void read_instruction(struct reader *r, const struct source_block *block, LLVMValueRef instruction)
{
    r->instruction = instruction;
    note_debug_records(r, instruction);
    r->b.location = read_location(r, LLVMInstructionGetDebugLoc(instruction), instruction);
    if (LLVMGetNextInstruction(instruction)) {
        bind_values(r, instruction, read_operation(r, instruction, LLVMGetInstructionOpcode(instruction)));
        return;
    }
    value_list operands = {0};
    enum op op = read_terminator(r, instruction, &operands);
    end_block(r, block, op, operands);
}

static void read_block(struct reader *r, const struct source_block *block)
{
    builder_enter(&r->b, block->id);
    struct arena_mark mark = arena_mark(&r->context->scratch);
    for (LLVMValueRef i = LLVMGetFirstInstruction(block->llvm); i; i = LLVMGetNextInstruction(i)) {
        if (!LLVMIsAPHINode(i))
            read_instruction(r, block, i);
        arena_release(r->context, &r->context->scratch, mark);
    }
}

/* For a location and a binding an instruction. */
static void reserve_room(struct reader *r, uint32_t instructions)
{
    VECTOR_RESERVE(r->context, r->b.f->origins, instructions);
    map_reserve(&r->bindings, (size_t)instructions + instructions / 4 + LLVMCountParams(r->function));
}

void read_function(struct reader *r, LLVMValueRef function, struct symbol *symbol)
{
    struct arena_mark mark = arena_mark(&r->bridge->function_arena);
    struct source_symbol *source = &r->bridge->sources.items[symbol->id - 1];
    r->function = function;
    r->bindings = function_map(r->bridge);
    r->b = builder_at(function_new(r->module, symbol), NO_BLOCK);
    r->b.f->locations_are_in_order = true;
    reserve_room(r, source->instruction_count);
    declare_blocks(r, source);
    for (const struct source_block *block = entry_block(r); block; block = block->next)
        read_block(r, block);
    r->instruction = NULL;
    read_noted_records(r);
    renumber_as_parsed(r->b.f);
    arena_release(r->context, &r->bridge->function_arena, mark);
}
