/* Reading the words of `.dag` text, and saying where an error is. */
#include "dag/text/lexer.h"

#include "dag/support/source_text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTED = 40 };

bool is_word_byte(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
           c == '$' || c == '-';
}

int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* A carriage return is a blank. A file that ends its lines with those alone would be one line, or even one comment. */
static void check_first_line_end(const struct lexer *lexer)
{
    const char *end = lexer->start + strcspn(lexer->start, "\r\n");
    const char *next = end + strspn(end, " \t\r");
    if (*next && *next != '\n')
        fail_at(lexer, end, "the byte 0x0d (CR) alone does not end a line: use LF or CR LF");
}

struct lexer lexer_new(lgl_context *context, const char *file_name, const char *bytes, size_t length)
{
    const char *copy = arena_string(context, &context->scratch, bytes, length);
    struct lexer lexer = {
        .context = context, .file_name = file_name, .start = copy + byte_order_mark_length(copy), .end = copy + length};
    if (copy + strlen(copy) != lexer.end)
        fail_at(&lexer, copy + strlen(copy), "a zero byte: this is not text");
    check_first_line_end(&lexer);
    lexer_move(&lexer, lexer.start);
    return lexer;
}

void lexer_move(struct lexer *lexer, const char *place)
{
    while (*place == ' ' || *place == '\t' || *place == '\r')
        place++;
    lexer->cursor = *place == ';' ? place + strcspn(place, "\n") : place;
}

static _Noreturn void fail_with_place(const struct lexer *lexer, const char *place, lgl_status status,
                                      const char *cause)
{
    size_t number = 1;
    const char *line = lexer->start;
    for (const char *at = line; at < place; at++) {
        if (*at == '\n') {
            number++;
            line = at + 1;
        }
    }
    struct text shown = {.context = lexer->context};
    show_line(&shown, line, place);
    fail(lexer->context, status, "%s:%zu:%zu: error: %s\n%s", lexer->file_name, number,
         count_characters(line, place) + 1, cause, text_string(&shown));
}

void fail_at(const struct lexer *lexer, const char *place, const char *format, ...)
{
    char cause[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail_with_place(lexer, place, LGL_ERROR_INVALID, cause);
}

void fail_again_at(const struct lexer *lexer, const char *place)
{
    if (lexer->context->status == LGL_ERROR_MEMORY)
        fail_again(lexer->context);
    fail_with_place(lexer, place, lexer->context->status, lexer->context->message);
}

void fail_expecting(const struct lexer *lexer, const char *what)
{
    const char *at = lexer->cursor;
    if (at_line_end(lexer))
        fail_at(lexer, at, "expected %s, found the end of the %s", what, *at ? "line" : "file");
    int length = 1;
    if (is_word_byte(*at) || *at == '%' || *at == '@' || *at == '^')
        while (length < LONGEST_QUOTED && is_word_byte(at[length]))
            length++;
    if (*at <= ' ' || *at > '~')
        fail_at(lexer, at, "expected %s, found the byte 0x%02x", what, (unsigned char)*at);
    fail_at(lexer, at, "expected %s, found '%.*s'", what, length, at);
}

bool next_statement(struct lexer *lexer)
{
    while (*lexer->cursor == '\n')
        lexer_move(lexer, lexer->cursor + 1);
    return *lexer->cursor;
}

bool at_line_end(const struct lexer *lexer)
{
    return *lexer->cursor == '\n' || !*lexer->cursor;
}

void expect_line_end(struct lexer *lexer)
{
    if (!at_line_end(lexer))
        fail_expecting(lexer, "the end of the line");
}

/* What follows `prefix` at the cursor, or NULL. */
static const char *after_prefix(const struct lexer *lexer, const char *prefix)
{
    const char *at = lexer->cursor;
    while (*prefix && *prefix == *at)
        prefix++, at++;
    return *prefix ? NULL : at;
}

bool accept_mark(struct lexer *lexer, const char *mark)
{
    const char *rest = after_prefix(lexer, mark);
    if (rest)
        lexer_move(lexer, rest);
    return rest;
}

void expect_mark(struct lexer *lexer, const char *mark)
{
    if (!accept_mark(lexer, mark))
        fail_expecting(lexer, scratch_format(lexer->context, "'%s'", mark));
}

struct span peek_word(const struct lexer *lexer)
{
    size_t length = 0;
    while (is_word_byte(lexer->cursor[length]))
        length++;
    return (struct span){lexer->cursor, length};
}

bool accept_word(struct lexer *lexer, const char *word)
{
    const char *rest = after_prefix(lexer, word);
    if (!rest || is_word_byte(*rest))
        return false;
    lexer_move(lexer, rest);
    return true;
}

void expect_word(struct lexer *lexer, const char *word)
{
    if (!accept_word(lexer, word))
        fail_expecting(lexer, scratch_format(lexer->context, "'%s'", word));
}

int accept_choice(struct lexer *lexer, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && *words[i] == *lexer->cursor && accept_word(lexer, words[i]))
            return (int)i;
    return -1;
}

