/* The last step for a def: its name becomes final, and its fields are resolved against each other. What is still
 * unknown after that is an error, and this file says why. */
#include "targets/records/evaluate.h"

enum { CYCLE_NAMES_EACH_END = 10 };

static void claim_name(struct records *records, struct record *def)
{
    place_id place = def->places.items[0];
    struct bindings none = {0};
    struct resolver resolver = td_resolver_new(records, &none);
    resolver.def = def;
    def->name = td_resolve(&resolver, def->name);
    if (!term_is(def->name, TERM_STRING))
        REJECT(records, place, "the def's name cannot be resolved: %s", term_brief(records, def->name));
    while (def->anonymous && td_table_find(&records->defs, def->name))
        def->name = td_provisional_name(records)->head.name;
    const struct slot *earlier = td_table_find(&records->defs, def->name);
    if (earlier)
        REJECT(records, place, "def '%s' is already defined at %s", term_chars(def->name),
               td_place_name(records, earlier->place));
    def->term->head.type = def->bases;
    td_table_add(records, &records->defs, (struct slot){.name = def->name, .value = def->term, .place = place});
}

static void resolve_fields(struct records *records, struct record *def, const struct term *provisional_name,
                           struct demand *demands)
{
    struct bindings fields = {.table = def->fields};
    struct resolver resolver = td_resolver_new(records, &fields);
    resolver.def = def;
    resolver.provisional_name = provisional_name;
    resolver.demands = demands;
    for (uint32_t i = 0; i < def->fields.slots.count; i++) {
        struct slot *field = &def->fields.slots.items[i];
        /* A cycle may be harmless, as in an unchosen arm of a !cond. What it left half done is tried afresh. */
        if (resolver.met_cycle)
            resolver.term_stamp = ++records->stamp;
        struct term *value = td_resolve(&resolver, field->value);
        if (value != field->value)
            td_field_update(records, field, value);
    }
}

/* Shows the cycle from its earliest field on. */
static _Noreturn void reject_cycle(struct records *records, const struct record *def, const struct demand *demands,
                                   uint32_t member)
{
    const struct slot *fields = def->fields.slots.items;
    id_list ring = {0}; /* each is needed by the next */
    uint32_t start = 0;
    for (uint32_t field = demands[member].circular - 1;; field = demands[field].first - 1) {
        SCRATCH_PUSH(records->context, ring, field);
        start = field < ring.items[start] ? ring.count - 1 : start;
        if (field == member)
            break;
    }
    struct text text = {.context = records->context};
    for (uint32_t i = 0; i < ring.count; i++)
        if (i < CYCLE_NAMES_EACH_END || ring.count - i <= CYCLE_NAMES_EACH_END)
            text_format(&text, "%s -> ", term_chars(fields[ring.items[(start + ring.count - i) % ring.count]].name));
        else if (i == CYCLE_NAMES_EACH_END)
            text_format(&text, "(%u more) -> ", ring.count - 2 * CYCLE_NAMES_EACH_END);
    const struct slot *first = &fields[ring.items[start]];
    REJECT(records, first->place, "cycle among the fields of '%s': %s%s", term_chars(def->name), text_string(&text),
           term_chars(first->name));
}

/* The first thing in the term that kept it from being evaluated. */
static const struct term *first_obstacle(const struct term *term)
{
    for (uint32_t i = 0; i < term->head.count;)
        if (term->items[i]->concrete) {
            i++;
        } else {
            term = term->items[i];
            i = 0;
        }
    return term;
}

static _Noreturn void reject_unresolved(struct records *records, const struct record *def, const struct slot *field,
                                        const struct demand *demands)
{
    const struct term *obstacle = first_obstacle(field->value);
    const struct slot *needed =
        term_is(obstacle, TERM_VARIABLE) ? td_table_find(&def->fields, obstacle->head.name) : NULL;
    if (needed && demands[needed - def->fields.slots.items].circular)
        reject_cycle(records, def, demands, (uint32_t)(needed - def->fields.slots.items));
    const char *reason = needed ? "is unset" : "has no value";
    REJECT(records, field->place, "field '%s' of '%s' cannot be resolved: %s %s", term_chars(field->name),
           term_chars(def->name), term_brief(records, obstacle),
           term_is(obstacle, TERM_CAST) ? "is not a possible conversion" : reason);
}

static void check_resolved(struct records *records, const struct record *def, const struct demand *demands)
{
    const struct slot *fields = def->fields.slots.items;
    for (uint32_t i = 0; i < def->fields.slots.count; i++)
        if (!fields[i].value->concrete && demands[i].circular)
            reject_cycle(records, def, demands, i);
    /* As in TableGen, an instance may keep unknown fields so long as nothing reads them. */
    for (uint32_t i = 0; i < def->fields.slots.count && !def->is_instance; i++)
        if (!fields[i].value->concrete)
            reject_unresolved(records, def, &fields[i], demands);
}

void record_complete(struct records *records, struct record *def)
{
    const struct record *outer = records->current;
    const struct term *provisional_name = def->name;
    records->current = def->is_instance && outer ? outer : def;
    claim_name(records, def);
    struct demand *demands = SCRATCH_ZEROED(records->context, struct demand, def->fields.slots.count);
    resolve_fields(records, def, provisional_name, demands);
    check_resolved(records, def, demands);
    def->complete = true;
    records->current = outer;
}
