/* Each use of `undef` may see another value, but a rule that reads its operand twice needs the two to agree: umin(5,
 * undef) compares it and then selects it. So when the rules are done, whatever computes with `undef` takes zero. What
 * only moves it keeps it, and costs nothing. */
#include "legalize/rules/rules.h"

static bool is_argument_of_routine(const lgl_function *f, node_id call, uint32_t index)
{
    enum { FIRST_ARGUMENT = 2 };
    const struct node *callee = node_at(f, operand(f, call, 1));
    return callee->op == OP_ADDRESS &&
           symbol_at(f->module, callee->detail)->flags & (SYMBOL_RUNTIME | SYMBOL_GENERATED) &&
           !(signature_at(f->context, node_at(f, call)->detail)->params[index - FIRST_ARGUMENT].flags & PARAM_PADDING);
}

static bool computes_with(const lgl_function *f, node_id user, uint32_t index)
{
    enum op op = node_at(f, user)->op;
    if (op == OP_CALL)
        return is_argument_of_routine(f, user, index);
    return (op_table[op].op_class == CLASS_LANEWISE && op != OP_FREEZE) || op_table[op].shape == SHAPE_GLUE_START ||
           op_table[op].shape == SHAPE_GLUE_NEXT;
}

/* A changed user may merge with its twin, and so may its own users, but no node is made in a freed slot. */
static void replace_by_zero(lgl_function *f, value undef)
{
    id_list users = {0};
    FOR_EACH_USE (f, u, undef) {
        node_id user = use_at(f, u)->user;
        if (!computes_with(f, user, u - node_at(f, user)->operands))
            continue;
        SCRATCH_PUSH(f->context, users, user);
        SCRATCH_PUSH(f->context, users, u - node_at(f, user)->operands);
    }
    builder b = builder_at(f, NO_BLOCK);
    value nothing = users.count ? number(&b, undef, 0) : 0;
    for (uint32_t i = 0; i < users.count; i += 2)
        if (node_at(f, users.items[i])->op != OP_FREE)
            replace_operand(f, users.items[i], users.items[i + 1], nothing);
}

void fix_undefined_operands(lgl_function *f)
{
    id_list undefs = {0};
    for (const struct node *node = f->nodes.items, *end = node + f->nodes.count; node != end; node++)
        if (UNLIKELY(node->op == OP_UNDEF))
            SCRATCH_PUSH(f->context, undefs, (value)(node - f->nodes.items));
    for (uint32_t i = 0; i < undefs.count; i++)
        replace_by_zero(f, undefs.items[i]);
}