static uint64_t read_magnitude(struct lexer *lexer, size_t skipped, uint64_t max)
{
    struct span word = peek_word(lexer);
    bool is_hex = !strncmp(word.bytes + skipped, "0x", 2);
    unsigned base = is_hex ? 16 : 10;
    size_t first = skipped + (is_hex ? 2 : 0);
    uint64_t number = 0;
    if (first >= word.length)
        fail_expecting(lexer, "a number");
    for (size_t i = first; i < word.length; i++) {
        unsigned digit = (unsigned)hex_digit(word.bytes[i]);
        if (digit >= base)
            fail_expecting(lexer, "a number");
        if (digit > max || number > (max - digit) / base)
            fail_at(lexer, word.bytes, "this number cannot go beyond %s%" PRIu64, skipped ? "-" : "", max);
        number = number * base + digit;
    }
    lexer_move(lexer, word.bytes + word.length);
    return number;
}

uint64_t expect_number(struct lexer *lexer, uint64_t max)
{
    return read_magnitude(lexer, 0, max);
}

int64_t expect_signed(struct lexer *lexer)
{
    if (*lexer->cursor != '-')
        return (int64_t)read_magnitude(lexer, 0, INT64_MAX);
    return (int64_t)(0 - read_magnitude(lexer, 1, (uint64_t)INT64_MAX + 1));
}

uint32_t expect_u32(struct lexer *lexer)
{
    return (uint32_t)read_magnitude(lexer, 0, UINT32_MAX);
}

/* Reads the escape whose backslash is at *at, and leaves *at on its last byte. */
static char read_escape(const struct lexer *lexer, const char **at)
{
    const char *escape = (*at)++;
    switch (escape[1]) {
    case '\\':
    case '"': return escape[1];
    case 'n': return '\n';
    case 't': return '\t';
    default: break;
    }
    if (hex_digit(escape[1]) < 0 || hex_digit(escape[2]) < 0)
        fail_at(lexer, escape, "unknown escape: a backslash takes \\, \", n, t or two hexadecimal digits");
    ++*at;
    return (char)(hex_digit(escape[1]) * 16 + hex_digit(escape[2]));
}

struct span expect_bytes(struct lexer *lexer)
{
    if (*lexer->cursor != '"')
        fail_expecting(lexer, "a string");
    const char *first = lexer->cursor + 1, *end = first;
    for (; *end != '"'; end += *end == '\\' && (end[1] == '"' || end[1] == '\\') ? 2 : 1)
        if (*end == '\n' || !*end)
            fail_at(lexer, lexer->cursor, "this string does not end on its line");
    struct span span = {first, (size_t)(end - first)};
    if (memchr(first, '\\', span.length)) {
        char *bytes = SCRATCH(lexer->context, char, span.length);
        span = (struct span){bytes, 0};
        for (const char *at = first; at < end; at++)
            bytes[span.length++] = (char)(*at == '\\' ? read_escape(lexer, &at) : *at);
    }
    lexer_move(lexer, end + 1);
    return span;
}

static struct span expect_text(struct lexer *lexer)
{
    const char *place = lexer->cursor;
    struct span span = expect_bytes(lexer);
    if (memchr(span.bytes, 0, span.length))
        fail_at(lexer, place, "this string cannot hold a zero byte");
    return span;
}

const char *span_string(lgl_context *context, struct span span)
{
    return arena_string(context, &context->scratch, span.bytes, span.length);
}

const char *expect_string(struct lexer *lexer)
{
    return span_string(lexer->context, expect_text(lexer));
}

struct span expect_name(struct lexer *lexer, char sigil)
{
    if (*lexer->cursor != sigil || (lexer->cursor[1] != '"' && !is_word_byte(lexer->cursor[1])))
        fail_expecting(lexer, scratch_format(lexer->context, "a name that starts with '%c'", sigil));
    if (*++lexer->cursor == '"')
        return expect_text(lexer);
    struct span word = peek_word(lexer);
    lexer_move(lexer, word.bytes + word.length);
    return word;
}

/* Making a type can fail, by a limit for one, and the message then needs its place. */
static type_id read_any_type(struct lexer *lexer, const char **rest)
{
    struct guard guard;
    if (GUARD_FAILED(lexer->context, &guard))
        fail_again_at(lexer, lexer->cursor);
    type_id type = type_parse(lexer->context, rest);
    guard_leave(lexer->context, &guard);
    return type;
}

/* The common case, which needs no guard. */
static type_id read_small_int(const char **rest)
{
    const char *at = *rest;
    type_id bits = 0;
    if (*at++ != 'i')
        return TYPE_NONE;
    while (*at >= '0' && *at <= '9' && bits <= TYPE_I128)
        bits = bits * 10 + (type_id)(*at++ - '0');
    if (!bits || bits > TYPE_I128)
        return TYPE_NONE;
    *rest = at;
    return bits;
}

type_id accept_type(struct lexer *lexer)
{
    const char *rest = lexer->cursor;
    if (*rest != '<' && (*rest < 'a' || *rest > 'z'))
        return TYPE_NONE;
    type_id type = read_small_int(&rest);
    if (!type)
        type = read_any_type(lexer, &rest);
    if (!type || (is_word_byte(*rest) && is_word_byte(rest[-1])))
        return TYPE_NONE;
    lexer_move(lexer, rest);
    return type;
}

type_id expect_type(struct lexer *lexer)
{
    type_id type = accept_type(lexer);
    if (!type)
        fail_expecting(lexer, "a type");
    return type;
}
