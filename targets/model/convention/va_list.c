/* What the clauses say of where va_arg finds a value. */
#include "targets/model/convention/planner.h"

/* Where no registers are left, an item meets all that the clauses ask of its place on the stack. */
static struct placement place_last(lgl_target *target, struct item item)
{
    struct taken full = {.stack = 1};
    for (enum bank bank = 0; bank < BANK_STACK; bank++)
        full.banks[bank].next = UINT16_MAX;
    return place_item(target, &full, &item, NULL);
}

struct variadic_plan abi_variadic(lgl_target *target, type_id type)
{
    struct item item = {
        .facts = FACT_ARGUMENT | FACT_VARIADIC | FACT_ELLIPSIS | FACT_HOMOGENEOUS, .type = type, .members = 1};
    struct variadic_plan plan = {.passing = cut_item(target, &item)};
    enum bank bank = place_item(target, &(struct taken){0}, &item, &plan.passing).first.bank;
    if (plan.passing.kind == PASS_POINTER)
        share_pointer(target, &(struct param){.type = type}, &plan.passing, 1);
    struct item part = {item.facts, item.part, item.part, 1, 1, 0, 0, item.bytes / item.count};
    struct placement last = place_last(target, item);
    plan.part = item.part;
    plan.stack_align = last.first.at > place_last(target, part).first.at ? (uint32_t)last.first.at : 0;
    plan.is_even = has_deed(&last.deeds, DEED_EVEN);
    plan.is_unsplit = has_deed(&last.deeds, DEED_UNSPLIT);
    plan.is_stacked = !plan.is_unsplit && place_item(target, &(struct taken){0}, &part, NULL).first.bank != bank;
    plan.leaves_registers = plan.is_stacked || has_deed(&last.deeds, DEED_LEAVING_REGISTERS);
    plan.has_cursor = has_deed(&last.deeds, DEED_LIST_CURSOR);
    plan.cursor = last.deeds.numbers[DEED_LIST_CURSOR].low;
    plan.end = last.deeds.numbers[DEED_LIST_END].low;
    plan.stack = last.deeds.numbers[DEED_LIST_STACK].low;
    if (plan.is_stacked && (!plan.has_cursor || bank != BANK_STACK))
        fail(target->context, LGL_ERROR_UNSUPPORTED,
             "cannot legalize va_arg on %s for %s: no va_arg of a legal type reads from its place",
             type_name(target->context, type), target->name);
    return plan;
}
