/* The order of the shape rules, and the walk that applies one. */
#include "legalize/rules/shape/shape.h"

#include "dag/verify/verify.h"
#include "legalize/engine/legality.h"

struct shape_row {
    size_t field; /* in struct code_shape: the row applies unless that is 0 */
    rule *apply;
    void (*apply_in_place)(builder *b, node_id node);
    uint16_t ops[5]; /* up to the first 0 */
};

#define ASKED_BY(field) offsetof(struct code_shape, field)

static const struct shape_row input_rows[] = {
    {ASKED_BY(no_switch), NULL, search_cases, {OP_SWITCH}},
    {ASKED_BY(one_result), compare_exchanged, NULL, {OP_CMPXCHG}},
    {ASKED_BY(no_lifetimes), drop_hint, NULL, {OP_FOREIGN, OP_FOREIGN_PURE}},
    {ASKED_BY(va_list_bytes), copy_list, NULL, {OP_VA_COPY, OP_VA_END}},
    {ASKED_BY(inline_memory_bytes), inline_memory, NULL, {OP_MEMCPY, OP_MEMMOVE, OP_MEMSET}},
};

/* A row may build what a later one changes, and never what an earlier one would. */
static const struct shape_row output_rows[] = {
    {ASKED_BY(slot_align), align_by_hand, NULL, {OP_SLOT, OP_ALLOCA}},
    {ASKED_BY(slots_in_entry), move_slot, NULL, {OP_SLOT}},
    {ASKED_BY(narrow_accesses), NULL, fuse_access, {OP_LOAD, OP_STORE}},
    {ASKED_BY(narrow_accesses), widen_access, NULL, {OP_LOAD, OP_STORE, OP_ATOMIC_RMW, OP_CMPXCHG}},
    {ASKED_BY(condition_bits), size_condition, NULL, {OP_SELECT, OP_BR_IF}},
    {ASKED_BY(condition_bits), size_compare, NULL, {OP_ICMP, OP_ICMP_MASK, OP_FCMP, OP_FCMP_MASK}},
    {ASKED_BY(int_tests), spell_test, NULL, {OP_ICMP, OP_ICMP_MASK}},
    {ASKED_BY(float_tests), spell_test, NULL, {OP_FCMP, OP_FCMP_MASK}},
    {ASKED_BY(shift_count_bits), size_count, NULL, {OP_SHL, OP_LSHR, OP_ASHR}},
    {ASKED_BY(pointer_offset_bits), size_offset, NULL, {OP_PTRADD}},
};

operation operation_at(builder *b, node_id id)
{
    const struct node *node = node_at(b->f, id);
    uint32_t chains = op_is(node->op, TRAIT_CHAINED);
    value *in = SCRATCH(b->context, value, node->operand_count);
    type_id *types = SCRATCH(b->context, type_id, result_count(b->f, id));
    operation o = {node->op, node->flags, node->detail, node->operand_count - chains, 0, in, types};
    for (uint32_t i = 0; i < o.count; i++)
        in[i] = operand(b->f, id, chains + i);
    FOR_EACH_RESULT (b->f, v, id)
        if (type_of(b, v) != TYPE_CHAIN)
            types[o.result_count++] = type_of(b, v);
    return o;
}

static void apply_shape_rule(builder *b, rule *apply, node_id node)
{
    lgl_function *f = b->f;
    operation o = operation_at(b, node);
    value made = apply(b, &o);
    if (!made || made == node)
        return;
    value found[] = {first_of(b, made), second_of(b, made)};
    if (node_at(f, made)->op == OP_BOTH)
        node_delete(f, made);
    FOR_EACH_RESULT (f, v, node)
        replace_all_uses(f, v, type_of(b, v) == TYPE_CHAIN ? b->chain : found[v != node]);
    node_delete(f, node);
}

static bool is_in_row(const struct shape_row *row, enum op op)
{
    for (const uint16_t *named = row->ops; *named; named++)
        if (*named == op)
            return true;
    return false;
}

/* Replacing may merge a node that is yet to come, and a new one may take its slot: those have later serials. */
static void apply_shape_row(builder *b, const struct shape_row *row)
{
    lgl_function *f = b->f;
    uint32_t count = f->node_count, last_serial = f->last_serial;
    const node_id *nodes = nodes_by_serial(f);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_in_row(row, node_at(f, nodes[i])->op) || node_at(f, nodes[i])->serial > last_serial)
            continue;
        build_at(b, nodes[i]);
        if (row->apply)
            apply_shape_rule(b, row->apply, nodes[i]);
        else
            row->apply_in_place(b, nodes[i]);
    }
}

static void apply_shape_rows(builder *b, const struct shape_row *rows, size_t count)
{
    for (const struct shape_row *row = rows; row < rows + count; row++) {
        struct arena_mark mark = arena_mark(&b->context->scratch);
        uint32_t asked;
        memcpy(&asked, (const char *)&b->target->shape + row->field, sizeof asked);
        if (asked)
            apply_shape_row(b, row);
        arena_release(b->context, &b->context->scratch, mark);
    }
}

static void reshape(builder *b, bool is_legal)
{
    target_learn_types(b->target);
    if (!is_legal) {
        apply_shape_rows(b, input_rows, COUNT_OF(input_rows));
        return;
    }
    if (b->target->shape.block_params != PARAMS_ON_EDGES)
        place_block_params(b);
    apply_shape_rows(b, output_rows, COUNT_OF(output_rows));
    function_sweep(b->f);
}

static void reshape_or_break(lgl_function *f, lgl_target *target, bool is_legal)
{
    struct guard guard;
    if (GUARD_FAILED(f->context, &guard)) {
        f->broken = true;
        prefix_message(f->context, "in @%s: ", f->symbol->name);
        fail_again(f->context);
    }
    reshape(&(builder){.context = f->context, .f = f, .target = target}, is_legal);
    guard_leave(f->context, &guard);
}

void shape_input(lgl_function *f, lgl_target *target)
{
    reshape_or_break(f, target, false);
}

void shape_output(lgl_function *f, const lgl_options *options)
{
    reshape_or_break(f, options->target, true);
    if (options->check)
        verify_function(f, VERIFY_FINISHED);
    if (first_illegal_node(f, options->target))
        fail(f->context, LGL_ERROR_UNSUPPORTED, "in @%s: %s lacks an operation that its own shape of code needs",
             f->symbol->name, options->target->name);
}

void shape_if_legal(lgl_function *f, const lgl_options *options)
{
    if (first_illegal_node(f, options->target))
        return;
    shape_input(f, options->target);
    shape_output(f, options);
}
