/* Public schedules: a copy of the internal order that outlasts the call, and knows when it no longer holds. */
#include "dag/order/order.h"
#include "legalize/api/client.h"

#include <legalize/walk.h>

struct lgl_schedule {
    struct owned owned;
    lgl_context *context;
    struct client *client; /* NULL once the function has changed */
    lgl_schedule *next;    /* of the same client */
    struct arena arena;
    const lgl_block *blocks;
    const uint32_t *position;
    struct public_span {
        const lgl_node *nodes;
        size_t count;
        const lgl_instruction *instructions; /* NULL until they are asked for */
    } *in_block;
    const lgl_value_info *values; /* the same */
};

void outdate_schedules(struct client *client)
{
    for (; client->schedules; client->schedules = client->schedules->next)
        client->schedules->client = NULL;
}

static void destroy_schedule(lgl_context *context, struct owned *owned)
{
    lgl_schedule *dying = (lgl_schedule *)owned;
    if (dying->client) {
        lgl_schedule **link = &dying->client->schedules;
        while (*link != dying)
            link = &(*link)->next;
        *link = dying->next;
    }
    arena_free(context, &dying->arena);
    memory_release(context, dying, sizeof *dying);
}

static void copy_order(lgl_schedule *copy, struct client *client, const struct schedule *order)
{
    const lgl_function *f = client->f;
    lgl_context *context = f->context;
    lgl_node *handles = arena_allocate(context, &copy->arena, order->all.count * sizeof *handles);
    copy->blocks = arena_copy(context, &copy->arena, order->order.blocks, f->blocks.count * sizeof(block_id));
    copy->position = arena_copy(context, &copy->arena, order->position, f->nodes.count * sizeof(uint32_t));
    copy->in_block = arena_allocate(context, &copy->arena, f->blocks.count * sizeof *copy->in_block);
    for (block_id block = 0; block < f->blocks.count; block++) {
        struct node_span span = order->in_block[block];
        copy->in_block[block] = (struct public_span){handles, span.count, NULL};
        for (uint32_t i = 0; i < span.count; i++)
            *handles++ = handle_of(client, span.nodes[i]);
    }
}

static lgl_schedule *make_schedule(struct client *client)
{
    lgl_context *context = client->f->context;
    struct schedule order = schedule(client->f);
    lgl_schedule *volatile made = owned_new(context, sizeof *made, destroy_schedule);
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        owned_free(context, &made->owned);
        fail_again(context);
    }
    copy_order(made, client, &order);
    guard_leave(context, &guard);
    made->context = context;
    made->client = client;
    made->next = client->schedules;
    return client->schedules = made;
}

lgl_schedule *lgl_schedule_new(lgl_function *function)
{
    CALL_ON(function, NULL);
    require_outside_callbacks(function->context);
    client_verify(function);
    return make_schedule(client_of(function));
}

void lgl_schedule_free(lgl_schedule *schedule)
{
    if (schedule)
        owned_free(schedule->context, &schedule->owned);
}

static struct client *current_client(const lgl_schedule *schedule)
{
    REQUIRE(schedule->context, schedule->client, "the schedule is stale: its function was changed or freed");
    return schedule->client;
}

const lgl_block *lgl_schedule_blocks(lgl_schedule *schedule, size_t *count)
{
    if (count)
        *count = 0;
    CALL_ON(schedule, NULL);
    REQUIRE(schedule->context, count, "the place for the count is null");
    *count = current_client(schedule)->f->blocks.count;
    return schedule->blocks;
}

const lgl_node *lgl_schedule_nodes(lgl_schedule *schedule, lgl_block block, size_t *count)
{
    if (count)
        *count = 0;
    CALL_ON(schedule, NULL);
    REQUIRE(schedule->context, count, "the place for the count is null");
    struct public_span span = schedule->in_block[checked_block(current_client(schedule)->f, block)];
    *count = span.count;
    return span.nodes;
}

