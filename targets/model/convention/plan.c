/* Lowering signatures.
 *
 * Each argument is placed twice: as what it is, which gives its true place, and as its legal parts, which is where a
 * backend will put those. Padding goes in front of it until the two agree. Where that would take a register from a
 * later argument, those in registers are listed first. */
#include "dag/support/text.h"
#include "targets/model/convention/place.h"
#include "targets/model/data_layout.h"

enum {
    MOST_PADDING = 1 << 17,
    GREATEST_SLOT_ALIGN = 64,
    EXTENSION_FLAGS = PARAM_SIGNEXT | PARAM_ZEROEXT | PARAM_NOEXT
};

typedef VECTOR(struct param) param_list;

/* What is placed in one go: a value, an aggregate that stays whole, or a hidden pointer. */
struct argument {
    struct item item;
    struct placement truth;
    uint32_t first, count; /* among the source's parameters; a hidden pointer has none */
    struct param pointer;  /* if it is one */
    uint32_t place;        /* among the lowered parameters */
};

struct planner {
    lgl_target *target;
    lgl_context *context;
    const struct signature *source;
    struct passing *params, *results;
    struct item *items; /* by source parameter */
    VECTOR(struct argument) arguments;
    uint32_t hidden_count; /* the arguments that are pointers to results, which come first */
    uint32_t spilled_from; /* the source parameters from here on share one pointer */
    struct taken true_use, lowered_use;
    param_list lowered_params, lowered_results;
};

static bool are_types_held(lgl_target *target, const struct param *params, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!target_holds(target, params[i].type))
            return false;
    return true;
}

static bool has_legal_types(lgl_target *target, const struct signature *s)
{
    return are_types_held(target, s->params, s->param_count) && are_types_held(target, s->results, s->result_count);
}

/* A backend places legal types by itself, unless it has no room for them, or cannot tell where they lie in memory. */
static bool may_need_pointers(const lgl_target *target, const struct signature *s)
{
    return target->spills_arguments ||
           (s->result_count > 1 && (target->shape.one_result || s->results[s->result_count - 1].offset));
}

uint32_t abi_alignment(const lgl_target *target, type_id type)
{
    return natural_alignment(target, type);
}

static struct item item_for(const struct planner *p, struct param param, uint32_t role)
{
    uint32_t facts = role | (p->source->variadic ? FACT_ELLIPSIS : 0);
    facts |= (param.flags & PARAM_BYVAL ? FACT_BYVAL : 0) | (param.flags & PARAM_SRET ? FACT_SRET : 0);
    facts |=
        (param.flags & PARAM_INREG ? FACT_INREG : 0) | (param.flags & PARAM_GROUPING ? FACT_MEMBER : FACT_HOMOGENEOUS);
    return (struct item){.facts = facts, .type = param.type, .members = 1, .cc = p->source->convention};
}

/* Meets the budget before any part is made. */
static struct item *cut_all(struct planner *p, const struct param *params, uint32_t count, struct passing *passings,
                            uint32_t role)
{
    struct item *items = SCRATCH(p->context, struct item, count);
    uint64_t parts = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[i] =
            item_for(p, params[i], role | (role == FACT_ARGUMENT && i >= p->source->fixed_count ? FACT_VARIADIC : 0));
        passings[i] = cut_item(p->target, &items[i]);
        if (params[i].flags & PARAM_BYVAL) {
            items[i].bytes = params[i].size;
            items[i].align = params[i].align;
        }
        parts += passings[i].count;
    }
    if (parts > p->context->max_nodes)
        fail_beyond_budget(p->context, "a signature exceeds");
    return items;
}

/* Lays values out behind one pointer, as a struct's members, or at their stated offsets. */
static void share_pointer(const lgl_target *target, const struct param *params, struct passing *passings,
                          uint32_t count)
{
    bool has_offsets = false;
    for (uint32_t i = 0; i < count; i++)
        has_offsets |= params[i].offset != 0;
    uint64_t end = 0;
    uint64_t slot_align = 1;
    for (uint32_t i = 0; i < count; i++) {
        type_id type = passings[i].form ? passings[i].form : params[i].type;
        uint64_t align = target_alignment(target, type);
        uint32_t assumed = has_offsets ? 1 : natural_alignment(target, type);
        passings[i].offset = has_offsets ? params[i].offset : (end + align - 1) / align * align;
        passings[i].align = assumed < align ? assumed : (uint32_t)align;
        uint64_t own_end = passings[i].offset + ((target_bits(target, type) + 7) / 8 + align - 1) / align * align;
        end = own_end > end ? own_end : end;
        slot_align = align > slot_align ? align : slot_align;
    }
    for (uint32_t i = 0; i < count; i++) {
        passings[i].size = end;
        passings[i].slot_align = slot_align < GREATEST_SLOT_ALIGN ? (uint32_t)slot_align : GREATEST_SLOT_ALIGN;
    }
}

