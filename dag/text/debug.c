/* Debug information in `.dag` text. An entry may be mentioned before it is defined: its number stands for a
 * placeholder, which the definition refines. What a mention asks of the entry is checked at the end of the text. */
#include "dag/text/debug.h"

#include "dag/text/metadata.h"
#include "dag/types/refine.h"

#include <inttypes.h>
#include <string.h>

enum need { NEED_ANY, NEED_SUBPROGRAM, NEED_GLOBAL, NEED_VARIABLE, NEED_PLACE, NEED_SCOPE, NEED_LOCATION };

#define LOCAL_SCOPES "DISubprogram", "DILexicalBlock", "DILexicalBlockFile"

static const struct {
    const char *description;
    const char *kinds[6];
} needs[] = {
    [NEED_SUBPROGRAM] = {"a DISubprogram", {"DISubprogram"}},
    [NEED_GLOBAL] = {"a DIGlobalVariableExpression", {"DIGlobalVariableExpression"}},
    [NEED_VARIABLE] = {"a DILocalVariable", {"DILocalVariable"}},
    [NEED_PLACE] = {"a subprogram, a lexical block, a DILocation or a DIFile", {LOCAL_SCOPES, "DILocation", "DIFile"}},
    [NEED_SCOPE] = {"a subprogram or a lexical block", {LOCAL_SCOPES}},
    [NEED_LOCATION] = {"a DILocation", {"DILocation"}},
};

void start_debug_numbers(lgl_module *module)
{
    type_merge_twins(module->context);
    numbering_free(module->context, &module->debug_text.printed);
}

void print_debug_entries(struct text *text, lgl_module *module)
{
    if (module->debug_text.printed.keys.count)
        text_add(text, "\n");
    print_entries(text, &module->debug_text.printed);
}

static void print_mention(struct text *text, lgl_module *module, type_id entry)
{
    text_add(text, "!");
    print_number(text, entry_number(module->context, &module->debug_text.printed, entry));
}

static bool at_mention(const struct lexer *lexer)
{
    return lexer->cursor[0] == '!' && lexer->cursor[1] >= '0' && lexer->cursor[1] <= '9';
}

/* The pointer lasts until the next mention. */
static struct debug_mention *expect_mention(struct lexer *lexer, lgl_module *module, enum need need)
{
    struct debug_text *known = &module->debug_text;
    const char *place = lexer->cursor;
    if (!at_mention(lexer))
        fail_expecting(lexer, "a debug entry's number, such as !1");
    expect_mark(lexer, "!");
    uint32_t number = numbering_add(lexer->context, &known->read, expect_number(lexer, UINT64_MAX));
    if (number == known->mentions.count) {
        struct debug_mention mention = {.entry = type_opaque(lexer->context), .place = place};
        VECTOR_PUSH(lexer->context, known->mentions, mention);
    }
    known->mentions.items[number].needs |= 1U << need;
    return &known->mentions.items[number];
}

static void read_reference(void *user, struct lexer *lexer, struct debug_field *field)
{
    if (!at_mention(lexer))
        fail_expecting(lexer, "a field's value, and then ',' or a closing bracket");
    field->reference = expect_mention(lexer, user, NEED_ANY)->entry;
}

bool accept_debug_entry(struct lexer *lexer, lgl_module *module)
{
    if (!at_mention(lexer))
        return false;
    const char *place = lexer->cursor;
    struct debug_mention *mention = expect_mention(lexer, module, NEED_ANY);
    type_id placeholder = mention->entry;
    mention->place = place;
    if (type_find(lexer->context, placeholder) != placeholder)
        fail_at(lexer, place, "this debug entry is defined twice");
    expect_mark(lexer, "=");
    struct arena_mark scratch = arena_mark(&lexer->context->scratch);
    struct debug_entry entry = expect_entry(lexer, read_reference, module);
    type_refine(lexer->context, placeholder, debug_entry_make(lexer->context, &entry));
    arena_release(lexer->context, &lexer->context->scratch, scratch);
    return true;
}

static bool meets(lgl_context *context, type_id entry, enum need need)
{
    for (const char *const *kind = needs[need].kinds; *kind; kind++)
        if (debug_is(context, entry, *kind))
            return true;
    return false;
}

static bool needs_local_scope(lgl_context *context, type_id entry)
{
    return meets(context, entry, NEED_LOCATION) || meets(context, entry, NEED_VARIABLE) ||
           debug_is(context, entry, "DILabel") ||
           (meets(context, entry, NEED_SCOPE) && !meets(context, entry, NEED_SUBPROGRAM));
}

