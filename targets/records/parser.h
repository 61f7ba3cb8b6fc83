/* What the parts of the parser share: statements, record bodies, values and operators. */
#ifndef RECORDS_PARSER_H
#define RECORDS_PARSER_H

#include "targets/records/evaluate.h"
#include "targets/records/lexer.h"
#include "targets/records/typing.h"

struct scope {
    struct table variables;
    const struct record *record; /* whose fields are in scope, after the variables */
    bool iterates;               /* it is that of a !foreach or a !filter */
    struct scope *outer;
};

struct parser {
    struct records *records;
    struct lexer lexer;
    struct token token, ahead; /* `ahead` is the token after, or has kind 0 */
    struct scope *scope;       /* NULL at the top level */
    struct record *record;     /* the class or def being read */
    struct record *multiclass;
    entry_list *loop_body;    /* of the innermost foreach */
    VECTOR(struct slot) lets; /* of the enclosing `let` statements */
    const struct term *field; /* whose value is being read, for messages */
};

/* Returns the current token, and moves on. */
struct token td_take(struct parser *parser);
int td_peek(struct parser *parser);
bool td_take_if(struct parser *parser, int kind);
struct token td_expect(struct parser *parser, int kind, const char *expected);
_Noreturn void td_reject_token(struct parser *parser, const char *expected);

void td_open_scope(struct parser *parser, struct scope *scope, const struct record *record);
void td_close_scope(struct parser *parser);
void td_bind_variable(struct parser *parser, struct term *name, struct term *value);

struct term *td_parse_type(struct parser *parser);
/* The expected type, which may be NULL, gives an empty list its own. The caller converts the value to it. */
struct term *td_parse_value(struct parser *parser, struct term *expected);
/* A value in which a word that is no local variable stands for itself, as in a def's name. */
struct term *td_parse_name(struct parser *parser);
struct term *td_parse_operator(struct parser *parser, struct term *expected);
/* A name from the table, with its arguments. `noun` says what the table holds. */
struct reference td_parse_reference(struct parser *parser, const struct table *table, const char *noun);
/* What a def's name or a trailing `#` stops at. */
bool td_at_body(const struct parser *parser);

/* The type of two values that must have one; either may be NULL. */
struct term *td_unify(struct parser *parser, place_id place, struct term *a, struct term *b);

/* A record's superclasses and body, with the enclosing lets between them. */
void td_parse_record(struct parser *parser, struct record *record);
/* Binds them, and NAME, in the current scope. */
void td_parse_parameters(struct parser *parser, struct record *owner);
void td_parse_defvar(struct parser *parser);
/* `name = value`. The record, which may be NULL, says what type is expected. */
struct slot td_parse_assignment(struct parser *parser, const struct record *record);
void td_apply_lets(struct parser *parser, struct record *record);

#endif
