/* The walk behind the schedule, and the cycles that it finds.
 *
 * Reaching any member of a glued run opens the whole run: the operands of all its members are listed, and then the
 * members. So a path that leaves a run and comes back to it is a cycle, even if no node needs itself. */
#include "dag/order/walk.h"

#include "dag/support/text.h"

enum { MOST_NODES_NAMED = 16 };

node_id glued_before(const lgl_function *f, node_id node)
{
    uint32_t count = node_at(f, node)->operand_count;
    value last = count ? operand(f, node, count - 1) : 0;
    return last && value_type(f, last) == TYPE_GLUE ? node_of(f, last) : 0;
}

node_id glued_after(const lgl_function *f, node_id node)
{
    FOR_EACH_RESULT (f, v, node)
        if (value_type(f, v) == TYPE_GLUE)
            return node_at(f, v)->first_use ? use_at(f, node_at(f, v)->first_use)->user : 0;
    return 0;
}

/* Malformed glue, such as a ring, makes no run: it is then walked as an ordinary operand. */
static void mark_run(struct node_walk *walk, node_id head)
{
    node_id member = head;
    for (node_id next; (next = glued_after(walk->f, member)) && glued_before(walk->f, next) == member; member = next) {
        walk->places[member].next = next;
        for (value v = next; v; v = node_at(walk->f, v)->next_result)
            walk->places[v].head = head;
    }
}

struct node_walk node_walk_new(lgl_function *f, node_id *listed, bool stays_in_block)
{
    struct node_walk walk = {.f = f,
                             .stays_in_block = stays_in_block,
                             .places = SCRATCH(f->context, struct walk_place, f->nodes.count),
                             .stack = SCRATCH(f->context, struct visit, f->node_count)};
    id_list glued = {0};
    walk.listed = listed;
    for (value v = 0; v < f->nodes.count; v++) {
        const struct node *slot = node_at(f, v);
        walk.places[v] = (struct walk_place){node_of(f, v), 0, WALK_UNSEEN};
        if (slot->type == TYPE_GLUE && slot->op != OP_FREE && slot->first_use && !glued_before(f, node_of(f, v)))
            SCRATCH_PUSH(f->context, glued, node_of(f, v));
    }
    for (uint32_t i = 0; i < glued.count; i++)
        mark_run(&walk, glued.items[i]);
    return walk;
}

ALWAYS_INLINE void turn_to_member(const struct node *nodes, struct visit *visit, node_id member)
{
    visit->member = member;
    visit->next_use = nodes[member].operands;
    visit->end_use = nodes[member].operands + nodes[member].operand_count;
}

ALWAYS_INLINE void open_run(struct node_walk *walk, const struct node *nodes, struct visit *visit, value entered)
{
    for (node_id member = head_of(walk, entered); member; member = walk->places[member].next)
        walk->places[member].state = WALK_OPEN;
    visit->entered = entered;
    turn_to_member(nodes, visit, head_of(walk, entered));
}

/* The top of the stack needs `needed`, whose run is on the stack. */
static NEVER_INLINE void record_cycle(struct node_walk *walk, const struct visit *top, value needed)
{
    struct visit *visit = walk->stack + (top - walk->stack);
    while (head_of(walk, visit->entered) != head_of(walk, needed))
        visit--;
    visit->entered = needed;
    id_list nodes = {0};
    for (; visit <= top; visit++) {
        SCRATCH_PUSH(walk->f->context, nodes, node_of(walk->f, visit->entered));
        if (visit->member != node_of(walk->f, visit->entered))
            SCRATCH_PUSH(walk->f->context, nodes, visit->member);
    }
    walk->cycle = (struct node_span){nodes.items, nodes.count};
}

/* For an operand whose run is open: only an earlier member of the user's own run is no cycle. */
static bool closes_cycle(const struct node_walk *walk, node_id user, value needed)
{
    return walk->places[node_of(walk->f, needed)].state == WALK_OPEN || head_of(walk, needed) != head_of(walk, user);
}

void node_walk_visit(struct node_walk *walk, node_id node)
{
    const struct node *nodes = walk->f->nodes.items;
    const struct use *uses = walk->f->uses.items;
    struct walk_place *places = walk->places;
    if (places[node].state != WALK_UNSEEN || walk->cycle.count)
        return;
    block_id block = nodes[node].block;
    struct visit *top = walk->stack;
    open_run(walk, nodes, top, node);
    for (;;) {
        if (top->next_use != top->end_use) {
            value needed = uses[top->next_use++].value;
            if (nodes[needed].block != block && (walk->stays_in_block || nodes[needed].block == NO_BLOCK))
                continue;
            uint32_t state = places[places[needed].head].state;
            if (state == WALK_UNSEEN) {
                open_run(walk, nodes, ++top, needed);
            } else if (state != WALK_LISTED && closes_cycle(walk, top->member, needed)) {
                record_cycle(walk, top, needed);
                return;
            }
        } else if (places[top->member].next) {
            places[top->member].state = WALK_SCANNED;
            turn_to_member(nodes, top, places[top->member].next);
        } else {
            for (node_id member = places[top->member].head; member; member = places[member].next) {
                places[member].state = WALK_LISTED;
                walk->listed[walk->count++] = member;
            }
            if (top == walk->stack)
                return;
            top--;
        }
    }
}

void node_walk_forget(struct node_walk *walk, uint32_t kept)
{
    while (walk->count > kept)
        walk->places[walk->listed[--walk->count]].state = WALK_UNSEEN;
}

struct node_span find_cycle(lgl_function *f)
{
    struct node_walk walk = node_walk_new(f, SCRATCH(f->context, node_id, f->node_count), false);
    const node_id *nodes = nodes_by_serial(f);
    for (uint32_t i = 0; i < f->node_count; i++)
        if (node_at(f, nodes[i])->block != NO_BLOCK)
            node_walk_visit(&walk, nodes[i]);
    return walk.cycle;
}

static bool has_operand_from(const lgl_function *f, node_id user, node_id node)
{
    for (uint32_t i = 0; i < node_at(f, user)->operand_count; i++)
        if (node_of(f, operand(f, user, i)) == node)
            return true;
    return false;
}

static void name_node(struct text *text, const lgl_function *f, node_id node, const char *const *names)
{
    const char *op = op_table[node_at(f, node)->op].name;
    if (names && names[node])
        text_format(text, "%s (%s)", names[node], op);
    else
        text_format(text, "%%%u (%s)", node_at(f, node)->serial, op);
}

const char *describe_cycle(lgl_function *f, struct node_span cycle, const char *const *names)
{
    struct text path = {.context = f->context};
    bool through_glue = false;
    name_node(&path, f, cycle.nodes[0], names);
    for (uint32_t i = 0; i < cycle.count; i++) {
        node_id next = cycle.nodes[(i + 1) % cycle.count];
        bool needs = has_operand_from(f, cycle.nodes[i], next);
        through_glue |= !needs;
        if (i >= MOST_NODES_NAMED)
            continue;
        text_format(&path, "%s %s ", i ? ", which" : "", needs ? "needs" : "is glued to");
        name_node(&path, f, next, names);
    }
    if (cycle.count > MOST_NODES_NAMED)
        text_format(&path, ", and so on around %u nodes", cycle.count);
    return scratch_format(f->context, "%s: %s",
                          through_glue ? "glue cannot be scheduled, for it closes a cycle" : "the graph has a cycle",
                          text_string(&path));
}
