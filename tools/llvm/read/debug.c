/* A symbol's debug entry, an instruction's location, and debug records as `debug_value` nodes. */
#include "tools/llvm/debug.h"
#include "tools/llvm/read/reader.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void read_symbol_debug(struct reader *r, LLVMValueRef global, struct symbol *symbol)
{
    if (!LLVMIsAFunction(global) && !LLVMIsAGlobalVariable(global))
        return;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef node = NULL;
    for (unsigned i = 0; i < count && !node; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == LLVMGetMDKindIDInContext(r->bridge->llvm, "dbg", 3))
            node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    LLVMDisposeValueMetadataEntries(entries);
    symbol->debug = import_metadata(r->bridge, node);
}

struct location location_of(struct reader *r, LLVMMetadataRef node, LLVMValueRef origin)
{
    if (!node)
        return (struct location){.origin = origin};
    LLVMMetadataRef scope = LLVMDILocationGetScope(node);
    if (LLVMDILocationGetInlinedAt(node))
        scope = LLVMDIBuilderCreateDebugLocation(r->bridge->llvm, 0, 0, scope, LLVMDILocationGetInlinedAt(node));
    return (struct location){LLVMDILocationGetLine(node), LLVMDILocationGetColumn(node),
                             import_metadata(r->bridge, scope), origin};
}

uint32_t read_location(struct reader *r, LLVMMetadataRef node, LLVMValueRef origin)
{
    return location_new(r->b.f, location_of(r, node, origin));
}

/* False if it is not an expression of one operand. The fragment is read even so. */
static bool read_expression(struct reader *r, LLVMMetadataRef expression, struct debug_use *use)
{
    struct lexer lexer = metadata_lexer(r->bridge, expression);
    if (accept_expression(&lexer, use))
        return expression_facts(use).uses_operand;
    const char *fragment = strstr(lexer.cursor, "DW_OP_LLVM_fragment");
    if (fragment) {
        lexer_move(&lexer, fragment + strlen("DW_OP_LLVM_fragment"));
        expect_fragment(&lexer, use);
    }
    return false;
}

/* Reading it must not fail, nor make a node but a leaf: legalizing that could change the code's order. */
static bool is_at_hand(struct reader *r, LLVMValueRef v)
{
    if (!LLVMIsConstant(v))
        return map_find(&r->bindings, v) && !is_scalable(r->bridge, LLVMTypeOf(v));
    LLVMTypeRef type = LLVMTypeOf(v);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMIntegerTypeKind)
        return LLVMIsAConstantInt(v) && LLVMGetIntTypeWidth(type) <= LIMIT_INT_BITS;
    if (kind == LLVMPointerTypeKind)
        return LLVMIsNull(v) || map_find(&r->bridge->symbols, v);
    return LLVMIsAConstantFP(v) && kind != LLVMVectorTypeKind && kind != LLVMScalableVectorTypeKind;
}

static void add_debug_value(struct reader *r, const struct debug_use *use, value v)
{
    struct operation operation = {
        .op = OP_DEBUG_VALUE, .detail = debug_use_intern(r->b.f, use), .count = 2, .in = (value[]){r->b.chain, v}};
    build_operation(&r->b, &operation, NULL);
}

/* The members of an aggregate that is `offset` bits into what `use` describes, which has `bits` in all. */
static void add_members(struct reader *r, const struct debug_use *use, uint64_t bits, LLVMTypeRef type, uint64_t offset,
                        const value **next)
{
    if (!leaf_count(r->bridge, type))
        return;
    if (is_aggregate(type)) {
        for (uint64_t i = 0; i < member_count(type); i++)
            add_members(r, use, bits, member_type(type, i), offset + 8 * member_offset(r->bridge, type, i), next);
        return;
    }
    value v = *(*next)++;
    struct debug_use member = *use;
    uint64_t size = 8 * LLVMStoreSizeOfType(r->bridge->layout, type);
    if (size != bits) {
        member.offset += offset;
        member.bits = size;
    }
    if (offset + size <= bits)
        add_debug_value(r, &member, v);
}

/* LLVM lets a record name a value that does not dominate it. The graph does not. */
static struct values values_in_reach(struct reader *r, const struct dominators *dominators, LLVMValueRef v)
{
    struct values values = v && is_at_hand(r, v) ? read_values(r, v) : (struct values){0};
    if (values.count > FEW_LEAVES)
        return (struct values){0};
    for (uint32_t i = 0; i < values.count; i++) {
        block_id home = node_at(r->b.f, node_of(r->b.f, values.items[i]))->block;
        if (home != NO_BLOCK && !dominates(dominators, home, r->b.block))
            return (struct values){0};
    }
    return values;
}

static void read_record(struct reader *r, const struct dominators *dominators, LLVMDbgRecordRef record)
{
    LLVMValueRef home = map_find(&r->record_facts.homes, record);
    struct debug_use use = {.variable = import_metadata(r->bridge, LLVMDbgVariableRecordGetVariable(record)),
                            .is_address = home || LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare};
    LLVMValueRef v = NULL;
    if (read_expression(r, LLVMDbgVariableRecordGetExpression(record), &use))
        v = home || map_find(&r->record_facts.empty, record) ? home : LLVMDbgVariableRecordGetValue(record, 0);
    struct values values = values_in_reach(r, dominators, v);
    if (values.count && !is_aggregate(LLVMTypeOf(v))) {
        add_debug_value(r, &use, values.items[0]);
        return;
    }
    bool has_members = values.count && !use.word_count;
    use.word_count = 0;
    add_debug_value(r, &use, undefined(&r->b, TYPE_PTR));
    if (has_members)
        add_members(r, &use, use.bits ? use.bits : debug_variable_bits(r->context, use.variable), LLVMTypeOf(v), 0,
                    &(const value *){values.items});
}

void note_debug_records(struct reader *r, LLVMValueRef instruction)
{
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record; record = LLVMGetNextDbgRecord(record)) {
        if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordLabel)
            continue;
        struct noted_record noted = {record, r->b.block, r->b.chain,
                                     read_location(r, LLVMDbgRecordGetDebugLoc(record), NULL)};
        ARENA_PUSH(r->context, &r->bridge->function_arena, r->records, noted);
    }
}

void read_noted_records(struct reader *r)
{
    if (!r->records.count)
        return;
    struct dominators dominators = dominators_of(r->b.f);
    struct arena_mark mark = arena_mark(&r->context->scratch);
    for (uint32_t i = 0; i < r->records.count; i++) {
        const struct noted_record *noted = &r->records.items[i];
        r->b.block = noted->block;
        r->b.chain = noted->chain;
        r->b.location = noted->location;
        read_record(r, &dominators, noted->record);
        arena_release(r->context, &r->context->scratch, mark);
    }
    r->records = (record_list){0};
}
