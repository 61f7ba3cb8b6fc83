/* Printing a module and its symbols as `.dag` text. */
#include "dag/text/print.h"

#include "dag/text/debug.h"
#include "dag/text/format.h"

#include <inttypes.h>
#include <string.h>

enum { BYTES_A_LINE = 32 };

void print_param_words(struct text *text, struct param param)
{
    print_flags(text, param_flag_words, param.flags);
    print_field(text, "size", param.size);
    print_field(text, "align", param.align);
    print_field(text, "offset", param.offset);
}

static void print_params(struct text *text, const struct param *params, uint32_t count, bool named)
{
    for (uint32_t i = 0; i < count; i++) {
        text_add(text, i ? ", " : "");
        if (named)
            text_format(text, "%%%u: ", i);
        print_type(text, params[i].type);
        print_param_words(text, params[i]);
    }
}

static void print_signature(struct text *text, signature_id id, bool named)
{
    const struct signature *signature = signature_at(text->context, id);
    text_add(text, "(");
    print_params(text, signature->params, signature->param_count, named);
    if (signature->variadic)
        text_add(text, signature->param_count ? ", ..." : "...");
    text_add(text, signature->result_count ? ") -> " : ")");
    print_params(text, signature->results, signature->result_count, false);
    print_field(text, "cc", signature->convention);
}

static void print_reference(struct text *text, const char *word, const lgl_module *module, symbol_id id)
{
    if (!id)
        return;
    text_add(text, word);
    print_name(text, '@', symbol_at(module, id)->name);
}

static void print_attributes(struct text *text, const lgl_module *module, const struct symbol *symbol, bool has_body)
{
    if (symbol->linkage != LINKAGE_EXTERNAL)
        text_format(text, " %s", word_for(linkage_words, symbol->linkage));
    print_flags(text, symbol_flag_words, has_body ? symbol->flags & ~(uint32_t)SYMBOL_DEFINED : symbol->flags);
    print_field(text, "size", symbol->size);
    print_field(text, "align", symbol->align);
    print_field(text, "space", symbol->space);
    if (symbol->section) {
        text_add(text, " section ");
        print_string(text, symbol->section);
    }
    print_reference(text, " personality ", module, symbol->personality);
    for (const char *line = symbol->attributes; line && *line; line += *line == '\n') {
        text_add(text, " attribute ");
        print_bytes(text, line, strcspn(line, "\n"));
        line += strcspn(line, "\n");
    }
    if (symbol->source_signature) {
        text_add(text, " was ");
        print_signature(text, symbol->source_signature, false);
    }
}

static void print_relocation(struct text *text, const lgl_module *module, const struct relocation *relocation)
{
    print_reference(text, "  relocation ", module, relocation->symbol);
    print_field(text, "block", relocation->block);
    print_reference(text, " minus ", module, relocation->minus);
    if (relocation->addend)
        text_format(text, " addend %" PRId64, relocation->addend);
    print_field(text, "at", relocation->offset);
    print_field(text, "size", relocation->size);
    text_add(text, "\n");
}

/* In whole lines, and only if there are two or more. */
static uint64_t leading_zeros(const uint8_t *bytes, uint64_t size)
{
    uint64_t count = 0;
    while (count < size && !bytes[count])
        count++;
    count -= count < size ? count % BYTES_A_LINE : 0;
    return count / BYTES_A_LINE > 1 ? count : 0;
}

static void print_contents(struct text *text, const lgl_module *module, const struct symbol *symbol)
{
    uint64_t size = symbol->bytes ? symbol->size : 0;
    text_add(text, size || symbol->relocation_count ? "\n" : "");
    for (uint64_t done = 0, zeros; done < size; done += zeros ? zeros : BYTES_A_LINE) {
        zeros = leading_zeros(symbol->bytes + done, size - done);
        text_add(text, zeros ? "  zeros " : "  bytes ");
        if (zeros)
            print_number(text, zeros);
        else
            print_bytes(text, symbol->bytes + done, size - done < BYTES_A_LINE ? (size_t)(size - done) : BYTES_A_LINE);
        text_add(text, "\n");
    }
    for (uint32_t i = 0; i < symbol->relocation_count; i++)
        print_relocation(text, module, &symbol->relocations[i]);
}

static void print_symbol(struct text *text, lgl_module *module, const struct symbol *symbol)
{
    bool is_function = symbol->kind == SYMBOL_FUNCTION;
    bool has_body = is_function ? symbol->function != NULL : symbol->flags & SYMBOL_DEFINED || symbol->relocation_count;
    text_add(text, word_for(symbol_kind_words, symbol->kind));
    print_reference(text, " ", module, symbol->id);
    if (is_function)
        print_signature(text, symbol->signature, has_body);
    print_attributes(text, module, symbol, has_body);
    print_symbol_debug(text, module, symbol);
    if (has_body) {
        text_add(text, is_function ? " {\n" : " {");
        if (is_function)
            print_body(text, symbol->function);
        else
            print_contents(text, module, symbol);
        text_add(text, "}");
    }
    text_add(text, "\n");
}

void print_version(struct text *text)
{
    text_format(text, "dag %d\n", FORMAT_VERSION);
}

static void print_setting(struct text *text, const char *word, const char *setting)
{
    if (!setting)
        return;
    text_format(text, "%s ", word);
    print_string(text, setting);
    text_add(text, "\n");
}

void print_module_contents(struct text *text, lgl_module *module)
{
    struct arena *scratch = &text->context->scratch;
    start_debug_numbers(module);
    print_setting(text, "triple", module->triple);
    print_setting(text, "cpu", module->cpu);
    print_setting(text, "features", module->features);
    print_setting(text, "abi", module->abi);
    print_setting(text, "layout", module->data_layout);
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        if (symbol_at(module, id)->is_spare)
            continue;
        if (id == 1 || symbol_at(module, id)->function || symbol_at(module, id - 1)->function)
            text_add(text, "\n");
        struct arena_mark mark = arena_mark(scratch);
        const char *bytes = text->bytes.items;
        print_symbol(text, module, symbol_at(module, id));
        /* The text shares the arena with the temporaries, which can go unless it has moved among them. */
        if (text->bytes.items == bytes)
            arena_release(text->context, scratch, mark);
    }
    print_debug_entries(text, module);
}

void print_module(struct text *text, lgl_module *module)
{
    print_version(text);
    print_module_contents(text, module);
}