static void check_kinds(const struct lexer *lexer, const struct debug_mention *mention)
{
    lgl_context *context = lexer->context;
    for (enum need need = NEED_SUBPROGRAM; need < COUNT_OF(needs); need++)
        if (mention->needs & 1U << need && !meets(context, mention->entry, need))
            fail_at(lexer, mention->place, "this entry is used as %s, but is not one", needs[need].description);
    if (needs_local_scope(context, mention->entry) &&
        !meets(context, debug_field(context, mention->entry, "scope").reference, NEED_SCOPE))
        fail_at(lexer, mention->place, "this entry's scope must be %s", needs[NEED_SCOPE].description);
    type_id inlined_at = debug_field(context, mention->entry, "inlinedAt").reference;
    if (inlined_at && !meets(context, inlined_at, NEED_LOCATION))
        fail_at(lexer, mention->place, "this entry's inlinedAt must be %s", needs[NEED_LOCATION].description);
}

/* Whoever reads debug information follows these fields to their end; a base type only until there is a size. */
static void check_chain_ends(const struct lexer *lexer, const struct debug_text *known, const char *field)
{
    lgl_context *context = lexer->context;
    struct numbering seen = {.index.arena = &context->scratch};
    for (uint32_t i = 0; i < known->mentions.count; i++) {
        uint32_t first = seen.keys.count;
        for (type_id entry = known->mentions.items[i].entry; entry;
             entry = debug_field(context, entry, field).reference) {
            uint32_t fresh = seen.keys.count;
            uint32_t number = entry_number(context, &seen, entry);
            if (number < first || (!strcmp(field, "baseType") && debug_own_bits(context, entry)))
                break;
            if (number != fresh)
                fail_at(lexer, known->mentions.items[i].place, "following '%s' from this entry never ends", field);
        }
    }
}

static void check_fragment(const struct lexer *lexer, const struct debug_fragment *fragment)
{
    uint64_t bits = debug_variable_bits(lexer->context, fragment->variable);
    if (bits && fragment->end > bits)
        fail_at(lexer, fragment->place, "this fragment goes beyond its variable's %" PRIu64 " bits", bits);
}

void finish_debug_entries(struct lexer *lexer, lgl_module *module)
{
    struct debug_text *known = &module->debug_text;
    for (uint32_t i = 0; i < known->mentions.count; i++)
        if (type_find(lexer->context, known->mentions.items[i].entry) == known->mentions.items[i].entry)
            fail_at(lexer, known->mentions.items[i].place, "!%" PRIu64 " is never defined", known->read.keys.items[i]);
    for (uint32_t i = 0; i < known->mentions.count; i++)
        check_kinds(lexer, &known->mentions.items[i]);
    check_chain_ends(lexer, known, "scope");
    check_chain_ends(lexer, known, "inlinedAt");
    check_chain_ends(lexer, known, "baseType");
    for (uint32_t i = 0; i < known->fragments.count; i++)
        check_fragment(lexer, &known->fragments.items[i]);
    debug_text_free(lexer->context, known);
}

void print_symbol_debug(struct text *text, lgl_module *module, const struct symbol *symbol)
{
    if (!symbol->debug)
        return;
    text_add(text, " debug ");
    print_mention(text, module, symbol->debug);
}

bool accept_symbol_debug(struct lexer *lexer, lgl_module *module, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_ALIAS || !accept_word(lexer, "debug"))
        return false;
    symbol->debug = expect_mention(lexer, module, symbol->kind == SYMBOL_DATA ? NEED_GLOBAL : NEED_SUBPROGRAM)->entry;
    return true;
}

void print_scope(struct text *text, lgl_function *f, uint32_t scope)
{
    text_add(text, " ");
    print_mention(text, f->module, scope);
}

uint32_t accept_scope(struct lexer *lexer, lgl_function *f)
{
    return *lexer->cursor == '!' ? expect_mention(lexer, f->module, NEED_PLACE)->entry : 0;
}

void print_variable(struct text *text, lgl_function *f, blob_id variable)
{
    struct debug_use use = debug_use_at(f, variable);
    print_mention(text, f->module, use.variable);
    if (use.is_address)
        text_add(text, " declare");
    if (use.word_count || use.bits) {
        text_add(text, " ");
        print_expression(text, &use);
    }
}

blob_id expect_variable(struct lexer *lexer, lgl_function *f)
{
    struct debug_use use = {.variable = expect_mention(lexer, f->module, NEED_VARIABLE)->entry};
    use.is_address = accept_word(lexer, "declare");
    const char *place = lexer->cursor;
    if (*place == '!' && !accept_expression(lexer, &use))
        fail_expecting(lexer, "a DWARF operation, such as DW_OP_deref");
    if (use.bits)
        VECTOR_PUSH(lexer->context, f->module->debug_text.fragments,
                    (struct debug_fragment){use.variable, use.offset + use.bits, place});
    return debug_use_intern(f, &use);
}
