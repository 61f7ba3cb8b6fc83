/* The limits that cannot wait for the reader.
 *
 * LLVM's parser recurses on brackets, lists each lane of a splat or a mask, and takes quadratic time over a literal or
 * a chain of named types. Its verifier does so over a chain of aliases. So the text's tokens are looked at first. What
 * LLVM takes cheaply is left to the reader, which knows whether the graph must hold it, and in which function. */
#include "tools/llvm/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_LLVM_INTEGER = 1 << 23,
    MOST_DECIMAL_DIGITS = (int)(LIMIT_INT_BITS * 30103LL / 100000) + 1,
    MOST_HEX_DIGITS = LIMIT_INT_BITS / 4 + 1,
    /* Room for a packed constant around an expression around a packed type, each at the limit. */
    MOST_BRACKETS = 6 * LIMIT_NESTING
};

struct lexeme {
    const char *start;
    size_t length;
};

/* What is open at a place in the text. */
struct level {
    uint16_t aggregates; /* types or constants, since the last parenthesis */
    bool in_parentheses;
};

struct scan {
    struct bridge *bridge;
    const char *name, *text;
    struct lexeme token, last, before_last;
    enum { IN_DATA, IN_HEADING, IN_FUNCTION } part; /* a heading ends at the function's name */
    struct level *levels;
    uint32_t depth;
    struct map heights;  /* of named types, by their interned names */
    uint32_t *height;    /* of the named type that is being defined, or NULL */
    struct lexeme lanes; /* of the last vector type */
};

static const char *skip_blanks_and_comments(const char *p)
{
    for (;;) {
        if (isspace((unsigned char)*p)) {
            p++;
        } else if (*p == ';') {
            p += strcspn(p, "\n\r");
        } else if (*p == '/' && p[1] == '*') {
            const char *end = strstr(p + 2, "*/");
            p = end ? end + 2 : p + strlen(p);
        } else {
            return p;
        }
    }
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '-' || c == '$';
}

/* A name keeps its sigil and a label its colon, so that neither looks like a keyword, a type or a number. */
static struct lexeme token_after(const char *p)
{
    const char *start = p = skip_blanks_and_comments(p);
    p += *p == '%' || *p == '@' || *p == '!' || *p == '#' || *p == '$';
    if (*p == '"') {
        p += 1 + strcspn(p + 1, "\"");
        p += *p == '"';
    } else {
        while (is_name_character(*p))
            p++;
    }
    p += p == start || *p == ':';
    return (struct lexeme){start, (size_t)(p - start)};
}

static bool is(struct lexeme token, const char *word)
{
    return *token.start == *word && token.length == strlen(word) && !memcmp(token.start, word, token.length);
}

static size_t count_digits(const char *p)
{
    return strspn(p, "0123456789");
}

static bool is_hex(struct lexeme token)
{
    return (*token.start == 'u' || *token.start == 's') && !strncmp(token.start + 1, "0x", 2);
}

static uint64_t number_of(struct lexeme token)
{
    return is_hex(token) ? strtoull(token.start + 1, NULL, 16) : strtoull(token.start, NULL, 10);
}

static _Noreturn void fail_beyond(const struct scan *s, struct lexeme place, const char *what, int limit)
{
    size_t line = 1;
    const char *start = s->text;
    for (const char *p = s->text; p < place.start; p++)
        if (*p == '\n') {
            line++;
            start = p + 1;
        }
    fail(s->bridge->context, LGL_ERROR_LIMIT, "%s:%zu:%td: error: %s limit of %d", s->name, line,
         place.start - start + 1, what, limit);
}

static void check_lanes(const struct scan *s, uint64_t most)
{
    if (number_of(s->lanes) > most)
        fail_beyond(s, s->lanes, "a vector exceeds the lane", LIMIT_LANES);
}

/* Plain data may be as long as LLVM allows, until it turns out to be a splat. A named vector type could be anything. */
static void scan_lanes(struct scan *s)
{
    bool is_plain_data = s->part == IN_DATA && !s->levels[s->depth].in_parentheses && !(s->height && s->depth == 1);
    s->lanes = s->token;
    check_lanes(s, is_plain_data ? UINT32_MAX : CHEAP_TO_BUILD);
}

static void scan_number(struct scan *s)
{
    struct lexeme token = s->token;
    size_t digits = count_digits(token.start + (*token.start == '-'));
    if (token.start[token.length - 1] == ':')
        return;
    if (is_hex(token) ? token.length - strlen("u0x") > MOST_HEX_DIGITS : digits > MOST_DECIMAL_DIGITS)
        fail_beyond(s, token, "a literal exceeds the integer width", LIMIT_INT_BITS);
    if (is(s->last, "<") || is(s->before_last, "vscale"))
        scan_lanes(s);
}

static void *interned(const struct scan *s, struct lexeme name)
{
    return LLVMMDStringInContext2(s->bridge->llvm, name.start, name.length);
}

static void reach_height(struct scan *s, uint32_t inner)
{
    struct level level = s->levels[s->depth];
    if (s->height && !level.in_parentheses && *s->height < level.aggregates + inner)
        *s->height = level.aggregates + inner;
}

