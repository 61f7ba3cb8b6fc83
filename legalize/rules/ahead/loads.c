/* A load of many registers, of which a value that is computed chooses one part, becomes a load of that part.
 *
 * The new load must follow what its address needs, and memory must not have changed since the old one. So it goes into
 * the run of plain loads that the old one starts. */
#include "legalize/rules/ahead/ahead.h"

enum { LONGEST_RUN = 8, MOST_NODES_TRACED = 32 };

struct load_run {
    node_id loads[LONGEST_RUN];
    uint32_t count;
    uint32_t last_needed; /* the one that the new load follows */
    uint32_t budget;
};

static bool is_movable_load(const builder *b, value v)
{
    union access access = {.detail = node_at(b->f, v)->detail};
    return node_at(b->f, v)->op == OP_LOAD && !access.ordering && !access.is_volatile && !access.narrow &&
           !access.has_lanes;
}

static bool is_loaded_only_for(const builder *b, value v, node_id user)
{
    return is_movable_load(b, v) && node_at(b->f, v)->block == node_at(b->f, user)->block &&
           only_user(b, v, node_at(b->f, user)->op) == user;
}

static struct load_run run_from(const builder *b, node_id load)
{
    struct load_run run = {.budget = MOST_NODES_TRACED};
    for (; run.count < LONGEST_RUN && is_movable_load(b, load);
         load = only_user(b, node_at(b->f, load)->next_result, OP_LOAD))
        run.loads[run.count++] = load;
    return run;
}

static bool is_in_run(struct load_run *run, node_id node)
{
    for (uint32_t i = 0; i < run->count; i++)
        if (run->loads[i] == node) {
            run->last_needed = larger(run->last_needed, i);
            return true;
        }
    return false;
}

static bool is_chained_before(const builder *b, node_id node, node_id later)
{
    for (uint32_t steps = 0; steps < MOST_NODES_TRACED && op_is(node_at(b->f, later)->op, TRAIT_CHAINED); steps++) {
        later = node_of(b->f, operand(b->f, later, 0));
        if (later == node)
            return true;
    }
    return false;
}

/* Whether the value is surely there by the end of the run. */
static bool is_ready_in_run(const builder *b, struct load_run *run, value v)
{
    node_id id = node_of(b->f, v);
    const struct node *node = node_at(b->f, id);
    if (node->block != node_at(b->f, run->loads[0])->block || is_in_run(run, id))
        return true;
    if (op_is(node->op, TRAIT_CHAINED))
        return is_chained_before(b, id, run->loads[0]);
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (!run->budget-- || !is_ready_in_run(b, run, operand(b->f, id, i)))
            return false;
    return true;
}

/* A load at the end of what is needed of the run. The chain's users are moved to it by way of an empty join, since it
 * is one of them itself. */
static value load_in_run(builder *here, const struct load_run *run, type_id type, value address, union access access)
{
    value chain = node_at(here->f, run->loads[run->last_needed])->next_result;
    value entry = block_at(here->f, here->block)->entry;
    value after = build_operation(here, &(operation){OP_JOIN, 0, 0, 1, 1, &entry, &(type_id){TYPE_CHAIN}}, NULL);
    replace_all_uses(here->f, chain, after);
    here->chain = chain;
    value loaded = load(here, type, address, access);
    replace_all_uses(here->f, after, here->chain);
    return loaded;
}

/* Of the elements of `type` that `whole` loads, the one at `index` over 2^scale; or 0. An index out of range gives
 * poison, so any element will do for it. */
static value load_element(builder *here, node_id whole, type_id type, value index, uint32_t scale)
{
    uint32_t bits = type_bits(here, type);
    uint64_t all_bits = target_bits(here->target, type_of(here, whole));
    struct load_run run = run_from(here, whole);
    if (bits < 8 || bits & (bits - 1) || all_bits % bits || is_constant(here, index) ||
        log2_ceiling(all_bits) >= type_bits(here, here->target->offset_type) || !is_ready_in_run(here, &run, index))
        return 0;
    uint64_t last = all_bits / bits - 1;
    index = unary(here, OP_FREEZE, resize(here, index, here->target->offset_type, EXTEND_ZERO));
    index =
        binary(here, last & (last + 1) ? OP_UMIN : OP_AND, shift_right(here, index, scale), number(here, index, last));
    if (here->target->big_endian && !type_lanes(here, type_of(here, whole)))
        index = subtract(here, number(here, index, last), index);
    value address = binary(here, OP_PTRADD, operand(here->f, whole, 1), shift_left(here, index, log2_floor(bits / 8)));
    return load_in_run(here, &run, type, address,
                       access_at((union access){.detail = node_at(here->f, whole)->detail}, bits / 8));
}

