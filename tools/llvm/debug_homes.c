/* Which stack slot a variable lives in, under assignment tracking, and which records have an empty list of values.
 *
 * An alloca and the #dbg_assign that introduces its variable carry the same ID. The C API cannot read a record's, and
 * printing one record costs as much as the whole module. So the module is printed once, and its lines are walked in
 * step with the records and allocas themselves. */
#include "tools/llvm/debug.h"

#include <stdlib.h>
#include <string.h>

#define ASSIGN_LINE "\n    #dbg_assign("
#define RECORD_LINE "\n    #dbg_"
#define EMPTY_LIST "!DIArgList()"
#define ID_ATTACHMENT ", !DIAssignID !"
#define EXPRESSION ", !DIExpression("

struct walk {
    struct bridge *bridge;
    const char *text, *next_record, *next_attachment, *next_line; /* each is NULL until it is needed */
    struct numbering ids;
    VECTOR(LLVMValueRef) allocas; /* by number; NULL for an ID that no alloca has had so far */
    struct record_facts facts;
};

static const char *move_past(struct walk *walk, const char **cursor, const char *marker)
{
    if (!walk->text)
        walk->text = take_string(walk->bridge->context, LLVMPrintModuleToString(walk->bridge->module));
    if (!*cursor)
        *cursor = walk->text;
    for (bool quoted = false; **cursor; ++*cursor) {
        quoted = **cursor != '\n' && quoted != (**cursor == '"');
        if (!quoted && **cursor == *marker && !strncmp(*cursor, marker, strlen(marker)))
            return *cursor += strlen(marker);
    }
    return *cursor;
}

static LLVMValueRef *alloca_with_id(struct walk *walk, const char *digits)
{
    uint32_t number = numbering_add(walk->bridge->context, &walk->ids, strtoull(digits, NULL, 10));
    if (number == walk->allocas.count)
        SCRATCH_PUSH(walk->bridge->context, walk->allocas, NULL);
    return &walk->allocas.items[number];
}

/* The line is #dbg_assign(value, variable, expression, ID, address, the address's expression, location). */
static void visit_assign(struct walk *walk, LLVMDbgRecordRef record)
{
    move_past(walk, &walk->next_record, ASSIGN_LINE);
    move_past(walk, &walk->next_record, EXPRESSION);
    LLVMValueRef alloca = *alloca_with_id(walk, move_past(walk, &walk->next_record, "), !"));
    if (*move_past(walk, &walk->next_record, EXPRESSION) == ')' && alloca)
        map_add(&walk->facts.homes, record, alloca);
}

static void note_if_empty(struct walk *walk, LLVMDbgRecordRef record)
{
    move_past(walk, &walk->next_line, RECORD_LINE);
    if (!strncmp(move_past(walk, &walk->next_line, "("), EMPTY_LIST, strlen(EMPTY_LIST)))
        map_add(&walk->facts.empty, record, record);
}

static void visit_instruction(struct walk *walk, LLVMValueRef instruction, unsigned id_kind)
{
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record; record = LLVMGetNextDbgRecord(record)) {
        if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordAssign)
            visit_assign(walk, record);
        if (walk->bridge->may_have_empty_lists)
            note_if_empty(walk, record);
    }
    if (!LLVMGetMetadata(instruction, id_kind))
        return;
    const char *digits = move_past(walk, &walk->next_attachment, ID_ATTACHMENT);
    if (LLVMIsAAllocaInst(instruction))
        *alloca_with_id(walk, digits) = instruction;
}

struct record_facts find_record_facts(struct bridge *bridge)
{
    struct arena *scratch = &bridge->context->scratch;
    struct arena_mark mark = arena_mark(scratch);
    struct map none = map_new(bridge->context, &bridge->arena);
    struct walk walk = {.bridge = bridge, .ids.index.arena = scratch, .facts = {none, none}};
    unsigned id_kind = LLVMGetMDKindIDInContext(bridge->llvm, "DIAssignID", strlen("DIAssignID"));
    if (!LLVMGetNamedMetadataNumOperands(bridge->module, "llvm.dbg.cu") && !bridge->may_have_empty_lists)
        return walk.facts;
    for (LLVMValueRef f = LLVMGetFirstFunction(bridge->module); f; f = LLVMGetNextFunction(f))
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(f); block; block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; i = LLVMGetNextInstruction(i))
                visit_instruction(&walk, i, id_kind);
    arena_release(bridge->context, scratch, mark);
    return walk.facts;
}

/* With the flag still set, LLVM 22 drops any value records that a declare record follows. */
void end_assignment_tracking(struct bridge *bridge)
{
    static const char key[] = "debug-info-assignment-tracking";
    enum { FLAG_KEY = 1, FLAG_VALUE, FLAG_OPERANDS };
    LLVMMetadataRef wanted = LLVMMDStringInContext2(bridge->llvm, key, sizeof key - 1);
    LLVMMetadataRef off = LLVMValueAsMetadata(LLVMConstNull(LLVMInt1TypeInContext(bridge->llvm)));
    for (const LLVMValueRef *flag = named_list(bridge->context, bridge->module, "llvm.module.flags"); *flag; flag++) {
        LLVMValueRef operands[FLAG_OPERANDS];
        LLVMGetMDNodeOperands(*flag, operands);
        if (LLVMValueAsMetadata(operands[FLAG_KEY]) == wanted)
            LLVMReplaceMDNodeOperandWith(*flag, FLAG_VALUE, off);
    }
}
