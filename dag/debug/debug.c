/* Debug entries as composite types, and what the library needs to read from them.
 *
 * A label is a header and then terminated strings: the kind, and each field's name and text. A reference has an empty
 * text, and takes the next edge. */
#include "dag/debug/debug.h"

#include "dag/types/composite.h"

#include <stdlib.h>
#include <string.h>

struct label_header {
    uint32_t distinct;
    uint32_t identity; /* nonzero if nothing else may equal it */
};

static void add_terminated(struct text *label, const char *string)
{
    text_append(label, string, strlen(string) + 1);
}

static bool is_type_kind(const char *kind)
{
    size_t length = strlen(kind);
    return length >= 4 && !strcmp(kind + length - 4, "Type");
}

type_id debug_entry_make(lgl_context *context, const struct debug_entry *entry)
{
    struct arena_mark scratch = arena_mark(&context->scratch);
    struct label_header header = {entry->distinct,
                                  entry->distinct && !is_type_kind(entry->kind) ? context->types.all.count : 0};
    struct text label = {.context = context};
    id_list references = {0};
    text_append(&label, (const char *)&header, sizeof header);
    add_terminated(&label, entry->kind);
    for (uint32_t i = 0; i < entry->fields.count; i++) {
        const struct debug_field *field = &entry->fields.items[i];
        add_terminated(&label, field->name);
        add_terminated(&label, field->text ? field->text : "");
        if (!field->text)
            SCRATCH_PUSH(context, references, field->reference);
    }
    type_id made = type_composite(context, &(struct composite_request){FORM_DEBUG, label.bytes.items, label.bytes.count,
                                                                       references.items, references.count});
    arena_release(context, &context->scratch, scratch);
    return made;
}

struct label_reader {
    lgl_context *context;
    type_id entry;
    const char *kind, *cursor, *end;
    uint32_t next_edge;
};

static const char *next_string(struct label_reader *reader)
{
    const char *string = reader->cursor;
    reader->cursor += strlen(string) + 1;
    return string;
}

static struct label_reader open_label(lgl_context *context, type_id entry)
{
    struct label_reader reader = {.context = context, .entry = type_find(context, entry), .kind = ""};
    if (type_form(context, reader.entry) == FORM_DEBUG) {
        const struct composite *composite = composite_at(context, reader.entry);
        reader.cursor = (const char *)composite->label + sizeof(struct label_header);
        reader.end = (const char *)composite->label + composite->label_size;
        reader.kind = next_string(&reader);
    }
    return reader;
}

static struct debug_field next_field(struct label_reader *reader)
{
    const char *name = next_string(reader);
    const char *text = next_string(reader);
    if (*text)
        return (struct debug_field){name, text, 0};
    return (struct debug_field){name, NULL, type_element(reader->context, reader->entry, reader->next_edge++)};
}

struct debug_entry debug_entry_at(lgl_context *context, type_id entry)
{
    struct label_reader reader = open_label(context, entry);
    ASSERT(context, reader.cursor);
    const struct label_header *header = composite_at(context, reader.entry)->label;
    struct debug_entry read = {.kind = reader.kind, .distinct = header->distinct};
    while (reader.cursor != reader.end)
        SCRATCH_PUSH(context, read.fields, next_field(&reader));
    return read;
}

bool debug_is(lgl_context *context, type_id entry, const char *kind)
{
    return !strcmp(open_label(context, entry).kind, kind);
}

struct debug_field debug_field(lgl_context *context, type_id entry, const char *name)
{
    for (struct label_reader reader = open_label(context, entry); reader.cursor != reader.end;) {
        struct debug_field field = next_field(&reader);
        if (!strcmp(field.name, name))
            return field;
    }
    return (struct debug_field){0};
}

const char *debug_quote(lgl_context *context, const char *bytes, size_t length)
{
    struct text quoted = {.context = context};
    text_add(&quoted, "\"");
    for (size_t i = 0; i < length; i++)
        if (bytes[i] < ' ' || bytes[i] > '~' || bytes[i] == '"' || bytes[i] == '\\')
            text_format(&quoted, "\\%02X", (unsigned char)bytes[i]);
        else
            text_append(&quoted, &bytes[i], 1);
    text_add(&quoted, "\"");
    return text_string(&quoted);
}

const char *debug_string(lgl_context *context, type_id entry, const char *name)
{
    const char *quoted = debug_field(context, entry, name).text;
    if (!quoted || *quoted != '"')
        return "";
    struct text plain = {.context = context};
    for (const char *c = quoted + 1; *c != '"'; c += *c == '\\' ? 3 : 1) {
        char byte = *c;
        if (byte == '\\')
            byte = (char)strtoul((char[]){c[1], c[2], '\0'}, NULL, 16);
        text_append(&plain, &byte, 1);
    }
    return text_string(&plain);
}

type_id debug_file(lgl_context *context, const char *path)
{
    struct debug_field fields[] = {{"filename", debug_quote(context, path, strlen(path)), 0}, {"directory", "\"\"", 0}};
    return debug_entry_make(context, &(struct debug_entry){.kind = "DIFile", .fields = {fields, COUNT_OF(fields), 0}});
}

const char *debug_file_name(lgl_context *context, type_id scope)
{
    if (debug_is(context, scope, "DILocation"))
        scope = debug_field(context, scope, "scope").reference;
    type_id file = debug_is(context, scope, "DIFile") ? scope : debug_field(context, scope, "file").reference;
    const char *name = debug_string(context, file, "filename");
    const char *directory = debug_string(context, file, "directory");
    if (!*name)
        return NULL;
    return *name == '/' || !*directory ? name : scratch_format(context, "%s/%s", directory, name);
}

uint64_t debug_own_bits(lgl_context *context, type_id type)
{
    const char *size = debug_field(context, type, "size").text;
    return size ? strtoull(size, NULL, 10) : 0;
}

/* The first type with this field, from a variable's own down through its base types; or 0. */
static type_id type_with_field(lgl_context *context, type_id variable, const char *name)
{
    type_id type = debug_field(context, variable, "type").reference;
    for (unsigned depth = 0; depth < LIMIT_NESTING && type; depth++) {
        if (debug_field(context, type, name).name)
            return type;
        const char *tag = debug_field(context, type, "tag").text;
        bool same_values = tag && (debug_is(context, type, "DIDerivedType") ? !debug_own_bits(context, type)
                                                                            : !strcmp(tag, "DW_TAG_enumeration_type"));
        type = same_values ? debug_field(context, type, "baseType").reference : 0;
    }
    return 0;
}

uint64_t debug_variable_bits(lgl_context *context, type_id variable)
{
    return debug_own_bits(context, type_with_field(context, variable, "size"));
}

bool debug_variable_is_signed(lgl_context *context, type_id variable)
{
    const char *encoding = debug_field(context, type_with_field(context, variable, "encoding"), "encoding").text;
    return encoding && !strncmp(encoding, "DW_ATE_signed", strlen("DW_ATE_signed"));
}
