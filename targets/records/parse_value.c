/* Reading types and values. */
#include "targets/records/parser.h"

#include <string.h>

static struct term *parse_expression(struct parser *parser, struct term *expected, bool in_name);

static struct record *parse_template_name(struct parser *parser, const struct table *table, const char *noun)
{
    if (parser->token.kind != TOKEN_NAME)
        td_reject_token(parser, scratch_format(parser->records->context, "the name of a %s", noun));
    const struct term *found = td_table_value(table, parser->token.text);
    if (!found)
        REJECT(parser->records, parser->token.place, "unknown %s '%s'", noun, term_chars(parser->token.text));
    td_take(parser);
    return found->head.record;
}

struct term *td_parse_type(struct parser *parser)
{
    struct records *records = parser->records;
    if (td_take_if(parser, TOKEN_BIT))
        return records->terms.bit_type;
    if (td_take_if(parser, TOKEN_INT))
        return records->terms.int_type;
    if (td_take_if(parser, TOKEN_STRING_TYPE))
        return records->terms.string_type;
    if (td_take_if(parser, TOKEN_DAG))
        return records->terms.dag_type;
    if (parser->token.kind == TOKEN_NAME)
        return td_class_type(records, parse_template_name(parser, &records->classes, "class"));
    td_nest(records, td_expect(parser, TOKEN_LIST, "a type").place);
    td_expect(parser, '<', "'<' after 'list'");
    struct term *element = td_parse_type(parser);
    td_expect(parser, '>', "'>'");
    td_unnest(records);
    return td_list_type(records, element);
}

/* Reads an argument's `name =`, if it has one. Returns its parameter, and adds its key to the arguments. */
static const struct slot *parse_argument_key(struct parser *parser, const struct record *owner, term_list *arguments)
{
    struct records *records = parser->records;
    const struct table *parameters = &owner->generic->parameters;
    place_id place = parser->token.place;
    uint32_t position = arguments->count / 2;
    if (parser->token.kind == TOKEN_NAME && td_peek(parser) == '=') {
        const struct term *name = td_take(parser).text;
        const struct slot *parameter = td_table_find(parameters, td_qualified_name(records, owner, name));
        if (!parameter)
            REJECT(records, place, "'%s' has no template argument '%s'", term_chars(owner->name), term_chars(name));
        td_take(parser);
        SCRATCH_PUSH(records->context, *arguments, parameter->name);
        return parameter;
    }
    if (position >= parameters->slots.count)
        REJECT(records, place, "too many template arguments: '%s' takes %u", term_chars(owner->name),
               parameters->slots.count);
    if (position && term_is(arguments->items[arguments->count - 2], TERM_STRING))
        REJECT(records, place, "an argument without a name cannot follow one with a name");
    SCRATCH_PUSH(records->context, *arguments, term_int(records, position));
    return &parameters->slots.items[position];
}

static void parse_argument(struct parser *parser, const struct record *owner, term_list *arguments, bool *given)
{
    struct records *records = parser->records;
    const struct slot *parameter = parse_argument_key(parser, owner, arguments);
    struct slot argument = *parameter;
    argument.place = parser->token.place;
    bool *is_given = &given[parameter - owner->generic->parameters.slots.items];
    if (*is_given)
        REJECT(records, argument.place, "template argument '%s' is given twice", term_chars(argument.name));
    *is_given = true;
    td_field_update(records, &argument, td_parse_value(parser, argument.type));
    if (term_is(argument.value, TERM_UNSET) && term_is(arguments->items[arguments->count - 1], TERM_STRING))
        REJECT(records, argument.place, "an argument with a name cannot be unset");
    SCRATCH_PUSH(records->context, *arguments, argument.value);
}

static bool holds_unset(struct records *records, const struct term *value)
{
    spend_steps(records, 1);
    for (uint32_t i = 0; term_is(value, TERM_LIST) && i < value->head.count; i++)
        if (holds_unset(records, value->items[i]))
            return true;
    return term_is(value, TERM_UNSET);
}

struct reference td_parse_reference(struct parser *parser, const struct table *table, const char *noun)
{
    struct records *records = parser->records;
    place_id place = parser->token.place;
    struct record *owner = parse_template_name(parser, table, noun);
    const struct table *parameters = &owner->generic->parameters;
    bool *given = SCRATCH_ZEROED(records->context, bool, parameters->slots.count);
    term_list arguments = {0};
    if (td_take_if(parser, '<') && !td_take_if(parser, '>')) {
        do
            parse_argument(parser, owner, &arguments, given);
        while (td_take_if(parser, ','));
        td_expect(parser, '>', "',' or '>'");
    }
    for (uint32_t i = 0; i < parameters->slots.count; i++)
        if (!given[i] && holds_unset(records, parameters->slots.items[i].value))
            REJECT(records, place, "template argument '%s' needs a value", term_chars(parameters->slots.items[i].name));
    return (struct reference){owner, arguments.items, arguments.count, place};
}

