/* Reading and printing debug entries and expressions. */
#include "dag/text/metadata.h"

#include "dag/types/refine.h"

#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
#define EXPRESSION_START "!DIExpression("

/* The second argument of DW_OP_LLVM_convert, by number. */
static const char *const encodings[] = {NULL,
                                        "DW_ATE_address",
                                        "DW_ATE_boolean",
                                        "DW_ATE_complex_float",
                                        "DW_ATE_float",
                                        "DW_ATE_signed",
                                        "DW_ATE_signed_char",
                                        "DW_ATE_unsigned",
                                        "DW_ATE_unsigned_char"};

static const char *take_bytes(struct lexer *lexer, size_t length)
{
    struct span taken = {lexer->cursor, length};
    lexer_move(lexer, taken.bytes + length);
    return span_string(lexer->context, taken);
}

static const char *expect_any_word(struct lexer *lexer, const char *what)
{
    struct span word = peek_word(lexer);
    if (!word.length)
        fail_expecting(lexer, what);
    return take_bytes(lexer, word.length);
}

/* Such as `64`, `DIFlagPublic | DIFlagVirtual` or `i64 0`. The few characters allowed cannot end the field early. */
static size_t unquoted_length(const char *start)
{
    const char *end = start + strspn(start, WORD_CHARACTERS "+| \t");
    if (!strncmp(start, EXPRESSION_START, strlen(EXPRESSION_START))) {
        end = start + strlen(EXPRESSION_START);
        end += strspn(end, WORD_CHARACTERS ", \t");
        return *end == ')' ? (size_t)(end + 1 - start) : 0;
    }
    if (!*end || !strchr(",)}", *end))
        return 0;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (size_t)(end - start);
}

static const char *accept_plain_value(struct lexer *lexer)
{
    bool marked = !strncmp(lexer->cursor, "!\"", 2) && accept_mark(lexer, "!");
    if (*lexer->cursor == '"') {
        struct span string = expect_bytes(lexer);
        const char *quoted = debug_quote(lexer->context, string.bytes, string.length);
        return marked ? scratch_format(lexer->context, "!%s", quoted) : quoted;
    }
    size_t length = unquoted_length(lexer->cursor);
    return length ? take_bytes(lexer, length) : NULL;
}

struct debug_entry expect_entry(struct lexer *lexer, field_reader *read_other, void *user)
{
    struct debug_entry entry = {.kind = "", .distinct = accept_word(lexer, "distinct")};
    expect_mark(lexer, "!");
    bool is_list = accept_mark(lexer, "{");
    if (!is_list) {
        entry.kind = expect_any_word(lexer, "'{' or a kind of entry, such as DIFile");
        expect_mark(lexer, "(");
    }
    while (!accept_mark(lexer, is_list ? "}" : ")")) {
        struct debug_field field = {.name = ""};
        if (entry.fields.count)
            expect_mark(lexer, ",");
        if (!is_list) {
            field.name = expect_any_word(lexer, "a field's name");
            expect_mark(lexer, ":");
        }
        field.text = accept_plain_value(lexer);
        if (!field.text)
            read_other(user, lexer, &field);
        SCRATCH_PUSH(lexer->context, entry.fields, field);
    }
    return entry;
}

uint32_t entry_number(lgl_context *context, struct numbering *entries, type_id entry)
{
    return numbering_add(context, entries, type_find(context, entry));
}

static void print_entry(struct text *text, struct numbering *entries, struct debug_entry entry)
{
    text_format(text, "%s!%s%s", entry.distinct ? "distinct " : "", entry.kind, *entry.kind ? "(" : "{");
    for (uint32_t i = 0; i < entry.fields.count; i++) {
        const struct debug_field *field = &entry.fields.items[i];
        text_format(text, "%s%s%s", i ? ", " : "", field->name, *entry.kind ? ": " : "");
        if (field->text)
            text_add(text, field->text);
        else
            text_format(text, "!%u", entry_number(text->context, entries, field->reference));
    }
    text_add(text, *entry.kind ? ")\n" : "}\n");
}

void print_entries(struct text *text, struct numbering *entries)
{
    for (uint32_t number = 0; number < entries->keys.count; number++) {
        text_format(text, "!%u = ", number);
        print_entry(text, entries, debug_entry_at(text->context, (type_id)entries->keys.items[number]));
    }
}

static uint64_t expect_argument(struct lexer *lexer)
{
    expect_mark(lexer, ",");
    int encoding = accept_choice(lexer, encodings, COUNT_OF(encodings));
    return encoding >= 0 ? (uint64_t)encoding : expect_number(lexer, UINT64_MAX);
}

void expect_fragment(struct lexer *lexer, struct debug_use *use)
{
    const char *place = lexer->cursor;
    use->offset = expect_argument(lexer);
    use->bits = expect_argument(lexer);
    if (!use->bits || use->offset + use->bits < use->offset)
        fail_at(lexer, place, "a fragment needs at least one bit, and must end below 2^64");
    expect_mark(lexer, ")");
}

bool accept_expression(struct lexer *lexer, struct debug_use *use)
{
    VECTOR(uint64_t) words = {0};
    expect_mark(lexer, EXPRESSION_START);
    while (!accept_mark(lexer, ")")) {
        if (words.count)
            expect_mark(lexer, ",");
        struct span name = peek_word(lexer);
        const struct dwarf_op *op = dwarf_op_named(name.bytes, name.length);
        if (!op)
            return false;
        expect_word(lexer, op->name);
        if (op->code == DW_OP_LLVM_fragment) {
            expect_fragment(lexer, use);
            break;
        }
        SCRATCH_PUSH(lexer->context, words, op->code);
        for (unsigned i = 0; i < op->argument_count; i++) {
            uint64_t argument = expect_argument(lexer);
            SCRATCH_PUSH(lexer->context, words, argument);
        }
    }
    use->words = words.items;
    use->word_count = words.count;
    return true;
}

/* Returns how many words it took. */
static uint32_t print_operation(struct text *text, const uint64_t *words, bool is_first)
{
    const struct dwarf_op *op = dwarf_op_coded(words[0]);
    text_format(text, "%s%s", is_first ? "" : ", ", op->name);
    for (unsigned i = 1; i <= op->argument_count; i++) {
        text_add(text, ", ");
        if (op->code == DW_OP_LLVM_convert && i == 2 && words[i] && words[i] < COUNT_OF(encodings))
            text_add(text, encodings[words[i]]);
        else
            print_number(text, words[i]);
    }
    return 1U + op->argument_count;
}

void print_expression(struct text *text, const struct debug_use *use)
{
    text_add(text, EXPRESSION_START);
    for (uint32_t i = 0; i < use->word_count;)
        i += print_operation(text, use->words + i, !i);
    if (use->bits)
        print_operation(text, (uint64_t[]){DW_OP_LLVM_fragment, use->offset, use->bits}, !use->word_count);
    text_add(text, ")");
}
