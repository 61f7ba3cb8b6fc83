/* Reading a module's statements and symbols. */
#include "dag/text/parse.h"

#include "dag/text/debug.h"
#include "dag/text/format.h"
#include "dag/verify/verify.h"

#include <inttypes.h>
#include <string.h>

struct parser {
    struct lexer lexer;
    lgl_module *module;
    const struct format_extension *extension;
    VECTOR(const char *) symbol_places;
    uint64_t zero_count; /* asked for by `zeros` lines */
};

/* Leaves nothing in the scratch arena. */
static struct symbol *find_symbol(struct lexer *lexer, const lgl_module *module)
{
    struct arena_mark mark = arena_mark(&lexer->context->scratch);
    struct symbol *symbol = module_find(module, span_string(lexer->context, expect_name(lexer, '@')));
    arena_release(lexer->context, &lexer->context->scratch, mark);
    return symbol;
}

const struct symbol *expect_symbol(struct lexer *lexer, const lgl_module *module)
{
    const char *place = lexer->cursor;
    const struct symbol *symbol = find_symbol(lexer, module);
    if (!symbol)
        fail_at(lexer, place, "no function, data or alias has this name");
    return symbol;
}

/* Symbols keep the order of their statements, whatever mentions them first. */
static void declare_symbols(struct parser *p)
{
    struct lexer lexer = p->lexer;
    for (; next_statement(&lexer); lexer_move(&lexer, lexer.cursor + strcspn(lexer.cursor, "\n"))) {
        int kind = accept_one_of(&lexer, symbol_kind_words);
        if (kind < 0)
            continue;
        const char *place = lexer.cursor;
        const char *name = span_string(lexer.context, expect_name(&lexer, '@'));
        if (module_find(p->module, name))
            fail_at(&lexer, place, "an earlier symbol has this name");
        module_add(p->module, name, (enum symbol_kind)kind);
        SCRATCH_PUSH(lexer.context, p->symbol_places, place);
    }
}

void accept_param_words(struct lexer *lexer, struct param *param)
{
    for (;;) {
        int flag = accept_one_of(lexer, param_flag_words);
        bool points = param->flags & (PARAM_BYVAL | PARAM_SRET);
        if (flag >= 0)
            param->flags |= 1U << flag;
        else if (points && accept_word(lexer, "size"))
            param->size = expect_u32(lexer);
        else if (points && accept_word(lexer, "align"))
            param->align = expect_u32(lexer);
        else if (accept_word(lexer, "offset"))
            param->offset = expect_u32(lexer);
        else
            return;
    }
}

static struct param expect_param(struct lexer *lexer)
{
    struct param param = {.type = expect_type(lexer)};
    accept_param_words(lexer, &param);
    return param;
}

struct written_params expect_params(struct lexer *lexer)
{
    struct written_params written = {0};
    expect_mark(lexer, "(");
    if (accept_mark(lexer, ")"))
        return written;
    do {
        written.variadic = accept_word(lexer, "...");
        if (written.variadic)
            break;
        const char *name_place = *lexer->cursor == '%' ? lexer->cursor : NULL;
        if (name_place) {
            expect_name(lexer, '%');
            expect_mark(lexer, ":");
        }
        SCRATCH_PUSH(lexer->context, written.name_places, name_place);
        SCRATCH_PUSH(lexer->context, written.params, expect_param(lexer));
    } while (accept_mark(lexer, ","));
    expect_mark(lexer, ")");
    return written;
}

static signature_id expect_signature(struct lexer *lexer, struct written_params *written)
{
    *written = expect_params(lexer);
    VECTOR(struct param) results = {0};
    for (bool more = accept_mark(lexer, "->"); more; more = accept_mark(lexer, ","))
        SCRATCH_PUSH(lexer->context, results, expect_param(lexer));
    struct signature signature = {.params = written->params.items,
                                  .results = results.items,
                                  .param_count = written->params.count,
                                  .result_count = results.count,
                                  .fixed_count = written->params.count,
                                  .convention = accept_word(lexer, "cc") ? expect_u32(lexer) : 0,
                                  .variadic = written->variadic};
    return signature_intern(lexer->context, &signature);
}

