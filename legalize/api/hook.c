/* The embedder's hook, as the engine calls it. A call that fails inside the hook only breaks the function; the failure
 * goes on its way once the hook has returned. */
#include "legalize/api/client.h"

static void take_results(const struct client *client, const lgl_node_info *info, const lgl_value *handles,
                         value *results)
{
    const lgl_function *f = client->f;
    for (size_t i = 0; i < info->operation.result_count; i++) {
        type_id wanted = value_type_from_handle(f->context, info->operation.types[i]);
        results[i] = usable_value(client, handles[i]);
        REQUIRE(f->context, value_type(f, results[i]) == wanted, "the hook gave %s for a result of type %s",
                type_name(f->context, value_type(f, results[i])), type_name(f->context, wanted));
    }
}

static lgl_verdict ask_hook(const lgl_options *options, lgl_function *f, const lgl_node_info *info, lgl_value *handles)
{
    lgl_context *context = f->context;
    lgl_status earlier = context->status;
    context->status = LGL_OK;
    context->callback_depth++;
    lgl_verdict verdict = options->public_hook(options->public_hook_user, f, info, handles);
    context->callback_depth--;
    client_of(f);
    if (verdict != LGL_LOWERED && verdict != LGL_DECLINED) {
        if (context->status != LGL_OK)
            fail_again(context);
        fail(context, LGL_ERROR_UNSUPPORTED, "the hook refused '%s'", lgl_op_name(info->operation.op));
    }
    if (context->status == LGL_OK)
        context->status = earlier;
    return verdict;
}

/* Parameters, branches and the library's own nodes change in ways that no list of results can say. */
static bool can_be_hooked(enum op op)
{
    return !is_made_by_library(op) && !op_is(op, TRAIT_TERMINATOR);
}

/* A failure leaves `client->hook` behind, and the function broken, so that nothing follows it. */
static bool run_hook(void *options, builder *b, node_id node, value *results)
{
    lgl_function *f = b->f;
    if (!can_be_hooked(node_at(f, node)->op))
        return false;
    struct client *client = client_of(f);
    struct hook_call hook = {.b = b, .node = node, .granted.arena = &f->context->scratch};
    value chain = b->chain;
    client_forget(client);
    client->hook = &hook;
    for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++)
        grant(client, operand(f, node, i));
    const lgl_node_info *info = describe(client, node);
    lgl_value *handles = SCRATCH_ZEROED(f->context, lgl_value, info->operation.result_count);
    bool is_lowered = ask_hook(options, f, info, handles) == LGL_LOWERED;
    if (is_lowered)
        take_results(client, info, handles, results);
    else
        b->chain = chain;
    client->hook = NULL;
    client_forget(client);
    return is_lowered;
}

lgl_status lgl_options_set_hook(lgl_options *options, lgl_hook *hook, void *user)
{
    CALL(options ? options->target->context : NULL, FAILURE_STATUS);
    require_outside_callbacks(call.context);
    options_changed(options);
    options->hook = hook ? run_hook : NULL;
    options->hook_user = options;
    options->public_hook = hook;
    options->public_hook_user = user;
    return LGL_OK;
}

static struct client *hooked_client(lgl_function *f, lgl_spare_bits spare)
{
    struct client *client = client_of(f);
    REQUIRE(f->context, client->hook, "in @%s: only a hook can split and join values", f->symbol->name);
    REQUIRE(f->context, (unsigned)spare <= LGL_SPARE_SIGN, "there is no kind %u of spare bits", (unsigned)spare);
    return client;
}

size_t lgl_split(lgl_function *function, lgl_value whole, lgl_spare_bits spare, lgl_value *parts, size_t room)
{
    CALL_BUILDING(function, 0);
    struct client *client = hooked_client(function, spare);
    uint32_t count;
    const value *own = legal_parts(client->hook->b, usable_value(client, whole), (enum extension)spare, &count);
    for (size_t i = 0; i < checked_room(function->context, parts, room, count); i++)
        parts[i] = grant(client, own[i]);
    return count;
}

type_id checked_part_type(lgl_target *target, type_id type, size_t count)
{
    type_id part;
    uint64_t wanted = target_registers(target, type, &part);
    REQUIRE(target->context, count == wanted, "%s has %ju parts, not %zu", type_name(target->context, type),
            (uintmax_t)wanted, count);
    return part;
}

static value join(builder *b, type_id type, const value *parts, size_t count, enum extension spare)
{
    type_id part = checked_part_type(b->target, type, count);
    for (size_t i = 0; i < count; i++)
        REQUIRE(b->context, type_of(b, parts[i]) == part, "the parts of %s are of type %s, not %s",
                type_name(b->context, type), type_name(b->context, part), type_name(b->context, type_of(b, parts[i])));
    return from_legal_parts(b, type, parts, spare);
}

lgl_value lgl_join(lgl_function *function, lgl_type type, lgl_spare_bits spare, const lgl_value *parts, size_t count)
{
    CALL_BUILDING(function, 0);
    struct client *client = hooked_client(function, spare);
    return grant(client, join(client->hook->b, value_type_from_handle(function->context, type),
                              usable_values(client, parts, count), count, (enum extension)spare));
}
