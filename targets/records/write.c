/* A target as a description that stands alone. It declares the little of Target.td that it needs, so its meaning does
 * not change when Target.td does. */
#include "dag/support/numbering.h"
#include "dag/text/words.h"
#include "targets/model/fields.h"
#include "targets/records/load.h"

#include <string.h>

enum { WRAP_COLUMN = 100 };

static const char declarations[] =
    "class Type<string s> { string Spelling = s; }\n"
    "class Ops<list<string> n, list<Type> t> { list<string> Names = n; list<Type> Types = t; }\n"
    "class Renamed<list<string> u, list<string> s> { list<string> Usual = u; list<string> Symbols = s; }\n"
    "class Carrier<Type c, Type r, Fill f> { Type Carried = c; Type Register = r; Fill Position = f; }\n"
    "class Target;\n";

/* The language cannot spell a carriage return in a string, so that becomes a newline. */
static void write_string(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (const char *c = string ? string : ""; *c; c++) {
        bool breaks_line = *c == '\n' || *c == '\r';
        if (breaks_line || *c == '"' || *c == '\\')
            text_add(text, "\\");
        text_append(text, breaks_line ? "n" : c, 1);
    }
    text_add(text, "\"");
}

static void write_string_field(struct text *text, const char *name, const char *string)
{
    text_format(text, "  string %s = ", name);
    write_string(text, string);
    text_add(text, ";\n");
}

/* What goes before a list's element: nothing for the first, and a new line if this one is long. */
static void separate(struct text *text)
{
    const char *end = text->bytes.items + text->bytes.count;
    const char *line = end;
    while (line[-1] != '\n')
        line--;
    if (end[-1] != '[')
        text_add(text, end - line > WRAP_COLUMN ? ",\n    " : ", ");
}

static void write_type(struct text *text, type_id type)
{
    text_format(text, "Type<\"%s\">", type_name(text->context, type));
}

static void declare_choices(struct text *text, const char *const *choices)
{
    text_format(text, "class %s;", choices[0]);
    for (const char *const *name = choices + 1; *name; name++)
        text_format(text, " def %s : %s;", *name, choices[0]);
    text_add(text, "\n");
}

static void write_item(struct text *text, const char *string)
{
    separate(text);
    write_string(text, string);
}

static void write_tests(struct text *text, const char *name, uint32_t set, struct words tests)
{
    text_format(text, "  list<string> %s = [", name);
    for (uint32_t test = 0; test < tests.count; test++)
        if (set >> test & 1 && tests.words[test])
            write_item(text, tests.words[test]);
    text_add(text, "];\n");
}

static void write_field(struct text *text, const struct target_field *field, uint32_t number)
{
    switch (field->form) {
    case FIELD_INT: text_format(text, "  int %s = %u;\n", field->name, number); break;
    case FIELD_BIT: text_format(text, "  bit %s = %u;\n", field->name, number); break;
    case FIELD_DEF:
        text_format(text, "  %s %s = %s;\n", field->choices[0], field->name, field->choices[1 + number]);
        break;
    case FIELD_WORD: write_string_field(text, field->name, field->choices[number]); break;
    case FIELD_INT_TESTS: write_tests(text, field->name, number, int_test_words); break;
    case FIELD_FLOAT_TESTS: write_tests(text, field->name, number, float_test_words); break;
    default: break;
    }
}

static void write_scalars(struct text *text, const lgl_target *target)
{
    write_string_field(text, "Name", target->name);
    write_string_field(text, "Triple", target->triple);
    write_string_field(text, "CPU", target->cpu);
    write_string_field(text, "DataLayout", target->data_layout);
    for (const struct target_field *field = target_fields; field < target_fields + target_field_count; field++)
        write_field(text, field, target_field_get(target, field));
    text_add(text, "  list<int> SeparateSpaces = [");
    for (uint32_t i = 0; i < target->separate_spaces.count; i++)
        text_format(text, "%s%u", i ? ", " : "", target->separate_spaces.items[i]);
    text_add(text, "];\n");
}

/* Their places, with those of one type together, and the types in the order in which they first appear. */
static const uint32_t *ops_by_type(lgl_context *context, const struct op_on_type *ops, uint32_t count)
{
    struct numbering types = {.index.arena = &context->scratch};
    uint32_t *places = SCRATCH(context, uint32_t, count);
    uint32_t *keys = SCRATCH(context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = i;
        keys[i] = numbering_add(context, &types, ops[i].type);
    }
    return sorted_by(context, places, count, keys, types.keys.count);
}

