/* Reading statements. Outside any multiclass or foreach, each takes effect as soon as it ends. */
#include "targets/records/expand.h"
#include "targets/records/parser.h"

static void parse_statement(struct parser *parser);

static void add_entry(struct parser *parser, struct entry entry)
{
    struct records *records = parser->records;
    entry_list *pending = parser->multiclass ? &parser->multiclass->generic->entries : NULL;
    if (parser->loop_body)
        SCRATCH_PUSH(records->context, *parser->loop_body, entry);
    else if (!entry.def)
        td_expand_entry(records, entry, (struct expansion){.output = pending, .final = !pending});
    else if (pending)
        SCRATCH_PUSH(records->context, *pending, entry);
    else
        record_complete(records, entry.def);
}

static void parse_block(struct parser *parser)
{
    struct scope scope;
    td_open_scope(parser, &scope, NULL);
    while (!td_take_if(parser, '}'))
        parse_statement(parser);
    td_close_scope(parser);
}

/* What follows `in`. */
static void parse_governed(struct parser *parser)
{
    td_nest(parser->records, td_expect(parser, TOKEN_IN, "'in'").place);
    if (td_take_if(parser, '{'))
        parse_block(parser);
    else
        parse_statement(parser);
    td_unnest(parser->records);
}

static bool mentions(struct records *records, struct term *term, struct term *variable)
{
    struct slot slot = {.name = variable->head.name, .value = variable};
    struct bindings bindings = {.table.slots = {&slot, 1, 1}};
    struct resolver resolver = td_resolver_new(records, &bindings);
    td_resolve(&resolver, term);
    return slot.result;
}

/* In a multiclass, a name that does not mention NAME starts with it. */
static struct term *prefix_name(struct parser *parser, place_id place, struct term *name)
{
    struct term *own_name = parser->multiclass ? parser->multiclass->generic->own_name : NULL;
    if (!own_name || mentions(parser->records, name, own_name))
        return name;
    return td_fold_concatenation(parser->records, place, own_name, name);
}

/* NULL for an anonymous def or defm. */
static struct term *parse_def_name(struct parser *parser)
{
    place_id place = parser->token.place;
    struct term *name = td_at_body(parser) ? NULL : td_parse_name(parser);
    if (!name || term_is(name, TERM_UNSET))
        return NULL;
    if (!term_is(name->head.type, TERM_STRING_TYPE))
        REJECT(parser->records, place, "a def's name must be a string, but is %s", term_brief(parser->records, name));
    return prefix_name(parser, place, name);
}

static void parse_def(struct parser *parser)
{
    struct records *records = parser->records;
    place_id place = td_take(parser).place;
    place = parser->token.kind == TOKEN_NAME ? parser->token.place : place;
    struct term *name = parse_def_name(parser);
    struct record *def = record_new(records, name ? name : td_provisional_name(records), place);
    def->anonymous = !name;
    td_parse_record(parser, def);
    add_entry(parser, (struct entry){.def = def});
}

static _Noreturn void reject_redefinition(struct records *records, struct token name, const struct record *earlier)
{
    const char *first = td_place_name(records, earlier->places.items[0]);
    const char *text = term_chars(name.text);
    if (term_text(records, first) == term_text(records, td_place_name(records, name.place)))
        REJECT(records, name.place, "'%s' is already defined, because this file is included twice", text);
    REJECT(records, name.place, "'%s' is already defined at %s", text, first);
}

/* Adds a class or a multiclass to its table. A class that has nothing in it yet was only declared. */
static struct record *parse_template_head(struct parser *parser, bool is_class)
{
    struct records *records = parser->records;
    struct table *table = is_class ? &records->classes : &records->multiclasses;
    struct token keyword = td_take(parser);
    if (parser->multiclass || parser->loop_body)
        REJECT(records, keyword.place, "a %s cannot be inside a multiclass or a foreach", term_chars(keyword.text));
    struct token name = td_expect(parser, TOKEN_NAME, "a name");
    const struct term *earlier = td_table_value(table, name.text);
    if (earlier) {
        struct record *record = earlier->head.record;
        if (!is_class || record->fields.slots.count || record->bases->head.count ||
            record->generic->parameters.slots.count)
            reject_redefinition(records, name, record);
        return record;
    }
    struct record *record = record_new_template(records, name.text, name.place, is_class ? ":" : "::");
    td_table_add(records, table, (struct slot){.name = name.text, .value = record->term});
    return record;
}

