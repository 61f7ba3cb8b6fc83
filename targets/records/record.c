/* Building records: fields, inheritance, and copies with arguments put in. */
#include "targets/records/evaluate.h"
#include "targets/records/typing.h"

struct record *record_new(struct records *records, struct term *name, place_id place)
{
    spend_node(records, place);
    struct record *record = SCRATCH_ZEROED(records->context, struct record, 1);
    record->name = name;
    record->term = term_new(records, (struct head){.kind = TERM_RECORD, .record = record}, NULL);
    record->bases = term_new(records, (struct head){.kind = TERM_RECORD_TYPE}, NULL);
    SCRATCH_PUSH(records->context, record->places, place);
    return record;
}

struct record *record_new_template(struct records *records, struct term *name, place_id place, const char *separator)
{
    struct record *record = record_new(records, name, place);
    record->generic = SCRATCH_ZEROED(records->context, struct generic, 1);
    record->generic->separator = separator;
    struct term *own_name = td_qualified_name(records, record, term_text(records, "NAME"));
    record->generic->own_name = term_variable(records, own_name, records->terms.string_type);
    return record;
}

struct term *td_provisional_name(struct records *records)
{
    struct term *name =
        term_text(records, scratch_format(records->context, "anonymous_%u", records->anonymous_count++));
    return term_new(records, (struct head){.kind = TERM_OWN_NAME, .type = name->head.type, .name = name}, NULL);
}

struct term *td_qualified_name(struct records *records, const struct record *owner, const struct term *name)
{
    return term_text(records, scratch_format(records->context, "%s%s%s", term_chars(owner->name),
                                             owner->generic->separator, term_chars(name)));
}

void td_field_update(struct records *records, struct slot *field, struct term *value)
{
    struct term *converted = td_convert(records, field->place, value, field->type);
    if (!converted)
        REJECT(records, field->place, "'%s' has type %s, but %s has type %s", term_chars(field->name),
               term_brief(records, field->type), term_brief(records, value), term_brief(records, value->head.type));
    field->value = converted;
}

void record_assign(struct records *records, struct record *record, struct slot assignment)
{
    const char *name = term_chars(assignment.name);
    struct slot *field = td_table_find(&record->fields, assignment.name);
    if (!field)
        REJECT(records, assignment.place, "'%s' has no field '%s'", term_brief(records, record->term), name);
    if (term_is(assignment.value, TERM_VARIABLE) && assignment.value->head.name == assignment.name)
        REJECT(records, assignment.place, "cycle among fields: %s -> %s", name, name);
    field->place = assignment.place;
    field->order = assignment.order;
    td_field_update(records, field, assignment.value);
}

void record_declare(struct records *records, struct record *record, struct slot field)
{
    if (td_table_find(&record->fields, field.name))
        record_assign(records, record, field);
    else
        td_table_add(records, &record->fields, field);
}

static void copy_fields(struct records *records, struct record *to, const struct record *from)
{
    afford_bytes(records, from->fields.slots.count * sizeof(struct slot));
    ARENA_RESERVE(records->context, &records->context->scratch, to->fields.slots, from->fields.slots.count);
    for (uint32_t i = 0; i < from->fields.slots.count; i++)
        record_declare(records, to, from->fields.slots.items[i]);
}

static void substitute(struct records *records, struct record *record, const struct bindings *bindings)
{
    struct resolver resolver = td_resolver_new(records, bindings);
    record->name = td_resolve(&resolver, record->name);
    for (uint32_t i = 0; i < record->fields.slots.count; i++) {
        struct slot *field = &record->fields.slots.items[i];
        struct term *value = td_resolve(&resolver, field->value);
        if (value != field->value)
            td_field_update(records, field, value);
    }
}

struct bindings reference_bind(struct records *records, struct reference reference, struct term *name)
{
    const struct generic *generic = reference.record->generic;
    struct bindings bindings = {0};
    ARENA_RESERVE(records->context, &records->context->scratch, bindings.table.slots,
                  generic->parameters.slots.count + 1);
    for (uint32_t i = 0; i < generic->parameters.slots.count; i++)
        td_table_add(records, &bindings.table, generic->parameters.slots.items[i]);
    for (uint32_t i = 0; i < reference.count; i += 2) {
        const struct term *key = reference.arguments[i];
        struct slot *slot = term_is(key, TERM_NUMBER) ? &bindings.table.slots.items[key->head.number]
                                                      : td_table_find(&bindings.table, key);
        slot->value = reference.arguments[i + 1];
    }
    if (name)
        td_table_add(records, &bindings.table, (struct slot){.name = generic->own_name->head.name, .value = name});
    return bindings;
}

static void add_base(struct records *records, struct record *record, const struct record *base)
{
    struct head head = record->bases->head;
    struct term **bases = SCRATCH(records->context, struct term *, head.count + 1);
    for (uint32_t i = 0; i < head.count; i++)
        bases[i] = record->bases->items[i];
    bases[head.count++] = base->term;
    record->bases = term_new(records, head, bases);
}

static void inherit_as(struct records *records, struct record *record, struct reference base, struct term *name)
{
    struct bindings bindings = reference_bind(records, base, name);
    copy_fields(records, record, base.record);
    substitute(records, record, &bindings);
    add_base(records, record, base.record);
}

void record_inherit(struct records *records, struct record *record, struct reference base)
{
    const char *name = term_chars(base.record->name);
    base.record->has_subclasses = true;
    if (record->has_subclasses &&
        td_is_subtype(records, td_class_type(records, base.record), td_class_type(records, record)))
        REJECT(records, base.place, "class '%s' cannot inherit from itself", term_chars(record->name));
    if (td_is_subtype(records, record->bases, td_class_type(records, base.record)))
        REJECT(records, base.place, "'%s' is already a superclass", name);
    inherit_as(records, record, base, record->generic ? record->generic->own_name : record->name);
}

struct term *record_instantiate(struct records *records, struct head head, struct term *const *arguments)
{
    struct reference class = {head.record, arguments, head.count, head.place};
    head.place = 0;
    struct term *key = term_new(records, head, arguments);
    struct term *known = td_table_value(&records->instances, key);
    if (known)
        return known;
    td_nest(records, class.place);
    struct record *def = record_new(records, td_provisional_name(records), class.place);
    def->anonymous = def->is_instance = true;
    inherit_as(records, def, class, NULL);
    record_complete(records, def);
    td_table_add(records, &records->instances, (struct slot){.name = key, .value = def->term});
    td_unnest(records);
    return def->term;
}

struct record *record_specialize(struct records *records, const struct record *def, const struct bindings *bindings,
                                 const place_id *place)
{
    struct record *copy = record_new(records, def->name, def->places.items[0]);
    for (uint32_t i = 1; i < def->places.count; i++)
        SCRATCH_PUSH(records->context, copy->places, def->places.items[i]);
    if (place)
        SCRATCH_PUSH(records->context, copy->places, *place);
    copy->bases = def->bases;
    copy->anonymous = def->anonymous;
    copy_fields(records, copy, def);
    records->current = copy;
    substitute(records, copy, bindings);
    records->current = NULL;
    return copy;
}
