/* Between LLVM's metadata nodes and debug entries.
 *
 * The C API has neither getters nor builders for most fields, so both ways go through a node's text. On the way in,
 * each node gets a placeholder when it is first mentioned, and is refined when its turn comes. So every node is read
 * once, nothing recurses, and a back edge is a reference like any other. */
#include "tools/llvm/debug.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <string.h>

static LLVMMetadataRef node_at_address(uint64_t address)
{
    return (LLVMMetadataRef)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): that is how LLVM names it */
}

static type_id placeholder_for(struct bridge *bridge, LLVMMetadataRef node)
{
    uint32_t number = numbering_add(bridge->context, &bridge->debug_nodes, (uintptr_t)node);
    if (number == bridge->debug_entries.keys.count)
        numbering_add(bridge->context, &bridge->debug_entries, type_opaque(bridge->context));
    return (type_id)bridge->debug_entries.keys.items[number];
}

LLVMMetadataRef metadata_of(struct bridge *bridge, type_id entry)
{
    if (!entry)
        return NULL;
    uint32_t number = numbering_add(bridge->context, &bridge->debug_entries, entry);
    return number < bridge->debug_nodes.keys.count ? node_at_address(bridge->debug_nodes.keys.items[number]) : NULL;
}

struct lexer metadata_lexer(struct bridge *bridge, LLVMMetadataRef node)
{
    const char *text = take_string(bridge->context, LLVMPrintValueToString(LLVMMetadataAsValue(bridge->llvm, node)));
    if (*text == '<')
        text = strchr(text, '=') + 1;
    return lexer_new(bridge->context, "debug metadata", text, strlen(text));
}

static const char *end_of_field(const char *p)
{
    for (int depth = 0; *p && (depth || !strchr(",)}", *p)); p++)
        if (*p == '"')
            p = strchr(p + 1, '"');
        else
            depth += !!strchr("([{<", *p) - !!strchr(")]}>", *p);
    return p;
}

/* A reference; or else a constant that means nothing outside its module, such as a template's `ptr @f`. */
static void read_other_field(void *user, struct lexer *lexer, struct debug_field *field)
{
    if (strncmp(lexer->cursor, "<0x", strlen("<0x")) != 0) {
        lexer_move(lexer, end_of_field(lexer->cursor));
        field->text = "null";
        return;
    }
    expect_mark(lexer, "<");
    field->reference = placeholder_for(user, node_at_address(expect_number(lexer, UINTPTR_MAX)));
    expect_mark(lexer, ">");
}

/* LLVM prints these inside one another, so their text is as long as the inlining is deep. */
static struct debug_entry location_entry(struct bridge *bridge, LLVMMetadataRef node)
{
    lgl_context *context = bridge->context;
    LLVMMetadataRef inlined_at = LLVMDILocationGetInlinedAt(node);
    struct debug_field fields[] = {{"line", scratch_format(context, "%u", LLVMDILocationGetLine(node)), 0},
                                   {"column", scratch_format(context, "%u", LLVMDILocationGetColumn(node)), 0},
                                   {"scope", NULL, placeholder_for(bridge, LLVMDILocationGetScope(node))},
                                   {"inlinedAt", NULL, inlined_at ? placeholder_for(bridge, inlined_at) : 0}};
    struct debug_entry entry = {.kind = "DILocation", .distinct = true};
    for (size_t i = 0; i < COUNT_OF(fields) - !inlined_at; i++)
        SCRATCH_PUSH(context, entry.fields, fields[i]);
    return entry;
}

static struct debug_entry entry_of(struct bridge *bridge, LLVMMetadataRef node)
{
    if (LLVMGetMetadataKind(node) == LLVMDILocationMetadataKind)
        return location_entry(bridge, node);
    struct lexer lexer = metadata_lexer(bridge, node);
    struct debug_entry entry = expect_entry(&lexer, read_other_field, bridge);
    /* Locations lose their atom groups, and a function that claims to have them would get no breakpoints. */
    for (uint32_t i = 0; i < entry.fields.count; i++)
        if (!strcmp(entry.fields.items[i].name, "keyInstructions"))
            entry.fields.items[i].text = "false";
    return entry;
}

