/* The parser's tokens and scopes. */
#include "targets/records/parser.h"

enum { LONGEST_TOKEN_SHOWN = 40 };

struct token td_take(struct parser *parser)
{
    struct token token = parser->token;
    parser->token = parser->ahead.kind ? parser->ahead : td_lexer_next(&parser->lexer);
    parser->ahead.kind = 0;
    return token;
}

int td_peek(struct parser *parser)
{
    if (!parser->ahead.kind)
        parser->ahead = td_lexer_next(&parser->lexer);
    return parser->ahead.kind;
}

bool td_take_if(struct parser *parser, int kind)
{
    if (parser->token.kind != kind)
        return false;
    td_take(parser);
    return true;
}

struct token td_expect(struct parser *parser, int kind, const char *expected)
{
    if (parser->token.kind != kind)
        td_reject_token(parser, expected);
    return td_take(parser);
}

void td_reject_token(struct parser *parser, const char *expected)
{
    struct token token = parser->token;
    if (token.kind == TOKEN_END)
        REJECT(parser->records, token.place, "expected %s, but the file ends", expected);
    if (token.length > LONGEST_TOKEN_SHOWN)
        REJECT(parser->records, token.place, "expected %s", expected);
    const struct source *source = source_at(parser->records, token.place);
    REJECT(parser->records, token.place, "expected %s, but found '%.*s'", expected, (int)token.length,
           source->text + (token.place - source->start));
}

bool td_at_body(const struct parser *parser)
{
    return parser->token.kind == ':' || parser->token.kind == ';' || parser->token.kind == '{';
}

void td_open_scope(struct parser *parser, struct scope *scope, const struct record *record)
{
    *scope = (struct scope){.record = record, .outer = parser->scope};
    parser->scope = scope;
}

void td_close_scope(struct parser *parser)
{
    parser->scope = parser->scope->outer;
}

void td_bind_variable(struct parser *parser, struct term *name, struct term *value)
{
    struct table *table = parser->scope ? &parser->scope->variables : &parser->records->globals;
    td_table_add(parser->records, table, (struct slot){.name = name, .value = value});
}

struct term *td_unify(struct parser *parser, place_id place, struct term *a, struct term *b)
{
    struct records *records = parser->records;
    if (!a || !b)
        return a ? a : b;
    struct term *type = td_common_type(records, a, b);
    if (!type)
        REJECT(records, place, "expected a value of type %s, but this has type %s", term_brief(records, a),
               term_brief(records, b));
    return type;
}
