/* The defs as JSON, in the shape of `llvm-tblgen --dump-json`, with a line for each. */
#include "targets/records/records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct writer {
    struct records *records;
    struct text *text;
    struct text printed;    /* reused for each "printable" */
    term_list superclasses; /* reused for each def */
    term_list unvisited;
};

static void put_bytes(struct writer *writer, const char *bytes, size_t length)
{
    append_within_budget(writer->records, writer->text, bytes, length);
}

static void put(struct writer *writer, const char *string)
{
    put_bytes(writer, string, strlen(string));
}

/* The bytes of the UTF-8 character here, or if it is malformed, those that one replacement character stands for. */
static size_t measure_character(const unsigned char *bytes, size_t available, bool *valid)
{
    unsigned lead = bytes[0];
    size_t wanted = 1U + (lead >= 0xc2) + (lead >= 0xe0) + (lead >= 0xf0);
    *valid = lead < 0x80;
    if (lead < 0xc2 || lead > 0xf4)
        return 1;
    /* The second byte's range rules out overlong forms, surrogates, and what lies beyond Unicode. */
    unsigned low = 0x80U + (lead == 0xe0 ? 0x20U : 0) + (lead == 0xf0 ? 0x10U : 0);
    unsigned high = 0xbfU - (lead == 0xed ? 0x20U : 0) - (lead == 0xf4 ? 0x30U : 0);
    size_t length = 1;
    for (; length < wanted && length < available && bytes[length] >= low && bytes[length] <= high; length++) {
        low = 0x80;
        high = 0xbf;
    }
    *valid = length == wanted;
    return length;
}

/* NULL if the character stands for itself. */
static const char *escape(unsigned char lead, bool valid, char buffer[static sizeof "\\u0000"])
{
    switch (lead) {
    case '"': return "\\\"";
    case '\\': return "\\\\";
    case '\n': return "\\n";
    case '\t': return "\\t";
    default:
        if (valid && lead >= ' ')
            return NULL;
        (void)snprintf(buffer, sizeof "\\u0000", "\\u%04x", valid ? lead : 0xfffdU);
        return buffer;
    }
}

static void put_escaped(struct writer *writer, const char *bytes, size_t count)
{
    size_t written = 0;
    for (size_t i = 0, length; i < count; i += length) {
        bool valid;
        char buffer[sizeof "\\u0000"];
        length = measure_character((const unsigned char *)bytes + i, count - i, &valid);
        const char *escaped = escape((unsigned char)bytes[i], valid, buffer);
        if (escaped) {
            put_bytes(writer, bytes + written, i - written);
            put(writer, escaped);
            written = i + length;
        }
    }
    put_bytes(writer, bytes + written, count - written);
}

static void put_string(struct writer *writer, const char *before, const struct term *string)
{
    put(writer, before);
    put(writer, "\"");
    put_escaped(writer, term_chars(string), string->head.count);
    put(writer, "\"");
}

static void put_printed(struct writer *writer, const char *before, const struct term *term)
{
    writer->printed.bytes.count = 0;
    term_print(writer->records, &writer->printed, term);
    put(writer, before);
    put(writer, "\"");
    put_escaped(writer, text_string(&writer->printed), writer->printed.bytes.count);
    put(writer, "\"");
}

static void put_value(struct writer *writer, const struct term *value);

static void put_list(struct writer *writer, struct term *const *items, uint32_t count)
{
    put(writer, "[");
    for (uint32_t i = 0; i < count; i++) {
        put(writer, i ? "," : "");
        put_value(writer, items[i]);
    }
    put(writer, "]");
}

static void put_dag_members(struct writer *writer, const struct term *dag)
{
    put(writer, "\"kind\":\"dag\",\"operator\":");
    put_value(writer, dag->items[0]);
    if (term_is(dag->items[1], TERM_STRING))
        put_string(writer, ",\"name\":", dag->items[1]);
    put(writer, ",\"args\":[");
    for (uint32_t i = 2; i < dag->head.count; i += 2) {
        put(writer, i > 2 ? "," : "");
        put_list(writer, &dag->items[i], 2);
    }
    put(writer, "]");
}

static void put_object(struct writer *writer, const struct term *value)
{
    put(writer, "{");
    if (term_is(value, TERM_DAG))
        put_dag_members(writer, value);
    else if (term_is(value, TERM_RECORD))
        put_printed(writer, "\"kind\":\"def\",\"def\":", value);
    else if (term_is(value, TERM_VARIABLE))
        put_printed(writer, "\"kind\":\"var\",\"var\":", value);
    else
        put(writer, "\"kind\":\"complex\"");
    put_printed(writer, ",\"printable\":", value);
    put(writer, "}");
}

