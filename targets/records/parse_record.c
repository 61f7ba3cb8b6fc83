/* Reading what classes, multiclasses and defs are made of: parameters, superclasses, fields and variables. */
#include "targets/records/parser.h"

#include <string.h>

/* `type name`, with no value yet. */
static struct slot parse_declarator(struct parser *parser)
{
    struct term *type = td_parse_type(parser);
    struct token name = td_expect(parser, TOKEN_NAME, "a name after the type");
    if (!strcmp(term_chars(name.text), "NAME"))
        REJECT(parser->records, name.place, "'NAME' is reserved");
    return (struct slot){.name = name.text, .type = type, .value = parser->records->terms.unset, .place = name.place};
}

static void parse_parameter(struct parser *parser, struct record *owner)
{
    struct records *records = parser->records;
    struct slot parameter = parse_declarator(parser);
    struct term *name = parameter.name;
    if (td_table_find(&parser->scope->variables, name))
        REJECT(records, parameter.place, "there is already a template argument '%s'", term_chars(name));
    parameter.name = td_qualified_name(records, owner, name);
    if (td_take_if(parser, '='))
        td_field_update(records, &parameter, td_parse_value(parser, parameter.type));
    td_table_add(records, &owner->generic->parameters, parameter);
    td_bind_variable(parser, name, term_variable(records, parameter.name, parameter.type));
}

void td_parse_parameters(struct parser *parser, struct record *owner)
{
    td_bind_variable(parser, term_text(parser->records, "NAME"), owner->generic->own_name);
    if (!td_take_if(parser, '<'))
        return;
    do
        parse_parameter(parser, owner);
    while (td_take_if(parser, ','));
    td_expect(parser, '>', "',' or '>'");
}

void td_parse_defvar(struct parser *parser)
{
    struct records *records = parser->records;
    td_take(parser);
    struct token name = td_expect(parser, TOKEN_NAME, "a variable's name");
    const struct scope *scope = parser->scope;
    if (scope ? td_table_find(&scope->variables, name.text) ||
                    (scope->record && td_table_find(&scope->record->fields, name.text))
              : td_table_find(&records->globals, name.text) || td_table_find(&records->defs, name.text))
        REJECT(records, name.place, "'%s' is already defined", term_chars(name.text));
    td_expect(parser, '=', "'='");
    td_bind_variable(parser, name.text, td_parse_value(parser, NULL));
    td_expect(parser, ';', "';'");
}

static struct term *parse_field_value(struct parser *parser, const struct term *name, struct term *type)
{
    parser->field = name;
    struct term *value = td_parse_value(parser, type);
    parser->field = NULL;
    return value;
}

struct slot td_parse_assignment(struct parser *parser, const struct record *record)
{
    struct records *records = parser->records;
    struct token name = td_expect(parser, TOKEN_NAME, "a field's name");
    const struct slot *field = record ? td_table_find(&record->fields, name.text) : NULL;
    if (parser->token.kind == '{' || parser->token.kind == '<')
        td_reject_feature(records, parser->token.place, "a bit range");
    if (record && !field)
        REJECT(records, name.place, "'%s' has no field '%s'", term_brief(records, record->term), term_chars(name.text));
    td_expect(parser, '=', "'='");
    struct term *value = parse_field_value(parser, name.text, field ? field->type : NULL);
    return (struct slot){.name = name.text, .value = value, .place = name.place, .order = ++records->let_count};
}

static void parse_field(struct parser *parser, struct record *record)
{
    struct slot field = parse_declarator(parser);
    if (td_table_find(&parser->scope->variables, field.name))
        REJECT(parser->records, field.place, "'%s' is already a variable", term_chars(field.name));
    record_declare(parser->records, record, field);
    if (td_take_if(parser, '=')) {
        field.value = parse_field_value(parser, field.name, field.type);
        record_assign(parser->records, record, field);
    }
}

static void parse_body(struct parser *parser, struct record *record)
{
    td_expect(parser, '{', "'{' or ';'");
    while (!td_take_if(parser, '}')) {
        if (parser->token.kind == TOKEN_DEFVAR) {
            td_parse_defvar(parser);
            continue;
        }
        if (td_take_if(parser, TOKEN_LET))
            record_assign(parser->records, record, td_parse_assignment(parser, record));
        else
            parse_field(parser, record);
        td_expect(parser, ';', "';'");
    }
}

void td_apply_lets(struct parser *parser, struct record *record)
{
    spend_steps(parser->records, parser->lets.count);
    for (uint32_t i = 0; i < parser->lets.count; i++)
        record_assign(parser->records, record, parser->lets.items[i]);
}

void td_parse_record(struct parser *parser, struct record *record)
{
    struct records *records = parser->records;
    struct scope scope;
    td_open_scope(parser, &scope, record);
    parser->record = record;
    for (bool more = td_take_if(parser, ':'); more; more = td_take_if(parser, ',')) {
        struct reference base = td_parse_reference(parser, &records->classes, "class");
        records->current = record->generic ? NULL : record;
        record_inherit(records, record, base);
        records->current = NULL;
    }
    td_apply_lets(parser, record);
    if (!td_take_if(parser, ';'))
        parse_body(parser, record);
    parser->record = NULL;
    td_close_scope(parser);
}
