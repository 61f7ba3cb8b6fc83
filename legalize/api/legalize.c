/* Public options, legalization itself, and reproducers. */
#include "legalize/api/client.h"
#include "legalize/reproducer/reproducer.h"

void options_changed(lgl_options *options)
{
    options->version = ++options->target->context->clients_made;
}

static lgl_options *options_for_copy(lgl_target *copy)
{
    lgl_context *context = copy->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        target_free(copy);
        fail_again(context);
    }
    target_finish(copy);
    lgl_options *options = options_new(copy);
    options_changed(options);
    guard_leave(context, &guard);
    return options;
}

lgl_options *lgl_options_new(lgl_target *target)
{
    CALL_ON(target, NULL);
    return options_for_copy(target_copy(target));
}

void lgl_options_free(lgl_options *options)
{
    if (!options || !is_outside_callbacks(options->target->context))
        return;
    lgl_target *copy = options->target;
    owned_free(copy->context, &options->owned);
    target_free(copy);
}

lgl_status lgl_options_set(lgl_options *options, lgl_option option, uint64_t number)
{
    CALL(options ? options->target->context : NULL, FAILURE_STATUS);
    require_outside_callbacks(call.context);
    REQUIRE(call.context, (unsigned)option <= LGL_OPTION_ANY_LAYOUT, "there is no option %u", (unsigned)option);
    REQUIRE(call.context, option != LGL_OPTION_CHECK || number <= CHECK_FULL, "there is no check level %ju",
            (uintmax_t)number);
    REQUIRE(call.context, option == LGL_OPTION_CHECK || number <= 1, "option %u is 0 or 1", (unsigned)option);
    options_changed(options);
    if (option == LGL_OPTION_CHECK)
        options->check = (enum check_level)number;
    else
        options->any_layout = number;
    return LGL_OK;
}

void check_options(lgl_context *context, const lgl_options *options)
{
    require_outside_callbacks(context);
    require_given(context, options, "the set of options");
    REQUIRE(context, options->target->context == context, "the options belong to another context");
}

/* Only what was built through the API is verified here: the parser and the front ends verify their own. */
void legalize_verified(lgl_function *f, const lgl_options *options)
{
    client_verify(f);
    if (f->client) {
        client_forget(client_of(f));
        client_of(f)->needs_full_check = true;
    }
    f->glue_blind = INJECTED(options, FAULT_GLUE_BLIND);
    legalize_function(f, options);
    if (f->client)
        client_forget(client_of(f));
}

lgl_status lgl_legalize(lgl_function *function, const lgl_options *options)
{
    if (!function && options && options->target->context->status == LGL_ERROR_MEMORY)
        return LGL_ERROR_MEMORY; /* which is why there is no function */
    CALL_ON(function, FAILURE_STATUS);
    check_options(function->context, options);
    call.changed = function;
    legalize_verified(function, options);
    return LGL_OK;
}

/* The module with only a declaration for each other symbol, in the scratch arena. */
static lgl_module *module_around(const lgl_function *f)
{
    lgl_context *context = f->context;
    lgl_module *view = arena_copy(context, &context->scratch, f->module, sizeof *view);
    view->symbols.items = SCRATCH(context, struct symbol *, view->symbols.count);
    for (uint32_t i = 0; i < view->symbols.count; i++) {
        const struct symbol *symbol = f->module->symbols.items[i];
        struct symbol declaration = {.name = symbol->name,
                                     .id = symbol->id,
                                     .kind = symbol->kind == SYMBOL_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_DATA,
                                     .flags = symbol->flags & (SYMBOL_THREAD_LOCAL | SYMBOL_RUNTIME),
                                     .space = symbol->space,
                                     .signature = symbol->signature,
                                     .is_spare = symbol->is_spare || symbol->flags & SYMBOL_GENERATED};
        view->symbols.items[i] =
            symbol == f->symbol ? f->symbol : arena_copy(context, &context->scratch, &declaration, sizeof declaration);
    }
    FOR_EACH_NODE (f, n)
        if (node_at(f, n)->op == OP_ADDRESS)
            symbol_at(view, node_at(f, n)->detail)->is_spare = false;
    return view;
}

lgl_status lgl_reproducer(lgl_function *function, const lgl_options *options, lgl_writer *write, void *user)
{
    CALL_ON(function, FAILURE_STATUS);
    check_options(function->context, options);
    client_verify(function);
    struct reproducer reproducer = reproducer_of(module_around(function), options);
    struct text text = {.context = function->context};
    reproducer_print(&text, &reproducer);
    write_text(function->context, write, user, text.bytes.items, text.bytes.count);
    return LGL_OK;
}
