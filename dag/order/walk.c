/* The walk behind the schedule, and the cycles that it finds.
 *
 * Reaching any member of a glued run opens the whole run: the operands of all its members are listed, and then the
 * members. So a path that leaves a run and comes back to it is a cycle, even if no node needs itself. */
#include "dag/order/walk.h"

#include "dag/support/text.h"

enum { UNSEEN, OPEN, SCANNED, LISTED };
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
    for (node_id next; (next = glued_after(walk->f, member)) && glued_before(walk->f, next) == member; member = next)
        walk->head[next] = head;
}

struct node_walk node_walk_new(lgl_function *f, node_id *listed, bool stays_in_block)
{
    struct node_walk walk = {.f = f,
                             .stays_in_block = stays_in_block,
                             .head = SCRATCH(f->context, node_id, f->nodes.count),
                             .state = SCRATCH_ZEROED(f->context, uint8_t, f->nodes.count)};
    walk.listed = listed;
    for (node_id node = 0; node < f->nodes.count; node++)
        walk.head[node] = node;
    FOR_EACH_NODE (f, node)
        if (glued_after(f, node) && !glued_before(f, node))
            mark_run(&walk, node);
    return walk;
}

static void open_run(struct node_walk *walk, node_id entered)
{
    for (node_id member = walk->head[entered]; member; member = next_member(walk, member))
        walk->state[member] = OPEN;
    SCRATCH_PUSH(walk->f->context, walk->stack, (struct visit){entered, walk->head[entered], 0});
}

static void list_run(struct node_walk *walk)
{
    for (node_id member = walk->head[VECTOR_POP(walk->stack).entered]; member; member = next_member(walk, member)) {
        walk->state[member] = LISTED;
        walk->listed[walk->count++] = member;
    }
}

/* The top of the stack needs `needed`, whose run is on the stack. */
static void record_cycle(struct node_walk *walk, node_id needed)
{
    uint32_t first = walk->stack.count - 1;
    while (walk->head[walk->stack.items[first].entered] != walk->head[needed])
        first--;
    walk->stack.items[first].entered = needed;
    id_list nodes = {0};
    for (uint32_t i = first; i < walk->stack.count; i++) {
        struct visit visit = walk->stack.items[i];
        SCRATCH_PUSH(walk->f->context, nodes, visit.entered);
        if (visit.member != visit.entered)
            SCRATCH_PUSH(walk->f->context, nodes, visit.member);
    }
    walk->cycle = (struct node_span){nodes.items, nodes.count};
}

static void follow_operand(struct node_walk *walk, node_id user, node_id needed)
{
    block_id block = node_at(walk->f, needed)->block;
    if (block == NO_BLOCK || (walk->stays_in_block && block != node_at(walk->f, user)->block))
        return;
    uint8_t state = walk->state[needed];
    if (state == UNSEEN)
        open_run(walk, needed);
    else if (state == OPEN || (state == SCANNED && walk->head[needed] != walk->head[user]))
        record_cycle(walk, needed);
}

void node_walk_visit(struct node_walk *walk, node_id node)
{
    lgl_function *f = walk->f;
    if (walk->state[node] == UNSEEN && !walk->cycle.count)
        open_run(walk, node);
    while (walk->stack.count && !walk->cycle.count) {
        struct visit *top = &walk->stack.items[walk->stack.count - 1];
        if (top->next_operand < node_at(f, top->member)->operand_count) {
            follow_operand(walk, top->member, node_of(f, operand(f, top->member, top->next_operand++)));
            continue;
        }
        walk->state[top->member] = SCANNED;
        top->member = next_member(walk, top->member);
        top->next_operand = 0;
        if (!top->member)
            list_run(walk);
    }
}

void node_walk_forget(struct node_walk *walk, uint32_t kept)
{
    while (walk->count > kept)
        walk->state[walk->listed[--walk->count]] = UNSEEN;
}

struct node_span find_cycle(lgl_function *f)
{
    struct node_walk walk = node_walk_new(f, SCRATCH(f->context, node_id, f->node_count), false);
    const node_id *nodes = nodes_by_serial(f);
    for (uint32_t i = 0; i < f->node_count; i++)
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
