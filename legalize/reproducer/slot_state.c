/* Parsing a function makes its values in the order of the text, in fresh slots. The original may have made them in
 * another order, freed and reused slots, and had its use lists reordered by replacements. One statement restores that:
 *
 *     slots @f at(1+2 6 4) serials(1+2 9 4) last 9 free(5) front(6 0 4 1)
 *
 * `at` and `serials` give each value's slot and serial in the order of parsing, with `1+2` short for `1 2 3`. `last` is
 * the last serial given out, and `free` the free list from its head. Slots that will never be reused are not counted.
 * Use lists start as if the users were made in order of serial; then each use in `front`, which is a slot and an
 * operand's index, moves to the head of its list. */
#include "legalize/reproducer/slot_state.h"

#include "dag/graph/cse.h"
#include "dag/text/format.h"

struct slot_state {
    id_list at, serials, free, front;
    uint32_t last_serial;
};

static id_list values_of(lgl_function *f, const node_id *nodes)
{
    id_list values = {0};
    for (uint32_t i = 0; i < f->node_count; i++)
        for (value v = nodes[i]; v; v = node_at(f, v)->next_result)
            SCRATCH_PUSH(f->context, values, v);
    return values;
}

static node_id next_free(const lgl_function *f, node_id slot)
{
    return node_at(f, slot)->block;
}

/* By slot: its place, from 1, among those that are live or on the free list. */
static const uint32_t *rank_slots(lgl_function *f)
{
    uint32_t *rank = SCRATCH_ZEROED(f->context, uint32_t, f->nodes.count);
    for (node_id slot = f->first_free; slot; slot = next_free(f, slot))
        rank[slot] = 1;
    for (uint32_t slot = 1, count = 0; slot < f->nodes.count; slot++)
        if (rank[slot] || node_at(f, slot)->op != OP_FREE)
            rank[slot] = ++count;
    return rank;
}

static uint64_t age_of_use(const lgl_function *f, uint32_t use)
{
    return (uint64_t)node_at(f, use_at(f, use)->user)->serial << 32 | use;
}

/* Lists the uses ahead of the longest tail that is still in the order of making, the last of them first. */
static void list_moved_uses(lgl_function *f, value v, const uint32_t *rank, id_list *front)
{
    uint32_t last_moved = 0;
    FOR_EACH_USE (f, use, v)
        if (use_at(f, use)->next && age_of_use(f, use) < age_of_use(f, use_at(f, use)->next))
            last_moved = use;
    for (uint32_t use = last_moved; use; use = use_at(f, use)->previous) {
        node_id user = use_at(f, use)->user;
        SCRATCH_PUSH(f->context, *front, rank[user]);
        SCRATCH_PUSH(f->context, *front, use - node_at(f, user)->operands);
    }
}

static struct slot_state capture(lgl_function *f)
{
    struct slot_state state = {.last_serial = f->last_serial};
    const uint32_t *rank = rank_slots(f);
    id_list values = values_of(f, nodes_in_parse_order(f));
    for (uint32_t i = 0; i < values.count; i++) {
        SCRATCH_PUSH(f->context, state.at, rank[values.items[i]]);
        SCRATCH_PUSH(f->context, state.serials, node_at(f, values.items[i])->serial);
        list_moved_uses(f, values.items[i], rank, &state.front);
    }
    for (node_id slot = f->first_free; slot; slot = next_free(f, slot))
        SCRATCH_PUSH(f->context, state.free, rank[slot]);
    return state;
}

static bool is_fresh(const struct slot_state *state)
{
    for (uint32_t i = 0; i < state->at.count; i++)
        if (state->at.items[i] != i + 1 || state->serials.items[i] != i + 1)
            return false;
    return state->last_serial == state->at.count && !state->free.count && !state->front.count;
}

