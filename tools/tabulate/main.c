/* Prints the built-in targets as the C tables of targets/records/tables.h. It runs on the build machine. */
#include "targets/model/fields.h"
#include "targets/records/load.h"
#include "targets/records/tables.h"

#include <stdio.h>
#include <string.h>

/* What it is there to make. */
const char builtin_text[] = "";
const size_t builtin_text_size = 0;
const uint16_t builtin_words[] = {0};
const uint16_t builtin_starts[] = {0};

struct tables {
    lgl_context *context;
    const lgl_target *target;
    VECTOR(char) text;
    id_list words, starts;
};

static void put_word(struct tables *t, uint32_t word)
{
    if (word > UINT16_MAX)
        fail(t->context, LGL_ERROR_LIMIT, "%s: %u does not fit a table's word", t->target->name, word);
    VECTOR_PUSH(t->context, t->words, word);
}

static void put_text(struct tables *t, const char *string)
{
    if (!string) {
        put_word(t, 0);
        return;
    }
    uint32_t offset = 1;
    while (offset < t->text.count && strcmp(t->text.items + offset, string) != 0)
        offset += (uint32_t)strlen(t->text.items + offset) + 1;
    for (size_t i = 0, size = offset == t->text.count ? strlen(string) + 1 : 0; i < size; i++)
        VECTOR_PUSH(t->context, t->text, string[i]);
    put_word(t, offset);
}

static void put_type(struct tables *t, type_id type)
{
    if (type >= TYPE_FIXED_COUNT && !target_lists(t->target, type))
        fail(t->context, LGL_ERROR_INVALID, "%s names %s, which is not legal", t->target->name,
             type_name(t->context, type));
    put_word(t, type < TYPE_FIXED_COUNT ? type : TYPE_FIXED_COUNT + target_legal_place(t->target, type));
}

static void put_op_on_type(struct tables *t, struct op_on_type pair)
{
    put_word(t, pair.op);
    put_type(t, pair.type);
}

/* Writes the count, and then runs the statement for each `i`. */
#define PUT_LIST(count, ...)                                                                                           \
    do {                                                                                                               \
        put_word(t, (uint32_t)(count));                                                                                \
        for (uint32_t i = 0; i < (count); i++) {                                                                       \
            __VA_ARGS__;                                                                                               \
        }                                                                                                              \
    } while (0)

static void put_operations(struct tables *t, const lgl_target *target)
{
    PUT_LIST(target->lacks.count, put_op_on_type(t, target->lacks.items[i]));
    PUT_LIST(target->extras.count, put_op_on_type(t, target->extras.items[i]));
    id_list shorter = {0};
    for (uint32_t op = 0; op < OP_COUNT; op++)
        if (target->shorter_in_vectors[op])
            SCRATCH_PUSH(t->context, shorter, op);
    PUT_LIST(shorter.count, put_word(t, shorter.items[i]));
    const struct spelling *spellings = target->spellings.items;
    PUT_LIST(target->spellings.count, put_op_on_type(t, spellings[i].of), put_text(t, spellings[i].text),
             put_text(t, spellings[i].constraints));
}

static void put_calls(struct tables *t, const lgl_target *target)
{
    const struct carrier *carriers = target->carriers.items;
    const struct routine *routines = target->routines.items;
    const struct routine_convention *own = target->routine_conventions.items;
    PUT_LIST(target->convention.count, put_text(t, target->convention.items[i]));
    PUT_LIST(target->carriers.count, put_type(t, carriers[i].type), put_type(t, carriers[i].carrier),
             put_word(t, carriers[i].fill));
    PUT_LIST(target->routines.count, put_text(t, routines[i].name), put_text(t, routines[i].symbol));
    PUT_LIST(target->routine_conventions.count, put_text(t, own[i].symbol), put_word(t, own[i].number));
}

static void put_target(struct tables *t, const lgl_target *target)
{
    const char *strings[] = {target->name, target->triple, target->cpu, target->data_layout};
    t->target = target;
    VECTOR_PUSH(t->context, t->starts, t->words.count);
    PUT_LIST(COUNT_OF(strings), put_text(t, strings[i]));
    PUT_LIST(target_field_count, put_word(t, target_field_get(target, &target_fields[i])));
    PUT_LIST(target->legal_count, put_word(t, type_at(t->context, target->legal[i])->scalar),
             put_word(t, type_at(t->context, target->legal[i])->lanes));
    PUT_LIST(target->separate_spaces.count, put_word(t, target->separate_spaces.items[i]));
    put_operations(t, target);
    put_calls(t, target);
}

static void print_words(const char *name, id_list words)
{
    printf("const uint16_t %s[] = {", name);
    for (uint32_t i = 0; i < words.count; i++)
        printf("%s%u,", i % 24 ? "" : "\n", words.items[i]);
    puts("};");
}

int main(void)
{
    static struct tables t;
    t.context = lgl_context_new(NULL);
    struct guard guard;
    if (!t.context)
        return 1;
    if (GUARD_FAILED(t.context, &guard)) {
        fprintf(stderr, "%s\n", t.context->message);
        return 1;
    }
    VECTOR_PUSH(t.context, t.text, 0);
    for (size_t i = 0; target_builtin_name(i); i++)
        put_target(&t, target_parse_builtin(t.context, i));
    printf("#include \"targets/records/tables.h\"\nconst char builtin_text[] = {");
    for (uint32_t i = 0; i < t.text.count; i++)
        printf("%s%d,", i % 24 ? "" : "\n", t.text.items[i]);
    puts("};\nconst size_t builtin_text_size = sizeof builtin_text;");
    print_words("builtin_words", t.words);
    print_words("builtin_starts", t.starts);
    return fflush(stdout) != 0;
}