type_id import_metadata(struct bridge *bridge, LLVMMetadataRef node)
{
    if (!node)
        return 0;
    lgl_context *context = bridge->context;
    struct arena_mark scratch = arena_mark(&context->scratch);
    uint32_t next = bridge->debug_nodes.keys.count;
    type_id root = placeholder_for(bridge, node);
    for (; next < bridge->debug_nodes.keys.count; next++) {
        struct debug_entry entry = entry_of(bridge, node_at_address(bridge->debug_nodes.keys.items[next]));
        type_refine(context, (type_id)bridge->debug_entries.keys.items[next], debug_entry_make(context, &entry));
        arena_release(context, &context->scratch, scratch);
    }
    return root;
}

static void want(struct bridge *bridge, type_id entry)
{
    if (entry)
        numbering_add(bridge->context, &bridge->debug_entries, entry);
}

static void want_entries_of(struct bridge *bridge, const struct symbol *symbol)
{
    const lgl_function *f = symbol->function;
    want(bridge, symbol->debug);
    if (!f)
        return;
    for (uint32_t i = 0; i < f->places.count; i++)
        want(bridge, f->places.items[i].scope);
    FOR_EACH_NODE (f, node)
        if (node_at(f, node)->op == OP_DEBUG_VALUE)
            want(bridge, debug_use_at(f, node_at(f, node)->detail).variable);
}

/* A module of nothing but metadata, which lists the wanted entries and all compile units. */
static const char *metadata_module_text(struct bridge *bridge)
{
    lgl_context *context = bridge->context;
    struct text text = {.context = context};
    struct numbering printed = {.index.arena = &context->scratch};
    type_merge_twins(context);
    for (uint32_t i = 0; i < bridge->debug_entries.keys.count; i++)
        text_format(&text, "!wanted = !{!%u}\n",
                    entry_number(context, &printed, (type_id)bridge->debug_entries.keys.items[i]));
    print_entries(&text, &printed);
    for (uint32_t i = 0; i < printed.keys.count; i++)
        if (debug_is(context, (type_id)printed.keys.items[i], "DICompileUnit"))
            text_format(&text, "!llvm.dbg.cu = !{!%u}\n", i);
    return text_string(&text);
}

/* The nodes belong to LLVM's context, so any module in it can use them. */
static LLVMModuleRef parse_metadata(struct bridge *bridge, const char *text)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "metadata", true);
    LLVMModuleRef module;
    char *raw_message;
    bool failed = LLVMParseIRInContext2(bridge->llvm, buffer, &module, &raw_message) ||
                  LLVMVerifyModule(module, LLVMReturnStatusAction, &raw_message);
    LLVMDisposeMemoryBuffer(buffer);
    const char *message = take_string(bridge->context, raw_message);
    if (failed)
        fail(bridge->context, LGL_ERROR_INVALID, "LLVM does not accept the debug information: %s", message);
    return module;
}

const LLVMValueRef *named_list(lgl_context *context, LLVMModuleRef module, const char *name)
{
    LLVMValueRef *list = SCRATCH_ZEROED(context, LLVMValueRef, LLVMGetNamedMetadataNumOperands(module, name) + 1);
    LLVMGetNamedMetadataOperands(module, name, list);
    return list;
}

static void add_version_flag(struct bridge *bridge, const char *name, unsigned version)
{
    LLVMValueRef number = LLVMConstInt(LLVMInt32TypeInContext(bridge->llvm), version, false);
    LLVMAddModuleFlag(bridge->module, LLVMModuleFlagBehaviorWarning, name, strlen(name), LLVMValueAsMetadata(number));
}

void export_metadata(struct bridge *bridge, lgl_module *module)
{
    enum { DWARF_VERSION = 5 };
    lgl_context *context = bridge->context;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        want_entries_of(bridge, module->symbols.items[i]);
    if (!bridge->debug_entries.keys.count)
        return;
    LLVMModuleRef parsed = parse_metadata(bridge, metadata_module_text(bridge));
    /* Twins share a node, so these keys repeat; nothing looks them up. */
    for (const LLVMValueRef *node = named_list(context, parsed, "wanted"); *node; node++)
        ARENA_PUSH(context, &bridge->arena, bridge->debug_nodes.keys, (uintptr_t)LLVMValueAsMetadata(*node));
    for (const LLVMValueRef *unit = named_list(context, parsed, "llvm.dbg.cu"); *unit; unit++)
        LLVMAddNamedMetadataOperand(bridge->module, "llvm.dbg.cu", *unit);
    add_version_flag(bridge, "Dwarf Version", DWARF_VERSION);
    add_version_flag(bridge, "Debug Info Version", LLVMDebugMetadataVersion());
}