static void print_list(struct text *text, const char *name, id_list list, bool with_runs)
{
    text_format(text, " %s(", name);
    for (uint32_t i = 0, more; i < list.count; i += more + 1) {
        more = 0;
        while (with_runs && i + more + 1 < list.count && list.items[i + more + 1] == list.items[i + more] + 1)
            more++;
        text_format(text, "%s%u", i ? " " : "", list.items[i]);
        if (more)
            text_format(text, "+%u", more);
    }
    text_add(text, ")");
}

void print_slot_state(struct text *text, lgl_function *f)
{
    struct slot_state state = capture(f);
    if (is_fresh(&state))
        return;
    text_add(text, "slots ");
    print_name(text, '@', f->symbol->name);
    print_list(text, "at", state.at, true);
    print_list(text, "serials", state.serials, true);
    text_format(text, " last %u", state.last_serial);
    print_list(text, "free", state.free, false);
    print_list(text, "front", state.front, false);
    text_add(text, "\n");
}

static _Noreturn void misfit(const struct lexer *lexer, const char *place)
{
    fail_at(lexer, place, "this slot state does not fit the function; after editing a function, delete its 'slots'");
}

/* Runs may make it up to `longest` items long. */
static id_list expect_list(struct lexer *lexer, const char *name, uint32_t longest)
{
    id_list list = {0};
    const char *place = lexer->cursor;
    expect_word(lexer, name);
    expect_mark(lexer, "(");
    while (!accept_mark(lexer, ")")) {
        uint32_t first = expect_u32(lexer);
        uint64_t more = accept_mark(lexer, "+") ? expect_number(lexer, UINT32_MAX - first) : 0;
        if (more && list.count + more >= longest)
            misfit(lexer, place);
        for (uint32_t i = 0; i <= more; i++)
            SCRATCH_PUSH(lexer->context, list, first + i);
    }
    return list;
}

