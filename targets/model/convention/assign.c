/* Cutting a signature's values, and finding their true places. */
#include "targets/model/convention/planner.h"
#include "targets/model/data_layout.h"

enum { GREATEST_SLOT_ALIGN = 64, EXTENSION_FLAGS = PARAM_SIGNEXT | PARAM_ZEROEXT | PARAM_NOEXT };

struct item item_for_param(const struct planner *p, struct param param, uint32_t role)
{
    uint32_t facts = role | (p->source->variadic ? FACT_ELLIPSIS : 0);
    facts |= (param.flags & PARAM_BYVAL ? FACT_BYVAL : 0) | (param.flags & PARAM_SRET ? FACT_SRET : 0);
    facts |=
        (param.flags & PARAM_INREG ? FACT_INREG : 0) | (param.flags & PARAM_GROUPING ? FACT_MEMBER : FACT_HOMOGENEOUS);
    facts |= role == FACT_RESULT && p->source->result_count > 1 ? FACT_MEMBER : 0;
    return (struct item){.facts = facts, .type = param.type, .members = 1, .cc = p->source->convention};
}

/* Meets the budget before any part is made. */
static struct item *cut_all(struct planner *p, const struct param *params, uint32_t count, struct passing *passings,
                            uint32_t role)
{
    struct item *items = SCRATCH(p->context, struct item, count);
    uint64_t parts = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = item_for_param(p, params[i],
                                  role | (role == FACT_ARGUMENT && i >= p->source->fixed_count ? FACT_VARIADIC : 0));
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

void share_pointer(const lgl_target *target, const struct param *params, struct passing *passings, uint32_t count)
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

static void spill_values(const lgl_target *target, const struct param *params, struct passing *passings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        passings[i] = (struct passing){.kind = PASS_POINTER, .count = 1};
    share_pointer(target, params, passings, count);
}

static void add_pointer_argument(struct planner *p, struct param pointer, uint32_t first, uint32_t count)
{
    struct argument argument = {
        .item = item_for_param(p, pointer, FACT_ARGUMENT), .first = first, .count = count, .pointer = pointer};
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

struct param lowered_param(struct param source, const struct item *item, const struct passing *passing)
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

void plan_results(struct planner *p)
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
        spill_values(p->target, s->results, p->results, s->result_count);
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
    spill_values(p->target, s->params + p->spilled_from, p->params + p->spilled_from, s->param_count - p->spilled_from);
    add_pointer_argument(p, (struct param){.type = TYPE_PTR}, p->spilled_from, s->param_count - p->spilled_from);
    bool has_room = p->arguments.items[p->arguments.count - 1].truth.last.bank != BANK_NONE;
    return has_room || !p->spilled_from ? s->param_count : p->spilled_from - 1;
}

void place_arguments(struct planner *p, struct taken *after_fixed)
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
