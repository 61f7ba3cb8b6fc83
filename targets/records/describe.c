/* From a description's Target def to a target. A description may define its own class Target, so nothing here takes
 * a field's type on trust, and a field that is missing or unset keeps target_new's value. */
#include "targets/records/describe.h"

#include "dag/text/words.h"
#include "targets/model/abi.h"
#include "targets/model/fields.h"
#include "targets/model/operations.h"
#include "targets/records/typing.h"

#include <stdlib.h>
#include <string.h>

/* A value within one of the Target def's fields, which takes the blame for it. */
struct setting {
    struct records *records;
    const struct slot *field;
    const struct term *value; /* NULL if there is none */
};

static struct setting setting_of(struct records *records, const struct record *def, const char *name)
{
    const struct slot *field = td_table_find(&def->fields, term_text(records, name));
    return (struct setting){records, field, field && !term_is(field->value, TERM_UNSET) ? field->value : NULL};
}

/* Whether its last `let` comes after the other's in the text. */
static bool is_set_later(struct setting setting, struct setting other)
{
    return setting.value && other.value && setting.field->order > other.field->order;
}

static _Noreturn void reject_setting(struct setting setting, const char *wanted)
{
    REJECT(setting.records, setting.field->place, "%s needs %s, but has %s", term_chars(setting.field->name), wanted,
           term_brief(setting.records, setting.value));
}

static const struct term *value_of(struct setting setting, enum term_kind kind, const char *wanted)
{
    if (!term_is(setting.value, kind))
        reject_setting(setting, wanted);
    return setting.value;
}

static struct setting member(struct setting owner, const char *name)
{
    const struct record *def = value_of(owner, TERM_RECORD, "a def")->head.record;
    const struct term *value = td_table_value(&def->fields, term_text(owner.records, name));
    if (!value)
        reject_setting(owner, scratch_format(owner.records->context, "a def with the field %s", name));
    return (struct setting){owner.records, owner.field, value};
}

static uint32_t length_of(struct setting list)
{
    return list.value ? value_of(list, TERM_LIST, "a list")->head.count : 0;
}

static struct setting element(struct setting list, uint32_t i)
{
    spend_steps(list.records, 1);
    return (struct setting){list.records, list.field, list.value->items[i]};
}

static const char *string_of(struct setting setting)
{
    return term_chars(value_of(setting, TERM_STRING, "a string"));
}

/* NULL for a string that is missing or empty. */
static const char *optional_string(struct setting setting)
{
    return setting.value && *string_of(setting) ? string_of(setting) : NULL;
}

static uint32_t number_of(struct setting setting)
{
    int64_t number = value_of(setting, TERM_NUMBER, "a number")->head.number;
    if (number < 0 || number > UINT32_MAX)
        reject_setting(setting, "a number from 0 to 2^32 - 1");
    return (uint32_t)number;
}

static uint32_t place_among(struct setting setting, const char *word, struct words words, const char *wanted)
{
    for (uint32_t i = 0; i < words.count; i++)
        if (words.words[i] && !strcmp(word, words.words[i]))
            return i;
    struct text all = {.context = setting.records->context};
    text_add(&all, wanted);
    for (uint32_t i = 0; !*wanted && i < words.count; i++)
        if (words.words[i])
            text_format(&all, "%s\"%s\"", all.bytes.count ? ", " : "one of ", words.words[i]);
    reject_setting(setting, text_string(&all));
}

static struct words listed_words(const char *const *list)
{
    struct words words = {list, 0};
    while (list[words.count])
        words.count++;
    return words;
}

/* The choices start with the name of their class. */
static uint32_t chosen_def(struct setting setting, const char *const *choices)
{
    return place_among(setting, term_chars(value_of(setting, TERM_RECORD, "a def")->head.record->name),
                       listed_words(choices + 1),
                       scratch_format(setting.records->context, "one of Target.td's %s defs", choices[0]));
}

static uint32_t chosen_tests(struct setting list, struct words tests)
{
    uint32_t set = 0;
    for (uint32_t i = 0; i < length_of(list); i++)
        set |= 1U << place_among(element(list, i), string_of(element(list, i)), tests, "");
    return set;
}