static void parse_class(struct parser *parser)
{
    struct record *class = parse_template_head(parser, true);
    struct scope scope;
    td_open_scope(parser, &scope, NULL);
    td_parse_parameters(parser, class);
    td_parse_record(parser, class);
    td_close_scope(parser);
}

/* Reads a multiclass with its arguments, and expands it under that name. */
static void parse_expansion(struct parser *parser, struct term *name, entry_list *output, bool is_defm)
{
    struct records *records = parser->records;
    struct reference reference = td_parse_reference(parser, &records->multiclasses, "multiclass");
    struct bindings bindings = reference_bind(records, reference, name);
    struct expansion expansion = {.bindings = &bindings,
                                  .output = output,
                                  .place = is_defm ? &reference.place : NULL,
                                  .final = !parser->multiclass && !parser->loop_body};
    td_expand_entries(records, reference.record->generic->entries, expansion);
}

static void parse_multiclass(struct parser *parser)
{
    struct record *multiclass = parse_template_head(parser, false);
    struct scope scope;
    td_open_scope(parser, &scope, NULL);
    parser->multiclass = multiclass;
    td_parse_parameters(parser, multiclass);
    bool inherits = td_take_if(parser, ':');
    for (bool more = inherits; more; more = td_take_if(parser, ','))
        parse_expansion(parser, multiclass->generic->own_name, &multiclass->generic->entries, false);
    if (!inherits || !td_take_if(parser, ';')) {
        td_expect(parser, '{', "'{'");
        if (parser->token.kind == '}')
            REJECT(parser->records, parser->token.place, "a multiclass's body cannot be empty");
        parse_block(parser);
    }
    parser->multiclass = NULL;
    td_close_scope(parser);
}

/* Gives every def among the entries the superclass or, if that is NULL, the enclosing lets. */
static void amend_entries(struct parser *parser, entry_list entries, const struct reference *base)
{
    for (uint32_t i = 0; i < entries.count; i++) {
        struct record *def = entries.items[i].def;
        if (!def)
            amend_entries(parser, entries.items[i].body, base);
        else if (base)
            record_inherit(parser->records, def, *base);
        else
            td_apply_lets(parser, def);
    }
}

static void parse_defm(struct parser *parser)
{
    struct records *records = parser->records;
    place_id place = td_take(parser).place;
    struct term *name = parse_def_name(parser);
    name = name ? name : prefix_name(parser, place, td_provisional_name(records));
    td_expect(parser, ':', "':' and a multiclass");
    entry_list entries = {0};
    bool more;
    do {
        parse_expansion(parser, name, &entries, true);
        more = td_take_if(parser, ',');
    } while (more && !td_table_find(&records->classes, parser->token.text));
    for (; more; more = td_take_if(parser, ',')) {
        struct reference base = td_parse_reference(parser, &records->classes, "class");
        amend_entries(parser, entries, &base);
    }
    amend_entries(parser, entries, NULL);
    for (uint32_t i = 0; i < entries.count; i++)
        add_entry(parser, entries.items[i]);
    td_expect(parser, ';', "',' or ';'");
}

static void parse_let(struct parser *parser)
{
    uint32_t outer_count = parser->lets.count;
    td_take(parser);
    do {
        struct slot assignment = td_parse_assignment(parser, NULL);
        SCRATCH_PUSH(parser->records->context, parser->lets, assignment);
    } while (td_take_if(parser, ','));
    parse_governed(parser);
    parser->lets.count = outer_count;
}

static int64_t range_bound(struct records *records, place_id place, const struct term *bound)
{
    if (!term_is(bound, TERM_NUMBER))
        REJECT(records, place, "expected a list or a known integer, but found %s", term_brief(records, bound));
    if (bound->head.number < 0)
        REJECT(records, place, "a range cannot be negative");
    return bound->head.number;
}

