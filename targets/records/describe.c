/* From a description's Target def to a target. A description may define its own class Target, so nothing here takes
 * a field's type on trust, and a field that is missing or unset keeps target_new's value. */
#include "targets/records/describe.h"

#include "targets/records/typing.h"

#include <inttypes.h>
#include <string.h>

const struct choices carry_choices = {"CarryStyle", {"NoCarry", "ValueCarry", "GlueCarry"}};
const struct choices truth_choices = {"Truth", {"TruthOne", "TruthAllOnes"}};
const struct choices pair_choices = {"PairRule",
                                     {"PairsAnywhere", "PairsUnsplit", "PairsEvenVariadic", "PairsAlign128"}};
const struct choices fill_choices = {"Fill", {"FillLow", "FillNaNBox", "FillHigh"}};

const struct number_field number_fields[] = {{"PointerBits", offsetof(lgl_target, pointer_bits)},
                                             {"IntBits", offsetof(lgl_target, int_bits)},
                                             {"CompareResultBits", offsetof(lgl_target, compare_result_bits)},
                                             {"AtomicBits", offsetof(lgl_target, atomic_bits)},
                                             {"MaxAlign", offsetof(lgl_target, max_align)},
                                             {"IndirectArgumentBits", offsetof(lgl_target, indirect_argument_bits)},
                                             {"IndirectResultBits", offsetof(lgl_target, indirect_result_bits)},
                                             {"IntegerRegisters", offsetof(lgl_target, integer_registers)},
                                             {"FloatRegisters", offsetof(lgl_target, float_registers)},
                                             {NULL, 0}};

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

static uint32_t number_or(struct setting setting, uint32_t otherwise)
{
    if (!setting.value)
        return otherwise;
    int64_t number = value_of(setting, TERM_NUMBER, "a number")->head.number;
    if (number < 0 || number > UINT32_MAX)
        reject_setting(setting, "a number from 0 to 2^32 - 1");
    return (uint32_t)number;
}

static unsigned choice_or(struct setting setting, const struct choices *choices, unsigned otherwise)
{
    if (!setting.value)
        return otherwise;
    const char *name = term_chars(value_of(setting, TERM_RECORD, "a def")->head.record->name);
    for (unsigned i = 0; choices->names[i]; i++)
        if (!strcmp(name, choices->names[i]))
            return i;
    reject_setting(setting,
                   scratch_format(setting.records->context, "one of Target.td's %s defs", choices->class_name));
}

/* Puts the place in front of a failure that came from outside the description language. */
static _Noreturn void fail_again_at(struct records *records, place_id place)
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

