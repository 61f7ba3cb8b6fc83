/* va_arg of an illegal type: skip what the caller put in as padding, and read the parts one by one. */
#include "legalize/rules/boundary/passing.h"
#include "legalize/rules/rules.h"

/* Moves the pointer stored at `place` up to a multiple of `align`, where the condition holds. */
static void align_pointer_at(builder *b, value place, uint32_t align, value condition)
{
    union access access = natural_access(b, TYPE_PTR);
    value next = load(b, TYPE_PTR, place, access);
    value gap = low_bits(b, negate(b, cast(b, OP_PTRTOINT, b->target->offset_type, next)), log2_floor(align));
    store(b, place, binary(b, OP_PTRADD, next, choose(b, condition, gap, number(b, gap, 0))), access);
}

static const value *read_variadic_parts(builder *b, value list, const struct variadic_plan *plan)
{
    value *parts = SCRATCH(b->context, value, plan->passing.count);
    for (uint32_t i = 0; i < plan->passing.count; i++)
        parts[i] = cast(b, OP_VA_ARG, plan->part, list);
    return parts;
}

/* The list has a cursor into the saved integer registers, and a pointer into the stack for when those run out. */
static const value *read_past_cursor(builder *b, value list, const struct variadic_plan *plan)
{
    uint64_t word = target_bits(b->target, plan->part) / 8;
    union access access = natural_access(b, TYPE_I32);
    value place = offset_address(b, list, plan->cursor);
    value cursor = load(b, TYPE_I32, place, access);
    if (plan->is_even)
        cursor = add(b, cursor, bit_and(b, cursor, number(b, cursor, word)));
    value end = number(b, cursor, plan->end);
    value reach = add(b, cursor, number(b, cursor, plan->is_unsplit ? plan->passing.count * word : word));
    value is_on_stack = plan->is_stacked ? all_ones(b, TYPE_I1) : compare(b, TEST_SGT, reach, end);
    store(b, place, choose(b, is_on_stack, end, cursor), access);
    if (plan->stack_align)
        align_pointer_at(b, offset_address(b, list, plan->stack), plan->stack_align, is_on_stack);
    const value *parts = read_variadic_parts(b, list, plan);
    if (plan->leaves_registers)
        store(b, place, choose(b, is_on_stack, cursor, reach), access);
    return parts;
}

value lower_va_arg(builder *b, const operation *o)
{
    struct variadic_plan plan = abi_variadic(b->target, o->types[0]);
    bool uses_cursor = plan.has_cursor && (plan.is_stacked || plan.is_even || plan.is_unsplit || plan.stack_align);
    if (!plan.has_cursor && plan.stack_align)
        align_pointer_at(b, o->in[0], plan.stack_align, all_ones(b, TYPE_I1));
    const value *parts = (uses_cursor ? read_past_cursor : read_variadic_parts)(b, o->in[0], &plan);
    return receive_value(b, (struct param){.type = o->types[0]}, &plan.passing, parts);
}