static void put_value(struct writer *writer, const struct term *value)
{
    spend_steps(writer->records, 1);
    switch (value->head.kind) {
    case TERM_UNSET: put(writer, "null"); break;
    case TERM_NUMBER: term_print(writer->records, writer->text, value); break;
    case TERM_STRING: put_string(writer, "", value); break;
    case TERM_LIST: put_list(writer, value->items, value->head.count); break;
    default: put_object(writer, value);
    }
}

/* Sets `superclasses` to their names, each after its own superclasses, and once for each path that leads to it. */
static void list_superclasses(struct writer *writer, const struct record *def)
{
    lgl_context *context = writer->records->context;
    term_list *names = &writer->superclasses;
    names->count = 0;
    for (const struct record *record = def;;) {
        spend_steps(writer->records, 1 + record->bases->head.count);
        for (uint32_t i = 0; i < record->bases->head.count; i++)
            SCRATCH_PUSH(context, writer->unvisited, record->bases->items[i]);
        if (!writer->unvisited.count)
            break;
        record = VECTOR_POP(writer->unvisited)->head.record;
        afford_bytes(writer->records, 2 * sizeof *names->items * names->count);
        SCRATCH_PUSH(context, *names, record->name);
    }
    for (uint32_t i = 0; i < names->count / 2; i++) {
        struct term *name = names->items[i];
        names->items[i] = names->items[names->count - 1 - i];
        names->items[names->count - 1 - i] = name;
    }
}

static void put_places(struct writer *writer, const struct record *def)
{
    for (uint32_t i = 0; i < def->places.count; i++) {
        const char *path = source_at(writer->records, def->places.items[i])->path;
        const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
        char line[sizeof ":4294967295\""];
        (void)snprintf(line, sizeof line, ":%u\"", td_line_at(writer->records, def->places.items[i]));
        put(writer, i ? ",\"" : "\"");
        put_escaped(writer, name, strlen(name));
        put(writer, line);
    }
}

static void put_def(struct writer *writer, const struct record *def)
{
    put_string(writer, ",\n", def->name);
    put_string(writer, ":{\"!name\":", def->name);
    put(writer, def->anonymous ? ",\"!anonymous\":true" : ",\"!anonymous\":false");
    put(writer, ",\"!fields\":[],\"!locs\":[");
    put_places(writer, def);
    put(writer, "],\"!superclasses\":");
    list_superclasses(writer, def);
    put_list(writer, writer->superclasses.items, writer->superclasses.count);
    for (uint32_t i = 0; i < def->fields.slots.count; i++) {
        put_string(writer, ",", def->fields.slots.items[i].name);
        put(writer, ":");
        put_value(writer, def->fields.slots.items[i].value);
    }
    put(writer, "}");
}

static void put_instances(struct writer *writer, const struct record *const *defs, uint32_t count)
{
    lgl_context *context = writer->records->context;
    const struct table *classes = &writer->records->classes;
    term_list *members = SCRATCH_ZEROED(context, term_list, classes->slots.count);
    for (uint32_t i = 0; i < count; i++) {
        list_superclasses(writer, defs[i]);
        for (uint32_t k = 0; k < writer->superclasses.count; k++) {
            term_list *list = &members[td_table_find(classes, writer->superclasses.items[k]) - classes->slots.items];
            SCRATCH_PUSH(context, *list, defs[i]->name);
            afford_bytes(writer->records, 0);
        }
    }
    for (uint32_t i = 0; i < classes->slots.count; i++) {
        put_string(writer, i ? "," : "", classes->slots.items[i].name);
        put(writer, ":");
        put_list(writer, members[i].items, members[i].count);
    }
}

static int by_name(const void *a, const void *b)
{
    return term_compare_strings((*(const struct record *const *)a)->name, (*(const struct record *const *)b)->name);
}

void records_write_json(struct records *records, struct text *text)
{
    struct writer writer = {.records = records, .text = text, .printed.context = records->context};
    uint32_t count = records->defs.slots.count;
    const struct record **defs = SCRATCH(records->context, const struct record *, count);
    for (uint32_t i = 0; i < count; i++)
        defs[i] = records->defs.slots.items[i].value->head.record;
    qsort(defs, count, sizeof *defs, by_name);
    put(&writer, "{\"!tablegen_json_version\":1,\n\"!instanceof\":{");
    put_instances(&writer, defs, count);
    put(&writer, "}");
    for (uint32_t i = 0; i < count; i++) {
        records->budget.place = defs[i]->places.items[0];
        put_def(&writer, defs[i]);
    }
    put(&writer, "}\n");
}
