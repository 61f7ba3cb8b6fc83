/* Public schedules: a copy of the internal order that outlasts the call, and knows when it no longer holds. */
#include "dag/order/order.h"
#include "legalize/api/client.h"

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
    } *in_block;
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
        copy->in_block[block] = (struct public_span){handles, span.count};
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
