/* Searching for a predecessor, through glue.
 *
 * Whatever needs one member of a glued run follows the whole run, and so follows the operands of every member. The
 * search therefore moves from run to run, a lone node being a run of one. That also makes pruning safe: a schedule
 * keeps each run adjacent, so a run that lies before the wanted one cannot lead to it by any of its members. */
#include "dag/order/order.h"

struct searcher {
    const struct search *search;
    node_id wanted;
    struct index wanted_run; /* the wanted node and the members after it */
    struct index before;     /* the members before it */
    struct index seen;
    id_list work;
    uint32_t steps;
};

static bool is_id(const void *key, uint32_t id)
{
    return *(const node_id *)key == id;
}

static bool holds(const struct index *set, node_id node)
{
    return index_find(set, (uint32_t)hash_mix(0, node), is_id, &node);
}

static void add(const struct searcher *s, struct index *set, node_id node)
{
    index_insert(s->search->f->context, set, (uint32_t)hash_mix(0, node), node);
}

static node_id member_before(const struct searcher *s, node_id node)
{
    return s->search->glue_blind ? 0 : glued_before(s->search->f, node);
}

static node_id member_after(const struct searcher *s, node_id node)
{
    return s->search->glue_blind ? 0 : glued_after(s->search->f, node);
}

static bool take_step(struct searcher *s)
{
    return !s->search->max_steps || s->steps++ < s->search->max_steps;
}

/* False if the steps ran out. */
static bool mark_wanted_run(struct searcher *s)
{
    add(s, &s->wanted_run, s->wanted);
    for (node_id member = member_after(s, s->wanted); member; member = member_after(s, member)) {
        if (!take_step(s))
            return false;
        add(s, &s->wanted_run, member);
    }
    for (node_id member = member_before(s, s->wanted); member; member = member_before(s, member)) {
        if (!take_step(s))
            return false;
        add(s, &s->before, member);
    }
    return true;
}

static bool is_in_wanted_run(const struct searcher *s, node_id node)
{
    return holds(&s->wanted_run, node) || holds(&s->before, node);
}

static void reach(struct searcher *s, node_id node)
{
    const uint32_t *position = s->search->position;
    if (!node || (position && position[node] < position[s->wanted]) || holds(&s->seen, node))
        return;
    add(s, &s->seen, node);
    SCRATCH_PUSH(s->search->f->context, s->work, node);
}

/* Glue is an operand, so following operands and glue users covers every run that is reached. */
static enum answer search_from_work(struct searcher *s)
{
    lgl_function *f = s->search->f;
    while (s->work.count) {
        if (!take_step(s))
            return ANSWER_MAYBE;
        node_id node = VECTOR_POP(s->work);
        for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++) {
            node_id needed = node_of(f, operand(f, node, i));
            if (is_in_wanted_run(s, needed))
                return ANSWER_YES;
            reach(s, needed);
        }
        reach(s, member_after(s, node));
    }
    return ANSWER_NO;
}

static enum answer find_predecessor(struct searcher *s, node_id later)
{
    if (is_in_wanted_run(s, later))
        return holds(&s->wanted_run, later) ? ANSWER_YES : ANSWER_NO;
    reach(s, later);
    return search_from_work(s);
}

/* Starts from the operands of one member of the partner's run. True if one of them closes a cycle by itself, as any
 * edge but the merged one does that leads from the wanted node, or later, to the partner, or earlier. */
static bool start_from_member(struct searcher *s, node_id member, node_id partner, bool after_partner)
{
    lgl_function *f = s->search->f;
    for (uint32_t i = 0; i < node_at(f, member)->operand_count; i++) {
        node_id needed = node_of(f, operand(f, member, i));
        if (!is_in_wanted_run(s, needed))
            reach(s, needed);
        else if (!after_partner && holds(&s->wanted_run, needed) && (needed != s->wanted || member != partner))
            return true;
    }
    return false;
}

/* Whether some third node must lie after the wanted one and before its partner. */
static enum answer find_node_between(struct searcher *s, node_id partner)
{
    if (is_in_wanted_run(s, partner))
        return holds(&s->wanted_run, partner) && member_after(s, s->wanted) != partner ? ANSWER_YES : ANSWER_NO;
    /* One node can be adjacent to only one on each side. */
    if ((member_before(s, partner) && member_before(s, s->wanted)) ||
        (member_after(s, partner) && member_after(s, s->wanted)))
        return ANSWER_YES;
    node_id member = partner;
    for (; member_before(s, member); member = member_before(s, member))
        if (!take_step(s))
            return ANSWER_MAYBE;
    for (bool after_partner = false; member; member = member_after(s, member)) {
        if (!take_step(s))
            return ANSWER_MAYBE;
        add(s, &s->seen, member);
        if (start_from_member(s, member, partner, after_partner))
            return ANSWER_YES;
        after_partner |= member == partner;
    }
    return search_from_work(s);
}

static enum answer ask(const struct search *search, enum answer (*question)(struct searcher *, node_id), node_id wanted,
                       node_id from)
{
    if (wanted == from)
        return ANSWER_NO;
    lgl_context *context = search->f->context;
    struct arena_mark mark = arena_mark(&context->scratch);
    struct index empty = {.arena = &context->scratch};
    struct searcher s = {.search = search, .wanted = wanted, .wanted_run = empty, .before = empty, .seen = empty};
    enum answer answer = mark_wanted_run(&s) ? question(&s, from) : ANSWER_MAYBE;
    arena_release(context, &context->scratch, mark);
    return answer;
}

enum answer is_predecessor(const struct search *search, node_id earlier, node_id later)
{
    return ask(search, find_predecessor, earlier, later);
}

enum answer merge_makes_cycle(const struct search *search, node_id a, node_id b)
{
    enum answer forward = ask(search, find_node_between, a, b);
    enum answer backward = forward == ANSWER_YES ? ANSWER_YES : ask(search, find_node_between, b, a);
    return backward == ANSWER_NO ? forward : backward;
}