/* Reads the rest of `first`, `first...last` or `first-last`, and adds its numbers. */
static void parse_range(struct parser *parser, place_id place, const struct term *start, term_list *numbers)
{
    struct records *records = parser->records;
    int64_t first = range_bound(records, place, start);
    int64_t last = first;
    if (td_take_if(parser, TOKEN_ELLIPSIS) || td_take_if(parser, '-'))
        last = range_bound(records, place, td_parse_value(parser, NULL));
    else if (parser->token.kind == TOKEN_NUMBER) /* the hyphen of `1-4` was read as a sign */
        last = range_bound(records, place, term_int(records, (int64_t)(0 - (uint64_t)td_take(parser).number)));
    uint64_t count = (uint64_t)(first < last ? last - first : first - last) + 1;
    afford_nodes(records, place, numbers->count + count);
    afford_bytes(records, count * sizeof(struct term));
    ARENA_RESERVE(records->context, &records->context->scratch, *numbers, (size_t)count);
    for (int64_t i = 0; i < (int64_t)count; i++)
        numbers->items[numbers->count++] = term_int(records, first < last ? first + i : first - i);
}

static struct term *parse_loop_list(struct parser *parser)
{
    struct records *records = parser->records;
    bool braced = td_take_if(parser, '{');
    term_list numbers = {0};
    do {
        place_id place = parser->token.place;
        struct term *value = td_parse_value(parser, NULL);
        if (!braced && term_is(value->head.type, TERM_LIST_TYPE))
            return value;
        parse_range(parser, place, value, &numbers);
    } while (braced && td_take_if(parser, ','));
    if (braced)
        td_expect(parser, '}', "',' or '}'");
    return term_list_of(records, td_list_type(records, records->terms.int_type), numbers.items, numbers.count);
}

static void parse_foreach(struct parser *parser)
{
    struct entry loop = {.place = td_take(parser).place};
    struct term *name = td_expect(parser, TOKEN_NAME, "a variable's name").text;
    td_expect(parser, '=', "'='");
    loop.list = parse_loop_list(parser);
    loop.variable = term_variable(parser->records, name, loop.list->head.type->items[0]);
    entry_list *outer_body = parser->loop_body;
    struct scope scope;
    td_open_scope(parser, &scope, NULL);
    td_bind_variable(parser, name, loop.variable);
    parser->loop_body = &loop.body;
    parse_governed(parser);
    parser->loop_body = outer_body;
    td_close_scope(parser);
    parser->records->budget.place = loop.place;
    if (!outer_body)
        afford_nodes(parser->records, loop.place, td_least_nodes(loop));
    add_entry(parser, loop);
}

static void parse_statement(struct parser *parser)
{
    parser->records->budget.place = parser->token.place;
    switch (parser->token.kind) {
    case TOKEN_CLASS: parse_class(parser); break;
    case TOKEN_DEF: parse_def(parser); break;
    case TOKEN_DEFM: parse_defm(parser); break;
    case TOKEN_DEFVAR: td_parse_defvar(parser); break;
    case TOKEN_FOREACH: parse_foreach(parser); break;
    case TOKEN_LET: parse_let(parser); break;
    case TOKEN_MULTICLASS: parse_multiclass(parser); break;
    default: td_reject_token(parser, "class, def, defm, defvar, foreach, include, let or multiclass");
    }
}

struct records *records_new(lgl_context *context, const struct embedded_file *library)
{
    struct records *records = SCRATCH(context, struct records, 1);
    *records = (struct records){.context = context, .library = library, .budget = budget_new(context)};
    term_pool_init(records);
    return records;
}

void records_parse(struct records *records, struct source *source)
{
    struct parser parser = {.records = records, .lexer = {.records = records, .cursor = {source, source->text}}};
    budget_allow_source(&records->budget, source);
    td_take(&parser);
    while (parser.token.kind != TOKEN_END)
        parse_statement(&parser);
}
