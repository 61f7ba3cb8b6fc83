/* What a new instruction takes from the one that its node came from: a location, and the metadata that still holds. */
#include "tools/llvm/write/writer.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

unsigned metadata_kind(struct writer *w, const char *name)
{
    return LLVMGetMDKindIDInContext(w->bridge->llvm, name, (unsigned)strlen(name));
}

LLVMValueRef metadata_string(struct writer *w, const char *string)
{
    return LLVMMetadataAsValue(w->bridge->llvm, LLVMMDStringInContext2(w->bridge->llvm, string, strlen(string)));
}

void set_location(struct writer *w, uint32_t location)
{
    if (location == w->location)
        return;
    w->location = location;
    w->origin = LLVMIsAInstruction(origin_at(w, location));
    LLVMSetCurrentDebugLocation2(w->builder,
                                 w->origin ? LLVMInstructionGetDebugLoc(w->origin) : written_location(w, location));
}

static bool is_among(struct writer *w, unsigned kind, const char *const *names)
{
    for (; *names; names++)
        if (metadata_kind(w, *names) == kind)
            return true;
    return false;
}

static bool still_holds(struct writer *w, LLVMValueRef instruction, unsigned kind)
{
    static const char *const about_value[] = {
        "range",  "noundef",  "nofpclass", "nonnull", "align", "dereferenceable", "dereferenceable_or_null",
        "fpmath", "captures", NULL};
    LLVMValueRef now = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction;
    LLVMValueRef before = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(w->origin, 0) : w->origin;
    if (LLVMTypeOf(now) != LLVMTypeOf(before) && is_among(w, kind, about_value))
        return false;
    if (kind == metadata_kind(w, "prof") && LLVMIsATerminatorInst(instruction))
        return LLVMGetNumSuccessors(instruction) == LLVMGetNumSuccessors(w->origin);
    return kind != metadata_kind(w, "DIAssignID");
}

void inherit_call_metadata(struct writer *w, LLVMValueRef call)
{
    if (!LLVMHasMetadata(w->origin))
        return;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(w->origin, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        if (still_holds(w, call, kind))
            LLVMSetMetadata(call, kind,
                            LLVMMetadataAsValue(w->bridge->llvm, LLVMValueMetadataEntriesGetMetadata(entries, i)));
    }
    LLVMDisposeValueMetadataEntries(entries);
}

void inherit_metadata(struct writer *w, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (w->origin && opcode == LLVMGetInstructionOpcode(w->origin) && opcode != LLVMCall)
        inherit_call_metadata(w, instruction);
}

LLVMValueRef insert_copy(struct writer *w, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(w->builder, copy);
    if (LLVMHasMetadata(copy))
        LLVMSetMetadata(copy, metadata_kind(w, "DIAssignID"), NULL);
    return copy;
}

void inherit_call_attributes(struct writer *w, LLVMValueRef call, LLVMValueRef model)
{
    LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(model));
    for (LLVMAttributeIndex index = FUNCTION_INDEX; index != argument_count(call) + 1; index++) {
        bool is_argument = index && index != FUNCTION_INDEX;
        LLVMValueRef now = is_argument ? argument_at(call, index - 1) : call;
        LLVMValueRef before = is_argument ? argument_at(model, index - 1) : model;
        struct attributes attributes = attributes_at(w->context, model, index);
        for (unsigned i = 0; i < attributes.count; i++)
            if (index == FUNCTION_INDEX || LLVMTypeOf(now) == LLVMTypeOf(before) ||
                attribute_is(attributes.items[i], "signext") || attribute_is(attributes.items[i], "zeroext"))
                add_attribute(call, index, attributes.items[i]);
    }
}
