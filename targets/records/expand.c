/* Unrolling loops, and copying defs with their variables put in. */
#include "targets/records/expand.h"

static void unroll(struct records *records, struct entry loop, const struct term *list, struct expansion expansion)
{
    struct slot slot = {.name = loop.variable->head.name};
    struct bindings bindings = {.table.slots = {&slot, 1, 1}, .outer = expansion.bindings};
    expansion.bindings = &bindings;
    for (uint32_t i = 0; i < list->head.count; i++) {
        spend_node(records, loop.place);
        slot.value = list->items[i];
        td_expand_entries(records, loop.body, expansion);
    }
}

/* Keeps a loop whose list is not yet known, with what is known put into its body. */
static void postpone(struct records *records, struct entry loop, struct term *list, struct expansion expansion)
{
    struct entry kept = {.variable = loop.variable, .list = list, .place = loop.place};
    entry_list *output = expansion.output;
    expansion.output = &kept.body;
    spend_node(records, loop.place);
    td_expand_entries(records, loop.body, expansion);
    SCRATCH_PUSH(records->context, *output, kept);
}

static void expand_loop(struct records *records, struct entry loop, struct expansion expansion)
{
    struct resolver resolver = td_resolver_new(records, expansion.bindings);
    struct term *list = td_resolve(&resolver, loop.list);
    expansion.place = NULL; /* TableGen does not record the defm of a def in a loop */
    td_nest(records, loop.place);
    if (term_is(list, TERM_LIST))
        unroll(records, loop, list, expansion);
    else if (expansion.final)
        REJECT(records, loop.place, "foreach needs a list, but has %s", term_brief(records, list));
    else
        postpone(records, loop, list, expansion);
    td_unnest(records);
}

uint64_t td_least_nodes(struct entry entry)
{
    if (entry.def || !term_is(entry.list, TERM_LIST))
        return entry.def != NULL;
    uint64_t each_turn = 1;
    for (uint32_t i = 0; i < entry.body.count && each_turn <= UINT32_MAX; i++)
        each_turn += td_least_nodes(entry.body.items[i]);
    return (each_turn <= UINT32_MAX ? each_turn : UINT32_MAX) * entry.list->head.count;
}

void td_expand_entry(struct records *records, struct entry entry, struct expansion expansion)
{
    if (!entry.def) {
        expand_loop(records, entry, expansion);
        return;
    }
    struct record *def = record_specialize(records, entry.def, expansion.bindings, expansion.place);
    if (expansion.output)
        SCRATCH_PUSH(records->context, *expansion.output, (struct entry){.def = def});
    else
        record_complete(records, def);
}

void td_expand_entries(struct records *records, entry_list entries, struct expansion expansion)
{
    for (uint32_t i = 0; i < entries.count; i++)
        td_expand_entry(records, entries.items[i], expansion);
}
