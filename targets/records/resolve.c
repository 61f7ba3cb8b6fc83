/* The resolver: a depth-first walk over terms and the variables that they mention. A chain of fields can be as long
 * as the file, so the walk keeps its own stack of frames, and a stack of the results that they wait to combine. */
#include "targets/records/evaluate.h"

#include <string.h>

/* A frame's `next` once the result on top of the stack is its own. */
#define ANSWERED UINT32_MAX

struct resolver td_resolver_new(struct records *records, const struct bindings *bindings)
{
    uint32_t stamp = ++records->stamp;
    return (struct resolver){.records = records, .bindings = bindings, .slot_stamp = stamp, .term_stamp = stamp};
}

static void push_result(struct records *records, struct term *result)
{
    SCRATCH_PUSH(records->context, records->results, result);
}

static uint32_t field_number(const struct resolver *resolver, const struct slot *slot)
{
    return (uint32_t)(slot - resolver->bindings->table.slots.items) + 1;
}

static void begin_slot(struct resolver *resolver, struct slot *slot)
{
    slot->stamp = resolver->slot_stamp;
    slot->result = NULL;
    SCRATCH_PUSH(resolver->records->context, resolver->records->frames, (struct frame){.slot = slot});
    if (resolver->demands) {
        resolver->demands[field_number(resolver, slot) - 1].first = resolver->field;
        resolver->field = field_number(resolver, slot);
    }
}

static void note_cycle(struct resolver *resolver, const struct slot *slot)
{
    resolver->met_cycle = true;
    if (resolver->demands)
        resolver->demands[field_number(resolver, slot) - 1].circular = resolver->field;
}

static void visit_variable(struct resolver *resolver, struct term *variable)
{
    struct slot *slot = NULL;
    for (const struct bindings *bindings = resolver->bindings; bindings && !slot; bindings = bindings->outer)
        slot = td_table_find(&bindings->table, variable->head.name);
    if (slot && slot->stamp == resolver->slot_stamp) {
        if (!slot->result)
            note_cycle(resolver, slot);
        push_result(resolver->records, slot->result ? slot->result : variable);
    } else if (!slot || (resolver->def && term_is(slot->value, TERM_UNSET))) {
        push_result(resolver->records, variable);
    } else {
        begin_slot(resolver, slot);
    }
}

static struct term *final_name(const struct resolver *resolver, struct term *provisional)
{
    if (!resolver->def)
        return provisional;
    return provisional == resolver->provisional_name ? resolver->def->name : provisional->head.name;
}

/* Pushes the term's result, or a frame that will. */
static void visit(struct resolver *resolver, struct term *term)
{
    struct records *records = resolver->records;
    spend_steps(records, 1);
    if (term->concrete || (!resolver->def && !term->open))
        push_result(records, term);
    else if (term_is(term, TERM_VARIABLE))
        visit_variable(resolver, term);
    else if (term_is(term, TERM_OWN_NAME))
        push_result(records, final_name(resolver, term));
    else if (term->stamp == resolver->term_stamp)
        push_result(records, term->memo);
    else
        SCRATCH_PUSH(records->context, records->frames, (struct frame){.term = term});
}

/* !if, !and and !or look no further than they must. The first operand's result is on top of the stack. */
static bool take_shortcut(struct resolver *resolver, struct frame *frame)
{
    struct records *records = resolver->records;
    const struct term *term = frame->term;
    const struct term *first = records->results.items[records->results.count - 1];
    if (!term_is(first, TERM_NUMBER))
        return false;
    int64_t number = first->head.number;
    if (!term_is(term, TERM_IF) && !(term_is(term, TERM_AND) && !number) && !(term_is(term, TERM_OR) && number == -1))
        return false;
    frame->next = ANSWERED;
    records->results.count--;
    visit(resolver, term_is(term, TERM_IF) ? term->items[number ? 1 : 2] : term_int(records, number));
    return true;
}

/* Replaces the results of the term's items with the term's own. */
static void combine(struct resolver *resolver, struct term *term)
{
    struct records *records = resolver->records;
    uint32_t count = term->head.count;
    /* Folding may move the stack, but the arena keeps the old copy. */
    struct term *const *items = records->results.items + records->results.count - count;
    bool is_last_chance = resolver->def && term_is(term, TERM_CAST);
    bool changed = count && memcmp(items, term->items, count * sizeof *items) != 0;
    struct term *result = changed || is_last_chance ? td_fold(records, term->head, items) : term;
    if (is_last_chance && term_is(result, TERM_CAST) && term_is(items[0], TERM_STRING) &&
        term_is(term->head.type, TERM_RECORD_TYPE))
        REJECT(records, term->head.place, "there is no def named '%s'", term_chars(items[0]));
    records->results.count -= count;
    push_result(records, result);
}

static void finish_frame(struct resolver *resolver)
{
    struct records *records = resolver->records;
    struct frame frame = VECTOR_POP(records->frames);
    struct term *result = records->results.items[records->results.count - 1];
    if (frame.slot) {
        frame.slot->result = result;
        if (resolver->demands)
            resolver->field = resolver->demands[resolver->field - 1].first;
    } else {
        frame.term->stamp = resolver->term_stamp;
        frame.term->memo = result;
    }
}

static void step(struct resolver *resolver, struct frame *frame)
{
    if (frame->next == ANSWERED) {
        finish_frame(resolver);
    } else if (frame->slot) {
        frame->next = ANSWERED;
        visit(resolver, frame->slot->value);
    } else if (frame->next == frame->term->head.count) {
        frame->next = ANSWERED;
        combine(resolver, frame->term);
    } else if (frame->next != 1 || !take_shortcut(resolver, frame)) {
        visit(resolver, frame->term->items[frame->next++]);
    }
}

struct term *td_resolve(struct resolver *resolver, struct term *term)
{
    struct records *records = resolver->records;
    uint32_t depth = records->frames.count;
    visit(resolver, term);
    while (records->frames.count > depth)
        step(resolver, &records->frames.items[records->frames.count - 1]);
    return VECTOR_POP(records->results);
}