static void write_ops(struct text *text, const char *name, const struct op_on_type *ops, uint32_t count)
{
    const uint32_t *places = ops_by_type(text->context, ops, count);
    text_format(text, "  list<Ops> %s = [", name);
    for (uint32_t i = 0; i < count;) {
        type_id type = ops[places[i]].type;
        separate(text);
        text_add(text, "Ops<[");
        for (; i < count && ops[places[i]].type == type; i++)
            write_item(text, op_table[ops[places[i]].op].name);
        text_add(text, "], [");
        if (type != TYPE_NONE)
            write_type(text, type);
        text_add(text, "]>");
    }
    text_add(text, "];\n");
}

/* A list within a list. It ends at the first NULL. */
static void write_row(struct text *text, const char *const *strings)
{
    separate(text);
    text_add(text, "[");
    for (; *strings; strings++)
        write_item(text, *strings);
    text_add(text, "]");
}

static void write_operations(struct text *text, const lgl_target *target)
{
    write_ops(text, "Lacks", target->lacks.items, target->lacks.count);
    write_ops(text, "Extras", target->extras.items, target->extras.count);
    text_add(text, "  list<list<string>> Spellings = [");
    for (uint32_t i = 0; i < target->spellings.count; i++) {
        struct spelling row = target->spellings.items[i];
        write_row(text, (const char *[]){op_table[row.of.op].name, type_name(text->context, row.of.type), row.text,
                                         row.constraints, NULL});
    }
    text_add(text, "];\n  list<string> ShorterInVectors = [");
    for (enum op op = 0; op < OP_COUNT; op++)
        if (target->shorter_in_vectors[op])
            write_item(text, op_table[op].name);
    text_add(text, "];\n");
}

static void write_legal_types(struct text *text, const lgl_target *target)
{
    text_add(text, "  list<Type> Legal = [");
    for (uint32_t i = 0; i < target->legal_count; i++) {
        separate(text);
        write_type(text, target->legal[i]);
    }
    text_add(text, "];\n");
}

static void write_convention(struct text *text, const lgl_target *target)
{
    text_add(text, "  list<Carrier> Carriers = [");
    for (uint32_t i = 0; i < target->carriers.count; i++) {
        struct carrier carrier = target->carriers.items[i];
        separate(text);
        text_add(text, "Carrier<");
        write_type(text, carrier.type);
        text_add(text, ", ");
        write_type(text, carrier.carrier);
        text_format(text, ", %s>", fill_choices[1 + carrier.fill]);
    }
    text_add(text, "];\n  list<string> Convention = [");
    for (uint32_t i = 0; i < target->convention.count; i++)
        write_item(text, target->convention.items[i]);
    text_add(text, "];\n");
}

/* The names or the symbols, of the routines that are renamed or of those that are not. */
static void write_routine_list(struct text *text, const lgl_target *target, bool renamed, bool symbols)
{
    text_add(text, "[");
    for (uint32_t i = 0; i < target->routines.count; i++) {
        struct routine routine = target->routines.items[i];
        if ((strcmp(routine.name, routine.symbol) != 0) == renamed)
            write_item(text, symbols ? routine.symbol : routine.name);
    }
    text_add(text, "]");
}

static void write_routines(struct text *text, const lgl_target *target)
{
    text_add(text, "  list<string> Routines = ");
    write_routine_list(text, target, false, false);
    text_add(text, ";\n  list<Renamed> RenamedRoutines = [Renamed<");
    write_routine_list(text, target, true, false);
    text_add(text, ",\n    ");
    write_routine_list(text, target, true, true);
    text_add(text, ">];\n  list<list<string>> RoutineConventions = [");
    for (uint32_t i = 0; i < target->routine_conventions.count; i++) {
        struct routine_convention row = target->routine_conventions.items[i];
        write_row(text, (const char *[]){scratch_format(text->context, "%u", row.number), row.symbol, NULL});
    }
    text_add(text, "];\n");
}

void target_write(struct text *text, const lgl_target *target)
{
    for (size_t i = 0; i < target_field_count; i++)
        if (target_fields[i].form == FIELD_DEF && target_fields[i].choices != target_fields[i - 1].choices)
            declare_choices(text, target_fields[i].choices);
    declare_choices(text, fill_choices);
    text_format(text, "%sdef target : Target {\n", declarations);
    write_scalars(text, target);
    write_legal_types(text, target);
    write_operations(text, target);
    write_convention(text, target);
    write_routines(text, target);
    text_add(text, "}\n");
}
