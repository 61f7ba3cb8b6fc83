/* Finding, defining and spelling the names in a function's text. */
#include "dag/text/names.h"

#include <string.h>

struct name_key {
    const struct names *names;
    struct span text;
    uint64_t variant;
};

static bool is_same_name(const void *key, uint32_t id)
{
    const struct name_key *wanted = key;
    const struct name *name = name_at(wanted->names, id);
    return name->text.length == wanted->text.length && name->variant == wanted->variant &&
           !memcmp(name->text.bytes, wanted->text.bytes, name->text.length);
}

static uint32_t intern_name(lgl_context *context, struct names *names, struct name name)
{
    uint32_t hash = (uint32_t)hash_mix(hash_bytes(name.text.bytes, name.text.length), name.variant);
    uint32_t id = index_find(&names->index, hash, is_same_name, &(struct name_key){names, name.text, name.variant});
    if (id)
        return id;
    SCRATCH_PUSH(context, names->all, name);
    index_insert(context, &names->index, hash, names->all.count);
    return names->all.count;
}

uint32_t expect_value_name(struct lexer *lexer, struct names *values)
{
    const char *place = lexer->cursor;
    return intern_name(lexer->context, values, (struct name){.text = expect_name(lexer, '%'), .place = place});
}

uint32_t expect_label(struct lexer *lexer, struct names *labels)
{
    struct name label = {.place = lexer->cursor};
    label.text = expect_name(lexer, '^');
    if (strspn(label.place + 1, "0123456789") == label.text.length && label.place[1] != '"')
        label.variant = UNNAMED_BLOCK;
    else if (accept_mark(lexer, "#"))
        label.variant = (uint64_t)expect_u32(lexer) + 1;
    return intern_name(lexer->context, labels, label);
}

const char *spell_name(lgl_context *context, char sigil, const struct name *name)
{
    struct text text = {.context = context};
    text_append(&text, &sigil, 1);
    if (name->place[1] == '"')
        print_bytes(&text, name->text.bytes, name->text.length);
    else
        text_append(&text, name->text.bytes, name->text.length);
    return text_string(&text);
}

struct name *define_name(const struct lexer *lexer, const struct names *names, uint32_t id, const char *place)
{
    struct name *name = name_at(names, id);
    if (name->defined)
        fail_at(lexer, place, "%s is defined twice", spell_name(lexer->context, *place, name));
    name->defined = true;
    name->place = place;
    return name;
}

void require_defined(const struct lexer *lexer, const struct names *names)
{
    for (uint32_t id = 1; id <= names->all.count; id++) {
        const struct name *name = name_at(names, id);
        if (!name->defined)
            fail_at(lexer, name->place, "%s is not defined in this function",
                    spell_name(lexer->context, *name->place, name));
    }
}
