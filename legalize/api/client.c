/* A client's life, its sticky failure, and the checking of handles. */
#include "legalize/api/client.h"

#include "dag/verify/verify.h"

#include <stdio.h>

static void destroy_client(lgl_context *context, struct owned *owned)
{
    struct client *client = (struct client *)owned;
    client->f->client = NULL;
    outdate_schedules(client);
    arena_free(context, &client->described.arena);
    VECTOR_FREE(context, client->chains);
    VECTOR_FREE(context, client->listeners);
    memory_release(context, client, sizeof *client);
}

static struct client *client_new(lgl_function *f)
{
    struct client *client = owned_new(f->context, sizeof *client, destroy_client);
    uint64_t seed = hash_mix((uintptr_t)f->context, f->context->clients_made++);
    client->f = f;
    client->tag = (uint32_t)random_next(&seed);
    client->b = builder_at(f, 0);
    client->described.by_node.arena = &client->described.arena;
    f->client = &client->owned;
    return client;
}

struct client *client_of(lgl_function *f)
{
    struct client *client = (struct client *)f->client;
    if (client && client->failure)
        fail(f->context, client->failure, "%s", client->message);
    if (f->broken) {
        pass_on_lack_of_memory(f->context);
        fail(f->context, LGL_ERROR_INVALID, "@%s can only be freed, since an earlier call on it failed",
             f->symbol->name);
    }
    forget_room(f);             /* the budget may have changed */
    if (client && client->hook) /* it may have gone on after running out of memory for a new type's breakdown */
        target_learn_types(client->hook->b->target);
    return client ? client : client_new(f);
}

void client_fail(lgl_function *f)
{
    struct client *client = (struct client *)f->client;
    /* The engine would take that for its own fault. The call that runs it fails too, and so comes back here. */
    f->broken |= !client || !f->context->callback_depth;
    if (!client || client->failure)
        return;
    client->failure = f->context->status;
    snprintf(client->message, sizeof client->message, "%.*s", KEPT_MESSAGE_SIZE - 1, f->context->message);
}

void client_verify(lgl_function *f)
{
    if (!f->client && !f->broken)
        return;
    struct client *client = client_of(f);
    if (client->is_unverified)
        verify_function(f, VERIFY_FINISHED);
    client->is_unverified = false;
}

void client_forget(struct client *client)
{
    struct descriptions *described = &client->described;
    outdate_schedules(client);
    client->last_param.value = 0;
    arena_release(client->f->context, &described->arena, (struct arena_mark){0});
    *described = (struct descriptions){.arena = described->arena, .by_node.arena = &described->arena};
}

lgl_value handle_of(const struct client *client, value v)
{
    return v ? (lgl_value)(node_at(client->f, v)->serial + client->tag) << 32 | v : 0;
}

value slot_from_handle(const struct client *client, lgl_node handle)
{
    const lgl_function *f = client->f;
    value slot = (value)handle;
    uint32_t serial = (uint32_t)(handle >> 32) - client->tag;
    if (!handle)
        pass_on_lack_of_memory(f->context);
    REQUIRE(f->context, handle, "in @%s: a value is null", f->symbol->name);
    REQUIRE(f->context, slot < f->nodes.count && serial - 1 < f->last_serial,
            "in @%s: a value belongs to another function", f->symbol->name);
    REQUIRE(f->context, node_at(f, slot)->serial == serial,
            "in @%s: a value is stale, since its node was deleted: pin what you need afterwards", f->symbol->name);
    return slot;
}

value value_from_handle(const struct client *client, lgl_value handle)
{
    const lgl_function *f = client->f;
    value v = slot_from_handle(client, handle);
    REQUIRE(f->context, value_type(f, v) != TYPE_NONE && value_type(f, v) != TYPE_CHAIN,
            "in @%s: a node that has no result is not a value", f->symbol->name);
    return v;
}

block_id checked_block(const lgl_function *f, uint64_t block)
{
    REQUIRE(f->context, block < f->blocks.count, "@%s has no block %ju", f->symbol->name, (uintmax_t)block);
    return (block_id)block;
}