/* Whether the numbers of both lists are distinct, and from 1 to `most`. */
static bool are_distinct(lgl_context *context, id_list some, id_list others, uint32_t most)
{
    uint32_t count = some.count + others.count;
    uint64_t *sorted = SCRATCH(context, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = i < some.count ? some.items[i] : others.items[i - some.count];
    sort_keys(sorted, count);
    for (uint32_t i = 0; i < count; i++)
        if (sorted[i] <= (i ? sorted[i - 1] : 0) || sorted[i] > most)
            return false;
    return true;
}

/* Moves each value to its slot. Use lists are left empty. */
static void move_values(lgl_function *f, id_list values, const struct slot_state *state)
{
    uint32_t count = 1 + state->at.count + state->free.count;
    slots_unpoison(f);
    const struct node *old = arena_copy(f->context, &f->context->scratch, f->nodes.items, f->nodes.count * sizeof *old);
    value *moved = SCRATCH_ZEROED(f->context, value, f->nodes.count);
    VECTOR_RESERVE(f->context, f->nodes, state->free.count);
    f->nodes.count = count;
    for (uint32_t i = 0; i < values.count; i++)
        moved[values.items[i]] = state->at.items[i];
    for (uint32_t i = 0; i < values.count; i++) {
        struct node *node = node_at(f, state->at.items[i]);
        *node = old[values.items[i]];
        node->serial = state->serials.items[i];
        node->next_result = moved[node->next_result];
        node->first_use = 0;
        if (node->op == OP_RESULT)
            node->owner = moved[node->owner];
        for (uint32_t j = 0; j < node->operand_count; j++) {
            struct use *use = use_at(f, node->operands + j);
            *use = (struct use){.value = moved[use->value], .user = state->at.items[i]};
        }
    }
    function_move_roots(f, moved);
}

static void link_free_slots(lgl_function *f, id_list slots)
{
    f->first_free = 0;
    while (slots.count) {
        node_id slot = VECTOR_POP(slots);
        *node_at(f, slot) = (struct node){.op = OP_FREE, .block = f->first_free};
        f->first_free = slot;
    }
    slots_poison(f);
}

/* False if `front` names a use that is not there. */
static bool link_uses(lgl_function *f, id_list front)
{
    const node_id *nodes = nodes_by_serial(f);
    for (uint32_t i = 0; i < f->node_count; i++)
        for (uint32_t j = 0; j < node_at(f, nodes[i])->operand_count; j++)
            use_link(f, node_at(f, nodes[i])->operands + j, operand(f, nodes[i], j));
    for (uint32_t i = 0; i + 1 < front.count; i += 2) {
        node_id user = front.items[i];
        uint32_t index = front.items[i + 1];
        if (user >= f->nodes.count || node_at(f, user)->op >= OP_COUNT || index >= node_at(f, user)->operand_count)
            return false;
        use_unlink(f, use_at(f, node_at(f, user)->operands + index));
        use_link(f, node_at(f, user)->operands + index, operand(f, user, index));
    }
    return front.count % 2 == 0;
}

static bool fits(lgl_context *context, const struct slot_state *state, uint32_t value_count)
{
    return state->at.count == value_count && state->serials.count == value_count &&
           are_distinct(context, state->at, state->free, value_count + state->free.count) &&
           are_distinct(context, state->serials, (id_list){0}, state->last_serial);
}

static bool enter_state(lgl_function *f, id_list values, const struct slot_state *state, bool is_reordered)
{
    cse_drop(f); /* it hashes slots */
    function_trim(f);
    move_values(f, values, state);
    link_free_slots(f, state->free);
    f->last_serial = state->last_serial;
    f->is_reordered = is_reordered;
    return link_uses(f, state->front);
}

/* The parser gives each line a location of its own, and the schedule compares them. */
static void renumber_locations(lgl_function *f)
{
    struct location *old = SCRATCH(f->context, struct location, f->location_count + 1);
    for (uint32_t i = 0; i <= f->location_count; i++)
        old[i] = location_at(f, i);
    const node_id *nodes = nodes_by_slot(f);
    block_id *blocks = SCRATCH(f->context, block_id, f->node_count);
    for (uint32_t i = 0; i < f->node_count; i++)
        blocks[i] = node_at(f, nodes[i])->block == NO_BLOCK ? 0 : node_at(f, nodes[i])->block;
    nodes = sorted_by(f->context, nodes, f->node_count, blocks, f->blocks.count);
    f->location_count = f->places.count = f->origins.count = 0;
    for (uint32_t i = 0; i < f->node_count; i++)
        if (node_at(f, nodes[i])->location)
            node_at(f, nodes[i])->location = location_new(f, old[node_at(f, nodes[i])->location]);
}

void renumber_as_parsed(lgl_function *f)
{
    struct arena_mark mark = arena_mark(&f->context->scratch);
    id_list values = values_of(f, nodes_in_parse_order(f)), fresh = {0};
    for (uint32_t i = 1; i <= values.count; i++)
        SCRATCH_PUSH(f->context, fresh, i);
    enter_state(f, values, &(struct slot_state){.at = fresh, .serials = fresh, .last_serial = fresh.count}, false);
    renumber_locations(f);
    cse_reserve(f, 0);
    arena_release(f->context, &f->context->scratch, mark);
}

void read_slot_state(struct lexer *lexer, lgl_module *module)
{
    const char *place = lexer->cursor;
    struct span name = expect_name(lexer, '@');
    const struct symbol *symbol =
        module_find(module, arena_string(lexer->context, &lexer->context->scratch, name.bytes, name.length));
    if (!symbol || !symbol->function)
        fail_at(lexer, place, "no function of this name is defined above");
    id_list values = values_of(symbol->function, nodes_by_serial(symbol->function));
    struct slot_state state;
    state.at = expect_list(lexer, "at", values.count);
    state.serials = expect_list(lexer, "serials", values.count);
    expect_word(lexer, "last");
    state.last_serial = (uint32_t)expect_number(lexer, INT32_MAX);
    state.free = expect_list(lexer, "free", 0);
    state.front = expect_list(lexer, "front", 0);
    if (!fits(lexer->context, &state, values.count) || !enter_state(symbol->function, values, &state, true))
        misfit(lexer, place);
}
