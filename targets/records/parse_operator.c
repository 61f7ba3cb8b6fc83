/* Reading the `!` operators, and working out their types. Each reader fills in the head that it is given. */
#include "targets/records/parser.h"

static _Noreturn void reject_operand(struct parser *parser, place_id place, const struct head *head, const char *wanted,
                                     const struct term *value)
{
    REJECT(parser->records, place, "!%s needs %s, but has %s", td_operator_name(head->kind), wanted,
           term_brief(parser->records, value));
}

static void add_operand(struct parser *parser, term_list *operands, struct term *operand)
{
    SCRATCH_PUSH(parser->records->context, *operands, operand);
}

static void parse_unary(struct parser *parser, struct head *head, term_list *operands)
{
    place_id place = parser->token.place;
    struct term *value = td_parse_value(parser, NULL);
    struct term *type = value->head.type;
    bool is_list = term_is(type, TERM_LIST_TYPE);
    add_operand(parser, operands, value);
    if (head->kind == TERM_HEAD || head->kind == TERM_TAIL) {
        if (!is_list)
            reject_operand(parser, place, head, "a list", value);
        head->type = head->kind == TERM_HEAD ? type->items[0] : type;
    } else if (head->kind != TERM_CAST) {
        if (head->kind != TERM_NOT && !is_list && !term_is(type, TERM_STRING_TYPE) && !term_is(type, TERM_DAG_TYPE))
            reject_operand(parser, place, head, "a list, a string or a dag", value);
        head->type = parser->records->terms.int_type;
    }
}

static void parse_arm(struct parser *parser, struct head *head, term_list *operands, struct term *expected)
{
    place_id place = parser->token.place;
    struct term *arm = td_parse_value(parser, expected);
    head->type = td_unify(parser, place, head->type, arm->head.type);
    add_operand(parser, operands, arm);
}

static void parse_if(struct parser *parser, struct head *head, term_list *operands, struct term *expected)
{
    add_operand(parser, operands, td_parse_value(parser, NULL));
    for (int i = 0; i < 2; i++) {
        td_expect(parser, ',', "',' and the next operand of !if");
        parse_arm(parser, head, operands, expected);
    }
}

static void parse_cond(struct parser *parser, struct head *head, term_list *operands, struct term *expected)
{
    do {
        add_operand(parser, operands, td_parse_value(parser, NULL));
        td_expect(parser, ':', "':' after a condition");
        parse_arm(parser, head, operands, expected);
    } while (td_take_if(parser, ',') && parser->token.kind != ')');
}

/* The variable of a !foreach or a !filter gets a name that nothing else has, so no substitution can capture it. */
static struct term *parse_loop_body(struct parser *parser, struct head *head, struct term *name, struct term *type,
                                    struct term *expected)
{
    struct records *records = parser->records;
    struct head unique = {.kind = TERM_VARIABLE, .name = name, .place = head->place};
    head->name = term_new(records, unique, NULL);
    struct scope scope;
    td_open_scope(parser, &scope, NULL);
    scope.iterates = true;
    td_bind_variable(parser, name, term_variable(records, head->name, type));
    struct term *body = td_parse_value(parser, expected);
    td_close_scope(parser);
    return body;
}

static struct term *parse_loop_variable(struct parser *parser)
{
    struct token name = td_expect(parser, TOKEN_NAME, "a variable's name");
    bool is_taken = parser->record && td_table_find(&parser->record->fields, name.text);
    for (const struct scope *scope = parser->scope; scope && scope->iterates; scope = scope->outer)
        is_taken = is_taken || td_table_find(&scope->variables, name.text);
    if (is_taken)
        REJECT(parser->records, name.place, "'%s' is already defined", term_chars(name.text));
    return name.text;
}

static void parse_loop(struct parser *parser, struct head *head, term_list *operands, struct term *expected)
{
    struct records *records = parser->records;
    struct term *name = parse_loop_variable(parser);
    td_expect(parser, ',', "','");
    place_id place = parser->token.place;
    struct term *over = td_parse_value(parser, NULL);
    bool maps = head->kind == TERM_FOREACH;
    bool is_list = term_is(over->head.type, TERM_LIST_TYPE);
    if (!is_list && !(maps && term_is(over->head.type, TERM_DAG_TYPE)))
        reject_operand(parser, place, head, maps ? "a list or a dag" : "a list", over);
    if (expected && expected->head.kind != over->head.type->head.kind)
        td_unify(parser, head->place, expected, over->head.type);
    td_expect(parser, ',', "','");
    place = parser->token.place;
    struct term *body = parse_loop_body(parser, head, name, is_list ? over->head.type->items[0] : over->head.type,
                                        maps && is_list && expected ? expected->items[0] : NULL);
    if (maps && is_list && !body->head.type)
        reject_operand(parser, place, head, "a value with a type", body);
    head->type = maps && is_list ? td_list_type(records, body->head.type) : over->head.type;
    add_operand(parser, operands, over);
    add_operand(parser, operands, body);
}

