/* From a built-in target's table to the target. */
#include "targets/records/tables.h"

#include "targets/model/fields.h"

struct table_reader {
    lgl_target *target;
    const uint16_t *next;
};

static const char *take_text(struct table_reader *r)
{
    uint16_t offset = *r->next++;
    return offset ? builtin_text + offset : NULL;
}

static type_id take_type(struct table_reader *r)
{
    uint16_t word = *r->next++;
    return word < TYPE_FIXED_COUNT ? word : r->target->legal[word - TYPE_FIXED_COUNT];
}

static struct op_on_type take_op_on_type(struct table_reader *r)
{
    enum op op = (enum op)(*r->next++);
    return (struct op_on_type){op, take_type(r)};
}

static void take_item(struct table_reader *r, enum table_list list, uint32_t i)
{
    lgl_target *t = r->target;
    const char **strings[] = {&t->name, &t->triple, &t->cpu, &t->data_layout};
    switch (list) {
    case LIST_STRINGS: *strings[i] = take_text(r); break;
    case LIST_FIELDS: target_field_set(t, &target_fields[i], *r->next++); break;
    case LIST_LEGAL:
        target_add_legal(t, r->next[1] ? type_vector(t->context, r->next[0], r->next[1]) : r->next[0]);
        r->next += 2;
        break;
    case LIST_SEPARATE_SPACES: VECTOR_PUSH(t->context, t->separate_spaces, *r->next++); break;
    case LIST_LACKS: VECTOR_PUSH(t->context, t->lacks, take_op_on_type(r)); break;
    case LIST_EXTRAS: VECTOR_PUSH(t->context, t->extras, take_op_on_type(r)); break;
    case LIST_SHORTER_IN_VECTORS: t->shorter_in_vectors[*r->next++] = true; break;
    case LIST_SPELLINGS: {
        struct spelling spelling = {.of = take_op_on_type(r)};
        spelling.text = take_text(r);
        spelling.constraints = take_text(r);
        target_add_spelling(t, spelling);
        break;
    }
    case LIST_CLAUSES: target_add_clause(t, take_text(r)); break;
    case LIST_CARRIERS: {
        struct carrier carrier = {.type = take_type(r)};
        carrier.carrier = take_type(r);
        carrier.fill = (enum carrier_fill)(*r->next++);
        VECTOR_PUSH(t->context, t->carriers, carrier);
        break;
    }
    case LIST_ROUTINES: { /* they are in order already */
        struct routine routine = {.name = take_text(r)};
        routine.symbol = take_text(r);
        VECTOR_PUSH(t->context, t->routines, routine);
        break;
    }
    default: {
        const char *symbol = take_text(r);
        target_add_routine_convention(t, symbol, *r->next++);
    }
    }
}

void target_fill_from_table(lgl_target *target, const uint16_t *words)
{
    struct table_reader r = {target, words};
    for (enum table_list list = 0; list < LIST_COUNT; list++)
        for (uint32_t i = 0, count = *r.next++; i < count; i++)
            take_item(&r, list, i);
}