static struct term *parse_instance(struct parser *parser)
{
    struct records *records = parser->records;
    td_nest(records, parser->token.place);
    struct reference class = td_parse_reference(parser, &records->classes, "class");
    td_unnest(records);
    struct head head = {.kind = TERM_INSTANCE,
                        .count = class.count,
                        .type = td_class_type(records, class.record),
                        .record = class.record,
                        .place = class.place};
    return td_fold(records, head, class.arguments);
}

static struct term *find_local(struct parser *parser, struct term *name)
{
    for (const struct scope *scope = parser->scope; scope; scope = scope->outer) {
        struct term *value = td_table_value(&scope->variables, name);
        if (value)
            return value;
        const struct slot *field = scope->record ? td_table_find(&scope->record->fields, name) : NULL;
        if (field)
            return term_variable(parser->records, name, field->type);
    }
    return NULL;
}

/* What to call a name that is missing: "type" where a Type is expected, and so for any class that is a plain word. */
static const char *noun_for(struct records *records, const struct term *expected)
{
    const char *class = term_is(expected, TERM_RECORD_TYPE) ? term_brief(records, expected) : "";
    if (class[0] < 'A' || class[0] > 'Z' || !class[1] || class[1 + strspn(class + 1, "abcdefghijklmnopqrstuvwxyz")])
        return "name";
    return scratch_format(records->context, "%c%s", class[0] - 'A' + 'a', class + 1);
}

static struct term *parse_word(struct parser *parser, const struct term *expected, bool in_name)
{
    struct records *records = parser->records;
    struct token word = td_take(parser);
    struct term *value = find_local(parser, word.text);
    if (value || in_name)
        return value ? value : word.text;
    value = td_table_value(&records->defs, word.text);
    value = value ? value : td_table_value(&records->globals, word.text);
    if (value)
        return value;
    const struct record *def = parser->record;
    if (!def || def->generic || parser->multiclass || def->name != word.text)
        REJECT(records, word.place, "unknown %s '%s'%s%s", noun_for(records, expected), term_chars(word.text),
               parser->field ? " in " : "", parser->field ? term_chars(parser->field) : "");
    /* A def may mention itself. The cast waits until it exists. */
    return term_new(records, (struct head){.kind = TERM_CAST, .count = 1, .type = def->bases, .place = word.place},
                    &word.text);
}

static struct term *parse_strings(struct parser *parser)
{
    struct term *string = td_take(parser).text;
    while (parser->token.kind == TOKEN_STRING) {
        struct token next = td_take(parser);
        string = td_fold_concatenation(parser->records, next.place, string, next.text);
    }
    return string;
}

static void check_elements(struct records *records, place_id place, const struct term *type, const struct term *wanted)
{
    if (type && wanted && !td_is_convertible(records, type, wanted))
        REJECT(records, place, "expected a list of %s, but this is a list of %s", term_brief(records, wanted),
               term_brief(records, type));
}

static struct term *parse_list(struct parser *parser, struct term *expected)
{
    struct records *records = parser->records;
    place_id place = td_take(parser).place;
    if (expected && !term_is(expected, TERM_LIST_TYPE))
        REJECT(records, place, "expected a value of type %s, but this is a list", term_brief(records, expected));
    struct term *wanted = expected ? expected->items[0] : NULL;
    struct term *type = NULL;
    term_list items = {0};
    for (bool more = true; more && parser->token.kind != ']'; more = td_take_if(parser, ',')) {
        place_id item_place = parser->token.place;
        struct term *item = td_parse_value(parser, wanted);
        type = td_unify(parser, item_place, type, item->head.type);
        SCRATCH_PUSH(records->context, items, item);
    }
    td_expect(parser, ']', "',' or ']'");
    if (td_take_if(parser, '<')) {
        struct term *stated = td_parse_type(parser);
        td_expect(parser, '>', "'>'");
        check_elements(records, place, type, stated);
        type = stated;
    }
    check_elements(records, place, type, wanted);
    if (!type && !wanted)
        REJECT(records, place, "the type of this list is unknown; state it, as in []<int>");
    return term_list_of(records, type ? td_list_type(records, type) : expected, items.items, items.count);
}

/* `value`, `value:$name` or `$name`. */
static void parse_dag_item(struct parser *parser, term_list *items)
{
    struct records *records = parser->records;
    bool is_bare_name = parser->token.kind == TOKEN_DAG_NAME;
    if (parser->token.binary)
        td_reject_feature(records, parser->token.place, "a binary literal in a dag, which has type 'bits',");
    struct term *value = is_bare_name ? records->terms.unset : td_parse_value(parser, NULL);
    struct term *name = records->terms.unset;
    if (is_bare_name || td_take_if(parser, ':'))
        name = td_expect(parser, TOKEN_DAG_NAME, "a name such as $x").text;
    SCRATCH_PUSH(records->context, *items, value);
    SCRATCH_PUSH(records->context, *items, name);
}