static bool is_comparison(enum term_kind kind)
{
    return kind >= TERM_EQ && kind <= TERM_GE;
}

static void check_binary_operand(struct parser *parser, place_id place, const struct head *head,
                                 const struct term *value)
{
    const struct term *type = value->head.type;
    bool is_ordered = is_numeric(type) || term_is(type, TERM_STRING_TYPE);
    if (head->kind == TERM_LISTCONCAT) {
        if (!term_is(type, TERM_LIST_TYPE))
            reject_operand(parser, place, head, "a list", value);
    } else if (head->kind == TERM_STRCONCAT) {
        if (!term_is(type, TERM_STRING_TYPE))
            reject_operand(parser, place, head, "a string", value);
    } else if (head->kind == TERM_EQ || head->kind == TERM_NE) {
        if (!is_ordered && !term_is(type, TERM_RECORD_TYPE))
            reject_operand(parser, place, head, "a bit, an int, a string or a record", value);
    } else if (is_comparison(head->kind)) {
        if (!is_ordered)
            reject_operand(parser, place, head, "a bit, an int or a string", value);
    } else if (!is_numeric(type)) {
        reject_operand(parser, place, head, "an int", value);
    }
}

/* Those that take more than two operands group them from the right. */
static void parse_binary(struct parser *parser, struct head *head, term_list *operands, struct term *expected)
{
    struct records *records = parser->records;
    enum term_kind kind = head->kind;
    struct term *type = kind == TERM_STRCONCAT ? records->terms.string_type : NULL;
    if (kind == TERM_LISTCONCAT)
        type = expected;
    do {
        place_id place = parser->token.place;
        struct term *value = td_parse_value(parser, type);
        check_binary_operand(parser, place, head, value);
        type = td_unify(parser, place, type, value->head.type);
        add_operand(parser, operands, value);
    } while (td_take_if(parser, ','));
    bool takes_two = is_comparison(kind) || kind == TERM_SUB || kind == TERM_DIV || kind == TERM_SHL;
    if (operands->count < 2 || (takes_two && operands->count > 2))
        REJECT(records, head->place, "!%s takes two%s operands", td_operator_name(kind), takes_two ? "" : " or more");
    if (is_comparison(kind))
        head->type = records->terms.bit_type;
    else
        head->type = is_numeric(type) ? records->terms.int_type : type;
    td_unify(parser, head->place, expected, head->type);
    for (head->count = 2; operands->count > 2; operands->count--) {
        struct term **last_two = &operands->items[operands->count - 2];
        last_two[0] = td_fold(records, *head, last_two);
    }
}

struct term *td_parse_operator(struct parser *parser, struct term *expected)
{
    struct token token = td_take(parser);
    struct head head = {.kind = (enum term_kind)token.number, .place = token.place};
    term_list operands = {0};
    if (head.kind == TERM_CAST) {
        td_expect(parser, '<', "'<' and a type after !cast");
        head.type = td_parse_type(parser);
        td_expect(parser, '>', "'>'");
    }
    td_expect(parser, '(', "'(' after the operator");
    if (head.kind == TERM_IF)
        parse_if(parser, &head, &operands, expected);
    else if (head.kind == TERM_COND)
        parse_cond(parser, &head, &operands, expected);
    else if (head.kind == TERM_FOREACH || head.kind == TERM_FILTER)
        parse_loop(parser, &head, &operands, expected);
    else if (head.kind >= TERM_LISTCONCAT)
        parse_binary(parser, &head, &operands, expected);
    else
        parse_unary(parser, &head, &operands);
    td_expect(parser, ')', "')'");
    if (!head.type)
        REJECT(parser->records, head.place, "!%s has no type, since all its values are unset",
               td_operator_name(head.kind));
    head.count = operands.count;
    return td_fold(parser->records, head, operands.items);
}