/* A lane of a mask is a bit of its byte. */
bool load_one_lane(builder *b, node_id extract)
{
    value vector = operand(b->f, extract, 0), index = operand(b->f, extract, 1);
    if (is_legal_type(b, type_of(b, vector)) || !is_loaded_only_for(b, vector, extract))
        return false;
    builder here = builder_beside(b, extract);
    type_id type = type_scalar(b, type_of(b, vector));
    value lane =
        type == TYPE_I1 ? load_element(&here, vector, TYPE_I8, index, 3) : load_element(&here, vector, type, index, 0);
    if (!lane)
        return false;
    if (type == TYPE_I1) {
        value place = like(&here, lane, index);
        place = low_bits(&here, b->target->big_endian ? bit_not(&here, place) : place, 3);
        lane = resize(&here, binary(&here, OP_LSHR, lane, place), type, EXTEND_ANY);
    }
    replace_all_uses(b->f, extract, resize(&here, lane, type_of(b, extract), EXTEND_ZERO));
    return true;
}

/* How many low bits are known to be zero. */
static uint32_t zeros_below(const builder *b, value v, uint32_t steps)
{
    uint64_t bits;
    if (is_small_constant(b, v, &bits))
        return bits ? log2_floor(bits & -bits) : 0;
    switch (steps ? node_at(b->f, v)->op : OP_UNDEF) {
    case OP_ZEXT:
    case OP_TRUNC: return zeros_below(b, operand(b->f, v, 0), steps - 1);
    case OP_AND: return larger(zeros_below(b, operand(b->f, v, 0), steps - 1), zeros_below(b, operand(b->f, v, 1), 0));
    case OP_SHL: return is_small_constant(b, operand(b->f, v, 1), &bits) && bits < 64 ? (uint32_t)bits : 0;
    default: return 0;
    }
}

/* A shift by a multiple of the width that is kept. */
bool load_one_field(builder *b, node_id shift)
{
    enum { MOST_STEPS = 4 };
    value whole = operand(b->f, shift, 0), amount = operand(b->f, shift, 1);
    node_id cut = is_loaded_only_for(b, whole, shift) ? only_user(b, shift, OP_TRUNC) : 0;
    if (!cut || action_for(b, type_of(b, shift)) != ACTION_EXPAND ||
        zeros_below(b, amount, MOST_STEPS) < log2_floor(bits_of(b, cut)))
        return false;
    builder here = builder_beside(b, shift);
    value field = load_element(&here, whole, type_of(b, cut), amount, log2_floor(bits_of(b, cut)));
    if (field)
        replace_all_uses(b->f, cut, field);
    return field;
}

/* The condition chooses the address instead, and is frozen for that. */
bool load_one_arm(builder *b, node_id select)
{
    value condition = operand(b->f, select, 0), x = operand(b->f, select, 1), y = operand(b->f, select, 2);
    type_id part;
    if (!is_loaded_only_for(b, x, select) || !is_loaded_only_for(b, y, select) ||
        type_lanes(b, type_of(b, condition)) || target_registers(b->target, type_of(b, select), &part) <= 2 ||
        !has(b, OP_SELECT, TYPE_PTR))
        return false;
    struct load_run run = run_from(b, x);
    if (!is_in_run(&run, y)) {
        run = run_from(b, y);
        if (!is_in_run(&run, x))
            return false;
    }
    value addresses[] = {operand(b->f, x, 1), operand(b->f, y, 1)};
    if (type_of(b, addresses[0]) != type_of(b, addresses[1]) || !is_ready_in_run(b, &run, condition))
        return false;
    builder here = builder_beside(b, select);
    union access access = {.detail = node_at(b->f, x)->detail}, other = {.detail = node_at(b->f, y)->detail};
    value address = choose(&here, unary(&here, OP_FREEZE, condition), addresses[0], addresses[1]);
    value arm =
        load_in_run(&here, &run, type_of(b, select), address, access.align_log2 < other.align_log2 ? access : other);
    replace_all_uses(b->f, select, arm);
    return true;
}
