/* Replacing through the API, and passing on to the embedder what the function's listeners hear. */
#include "dag/order/order.h"
#include "legalize/api/client.h"

/* The graph has changed since the last callback, and will again. */
static struct client *enter_callback(struct listener *listener)
{
    struct client *client = (struct client *)((char *)listener - offsetof(struct client, listener));
    client_forget(client);
    client->f->context->callback_depth++;
    return client;
}

static void pass_on_update(struct listener *listener, node_id user, value from, value to)
{
    struct client *client = enter_callback(listener);
    bool is_chain = value_type(client->f, from) == TYPE_CHAIN;
    for (uint32_t i = 0; i < client->listeners.count; i++)
        if (client->listeners.items[i].updated)
            client->listeners.items[i].updated(client->listeners.items[i].user, handle_of(client, user),
                                               handle_of(client, is_chain ? node_of(client->f, from) : from),
                                               handle_of(client, is_chain ? node_of(client->f, to) : to));
    client->f->context->callback_depth--;
}

static void pass_on_deletion(struct listener *listener, node_id node, node_id twin)
{
    struct client *client = enter_callback(listener);
    for (uint32_t i = 0; i < client->listeners.count; i++)
        if (client->listeners.items[i].deleted)
            client->listeners.items[i].deleted(client->listeners.items[i].user, handle_of(client, node),
                                               handle_of(client, twin));
    client->f->context->callback_depth--;
}

static void set_listener(struct client *client, struct public_listener listener)
{
    for (uint32_t i = 0; i < client->listeners.count; i++)
        if (client->listeners.items[i].user == listener.user) {
            client->listeners.items[i] = listener;
            return;
        }
    VECTOR_PUSH(client->f->context, client->listeners, listener);
    if (client->listeners.count == 1) {
        client->listener = (struct listener){pass_on_update, pass_on_deletion, client->f->listeners};
        client->f->listeners = &client->listener;
    }
}

lgl_status lgl_listen(lgl_function *function, lgl_updated *updated, lgl_deleted *deleted, void *user)
{
    CALL_ON(function, FAILURE_STATUS);
    require_outside_callbacks(function->context);
    set_listener(client_of(function), (struct public_listener){updated, deleted, user});
    return LGL_OK;
}

static void replace_checked(struct client *client, value from, value to)
{
    lgl_function *f = client->f;
    lgl_context *context = f->context;
    REQUIRE(context, value_type(f, from) == value_type(f, to), "in @%s: %s cannot replace %s", f->symbol->name,
            type_name(context, value_type(f, to)), type_name(context, value_type(f, from)));
    REQUIRE(context, is_predecessor(&(struct search){.f = f}, node_of(f, from), node_of(f, to)) == ANSWER_NO,
            "in @%s: a value cannot be replaced by one that depends on it", f->symbol->name);
    client->is_unverified = client->needs_full_check = true;
    replace_all_uses(f, from, to);
    client_forget(client_of(f)); /* a listener may have broken it */
}

lgl_status lgl_replace(lgl_function *function, lgl_value from, lgl_value to)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    require_outside_callbacks(function->context);
    struct client *client = client_of(function);
    replace_checked(client, value_from_handle(client, from), value_from_handle(client, to));
    return LGL_OK;
}
