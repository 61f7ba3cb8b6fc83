/* Debug information through the API: source locations, variables, and the entries that describe them. */
#include "legalize/api/debug.h"

#include "dag/debug/debug.h"
#include "dag/text/debug.h"
#include "dag/types/composite.h"
#include "dag/verify/verify.h"
#include "legalize/api/client.h"

#include <string.h>

lgl_status lgl_set_location(lgl_function *function, lgl_location location)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    struct location own = {location.line, location.column, location.file ? debug_file(call.context, location.file) : 0,
                           NULL};
    client->b.location = location.line ? location_new(function, own) : 0;
    return LGL_OK;
}

/* As much of a variable as splitting it needs: a name, and a type with a size. */
static type_id variable_entry(lgl_context *context, const char *name, uint64_t bits)
{
    struct debug_entry type = {.kind = "DIBasicType"};
    SCRATCH_PUSH(context, type.fields,
                 (struct debug_field){"size", scratch_format(context, "%ju", (uintmax_t)bits), 0});
    struct debug_entry variable = {.kind = "DILocalVariable"};
    SCRATCH_PUSH(context, variable.fields, (struct debug_field){"name", debug_quote(context, name, strlen(name)), 0});
    SCRATCH_PUSH(context, variable.fields, (struct debug_field){"type", NULL, debug_entry_make(context, &type)});
    return debug_entry_make(context, &variable);
}

static void build_debug_value(struct client *client, const struct debug_use *use, lgl_value held)
{
    require_open_block(&client->b, "a debug value");
    value in[] = {client->b.chain, value_from_handle(client, held)};
    struct operation operation = {
        .op = OP_DEBUG_VALUE, .detail = debug_use_intern(client->f, use), .count = 2, .in = in};
    verify_operation(client->f, &operation);
    build_operation(&client->b, &operation, NULL);
}

lgl_status lgl_debug_value(lgl_function *function, const char *variable, uint64_t bits, lgl_value held)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    REQUIRE(function->context, variable && bits, "a variable needs a name and a size");
    build_debug_value(client, &(struct debug_use){.variable = variable_entry(function->context, variable, bits)}, held);
    return LGL_OK;
}

lgl_debug_entry entry_handle(lgl_context *context, type_id entry)
{
    return entry ? type_handle(context, type_find(context, entry)) : 0;
}

static type_id entry_from_handle(lgl_context *context, lgl_debug_entry handle)
{
    type_id id = (type_id)handle;
    if (!handle)
        pass_on_lack_of_memory(context);
    REQUIRE(context,
            handle == type_handle(context, id) && id < context->types.all.count &&
                type_form(context, type_find(context, id)) == FORM_DEBUG,
            "the debug entry is null, or does not belong to this context");
    return id;
}

type_id entry_of_kind(lgl_context *context, lgl_debug_entry handle, const char *kind)
{
    type_id entry = entry_from_handle(context, handle);
    REQUIRE(context, debug_is(context, entry, kind), "the debug entry is no %s", kind);
    return entry;
}

static void read_entries(lgl_module *module, struct lexer lexer, lgl_debug_entry *entries, size_t room)
{
    while (next_statement(&lexer)) {
        if (!accept_debug_entry(&lexer, module))
            fail_expecting(&lexer, "a debug entry, such as !0 = !{}");
        expect_line_end(&lexer);
    }
    const struct debug_text *known = &module->debug_text;
    type_id *numbered = SCRATCH_ZEROED(module->context, type_id, room);
    for (uint32_t i = 0; i < known->mentions.count; i++)
        if (known->read.keys.items[i] < room)
            numbered[known->read.keys.items[i]] = known->mentions.items[i].entry;
    finish_debug_entries(&lexer, module);
    for (size_t i = 0; i < room; i++)
        entries[i] = entry_handle(module->context, numbered[i]);
}

lgl_status lgl_debug_parse(lgl_module *module, const char *text, size_t length, lgl_debug_entry *entries, size_t room)
{
    CALL_ON(module, FAILURE_STATUS);
    require_outside_callbacks(module->context);
    require_given(module->context, text, "the text");
    checked_count(module->context, entries, room, "entries");
    debug_text_free(module->context, &module->debug_text); /* what a failed call left */
    read_entries(module, lexer_new(module->context, "debug entries", text, length), entries, room);
    return LGL_OK;
}

const char *lgl_debug_kind(lgl_context *context, lgl_debug_entry entry)
{
    CALL(context, NULL);
    return debug_entry_at(context, entry_from_handle(context, entry)).kind;
}

bool lgl_debug_is_distinct(lgl_context *context, lgl_debug_entry entry)
{
    CALL(context, false);
    return debug_entry_at(context, entry_from_handle(context, entry)).distinct;
}

size_t lgl_debug_fields(lgl_context *context, lgl_debug_entry entry, lgl_debug_field *fields, size_t room)
{
    CALL(context, 0);
    struct debug_entry own = debug_entry_at(context, entry_from_handle(context, entry));
    for (size_t i = 0; i < checked_room(context, fields, room, own.fields.count); i++) {
        struct debug_field field = own.fields.items[i];
        fields[i] = (lgl_debug_field){field.name, field.text, entry_handle(context, field.reference)};
    }
    return own.fields.count;
}

static type_id checked_scope(lgl_context *context, lgl_debug_entry handle)
{
    static const char *const kinds[] = {"DISubprogram", "DILexicalBlock", "DILexicalBlockFile", "DILocation", "DIFile"};
    type_id scope = entry_from_handle(context, handle);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (debug_is(context, scope, kinds[i]))
            return scope;
    fail(context, LGL_ERROR_INVALID, "a scope is a subprogram, a lexical block, a DILocation or a DIFile");
}

lgl_status lgl_set_scope(lgl_function *function, lgl_debug_entry scope, uint32_t line, uint32_t column)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    client->b.location =
        location_new(function, (struct location){line, column, checked_scope(call.context, scope), NULL});
    return LGL_OK;
}

static void check_debug_use(lgl_context *context, const struct debug_use *use)
{
    uint64_t size = debug_variable_bits(context, use->variable);
    uint64_t end = use->offset + use->bits;
    REQUIRE(context, use->bits ? end > use->offset && (!size || end <= size) : !use->offset,
            "the fragment does not lie in its variable");
    for (uint32_t i = 0; i < use->word_count;) {
        const struct dwarf_op *op = dwarf_op_coded(use->words[i]);
        REQUIRE(context, op && op->code != DW_OP_LLVM_fragment && op->argument_count < use->word_count - i,
                "word %u of the expression starts no whole DWARF operation that the library knows", i);
        i += 1U + op->argument_count;
    }
}

lgl_status lgl_debug_variable(lgl_function *function, lgl_debug_entry variable, lgl_fragment fragment,
                              const uint64_t *expression, size_t count, lgl_value held)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    struct debug_use use = {.variable = entry_of_kind(call.context, variable, "DILocalVariable"),
                            .is_address = fragment.is_address,
                            .offset = fragment.offset,
                            .bits = fragment.bits,
                            .words = expression};
    use.word_count = checked_count(call.context, expression, count, "words");
    check_debug_use(call.context, &use);
    build_debug_value(client, &use, held);
    return LGL_OK;
}
