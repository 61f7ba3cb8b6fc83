/* The words of `.dag` text: reading them, and writing those that need quotes.
 *
 * A statement is one line. The cursor always rests on a token or at the end of a line, past blanks and any comment.
 * An `accept` function reads nothing if its token is not next; an `expect` function fails then. */
#ifndef DAG_FORMAT_LEXER_H
#define DAG_FORMAT_LEXER_H

#include "dag/support/text.h"

struct lexer {
    lgl_context *context;
    const char *file_name;
    const char *start, *end; /* a terminated copy of the text, in the scratch arena */
    const char *cursor;      /* keep a copy of it to report an error there later */
    size_t pin_entries;      /* how long the tables of pins that were read so far are, in all */
};

/* Bytes in the text, or in the scratch arena if they had escapes. They are not terminated. */
struct span {
    const char *bytes;
    size_t length;
};

/* A terminated copy, in the scratch arena. */
const char *span_string(lgl_context *context, struct span span);

bool is_word_byte(char c);
/* Its value, or -1. */
int hex_digit(char c);

struct lexer lexer_new(lgl_context *context, const char *file_name, const char *bytes, size_t length);
/* Moves the cursor to the first token at or after `place`. */
void lexer_move(struct lexer *lexer, const char *place);

/* Fails with `file:line:column: error: ...`, the line, and a caret. */
_Noreturn void fail_at(const struct lexer *lexer, const char *place, const char *format, ...) PRINTF_LIKE(3);
/* Passes on the context's recorded failure, with its status, in that form. */
_Noreturn void fail_again_at(const struct lexer *lexer, const char *place);
/* "expected WHAT, found ...", at the cursor. */
_Noreturn void fail_expecting(const struct lexer *lexer, const char *what);

/* Skips empty lines. False at the end of the text. */
bool next_statement(struct lexer *lexer);
bool at_line_end(const struct lexer *lexer);
void expect_line_end(struct lexer *lexer);

/* Punctuation, such as "," or "->". */
bool accept_mark(struct lexer *lexer, const char *mark);
void expect_mark(struct lexer *lexer, const char *mark);

/* A word is a run of letters, digits and `_.$-`. This gives the next one, which may be empty, and does not move. */
struct span peek_word(const struct lexer *lexer);
bool accept_word(struct lexer *lexer, const char *word);
void expect_word(struct lexer *lexer, const char *word);
/* Which of these words was next, or -1. NULLs among them are skipped. */
int accept_choice(struct lexer *lexer, const char *const *words, size_t count);

/* Decimal, or hexadecimal after 0x. */
uint64_t expect_number(struct lexer *lexer, uint64_t max);
int64_t expect_signed(struct lexer *lexer);
uint32_t expect_u32(struct lexer *lexer);

/* Any bytes, in double quotes, with the escapes \\, \", \n, \t and \XX. */
struct span expect_bytes(struct lexer *lexer);
/* The same with no zero byte, terminated, in the scratch arena. */
const char *expect_string(struct lexer *lexer);
/* The sigil, then a word or a string. */
struct span expect_name(struct lexer *lexer, char sigil);

/* TYPE_NONE if no type is next. */
type_id accept_type(struct lexer *lexer);
type_id expect_type(struct lexer *lexer);

void print_number(struct text *text, uint64_t number);
void print_bytes(struct text *text, const void *bytes, size_t length);
void print_string(struct text *text, const char *string);
/* Quoted unless it is a word that starts with no digit. */
void print_name(struct text *text, char sigil, const char *name);
void print_type(struct text *text, type_id type);
/* A blank, the word and the number; nothing if that is 0. */
void print_field(struct text *text, const char *word, uint64_t number);

#endif