static void spill(const lgl_target *target, const struct param *params, struct passing *passings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        passings[i] = (struct passing){.kind = PASS_POINTER, .count = 1};
    share_pointer(target, params, passings, count);
}

static void add_pointer_argument(struct planner *p, struct param pointer, uint32_t first, uint32_t count)
{
    struct argument argument = {
        .item = item_for(p, pointer, FACT_ARGUMENT), .first = first, .count = count, .pointer = pointer};
    cut_item(p->target, &argument.item);
    argument.truth = place_item(p->target, &p->true_use, &argument.item, NULL);
    SCRATCH_PUSH(p->context, p->arguments, argument);
}

static void add_result_pointer(struct planner *p, const struct passing *last, type_id type, bool is_sret)
{
    struct param pointer = {.type = TYPE_PTR};
    if (is_sret)
        pointer =
            (struct param){TYPE_PTR, PARAM_SRET, (uint32_t)(last->offset + (target_bits(p->target, type) + 7) / 8),
                           p->results[0].align, 0};
    add_pointer_argument(p, pointer, 0, 0);
    p->hidden_count++;
}

/* What each of a value's parts is declared as. */
static struct param lowered_param(struct param source, const struct item *item, const struct passing *passing)
{
    if (passing->kind == PASS_POINTER)
        return (struct param){.type = TYPE_PTR, .flags = source.flags & PARAM_INREG};
    source.offset = 0;
    source.flags &= ~(uint32_t)PARAM_GROUPING;
    if (item->part == source.type)
        return source;
    bool is_extended = passing->count == 1 && passing->kind == PASS_PARTS;
    return (struct param){.type = item->part,
                          .flags = source.flags & (PARAM_INREG | (is_extended ? EXTENSION_FLAGS : 0))};
}

/* If one finds no room, all go to memory. */
static void plan_results(struct planner *p)
{
    const struct signature *s = p->source;
    struct item *items = cut_all(p, s->results, s->result_count, p->results, FACT_RESULT);
    struct taken taken = {0};
    uint64_t parts = 0;
    bool spills = false;
    bool is_marked = true;
    for (uint32_t i = 0; i < s->result_count; i++) {
        if (p->results[i].kind == PASS_POINTER)
            continue;
        struct placement placement = place_item(p->target, &taken, &items[i], NULL);
        parts += items[i].count;
        spills |= placement.last.bank == BANK_NONE || (p->target->shape.one_result && parts > 1);
        is_marked &= !has_deed(&placement.deeds, DEED_UNMARKED);
    }
    if (spills) {
        spill(p->target, s->results, p->results, s->result_count);
        add_result_pointer(p, &p->results[s->result_count - 1], s->results[s->result_count - 1].type, is_marked);
        return;
    }
    for (uint32_t i = 0; i < s->result_count; i++) {
        bool by_pointer = p->results[i].kind == PASS_POINTER;
        p->results[i].first = by_pointer ? p->hidden_count : p->lowered_results.count;
        if (by_pointer) {
            share_pointer(p->target, &(struct param){.type = s->results[i].type}, &p->results[i], 1);
            add_result_pointer(p, &p->results[i], s->results[i].type, s->result_count == 1);
        }
        for (uint32_t k = 0; !by_pointer && k < p->results[i].count; k++)
            SCRATCH_PUSH(p->context, p->lowered_results, lowered_param(s->results[i], &items[i], &p->results[i]));
    }
}

/* The aggregate that starts at this parameter, as one item. */
static struct argument aggregate_at(const struct planner *p, uint32_t first)
{
    const struct param *params = p->source->params;
    struct argument whole = {.item = p->items[first], .first = first, .count = 1};
    bool is_homogeneous = true;
    for (uint32_t i = first + 1; i < p->spilled_from && i != p->source->fixed_count && params[i].flags & PARAM_MEMBER;
         i++) {
        is_homogeneous &= params[i].type == params[first].type;
        whole.item.count += p->items[i].count;
        whole.item.bytes += p->items[i].bytes;
        whole.item.members = ++whole.count;
    }
    whole.item.facts &= ~(uint32_t)FACT_MEMBER;
    whole.item.facts |=
        FACT_AGGREGATE | (is_homogeneous ? FACT_HOMOGENEOUS : 0) | (params[first].flags & PARAM_ARRAY ? FACT_ARRAY : 0);
    return whole;
}

