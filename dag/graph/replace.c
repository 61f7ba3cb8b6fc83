/* Replacing all uses of a value.
 *
 * A changed user may now equal another node. Then its own users move to that twin, which may merge them in turn. The
 * cascade can delete any user of the value, and can give the value new ones, so there is no iterator: each round takes
 * whatever heads the use list. */
#include "dag/graph/cse.h"

/* Uses of `from` are moving to `to`. If `dying` is set, these are results of a merged node and of its twin. */
struct move {
    value from, to;
    node_id dying, twin;
};

ALWAYS_INLINE void retarget(lgl_function *f, uint32_t use, value to)
{
    use_unlink(f, use_at(f, use));
    use_link(f, use, to);
    f->is_reordered = true;
}

static void tell_updated(lgl_function *f, node_id user, value from, value to)
{
    for (struct listener *listener = f->listeners; listener; listener = listener->next)
        listener->updated(listener, user, from, to);
}

ALWAYS_INLINE void update_unmerged(lgl_function *f, uint32_t use, value to)
{
    value from = use_at(f, use)->value;
    retarget(f, use, to);
    tell_updated(f, use_at(f, use)->user, from, to);
}

/* Changes a use and, if `all`, its user's other uses of the value. Returns the user's twin if it has one now. */
static node_id update_user(lgl_function *f, uint32_t use, value to, bool all)
{
    node_id user = use_at(f, use)->user;
    value from = use_at(f, use)->value;
    const struct node *node = node_at(f, user);
    if (!node_is_mergeable(node)) {
        update_unmerged(f, use, to);
        return 0;
    }
    uint32_t changed = 0;
    if (UNLIKELY(f->cse_dropped))
        cse_reserve(f, 0);
    cse_remove(f, user);
    for (uint32_t u = node->operands; u < node->operands + node->operand_count; u++)
        if (u == use || (all && use_at(f, u)->value == from)) {
            retarget(f, u, to);
            changed++;
        }
    node_id twin = cse_insert(f, user);
    for (; changed && !twin; changed--)
        tell_updated(f, user, from, to);
    return twin;
}

/* `dying` is 0, or else `from`, which merges into `to`. */
static NEVER_INLINE void run_moves(lgl_function *f, value from, value to, node_id dying)
{
    struct move move = {from, to, dying, dying ? to : 0};
    VECTOR(struct move) interrupted = {0};
    for (;;) {
        uint32_t use = node_at(f, move.from)->first_use;
        if (use) {
            node_id user = use_at(f, use)->user;
            node_id twin = update_user(f, use, move.to, true);
            if (twin) {
                SCRATCH_PUSH(f->context, interrupted, move);
                move = (struct move){user, twin, user, twin};
            }
        } else if (move.dying && node_at(f, move.from)->next_result) {
            move.from = node_at(f, move.from)->next_result;
            move.to = node_at(f, move.to)->next_result;
        } else {
            if (move.dying)
                node_destroy(f, move.dying, move.twin);
            if (!interrupted.count)
                return;
            move = VECTOR_POP(interrupted);
        }
    }
}

void replace_all_uses(lgl_function *f, value from, value to)
{
    ASSERT(f->context, value_type(f, from) == value_type(f, to));
    for (uint32_t use; from != to && (use = node_at(f, from)->first_use);) {
        if (node_is_mergeable(node_at(f, use_at(f, use)->user)))
            run_moves(f, from, to, 0);
        else
            update_unmerged(f, use, to);
    }
}

void replace_operand(lgl_function *f, node_id user, uint32_t index, value to)
{
    if (operand(f, user, index) == to)
        return;
    node_id twin = update_user(f, node_at(f, user)->operands + index, to, false);
    if (twin)
        run_moves(f, user, twin, user);
}
