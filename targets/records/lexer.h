/* Tokens. The lexer follows `include` by itself, so the parser sees one stream. */
#ifndef RECORDS_LEXER_H
#define RECORDS_LEXER_H

#include "targets/records/records.h"

/* A punctuation mark's kind is its character. */
enum {
    TOKEN_END = 128,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_DAG_NAME, /* $name */
    TOKEN_OPERATOR, /* its number is a term kind */
    TOKEN_ELLIPSIS,
    TOKEN_BIT,
    TOKEN_CLASS,
    TOKEN_DAG,
    TOKEN_DEF,
    TOKEN_DEFM,
    TOKEN_DEFVAR,
    TOKEN_FALSE,
    TOKEN_FOREACH,
    TOKEN_IN,
    TOKEN_INCLUDE,
    TOKEN_INT,
    TOKEN_LET,
    TOKEN_LIST,
    TOKEN_MULTICLASS,
    TOKEN_STRING_TYPE,
    TOKEN_TRUE
};

struct token {
    int kind;
    place_id place;
    uint32_t length;
    struct term *text; /* of a name or a string */
    int64_t number;
    bool binary; /* written as 0b... */
};

struct cursor {
    const struct source *source;
    const char *next;
};

struct lexer {
    struct records *records;
    struct cursor cursor;
    VECTOR(struct cursor) includers;
};

struct token td_lexer_next(struct lexer *lexer);

#endif
