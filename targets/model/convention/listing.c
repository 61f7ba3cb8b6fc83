/* Listing the lowered parameters, with the padding and in the order that put them in their true places. */
#include "dag/support/text.h"
#include "targets/model/convention/planner.h"

enum { MOST_PADDING = 1 << 17 };

static bool stays_whole(const struct argument *argument)
{
    return has_deed(&argument->truth.deeds, DEED_WHOLE) && argument->item.count > 1;
}

/* An argument's parts as a backend sees them. */
static struct item lowered_item(const struct argument *argument)
{
    struct item item = argument->item;
    item.type = item.part;
    item.facts &= ~(uint32_t)(FACT_MEMBER | FACT_AGGREGATE | FACT_ARRAY | FACT_HOMOGENEOUS);
    item.members = 1;
    if (!stays_whole(argument)) {
        item.facts |= FACT_HOMOGENEOUS;
        return item;
    }
    bool is_array = !(argument->item.facts & FACT_AGGREGATE) || argument->item.facts & FACT_HOMOGENEOUS;
    item.facts |= FACT_AGGREGATE | (is_array ? FACT_ARRAY | FACT_HOMOGENEOUS : 0);
    item.members = item.count;
    return item;
}

/* Parts that are arguments of their own are placed one by one. */
static bool lands_right(struct planner *p, const struct argument *argument)
{
    struct item item = argument->item.facts & FACT_BYVAL ? p->items[argument->first] : lowered_item(argument);
    uint32_t times = stays_whole(argument) ? 1 : item.count;
    if (times > 1)
        item = (struct item){item.facts, item.part, item.part, 1, 1, item.cc, 0, item.bytes / times};
    struct taken taken = p->lowered_use;
    struct placement placement = place_item(p->target, &taken, &item, NULL);
    if (!is_same_spot(placement.first, argument->truth.first))
        return false;
    while (--times && placement.last.bank != BANK_ANYWHERE)
        placement = place_item(p->target, &taken, &item, NULL);
    if (!is_same_spot(placement.last, argument->truth.last))
        return false;
    p->lowered_use = taken;
    return true;
}

/* Padding has the type of the part that it displaces. Returns false if it would take the argument's own place. */
static bool add_padding(struct planner *p, const struct argument *argument)
{
    struct param padding = {.type = argument->item.part, .flags = PARAM_PADDING};
    struct item item = item_for_param(p, padding, argument->item.facts & (FACT_ARGUMENT | FACT_VARIADIC));
    cut_item(p->target, &item);
    struct spot spot = place_item(p->target, &p->lowered_use, &item, NULL).first;
    struct spot wanted = argument->truth.first;
    SCRATCH_PUSH(p->context, p->lowered_params, padding);
    return spot.bank == wanted.bank ? spot.at < wanted.at : wanted.bank == BANK_STACK && spot.bank < BANK_STACK;
}

static void list_parts(struct planner *p, struct argument *argument)
{
    uint32_t grouping = !stays_whole(argument)                      ? 0
                        : lowered_item(argument).facts & FACT_ARRAY ? PARAM_ARRAY
                                                                    : PARAM_STRUCT;
    for (uint32_t i = argument->first; i < argument->first + argument->count; i++) {
        p->params[i].first = p->lowered_params.count;
        for (uint32_t k = 0; !argument->pointer.type && k < p->params[i].count; k++) {
            struct param part = lowered_param(p->source->params[i], &p->items[i], &p->params[i]);
            part.flags |= grouping;
            grouping = grouping ? PARAM_MEMBER : 0;
            SCRATCH_PUSH(p->context, p->lowered_params, part);
        }
    }
    if (argument->pointer.type)
        SCRATCH_PUSH(p->context, p->lowered_params, argument->pointer);
}

/* Returns the first that cannot be made to land in its place, or NULL. */
static const struct argument *list_arguments(struct planner *p, struct argument *first, const struct argument *end,
                                             bool registers_first)
{
    for (int round = !registers_first; round < 2; round++)
        for (struct argument *argument = first; argument < end; argument++) {
            if (registers_first && (argument->truth.last.bank == BANK_STACK && argument->count) != round)
                continue;
            for (uint32_t padded = 0; !lands_right(p, argument); padded++)
                if (padded == MOST_PADDING || !add_padding(p, argument))
                    return argument;
            list_parts(p, argument);
        }
    return NULL;
}

static _Noreturn void refuse_argument(const struct planner *p, const struct argument *argument)
{
    fail(
        p->context, LGL_ERROR_UNSUPPORTED,
        "cannot pass argument %u, of type %s, on %s: no list of legal types puts it where the calling convention does; "
        "pass it by pointer, or in another position",
        argument->first + 1, type_name(p->context, argument->item.type), p->target->name);
}

static void list_in_some_order(struct planner *p, struct argument *first, const struct argument *end)
{
    struct taken before = p->lowered_use;
    uint32_t count = p->lowered_params.count;
    if (!list_arguments(p, first, end, false))
        return;
    p->lowered_use = before;
    p->lowered_params.count = count;
    const struct argument *misplaced = list_arguments(p, first, end, true);
    if (misplaced)
        refuse_argument(p, misplaced);
}

/* va_start must find the registers that the fixed arguments truly leave. */
static void check_ellipsis(const struct planner *p, const struct taken *after_fixed, const struct argument *end)
{
    for (enum bank bank = 0; bank < BANK_STACK; bank++)
        if (p->lowered_use.banks[bank].next > after_fixed->banks[bank].next) {
            const struct argument *argument = p->arguments.items;
            while (argument + 1 < end &&
                   (argument->truth.first.bank != BANK_STACK || argument->item.type == argument->item.part))
                argument++;
            refuse_argument(p, argument);
        }
}

signature_id lower_by_clauses(struct planner *p)
{
    const struct signature *s = p->source;
    struct taken after_fixed;
    plan_results(p);
    place_arguments(p, &after_fixed);
    struct argument *all = p->arguments.items;
    uint32_t fixed = p->hidden_count;
    while (fixed < p->arguments.count && all[fixed].first < s->fixed_count)
        fixed++;
    if (fixed)
        list_in_some_order(p, all, all + fixed);
    uint32_t fixed_count = p->lowered_params.count;
    if (s->variadic && fixed)
        check_ellipsis(p, &after_fixed, all + fixed);
    if (fixed < p->arguments.count)
        list_in_some_order(p, all + fixed, all + p->arguments.count);
    return signature_intern(p->context, &(struct signature){p->lowered_params.items, p->lowered_results.items,
                                                            p->lowered_params.count, p->lowered_results.count,
                                                            fixed_count, s->convention, s->variadic});
}