static bool accept_attribute(struct parser *p, struct symbol *symbol, struct text *passed_on)
{
    struct lexer *lexer = &p->lexer;
    int linkage = accept_one_of(lexer, linkage_words);
    int flag = linkage < 0 ? accept_one_of(lexer, symbol_flag_words) : -1;
    if (linkage >= 0)
        symbol->linkage = (enum linkage)linkage;
    else if (flag >= 0)
        symbol->flags |= 1U << flag;
    else if (accept_word(lexer, "size"))
        symbol->size = expect_number(lexer, INT64_MAX);
    else if (accept_word(lexer, "align"))
        symbol->align = expect_u32(lexer);
    else if (accept_word(lexer, "space"))
        symbol->space = expect_u32(lexer);
    else if (accept_word(lexer, "section"))
        symbol->section = module_string(p->module, expect_string(lexer));
    else if (accept_word(lexer, "personality"))
        symbol->personality = expect_symbol(lexer, p->module)->id;
    else if (accept_word(lexer, "attribute"))
        text_format(passed_on, "\n%s", expect_string(lexer));
    else if (symbol->kind == SYMBOL_FUNCTION && accept_word(lexer, "was"))
        symbol->source_signature = expect_signature(lexer, &(struct written_params){0});
    else
        return accept_symbol_debug(lexer, p->module, symbol);
    return true;
}

static struct relocation expect_relocation(struct parser *p)
{
    struct lexer *lexer = &p->lexer;
    struct relocation relocation = {.symbol = expect_symbol(lexer, p->module)->id};
    for (;;) {
        if (accept_word(lexer, "block"))
            relocation.block = expect_u32(lexer);
        else if (accept_word(lexer, "minus"))
            relocation.minus = expect_symbol(lexer, p->module)->id;
        else if (accept_word(lexer, "addend"))
            relocation.addend = expect_signed(lexer);
        else if (accept_word(lexer, "at"))
            relocation.offset = expect_number(lexer, INT64_MAX);
        else if (accept_word(lexer, "size"))
            relocation.size = expect_u32(lexer);
        else
            return relocation;
    }
}

/* A few characters can ask for much memory, so a file's zeros count against the budget. */
static void expect_zeros(struct parser *p, struct text *bytes)
{
    enum { ZEROS_PER_NODE = 32 };
    lgl_context *context = p->lexer.context;
    uint32_t count = expect_u32(&p->lexer);
    p->zero_count += count;
    if (p->zero_count / ZEROS_PER_NODE > budget_for_estimates(context))
        fail_beyond_budget(context, "the data's zeros exceed");
    ARENA_RESERVE(context, &context->scratch, bytes->bytes, (size_t)count + 1);
    memset(bytes->bytes.items + bytes->bytes.count, 0, count);
    bytes->bytes.count += count;
}

static void parse_contents(struct parser *p, struct symbol *symbol, const char *place)
{
    struct lexer *lexer = &p->lexer;
    struct text bytes = {.context = lexer->context};
    VECTOR(struct relocation) relocations = {0};
    while (next_statement(lexer), !accept_mark(lexer, "}")) {
        if (accept_word(lexer, "bytes")) {
            struct span more = expect_bytes(lexer);
            text_append(&bytes, more.bytes, more.length);
        } else if (accept_word(lexer, "zeros")) {
            expect_zeros(p, &bytes);
        } else if (accept_word(lexer, "relocation")) {
            SCRATCH_PUSH(lexer->context, relocations, expect_relocation(p));
        } else {
            fail_expecting(lexer, "'bytes', 'zeros', 'relocation' or '}'");
        }
    }
    uint32_t size = bytes.bytes.count;
    if (size && symbol->size && symbol->size != size)
        fail_at(lexer, place, "the size is %" PRIu64 ", but there are %u bytes", symbol->size, size);
    if (size) {
        symbol->size = size;
        symbol->bytes = arena_copy(lexer->context, &p->module->arena, bytes.bytes.items, size);
    }
    symbol->flags |= SYMBOL_DEFINED;
    symbol->relocation_count = relocations.count;
    symbol->relocations =
        arena_copy(lexer->context, &p->module->arena, relocations.items, relocations.count * sizeof *relocations.items);
}