static type_id type_of_setting(struct setting setting)
{
    const char *spelling = string_of(member(setting, "Spelling"));
    bool failed = false;
    type_id type = try_spelling(setting.records->context, spelling, &failed);
    if (failed)
        fail_again_at(setting.records, setting.field->place);
    if (!type)
        REJECT(setting.records, setting.field->place, "unknown type '%s' in %s", spelling,
               term_chars(setting.field->name));
    return type;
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

static void read_lacks(lgl_target *target, struct setting lacks)
{
    for (uint32_t i = 0; i < length_of(lacks); i++) {
        struct setting names = member(element(lacks, i), "Names");
        struct setting types = member(element(lacks, i), "Types");
        for (uint32_t n = 0; n < length_of(names); n++) {
            enum op op = op_of(element(names, n));
            if (!length_of(types))
                target_add_lack(target, op, TYPE_NONE);
            for (uint32_t t = 0; t < length_of(types); t++)
                target_add_lack(target, op, type_of_setting(element(types, t)));
        }
    }
}

static void read_vector_lacks(lgl_target *target, struct setting names)
{
    for (uint32_t n = 0; n < length_of(names); n++) {
        enum op op = op_of(element(names, n));
        for (uint32_t t = 0; t < target->legal_count; t++)
            if (type_at(target->context, target->legal[t])->lanes)
                target_add_lack(target, op, target->legal[t]);
    }
}

/* Whether Has decides it. Carry decides the carries, and fcmp_mask goes with fcmp. */
static bool is_optional(enum op op)
{
    return !op_is(op, TRAIT_BASE | TRAIT_DERIVED | TRAIT_INTERNAL) && op != OP_FCMP_MASK &&
           (op < OP_ADD_CARRY || op > OP_SUBE);
}

/* A pointer is always among them. */
static uint32_t masks_of_types(const lgl_target *target, struct setting types)
{
    uint32_t masks = length_of(types) ? MASK_PTR : UINT32_MAX;
    for (uint32_t t = 0; t < length_of(types); t++)
        masks |= target_legal_mask(target, type_of_setting(element(types, t)));
    return masks;
}

static void lack_all_but(lgl_target *target, struct setting has)
{
    uint32_t listed[OP_COUNT] = {0};
    for (uint32_t i = 0; i < length_of(has); i++) {
        struct setting names = member(element(has, i), "Names");
        uint32_t masks = masks_of_types(target, member(element(has, i), "Types"));
        for (uint32_t n = 0; n < length_of(names); n++)
            listed[op_of(element(names, n))] |= masks;
    }
    listed[OP_FCMP] |= listed[OP_FCMP_MASK];
    for (enum op op = 0; op < OP_COUNT; op++) {
        if (is_optional(op) && !listed[op])
            target_add_lack(target, op, TYPE_NONE);
        for (uint32_t t = 0; is_optional(op) && listed[op] && t < target->legal_count; t++)
            if (!(listed[op] & target_legal_mask(target, target->legal[t])))
                target_add_lack(target, op, target->legal[t]);
    }
}

static void read_carriers(lgl_target *target, struct setting carriers)
{
    for (uint32_t i = 0; i < length_of(carriers); i++) {
        struct carrier carrier;
        carrier.type = type_of_setting(member(element(carriers, i), "Carried"));
        carrier.carrier = type_of_setting(member(element(carriers, i), "Register"));
        carrier.fill = choice_or(member(element(carriers, i), "Position"), &fill_choices, FILL_LOW);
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
    target->big_endian = number_or(setting_of(records, def, "BigEndian"), target->big_endian);
    for (const struct number_field *field = number_fields; field->name; field++) {
        uint32_t *number = (uint32_t *)((char *)target + field->offset);
        *number = number_or(setting_of(records, def, field->name), *number);
    }
    target->carry = choice_or(setting_of(records, def, "Carry"), &carry_choices, target->carry);
    target->scalar_truth = choice_or(setting_of(records, def, "ScalarTruth"), &truth_choices, target->scalar_truth);
    target->vector_truth = choice_or(setting_of(records, def, "VectorTruth"), &truth_choices, target->vector_truth);
    target->pairs = choice_or(setting_of(records, def, "Pairs"), &pair_choices, target->pairs);
}

static void read_lists(lgl_target *target, struct records *records, const struct record *def)
{
    struct setting legal = setting_of(records, def, "Legal");
    for (uint32_t i = 0; i < length_of(legal); i++)
        target_add_legal(target, type_of_setting(element(legal, i)));
    struct setting has = setting_of(records, def, "Has");
    if (has.value)
        lack_all_but(target, has);
    read_lacks(target, setting_of(records, def, "Lacks"));
    read_vector_lacks(target, setting_of(records, def, "VectorLacks"));
    read_carriers(target, setting_of(records, def, "Carriers"));
    add_routines(target, setting_of(records, def, "Routines"), setting_of(records, def, "Routines"));
    struct setting renamed = setting_of(records, def, "RenamedRoutines");
    for (uint32_t i = 0; i < length_of(renamed); i++)
        add_routines(target, member(element(renamed, i), "Usual"), member(element(renamed, i), "Symbols"));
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
        fail_again_at(records, def->places.items[0]);
    }
    read_scalars(target, records, def);
    read_lists(target, records, def);
    target_finish(target);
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
