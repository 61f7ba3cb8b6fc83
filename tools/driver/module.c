/* Legalizing each function of a module in turn. */
#include "tools/driver/driver.h"

#include <time.h>

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double legalize_body(lgl_function *f, const lgl_options *options, struct refusal_listener *listener)
{
    double start = seconds_now();
    if (lgl_legalize(f, options) == LGL_OK)
        return seconds_now() - start;
    refuse_function(f->context, listener, f->symbol, location_at(f, f->failed_location));
    function_free(f);
    return 0;
}

static void legalize_prototype(struct symbol *symbol, lgl_target *target, struct refusal_listener *listener)
{
    lgl_context *context = target->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        prefix_message(context, "in @%s: ", symbol->name);
        refuse_function(context, listener, symbol, (struct location){0});
        return;
    }
    legalize_declaration(symbol, target);
    guard_leave(context, &guard);
}

double legalize_each(lgl_module *module, const lgl_options *options, struct refusal_listener *listener)
{
    double seconds = 0;
    uint32_t count = module->symbols.count; /* the routines that get added are legal already */
    for (symbol_id id = 1; id <= count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        lgl_options own = *options;
        own.target = symbol->own_target ? symbol->own_target : options->target;
        if (symbol->function)
            seconds += legalize_body(symbol->function, symbol->own_target ? &own : options, listener);
        else if (symbol->kind == SYMBOL_FUNCTION)
            legalize_prototype(symbol, own.target, listener);
    }
    return seconds;
}