/* Finds the true place of the argument that starts at this parameter. */
static struct argument true_argument(struct planner *p, uint32_t first)
{
    if (p->source->params[first].flags & (PARAM_STRUCT | PARAM_ARRAY)) {
        struct argument whole = aggregate_at(p, first);
        struct taken taken = p->true_use;
        whole.truth = place_item(p->target, &taken, &whole.item, NULL);
        if (has_deed(&whole.truth.deeds, DEED_WHOLE)) {
            p->true_use = taken;
            return whole;
        }
    }
    struct argument argument = {.item = p->items[first], .first = first, .count = 1};
    struct passing *passing = &p->params[first];
    argument.truth = place_item(p->target, &p->true_use, &argument.item, passing);
    if (!(argument.item.facts & FACT_BYVAL))
        p->items[first] = argument.item;
    if (passing->kind == PASS_POINTER)
        share_pointer(p->target, &p->source->params[first], passing, 1);
    passing->is_reversed = passing->count > 1 && !argument.truth.stacked &&
                           has_deed(&argument.truth.deeds, DEED_DESCENDING) &&
                           !has_deed(&argument.truth.deeds, DEED_WHOLE);
    passing->stacked_pieces = argument.truth.stacked;
    return argument;
}

/* Returns the first parameter that finds no room, or their count. */
static uint32_t find_true_places(struct planner *p, struct taken *after_fixed)
{
    const struct signature *s = p->source;
    *after_fixed = p->true_use;
    for (uint32_t i = 0; i < p->spilled_from;) {
        struct argument argument = true_argument(p, i);
        if (argument.truth.last.bank == BANK_NONE)
            return i;
        SCRATCH_PUSH(p->context, p->arguments, argument);
        i += argument.count;
        if (i <= s->fixed_count)
            *after_fixed = p->true_use;
    }
    if (p->spilled_from == s->param_count)
        return s->param_count;
    spill(p->target, s->params + p->spilled_from, p->params + p->spilled_from, s->param_count - p->spilled_from);
    add_pointer_argument(p, (struct param){.type = TYPE_PTR}, p->spilled_from, s->param_count - p->spilled_from);
    bool has_room = p->arguments.items[p->arguments.count - 1].truth.last.bank != BANK_NONE;
    return has_room || !p->spilled_from ? s->param_count : p->spilled_from - 1;
}

/* The arguments that find no room, and as many before them as need be, share a pointer. */
static void place_arguments(struct planner *p, struct taken *after_fixed)
{
    const struct signature *s = p->source;
    struct taken before = p->true_use;
    for (p->spilled_from = s->param_count;;) {
        p->items = cut_all(p, s->params, s->param_count, p->params, FACT_ARGUMENT);
        uint32_t stopped = find_true_places(p, after_fixed);
        if (stopped == s->param_count)
            return;
        if (s->variadic)
            fail(p->context, LGL_ERROR_UNSUPPORTED, "%s has no room for the arguments of a variadic function",
                 p->target->name);
        p->spilled_from = stopped;
        p->true_use = before;
        p->arguments.count = p->hidden_count;
    }
}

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
    struct item item = item_for(p, padding, argument->item.facts & (FACT_ARGUMENT | FACT_VARIADIC));
    cut_item(p->target, &item);
    struct spot spot = place_item(p->target, &p->lowered_use, &item, NULL).first;
    struct spot wanted = argument->truth.first;
    SCRATCH_PUSH(p->context, p->lowered_params, padding);
    return spot.bank == wanted.bank ? spot.at < wanted.at : wanted.bank == BANK_STACK && spot.bank < BANK_STACK;
}