static uint32_t field_number(struct setting setting, const struct target_field *field)
{
    switch (field->form) {
    case FIELD_BIT: return number_of(setting) != 0;
    case FIELD_DEF: return chosen_def(setting, field->choices);
    case FIELD_WORD: return place_among(setting, string_of(setting), listed_words(field->choices), "");
    case FIELD_INT_TESTS: return chosen_tests(setting, int_test_words);
    case FIELD_FLOAT_TESTS: return chosen_tests(setting, float_test_words);
    default: return number_of(setting);
    }
}

/* Puts the place in front of a failure that came from outside the description language. */
static _Noreturn void fail_again_in_description(struct records *records, place_id place)
{
    td_fail_at(records, place, records->context->status, records->context->message);
}

/* TYPE_NONE if it is not a type's name. Sets *failed if it names one that cannot be made. */
static type_id try_spelling(lgl_context *context, const char *spelling, bool *failed)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        *failed = true;
        return TYPE_NONE;
    }
    const char *rest = spelling;
    type_id type = type_parse(context, &rest);
    guard_leave(context, &guard);
    return *rest ? TYPE_NONE : type;
}

static type_id spelled_type(struct setting setting)
{
    const char *spelling = string_of(setting);
    bool failed = false;
    type_id type = try_spelling(setting.records->context, spelling, &failed);
    if (failed)
        fail_again_in_description(setting.records, setting.field->place);
    if (!type)
        REJECT(setting.records, setting.field->place, "unknown type '%s' in %s", spelling,
               term_chars(setting.field->name));
    return type;
}

static type_id type_of_setting(struct setting setting)
{
    return spelled_type(member(setting, "Spelling"));
}

static enum op op_of(struct setting setting)
{
    const char *name = string_of(setting);
    enum op op = op_named(name, strlen(name));
    place_id written = setting.value->head.place;
    if (op == OP_COUNT)
        REJECT(setting.records, written ? written : setting.field->place, "unknown operation '%s' in %s", name,
               term_chars(setting.field->name));
    return op;
}

/* Calls `add` for each operation and type in a list of Ops. */
static void read_ops(lgl_target *target, struct setting list, void (*add)(lgl_target *, enum op, type_id))
{
    for (uint32_t i = 0; i < length_of(list); i++) {
        struct setting names = member(element(list, i), "Names");
        struct setting types = member(element(list, i), "Types");
        for (uint32_t n = 0; n < length_of(names); n++) {
            enum op op = op_of(element(names, n));
            if (!length_of(types))
                add(target, op, TYPE_NONE);
            for (uint32_t t = 0; t < length_of(types); t++)
                add(target, op, type_of_setting(element(types, t)));
        }
    }
}

static bool is_listed_extra(const lgl_target *target, enum op op, type_id type)
{
    for (uint32_t i = 0; i < target->extras.count; i++)
        if (target->extras.items[i].op == op && target->extras.items[i].type == type)
            return true;
    return false;
}

static void read_vector_lacks(lgl_target *target, struct setting names)
{
    for (uint32_t n = 0; n < length_of(names); n++) {
        enum op op = op_of(element(names, n));
        spend_steps(names.records, target->extras.count);
        for (const type_id *type = target->legal; type < target->legal + target->legal_count; type++)
            if (type_at(target->context, *type)->lanes && (op_is_extra(op) || !is_listed_extra(target, op, *type)))
                target_add_lack(target, op, *type);
    }
}

/* The first release's derived operations stay derived, whatever Has says. */
static void add_extra_if_new(lgl_target *target, enum op op, type_id type)
{
    if ((int)op >= FIRST_RELEASE_OPS && op_is_extra(op))
        target_add_extra(target, op, type);
}