static struct term *parse_dag(struct parser *parser)
{
    td_take(parser);
    int first = parser->token.kind;
    if (first != TOKEN_NAME && first != '?' && first != '[' &&
        !(first == TOKEN_OPERATOR && parser->token.number == TERM_CAST))
        td_reject_token(parser, "a dag's operator");
    term_list items = {0};
    parse_dag_item(parser, &items);
    for (bool more = parser->token.kind != ')'; more; more = td_take_if(parser, ','))
        parse_dag_item(parser, &items);
    td_expect(parser, ')', "',' or ')'");
    struct head head = {.kind = TERM_DAG, .count = items.count, .type = parser->records->terms.dag_type};
    return term_new(parser->records, head, items.items);
}

static struct term *parse_nested(struct parser *parser, struct term *expected)
{
    int kind = parser->token.kind;
    td_nest(parser->records, parser->token.place);
    struct term *value;
    if (kind == TOKEN_OPERATOR)
        value = td_parse_operator(parser, expected);
    else
        value = kind == '[' ? parse_list(parser, expected) : parse_dag(parser);
    td_unnest(parser->records);
    return value;
}

static struct term *parse_primary(struct parser *parser, struct term *expected, bool in_name)
{
    struct records *records = parser->records;
    switch (parser->token.kind) {
    case TOKEN_NUMBER: return term_int(records, td_take(parser).number);
    case TOKEN_TRUE:
    case TOKEN_FALSE: return term_int(records, td_take(parser).kind == TOKEN_TRUE);
    case TOKEN_STRING: return parse_strings(parser);
    case TOKEN_NAME: return td_peek(parser) == '<' ? parse_instance(parser) : parse_word(parser, expected, in_name);
    case TOKEN_OPERATOR:
    case '[':
    case '(': return parse_nested(parser, expected);
    case '{': td_reject_feature(records, parser->token.place, "a 'bits' value");
    default: td_expect(parser, '?', "a value"); return records->terms.unset;
    }
}

static struct term *parse_field_access(struct parser *parser, struct term *owner)
{
    struct records *records = parser->records;
    struct token name = td_expect(parser, TOKEN_NAME, "a field's name after '.'");
    struct term *type = td_field_type(owner, name.text);
    if (!type)
        REJECT(records, name.place, "%s has no field '%s'", term_brief(records, owner), term_chars(name.text));
    struct head head = {.kind = TERM_FIELD, .count = 1, .type = type, .name = name.text, .place = name.place};
    return td_fold(records, head, &owner);
}

static struct term *pasteable(struct records *records, place_id place, struct term *value)
{
    struct head head = {.kind = TERM_CAST, .count = 1, .type = records->terms.string_type, .place = place};
    value = td_fold(records, head, &value);
    if (!value->head.type)
        REJECT(records, place, "'#' cannot paste an unset value");
    return value;
}

static struct term *parse_paste(struct parser *parser, struct term *left, struct term *expected)
{
    struct records *records = parser->records;
    place_id place = td_take(parser).place;
    bool is_list = term_is(left->head.type, TERM_LIST_TYPE);
    left = is_list ? left : pasteable(records, place, left);
    if (td_at_body(parser))
        return left;
    td_nest(records, place);
    struct term *right =
        is_list ? td_parse_value(parser, expected) : pasteable(records, place, parse_expression(parser, NULL, true));
    td_unnest(records);
    if (is_list && !term_is(right->head.type, TERM_LIST_TYPE))
        REJECT(records, place, "'#' can paste only a list to a list");
    return td_fold_concatenation(records, place, left, right);
}

static struct term *parse_expression(struct parser *parser, struct term *expected, bool in_name)
{
    struct term *value = parse_primary(parser, expected, in_name);
    for (;;) {
        if (td_take_if(parser, '.'))
            value = parse_field_access(parser, value);
        else if (parser->token.kind == '#')
            value = parse_paste(parser, value, expected);
        else if (parser->token.kind == '[')
            td_reject_feature(parser->records, parser->token.place, "a list index or slice");
        else if (parser->token.kind == '{' && !in_name)
            td_reject_feature(parser->records, parser->token.place, "a bit range");
        else
            return value;
    }
}

struct term *td_parse_value(struct parser *parser, struct term *expected)
{
    return parse_expression(parser, expected, false);
}

struct term *td_parse_name(struct parser *parser)
{
    return parse_expression(parser, parser->records->terms.string_type, true);
}