static void list_parts(struct planner *p, struct argument *argument)
{
    argument->place = p->lowered_params.count;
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

static signature_id lower_by_clauses(struct planner *p)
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

static void pass_unchanged(struct passing *passings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        passings[i] = (struct passing){.first = i, .count = 1};
}

static bool has_pointer_passing(const struct passing *passings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (passings[i].kind == PASS_POINTER)
            return true;
    return false;
}

static struct abi_plan make_plan(lgl_target *target, signature_id source)
{
    lgl_context *context = target->context;
    const struct signature *s = signature_at(context, source);
    struct passing *all =
        arena_allocate(context, &target->calls_arena, ((size_t)s->param_count + s->result_count + 1) * sizeof *all);
    struct planner p = {
        .target = target, .context = context, .source = s, .params = all, .results = all + s->param_count};
    struct abi_plan plan = {source, p.params, p.results};
    bool is_legal = has_legal_types(target, s);
    bool is_planned = !is_legal || may_need_pointers(target, s);
    if (is_planned)
        plan.lowered = lower_by_clauses(&p);
    if (!is_planned || (is_legal && !has_pointer_passing(all, s->param_count + s->result_count))) {
        plan.lowered = source;
        pass_unchanged(p.params, s->param_count);
        pass_unchanged(p.results, s->result_count);
    }
    return plan;
}

struct abi_plan abi_plan(lgl_target *target, signature_id source)
{
    lgl_context *context = target->context;
    while (target->plans.count < source)
        ARENA_PUSH(context, &target->calls_arena, target->plans, NULL);
    const struct abi_plan *known = target->plans.items[source - 1];
    const struct signature *lowered = known ? signature_at(context, known->lowered) : NULL;
    if (known && lowered->param_count <= context->max_nodes && lowered->result_count <= context->max_nodes)
        return *known;
    struct abi_plan plan = make_plan(target, source);
    target->plans.items[source - 1] = arena_copy(context, &target->calls_arena, &plan, sizeof plan);
    return plan;
}

bool abi_is_legal(lgl_target *target, signature_id signature)
{
    const struct signature *s = signature_at(target->context, signature);
    return has_legal_types(target, s) &&
           (!may_need_pointers(target, s) || abi_plan(target, signature).lowered == signature);
}

static signature_id lowered_anyway(lgl_target *target, signature_id source, const struct passing **results)
{
    const struct signature *s = signature_at(target->context, source);
    struct passing *all = SCRATCH(target->context, struct passing, (size_t)s->param_count + s->result_count);
    struct planner p = {
        .target = target, .context = target->context, .source = s, .params = all, .results = all + s->param_count};
    *results = p.results;
    return lower_by_clauses(&p);
}

bool abi_ignores_marks(lgl_target *target, signature_id marked, signature_id plain)
{
    const struct passing *with;
    const struct passing *without;
    if (!target->convention.count && !target->shape.one_result)
        return true;
    bool is_same = lowered_anyway(target, marked, &with) == lowered_anyway(target, plain, &without);
    for (uint32_t i = 0; i < signature_at(target->context, plain)->result_count; i++)
        is_same &= with[i].offset == without[i].offset;
    return is_same;
}

struct variadic_plan abi_variadic(lgl_target *target, type_id type)
{
    struct item item = {.facts = FACT_ARGUMENT | FACT_VARIADIC | FACT_ELLIPSIS, .type = type, .members = 1};
    struct variadic_plan plan = {.passing = cut_item(target, &item)};
    struct placement first = place_item(target, &(struct taken){0}, &item, &plan.passing);
    if (plan.passing.kind == PASS_POINTER)
        share_pointer(target, &(struct param){.type = type}, &plan.passing, 1);
    struct item part = {item.facts, item.part, item.part, 1, 1, 0, 0, item.bytes / item.count};
    if (place_item(target, &(struct taken){0}, &part, NULL).first.bank != first.first.bank &&
        !has_deed(&first.deeds, DEED_UNSPLIT))
        fail(target->context, LGL_ERROR_UNSUPPORTED,
             "cannot legalize va_arg on %s for %s: no va_arg of a legal type reads from its place",
             type_name(target->context, type), target->name);
    /* Where no registers are left, it shows all that the clauses ask of its place on the stack. */
    struct taken full = {.stack = 1};
    for (enum bank bank = 0; bank < BANK_STACK; bank++)
        full.banks[bank].next = UINT16_MAX;
    struct placement last = place_item(target, &(struct taken[]){full}[0], &item, NULL);
    plan.part = item.part;
    plan.stack_align = last.first.at > place_item(target, &full, &part, NULL).first.at ? (uint32_t)last.first.at : 0;
    plan.is_even = has_deed(&last.deeds, DEED_EVEN);
    plan.is_unsplit = has_deed(&last.deeds, DEED_UNSPLIT);
    plan.leaves_registers = has_deed(&last.deeds, DEED_LEAVING_REGISTERS);
    plan.has_cursor = has_deed(&last.deeds, DEED_LIST_CURSOR);
    plan.cursor = last.deeds.numbers[DEED_LIST_CURSOR].low;
    plan.end = last.deeds.numbers[DEED_LIST_END].low;
    plan.stack = last.deeds.numbers[DEED_LIST_STACK].low;
    return plan;
}
