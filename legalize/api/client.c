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

void forget_client_room(struct owned *owned)
{
    if (owned->destroy == destroy_client)
        forget_room(((struct client *)owned)->f);
}

static struct client *client_new(lgl_function *f)
{
    struct client *client = owned_new(f->context, sizeof *client, destroy_client);
    uint64_t seed = hash_mix((uintptr_t)f->context, f->context->clients_made++);
    client->f = f;
    forget_room(f);
    client->tag = (uint32_t)random_next(&seed);
    client->b = builder_at(f, 0);
    client->first_type = type_handle(f->context, 0);
    f->client = &client->owned;
    return client;
}

struct client *client_with_care(lgl_function *f)
{
    struct client *client = (struct client *)f->client;
    if (client && client->failure)
        fail(f->context, client->failure, "%s", client->message);
    if (f->broken) {
        pass_on_lack_of_memory(f->context);
        fail(f->context, LGL_ERROR_INVALID, "@%s can only be freed, since an earlier call on it failed",
             f->symbol->name);
    }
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
    client->described.slots = 0;
    if (client->is_checking && !client->hook) /* in a hook, the engine names the place */
        prefix_message(f->context, "in @%s, block %u: ", f->symbol->name, client->b.block);
    client->failure = f->context->status;
    snprintf(client->message, sizeof client->message, "%.*s", KEPT_MESSAGE_SIZE - 1, f->context->message);
}

void client_verify(lgl_function *f)
{
    if (!f->client && !f->broken)
        return;
    struct client *client = client_of(f);
    if (client->is_unverified && client->needs_full_check)
        verify_function(f, VERIFY_FINISHED);
    else if (client->is_unverified)
        verify_structure(f);
    client->is_unverified = false;
}

void client_forget(struct client *client)
{
    struct descriptions *described = &client->described;
    outdate_schedules(client);
    client->last_param.value = 0;
    arena_release(client->f->context, &described->arena, (struct arena_mark){0});
    *described = (struct descriptions){.arena = described->arena};
}

void refuse_handle(lgl_function *f, lgl_node handle)
{
    uint32_t serial = (uint32_t)(handle >> 32) - client_of(f)->tag;
    if (!handle)
        pass_on_lack_of_memory(f->context);
    REQUIRE(f->context, handle, "in @%s: a value is null", f->symbol->name);
    REQUIRE(f->context, serial - 1 < f->last_serial && ((value)handle < f->nodes.count || f->has_pass_marks),
            "in @%s: a value belongs to another function", f->symbol->name);
    fail(f->context, LGL_ERROR_INVALID,
         "in @%s: a value is stale, since its node was deleted: pin what you need afterwards", f->symbol->name);
}

block_id checked_block(const lgl_function *f, uint64_t block)
{
    REQUIRE(f->context, block < f->blocks.count, "@%s has no block %ju", f->symbol->name, (uintmax_t)block);
    return (block_id)block;
}