/* By operation, a flag for each legal type and then one for being listed at all. */
static const bool *listed_ops(lgl_target *target, struct setting has)
{
    size_t row = target->legal_count + 1;
    bool *listed = SCRATCH_ZEROED(target->context, bool, OP_COUNT *row);
    for (uint32_t i = 0; i < length_of(has); i++) {
        struct setting names = member(element(has, i), "Names");
        struct setting types = member(element(has, i), "Types");
        for (uint32_t n = 0; n < length_of(names); n++) {
            enum op op = op_of(element(names, n));
            bool *flags = listed + (op == OP_FCMP_MASK ? OP_FCMP : op) * row;
            for (uint32_t t = 0; t < length_of(types); t++)
                flags[target_legal_place(target, type_of_setting(element(types, t)))] = true;
            for (uint32_t t = length_of(types) ? target->legal_count : 0; t < row; t++)
                flags[t] = true;
        }
    }
    return listed;
}

static void lack_all_but(lgl_target *target, struct setting has)
{
    const bool *flags = listed_ops(target, has);
    for (enum op op = 0; op < OP_COUNT; op++, flags += target->legal_count + 1) {
        if (op_is_optional(op) && !flags[target->legal_count])
            target_add_lack(target, op, TYPE_NONE);
        for (uint32_t t = 0; op_is_optional(op) && flags[target->legal_count] && t < target->legal_count; t++)
            if (!flags[t])
                target_add_lack(target, op, target->legal[t]);
    }
    read_ops(target, has, add_extra_if_new);
}

static void read_spellings(lgl_target *target, struct setting rows)
{
    for (uint32_t i = 0; i < length_of(rows); i++) {
        struct setting row = element(rows, i);
        if (length_of(row) != 3 && length_of(row) != 4)
            reject_setting(row, "an operation, a type, and an intrinsic or else assembly and its constraints");
        struct spelling spelling = {.of.op = op_of(element(row, 0))};
        spelling.of.type = spelled_type(element(row, 1));
        spelling.text = string_of(element(row, 2));
        spelling.constraints = length_of(row) == 4 ? string_of(element(row, 3)) : NULL;
        target_add_spelling(target, spelling);
    }
}

static void read_carriers(lgl_target *target, struct setting carriers)
{
    for (uint32_t i = 0; i < length_of(carriers); i++) {
        struct carrier carrier;
        carrier.type = type_of_setting(member(element(carriers, i), "Carried"));
        carrier.carrier = type_of_setting(member(element(carriers, i), "Register"));
        carrier.fill = chosen_def(member(element(carriers, i), "Position"), fill_choices);
        VECTOR_PUSH(target->context, target->carriers, carrier);
    }
}

static void add_routines(lgl_target *target, struct setting names, struct setting symbols)
{
    if (length_of(names) != length_of(symbols))
        reject_setting(symbols, "one symbol for each usual name");
    for (uint32_t i = 0; i < length_of(names); i++) {
        if (!*string_of(element(symbols, i)))
            reject_setting(element(symbols, i), "symbols that are not empty");
        target_add_routine(target, string_of(element(names, i)), string_of(element(symbols, i)));
    }
}

static void read_scalars(lgl_target *target, struct records *records, const struct record *def)
{
    target->triple = target_string(target, optional_string(setting_of(records, def, "Triple")));
    target->cpu = target_string(target, optional_string(setting_of(records, def, "CPU")));
    target->data_layout = target_string(target, optional_string(setting_of(records, def, "DataLayout")));
    for (const struct target_field *field = target_fields; field < target_fields + target_field_count; field++) {
        struct setting setting = setting_of(records, def, field->name);
        if (setting.value && field->form != FIELD_UNWRITTEN)
            target_field_set(target, field, field_number(setting, field));
    }
    struct setting spaces = setting_of(records, def, "SeparateSpaces");
    for (uint32_t i = 0; i < length_of(spaces); i++) {
        uint32_t space = number_of(element(spaces, i));
        VECTOR_PUSH(target->context, target->separate_spaces, space);
    }
}

static void read_operations(lgl_target *target, struct records *records, const struct record *def)
{
    struct setting has = setting_of(records, def, "Has");
    if (has.value)
        lack_all_but(target, has);
    read_ops(target, setting_of(records, def, "Lacks"), target_add_lack);
    struct setting extras = setting_of(records, def, "Extras");
    if (!is_set_later(has, extras))
        read_ops(target, extras, target_add_extra);
    read_vector_lacks(target, setting_of(records, def, "VectorLacks"));
    read_spellings(target, setting_of(records, def, "Spellings"));
    struct setting shorter = setting_of(records, def, "ShorterInVectors");
    for (uint32_t i = 0; i < length_of(shorter); i++)
        target->shorter_in_vectors[op_of(element(shorter, i))] = true;
}

