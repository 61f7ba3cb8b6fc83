/* A target as a description that stands alone. It declares the little of Target.td that it needs, so its meaning does
 * not change when Target.td does. */
#include "dag/support/numbering.h"
#include "targets/records/describe.h"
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

static void declare_choices(struct text *text, const struct choices *choices)
{
    text_format(text, "class %s;", choices->class_name);
    for (const char *const *name = choices->names; *name; name++)
        text_format(text, " def %s : %s;", *name, choices->class_name);
    text_add(text, "\n");
}

static void write_choice(struct text *text, const char *name, const struct choices *choices, unsigned chosen)
{
    text_format(text, "  %s %s = %s;\n", choices->class_name, name, choices->names[chosen]);
}

static void write_scalars(struct text *text, const lgl_target *target)
{
    write_string_field(text, "Name", target->name);
    write_string_field(text, "Triple", target->triple);
    write_string_field(text, "CPU", target->cpu);
    write_string_field(text, "DataLayout", target->data_layout);
    text_format(text, "  bit BigEndian = %d;\n", target->big_endian);
    for (const struct number_field *field = number_fields; field->name; field++)
        text_format(text, "  int %s = %u;\n", field->name, *(const uint32_t *)((const char *)target + field->offset));
    write_choice(text, "Carry", &carry_choices, target->carry);
    write_choice(text, "ScalarTruth", &truth_choices, target->scalar_truth);
    write_choice(text, "VectorTruth", &truth_choices, target->vector_truth);
    write_choice(text, "Pairs", &pair_choices, target->pairs);
}

/* The places of the lacks, with those of one type together, and the types in the order in which they first appear. */
static const uint32_t *lacks_by_type(lgl_context *context, const lgl_target *target)
{
    struct numbering types = {.index.arena = &context->scratch};
    uint32_t *places = SCRATCH(context, uint32_t, target->lacks.count);
    uint32_t *keys = SCRATCH(context, uint32_t, target->lacks.count);
    for (uint32_t i = 0; i < target->lacks.count; i++) {
        places[i] = i;
        keys[i] = numbering_add(context, &types, target->lacks.items[i].type);
    }
    return sorted_by(context, places, target->lacks.count, keys, types.keys.count);
}

static void write_lacks(struct text *text, const lgl_target *target)
{
    const struct lack *lacks = target->lacks.items;
    const uint32_t *places = lacks_by_type(text->context, target);
    text_add(text, "  list<Ops> Lacks = [");
    for (uint32_t i = 0; i < target->lacks.count;) {
        type_id type = lacks[places[i]].type;
        separate(text);
        text_add(text, "Ops<[");
        for (; i < target->lacks.count && lacks[places[i]].type == type; i++) {
            separate(text);
            write_string(text, op_table[lacks[places[i]].op].name);
        }
        text_add(text, "], [");
        if (type != TYPE_NONE)
            write_type(text, type);
        text_add(text, "]>");
    }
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

static void write_carriers(struct text *text, const lgl_target *target)
{
    text_add(text, "  list<Carrier> Carriers = [");
    for (uint32_t i = 0; i < target->carriers.count; i++) {
        struct carrier carrier = target->carriers.items[i];
        separate(text);
        text_add(text, "Carrier<");
        write_type(text, carrier.type);
        text_add(text, ", ");
        write_type(text, carrier.carrier);
        text_format(text, ", %s>", fill_choices.names[carrier.fill]);
    }
    text_add(text, "];\n");
}

/* The names or the symbols, of the routines that are renamed or of those that are not. */
static void write_routine_list(struct text *text, const lgl_target *target, bool renamed, bool symbols)
{
    text_add(text, "[");
    for (uint32_t i = 0; i < target->routines.count; i++) {
        struct routine routine = target->routines.items[i];
        if ((strcmp(routine.name, routine.symbol) != 0) == renamed) {
            separate(text);
            write_string(text, symbols ? routine.symbol : routine.name);
        }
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
    text_add(text, ">];\n");
}

void target_write(struct text *text, const lgl_target *target)
{
    declare_choices(text, &carry_choices);
    declare_choices(text, &truth_choices);
    declare_choices(text, &pair_choices);
    declare_choices(text, &fill_choices);
    text_format(text, "%sdef target : Target {\n", declarations);
    write_scalars(text, target);
    write_legal_types(text, target);
    write_lacks(text, target);
    write_carriers(text, target);
    write_routines(text, target);
    text_add(text, "}\n");
}