/* Stores the indices of its operands and results but the chains, and returns where they end. */
static uint32_t *list_values(const lgl_function *f, lgl_node handle, lgl_instruction *instruction, uint32_t *next)
{
    const struct node *nodes = f->nodes.items, *node = &nodes[(node_id)handle];
    *instruction = (lgl_instruction){handle, (lgl_op)node->op, node->flags, 0, 0, next};
    for (size_t use = node->operands, end = use + node->operand_count; use < end; use++)
        if (nodes[f->uses.items[use].value].type != TYPE_CHAIN)
            next[instruction->operand_count++] = f->uses.items[use].value;
    next += instruction->operand_count;
    for (value v = node->type ? (node_id)handle : 0; v; v = nodes[v].next_result)
        if (nodes[v].type != TYPE_CHAIN)
            next[instruction->result_count++] = v;
    return next + instruction->result_count;
}

static const lgl_instruction *list_instructions(lgl_schedule *schedule, const struct public_span *span)
{
    const lgl_function *f = schedule->client->f;
    size_t values = 0;
    for (size_t i = 0; i < span->count; i++) {
        values += node_at(f, (node_id)span->nodes[i])->operand_count;
        for (value v = (node_id)span->nodes[i]; v; v = node_at(f, v)->next_result)
            values++;
    }
    lgl_instruction *list =
        arena_allocate(f->context, &schedule->arena, span->count * sizeof *list + values * sizeof(uint32_t));
    uint32_t *next = (uint32_t *)(list + span->count);
    for (size_t i = 0; i < span->count; i++)
        next = list_values(f, span->nodes[i], &list[i], next);
    return list;
}

const lgl_instruction *lgl_schedule_instructions(lgl_schedule *schedule, lgl_block block, size_t *count)
{
    if (count)
        *count = 0;
    CALL_ON(schedule, NULL);
    REQUIRE(schedule->context, count, "the place for the count is null");
    struct public_span *span = &schedule->in_block[checked_block(current_client(schedule)->f, block)];
    if (!span->instructions)
        span->instructions = list_instructions(schedule, span);
    *count = span->count;
    return span->instructions;
}

static const lgl_value_info *describe_values(lgl_schedule *schedule, const struct client *client)
{
    const lgl_function *f = client->f;
    lgl_value_info *values = arena_allocate(f->context, &schedule->arena, f->nodes.count * sizeof *values);
    for (value v = 0; v < f->nodes.count; v++) {
        if (node_at(f, v)->op == OP_FREE) {
            values[v] = (lgl_value_info){0};
            continue;
        }
        const struct node *node = node_at(f, node_of(f, v));
        enum detail_kind detail = op_table[node->op].detail;
        bool is_number = detail == DETAIL_NUMBER || detail == DETAIL_INT_TEST || detail == DETAIL_FLOAT_TEST;
        uint64_t bits = node->op == OP_CONST ? *constant_words(f, v) : is_number ? node->detail : 0;
        values[v] =
            (lgl_value_info){handle_of(client, v), client->first_type + value_type(f, v), bits, (lgl_op)node->op};
    }
    return values;
}

const lgl_value_info *lgl_schedule_values(lgl_schedule *schedule)
{
    CALL_ON(schedule, NULL);
    const struct client *client = current_client(schedule);
    if (!schedule->values)
        schedule->values = describe_values(schedule, client);
    return schedule->values;
}

typedef enum answer question(const struct search *search, node_id a, node_id b);

static lgl_answer ask(lgl_schedule *schedule, question *asked, lgl_node a, lgl_node b, size_t max_steps)
{
    CALL_ON(schedule, LGL_MAYBE);
    struct client *client = current_client(schedule);
    lgl_function *f = client->f;
    struct search search = {f, schedule->position, max_steps < UINT32_MAX ? (uint32_t)max_steps : 0, f->glue_blind};
    return (lgl_answer)asked(&search, node_of(f, slot_from_handle(client, a)), node_of(f, slot_from_handle(client, b)));
}

lgl_answer lgl_is_predecessor(lgl_schedule *schedule, lgl_node earlier, lgl_node later, size_t max_steps)
{
    return ask(schedule, is_predecessor, earlier, later, max_steps);
}

lgl_answer lgl_merge_makes_cycle(lgl_schedule *schedule, lgl_node a, lgl_node b, size_t max_steps)
{
    return ask(schedule, merge_makes_cycle, a, b, max_steps);
}