/* A description that inherits clauses and then sets a shorthand means the shorthands alone. */
static void read_convention(lgl_target *target, struct records *records, const struct record *def)
{
    struct setting clauses = setting_of(records, def, "Convention");
    struct setting carriers = setting_of(records, def, "Carriers");
    read_carriers(target, carriers);
    bool is_overridden = is_set_later(carriers, clauses);
    for (const struct target_field *field = target_fields; field < target_fields + target_field_count; field++)
        is_overridden |= field->is_shorthand && is_set_later(setting_of(records, def, field->name), clauses);
    for (uint32_t i = 0; !is_overridden && i < length_of(clauses); i++)
        target_add_clause(target, string_of(element(clauses, i)));
}

static void read_routines(lgl_target *target, struct records *records, const struct record *def)
{
    add_routines(target, setting_of(records, def, "Routines"), setting_of(records, def, "Routines"));
    struct setting renamed = setting_of(records, def, "RenamedRoutines");
    for (uint32_t i = 0; i < length_of(renamed); i++)
        add_routines(target, member(element(renamed, i), "Usual"), member(element(renamed, i), "Symbols"));
    struct setting rows = setting_of(records, def, "RoutineConventions");
    for (uint32_t i = 0; i < length_of(rows); i++) {
        struct setting row = element(rows, i);
        char *end = NULL;
        unsigned long number = length_of(row) ? strtoul(string_of(element(row, 0)), &end, 10) : 0;
        if (!number || number > UINT16_MAX || *end)
            reject_setting(row, "the number of a convention, and then symbols");
        for (uint32_t k = 1; k < length_of(row); k++)
            target_add_routine_convention(target, string_of(element(row, k)), (uint32_t)number);
    }
}

static const struct record *find_target_def(struct records *records)
{
    const struct term *class = td_table_value(&records->classes, term_text(records, "Target"));
    const struct record *found = NULL;
    for (uint32_t i = 0; class && i < records->defs.slots.count; i++) {
        const struct record *def = records->defs.slots.items[i].value->head.record;
        if (def->is_instance || !td_is_subtype(records, def->bases, td_class_type(records, class->head.record)))
            continue;
        if (found)
            REJECT(records, def->places.items[0],
                   "a description has one Target def, but here is '%s' as well as '%s' at %s", term_chars(def->name),
                   term_chars(found->name), td_place_name(records, found->places.items[0]));
        found = def;
    }
    if (!found)
        fail(records->context, LGL_ERROR_INVALID,
             "%s: there is no Target def; %swrite one such as: def toy : Target { let Legal = [i32]; }",
             records->sources.items[0]->path, class ? "" : "include \"Target.td\", and ");
    return found;
}

/* Frees the target if it fails. The model's own refusals do not know where the def is, so they get its place. */
static void describe(lgl_target *target, struct records *records, const struct record *def)
{
    lgl_context *context = records->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        target_free(target);
        if (records->reported)
            fail_again(context);
        fail_again_in_description(records, def->places.items[0]);
    }
    read_scalars(target, records, def);
    struct setting legal = setting_of(records, def, "Legal");
    for (uint32_t i = 0; i < length_of(legal); i++)
        target_add_legal(target, type_of_setting(element(legal, i)));
    read_operations(target, records, def);
    read_convention(target, records, def);
    read_routines(target, records, def);
    target_finish(target);
    convention_check(target);
    guard_leave(context, &guard);
}

lgl_target *target_from_records(struct records *records)
{
    const struct record *def = find_target_def(records);
    const char *name = optional_string(setting_of(records, def, "Name"));
    /* The lines are counted now, since a count that was made under `describe`'s guard would go with it. */
    (void)td_line_at(records, def->places.items[0]);
    lgl_target *target = target_new(records->context, name ? name : term_chars(def->name));
    describe(target, records, def);
    return target;
}