static void verify_symbol_at(struct parser *p, symbol_id id)
{
    struct guard guard;
    if (GUARD_FAILED(p->lexer.context, &guard))
        fail_again_at(&p->lexer, p->symbol_places.items[id - 1]);
    verify_symbol(p->module, symbol_at(p->module, id));
    guard_leave(p->lexer.context, &guard);
}

static void parse_symbol(struct parser *p)
{
    struct lexer *lexer = &p->lexer;
    struct arena_mark mark = arena_mark(&lexer->context->scratch);
    const char *place = lexer->cursor;
    struct symbol *symbol = symbol_at(p->module, expect_symbol(lexer, p->module)->id);
    struct written_params params = {0};
    if (symbol->kind == SYMBOL_FUNCTION)
        symbol->signature = expect_signature(lexer, &params);
    struct text passed_on = {.context = lexer->context};
    while (accept_attribute(p, symbol, &passed_on))
        continue;
    symbol->attributes = passed_on.bytes.count ? module_string(p->module, text_string(&passed_on) + 1) : NULL;
    if (symbol->kind == SYMBOL_FUNCTION)
        verify_symbol_at(p, symbol->id);
    bool has_body = accept_mark(lexer, "{");
    if (has_body && symbol->kind == SYMBOL_FUNCTION)
        parse_body(lexer, function_new(p->module, symbol), place, &params, p->extension);
    else if (has_body)
        parse_contents(p, symbol, place);
    else if (!at_line_end(lexer))
        fail_expecting(lexer, "an attribute, '{' or the end of the line");
    arena_release(lexer->context, &lexer->context->scratch, mark);
}

static bool accept_setting(struct parser *p, const char *word, const char **setting)
{
    const char *place = p->lexer.cursor;
    if (!accept_word(&p->lexer, word))
        return false;
    if (*setting)
        fail_at(&p->lexer, place, "the %s is given twice", word);
    *setting = module_string(p->module, expect_string(&p->lexer));
    return true;
}

static void parse_statement(struct parser *p)
{
    lgl_module *module = p->module;
    if (accept_one_of(&p->lexer, symbol_kind_words) >= 0)
        parse_symbol(p);
    else if (!accept_setting(p, "triple", &module->triple) && !accept_setting(p, "cpu", &module->cpu) &&
             !accept_setting(p, "features", &module->features) && !accept_setting(p, "abi", &module->abi) &&
             !accept_setting(p, "layout", &module->data_layout) && !accept_debug_entry(&p->lexer, module) &&
             !(p->extension && p->extension->read_statement(p->extension->user, &p->lexer, module)))
        fail_expecting(&p->lexer, "a statement, such as 'function' or 'data'");
    expect_line_end(&p->lexer);
}

static void expect_version(struct lexer *lexer)
{
    if (!accept_word(lexer, "dag"))
        fail_expecting(lexer, scratch_format(lexer->context, "the format's version, 'dag %d'", FORMAT_VERSION));
    const char *place = lexer->cursor;
    uint32_t version = expect_u32(lexer);
    if (version != FORMAT_VERSION)
        fail_at(lexer, place, "this release reads version %d of the format, not version %u", FORMAT_VERSION, version);
    expect_line_end(lexer);
}

static void parse_file(struct parser *p)
{
    if (!next_statement(&p->lexer))
        return;
    expect_version(&p->lexer);
    declare_symbols(p);
    while (next_statement(&p->lexer))
        parse_statement(p);
    finish_debug_entries(&p->lexer, p->module);
    for (uint32_t i = 0; i < p->symbol_places.count; i++)
        verify_symbol_at(p, i + 1);
    const struct symbol *alias = find_alias_cycle(p->module);
    if (alias)
        fail_at(&p->lexer, p->symbol_places.items[alias->id - 1], "this alias stands for itself");
}

lgl_module *parse_module(lgl_context *context, const char *file_name, const char *bytes, size_t length,
                         const struct format_extension *extension)
{
    lgl_module *module = module_new(context);
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        module_free(module);
        fail_again(context);
    }
    parse_file(&(struct parser){
        .lexer = lexer_new(context, file_name, bytes, length), .module = module, .extension = extension});
    guard_leave(context, &guard);
    return module;
}