static void scan_local_name(struct scan *s)
{
    const uint32_t *known = s->height && s->depth ? map_find(&s->heights, interned(s, s->token)) : NULL;
    if (known)
        reach_height(s, *known);
}

static void scan_word(struct scan *s)
{
    struct lexeme word = s->token;
    if (*word.start == 'i' && count_digits(word.start + 1) == word.length - 1) {
        if (word.length > 1 && strtoull(word.start + 1, NULL, 10) > WIDEST_LLVM_INTEGER)
            fail_beyond(s, word, "a type exceeds the integer width", LIMIT_INT_BITS);
    } else if (is(word, "splat")) {
        check_lanes(s, CHEAP_TO_BUILD);
    } else if (s->depth) {
        return;
    } else if (is(word, "define")) {
        s->part = IN_HEADING;
    } else if (is(word, "declare") || is(word, "global") || is(word, "constant") || is(word, "alias")) {
        s->part = IN_DATA;
    } else if (is(word, "type")) {
        void *name = interned(s, s->before_last);
        s->part = IN_DATA;
        s->height = map_find(&s->heights, name) ? NULL : map_add_new(&s->heights, name, sizeof *s->height);
    }
}

/* An array's constant does not count, since its type comes first and is as deep. */
static bool opens_aggregate(const struct scan *s)
{
    if (*s->token.start == '[')
        return isdigit((unsigned char)*skip_blanks_and_comments(s->token.start + 1));
    bool is_body = s->part == IN_FUNCTION && !s->depth;
    return *s->token.start == '{' && !is_body && !is(s->last, "!");
}

static void open_bracket(struct scan *s)
{
    struct level level = *s->token.start == '(' ? (struct level){.in_parentheses = true} : s->levels[s->depth];
    level.aggregates += opens_aggregate(s);
    if (level.aggregates > LIMIT_NESTING || s->depth == MOST_BRACKETS)
        fail_beyond(s, s->token, "brackets exceed the nesting", LIMIT_NESTING);
    s->levels[++s->depth] = level;
    reach_height(s, 0);
}

static void close_bracket(struct scan *s)
{
    s->depth -= s->depth > 0;
    if (s->depth || !s->height)
        return;
    if (*s->height > LIMIT_NESTING)
        fail_beyond(s, s->token, "a type exceeds the nesting", LIMIT_NESTING);
    s->height = NULL;
}

/* What a typed pointer points to is no part of the type that holds it. The reader will find the true height. */
static void scan_star(struct scan *s)
{
    if (s->height)
        *s->height = 0;
}

static void scan_token(struct scan *s)
{
    char first = *s->token.start;
    switch (first) {
    case '(':
    case '[':
    case '{':
    case '<': open_bracket(s); break;
    case ')':
    case ']':
    case '}':
    case '>': close_bracket(s); break;
    case '*': scan_star(s); break;
    case '%': scan_local_name(s); break;
    case '=': s->height = NULL; break;
    case '@': s->part = s->part == IN_HEADING ? IN_FUNCTION : s->part; break;
    default:
        if (isdigit((unsigned char)first) || first == '-' || is_hex(s->token))
            scan_number(s);
        else if (isalpha((unsigned char)first))
            scan_word(s);
    }
}

void check_text_limits(struct bridge *bridge, const char *name, const char *text, size_t size)
{
    struct level levels[MOST_BRACKETS + 1];
    struct lexeme none = {"", 0};
    struct scan s = {.bridge = bridge, .name = name, .text = text, .last = none, .before_last = none, .lanes = none};
    s.heights = map_new(bridge->context, &bridge->arena);
    s.levels = levels;
    levels[0] = (struct level){0};
    for (const char *p = text; p < text + size; p = s.token.start + s.token.length) {
        s.token = token_after(p);
        scan_token(&s);
        bridge->may_have_empty_lists |= is(s.token, ")") && is(s.before_last, "!DIArgList");
        s.before_last = s.last;
        s.last = s.token;
    }
}

/* The most aliases on a way down from this constant. A cycle is for the verifier to find. */
static uint32_t alias_height(struct map *heights, LLVMValueRef constant)
{
    if (!LLVMIsAGlobalAlias(constant) && !LLVMIsAConstantExpr(constant))
        return 0;
    uint32_t *height = map_find(heights, constant);
    if (height)
        return *height;
    height = map_add_new(heights, constant, sizeof *height);
    uint32_t most = 0;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++) {
        uint32_t below = alias_height(heights, LLVMGetOperand(constant, i));
        most = below > most ? below : most;
    }
    return *height = most + (LLVMIsAGlobalAlias(constant) != NULL);
}

void check_alias_chains(struct bridge *bridge, const char *name)
{
    struct map heights = map_new(bridge->context, &bridge->arena);
    for (LLVMValueRef v = LLVMGetFirstGlobalAlias(bridge->module); v; v = LLVMGetNextGlobalAlias(v))
        if (alias_height(&heights, v) > LIMIT_NESTING)
            fail(bridge->context, LGL_ERROR_LIMIT, "%s: in @%s: a chain of aliases exceeds the nesting limit of %d",
                 name, name_of(v), LIMIT_NESTING);
}
