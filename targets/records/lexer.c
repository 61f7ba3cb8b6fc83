/* From characters to tokens. Words and marks that belong to the rest of TableGen are refused here, by name. */
#include "targets/records/lexer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Sets of words, each between spaces. The keywords are in the order of their tokens. */
static const char keywords[] =
    " bit class dag def defm defvar false foreach in include int let list multiclass string true ";
static const char other_keywords[] = " assert bits code defset deftype dump else field if then ";
static const char directives[] = " define else endif ifdef ifndef ";
static const char other_operators[] =
    " con dag exists find foldl getdagarg getdagname getdagop getdagopname getop initialized instances interleave isa"
    " listflatten listremove listsplat logtwo match range repr setdagarg setdagname setdagop setdagopname setop sra srl"
    " subst substr tolower toupper xor ";

/* The word's position in the set, or -1. */
static int find_word(const char *set, const char *word, size_t length)
{
    int position = 0;
    for (const char *space = set; space[1]; space = strchr(space + 1, ' '), position++)
        if (space[1] == word[0] && !strncmp(space + 1, word, length) && space[1 + length] == ' ')
            return position;
    return -1;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static size_t word_length(const char *word)
{
    size_t length = 0;
    while (is_letter(word[length]) || is_digit(word[length]))
        length++;
    return length;
}

static place_id place_of(const struct lexer *lexer, const char *spot)
{
    return lexer->cursor.source->start + (place_id)(spot - lexer->cursor.source->text);
}

static bool is_end(const struct lexer *lexer, const char *spot)
{
    return spot == lexer->cursor.source->text + lexer->cursor.source->length;
}

static _Noreturn void reject_word(struct lexer *lexer, const char *word, size_t length)
{
    td_reject_feature(lexer->records, place_of(lexer, word),
                      scratch_format(lexer->records->context, "'%.*s'", (int)length, word));
}

/* These comments nest. */
static const char *skip_block_comment(struct lexer *lexer, const char *start)
{
    const char *c = start;
    size_t depth = 0;
    do {
        if (is_end(lexer, c))
            REJECT(lexer->records, place_of(lexer, start), "this comment has no end");
        bool opens = c[0] == '/' && c[1] == '*';
        bool closes = c[0] == '*' && c[1] == '/';
        depth = depth + opens - closes;
        c += opens || closes ? 2 : 1;
    } while (depth);
    return c;
}

static const char *skip_space(struct lexer *lexer, const char *c)
{
    for (;;) {
        c += strspn(c, " \t\r\n");
        if (c[0] == '/' && c[1] == '*')
            c = skip_block_comment(lexer, c);
        else if (c[0] == '/' && c[1] == '/')
            c += strcspn(c, "\r\n");
        else
            return c;
    }
}

static const char *read_word(struct lexer *lexer, const char *word, struct token *token)
{
    size_t length = word_length(word);
    if (find_word(other_keywords, word, length) >= 0)
        reject_word(lexer, word, length);
    int keyword = find_word(keywords, word, length);
    token->kind = keyword < 0 ? TOKEN_NAME : TOKEN_BIT + keyword;
    token->text = term_string(lexer->records, word, length);
    return word + length;
}

static int base_of(const char *number)
{
    if (number[0] == '0' && number[1] == 'x' && strspn(number + 2, DIGITS "abcdefABCDEF"))
        return 16;
    return number[0] == '0' && number[1] == 'b' && strspn(number + 2, "01") ? 2 : 10;
}

/* A name may start with digits. */
static bool starts_number(const char *c)
{
    if (*c == '-' || *c == '+')
        return is_digit(c[1]);
    return is_digit(*c) && (base_of(c) != 10 || !is_letter(c[strspn(c, DIGITS)]));
}

static const char *read_number(struct lexer *lexer, const char *start, struct token *token)
{
    int base = base_of(start);
    const char *digits = base == 2 ? start + 2 : start;
    char *end;
    errno = 0;
    token->kind = TOKEN_NUMBER;
    token->binary = base == 2;
    token->number = *start == '-' ? strtoll(digits, &end, base) : (int64_t)strtoull(digits, &end, base);
    if (errno)
        REJECT(lexer->records, token->place, "this number does not fit in 64 bits");
    return end;
}

static char unescape(struct lexer *lexer, const char *escape)
{
    switch (escape[1]) {
    case '\\':
    case '\'':
    case '"': return escape[1];
    case 't': return '\t';
    case 'n': return '\n';
    default:
        REJECT(lexer->records, place_of(lexer, escape), "unknown escape; a string may hold \\\\ \\' \\\" \\t and \\n");
    }
}

static const char *read_string(struct lexer *lexer, const char *quote, struct token *token)
{
    struct records *records = lexer->records;
    const char *c = quote + 1;
    for (; *c != '"'; c += *c == '\\' ? 2 : 1) {
        if (is_end(lexer, c) || *c == '\n' || *c == '\r')
            REJECT(records, token->place, "this string has no closing quote");
        SCRATCH_PUSH(records->context, records->buffer, (char)(*c == '\\' ? unescape(lexer, c) : *c));
    }
    token->kind = TOKEN_STRING;
    token->text = term_string(records, records->buffer.items, records->buffer.count);
    token->text->head.place = token->place;
    records->buffer.count = 0;
    return c + 1;
}

static const char *read_operator(struct lexer *lexer, const char *bang, struct token *token)
{
    const char *word = bang + 1;
    size_t length = word_length(word);
    token->kind = TOKEN_OPERATOR;
    for (enum term_kind kind = TERM_FIRST_OPERATOR; kind < TERM_KIND_COUNT; kind++)
        if (!strncmp(td_operator_name(kind), word, length) && !td_operator_name(kind)[length]) {
            token->number = kind;
            return word + length;
        }
    if (find_word(other_operators, word, length) >= 0)
        reject_word(lexer, bang, length + 1);
    REJECT(lexer->records, token->place, "unknown operator '!%.*s'", (int)length, word);
}

static bool starts_line(const struct lexer *lexer, const char *c)
{
    const char *text = lexer->cursor.source->text;
    while (c > text && (c[-1] == ' ' || c[-1] == '\t'))
        c--;
    return c == text || c[-1] == '\n' || c[-1] == '\r';
}

static _Noreturn void reject_byte(struct lexer *lexer, const char *c)
{
    REJECT(lexer->records, place_of(lexer, c), "unexpected byte 0x%02x", (unsigned char)*c);
}

static const char *read_mark(struct lexer *lexer, const char *c, struct token *token)
{
    if (*c == '#' && find_word(directives, c + 1, word_length(c + 1)) >= 0 && starts_line(lexer, c))
        reject_word(lexer, c, word_length(c + 1) + 1);
    if (c[0] == '[' && c[1] == '{')
        td_reject_feature(lexer->records, token->place, "a code literal");
    if (!strncmp(c, "...", strlen("..."))) {
        token->kind = TOKEN_ELLIPSIS;
        return c + strlen("...");
    }
    if (*c <= ' ' || *c > '~')
        reject_byte(lexer, c);
    if (!strchr("-[]{}()<>:;,.=?#", *c))
        REJECT(lexer->records, token->place, "unexpected character '%c'", *c);
    token->kind = (unsigned char)*c;
    return c + 1;
}

/* The next token of the current file. */
static struct token read_token(struct lexer *lexer)
{
    const char *start = skip_space(lexer, lexer->cursor.next);
    const char *end = start;
    struct token token = {.kind = TOKEN_END, .place = place_of(lexer, start)};
    /* Or else the error would be about the one character that a zero byte leaves of a token. */
    if (*start && *start != '"' && !start[1] && !is_end(lexer, start + 1))
        reject_byte(lexer, start + 1);
    if (starts_number(start)) {
        end = read_number(lexer, start, &token);
    } else if (word_length(start)) {
        end = read_word(lexer, start, &token);
    } else if (*start == '"') {
        end = read_string(lexer, start, &token);
    } else if (*start == '!') {
        end = read_operator(lexer, start, &token);
    } else if (*start == '$' && is_letter(start[1])) {
        token.kind = TOKEN_DAG_NAME;
        token.text = term_string(lexer->records, start + 1, word_length(start + 1));
        end = start + 1 + token.text->head.count;
    } else if (!is_end(lexer, start)) {
        end = read_mark(lexer, start, &token);
    }
    token.length = (uint32_t)(end - start);
    lexer->cursor.next = end;
    return token;
}

static void enter_include(struct lexer *lexer)
{
    struct records *records = lexer->records;
    struct token name = read_token(lexer);
    if (name.kind != TOKEN_STRING)
        REJECT(records, name.place, "expected a file name in quotes after 'include'");
    if (lexer->includers.count == LIMIT_NESTING)
        td_reject_nesting(records, name.place);
    const struct source *source = source_include(records, name.place, term_chars(name.text));
    SCRATCH_PUSH(records->context, lexer->includers, lexer->cursor);
    lexer->cursor = (struct cursor){source, source->text};
}

struct token td_lexer_next(struct lexer *lexer)
{
    for (;;) {
        struct token token = read_token(lexer);
        if (token.kind == TOKEN_INCLUDE)
            enter_include(lexer);
        else if (token.kind == TOKEN_END && lexer->includers.count)
            lexer->cursor = VECTOR_POP(lexer->includers);
        else
            return token;
    }
}
