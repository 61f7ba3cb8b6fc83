/* Debug entries attached to symbols, locations, and `debug_value` nodes as debug records. */
#include "tools/llvm/debug.h"
#include "tools/llvm/write/writer.h"

#include <llvm-c/DebugInfo.h>

void write_symbol_debug(struct writer *w, const struct symbol *symbol)
{
    if (symbol->debug)
        LLVMGlobalAddMetadata(w->globals[symbol->id], metadata_kind(w, "dbg"), metadata_of(w->bridge, symbol->debug));
}

LLVMMetadataRef written_location(struct writer *w, uint32_t number)
{
    struct location location = location_at(w->f, number);
    if (!location.scope || !LLVMGetSubprogram(w->function) || debug_is(w->context, location.scope, "DIFile"))
        return NULL;
    LLVMMetadataRef scope = metadata_of(w->bridge, location.scope);
    bool is_inlined = debug_is(w->context, location.scope, "DILocation");
    return LLVMDIBuilderCreateDebugLocation(w->bridge->llvm, location.line, location.column,
                                            is_inlined ? LLVMDILocationGetScope(scope) : scope,
                                            is_inlined ? LLVMDILocationGetInlinedAt(scope) : NULL);
}

static LLVMMetadataRef write_expression(struct writer *w, LLVMDIBuilderRef builder, const struct debug_use *use)
{
    VECTOR(uint64_t) words = {0};
    const uint64_t fragment[] = {DW_OP_LLVM_fragment, use->offset, use->bits};
    for (uint32_t i = 0; i < use->word_count; i++)
        SCRATCH_PUSH(w->context, words, use->words[i]);
    for (size_t i = 0; use->bits && i < COUNT_OF(fragment); i++)
        SCRATCH_PUSH(w->context, words, fragment[i]);
    return LLVMDIBuilderCreateExpression(builder, words.items, words.count);
}

/* A result that the code does not use may not have been written, and is not written for this. */
static LLVMValueRef described_value(struct writer *w, value v)
{
    const struct node *node = node_at(w->f, v);
    bool is_there = w->values[v].llvm || node->op == OP_CONST || node->op == OP_ADDRESS;
    return is_there && node->op != OP_UNDEF ? written(w, v) : LLVMGetPoison(llvm_type(w->bridge, TYPE_PTR));
}

void write_debug_value(struct writer *w, node_id node)
{
    LLVMMetadataRef location = written_location(w, node_at(w->f, node)->location);
    if (!location)
        return;
    struct debug_use use = debug_use_at(w->f, node_at(w->f, node)->detail);
    if (!w->bridge->debug_builder)
        w->bridge->debug_builder = LLVMCreateDIBuilder(w->bridge->module);
    LLVMDIBuilderRef builder = w->bridge->debug_builder;
    (use.is_address ? LLVMDIBuilderInsertDeclareRecordAtEnd : LLVMDIBuilderInsertDbgValueRecordAtEnd)(
        builder, described_value(w, operand(w->f, node, 1)), metadata_of(w->bridge, use.variable),
        write_expression(w, builder, &use), location, LLVMGetInsertBlock(w->builder));
}
