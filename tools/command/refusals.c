/* --keep-going: every function that is refused, grouped by cause. */
#include "tools/command/command.h"

struct refused {
    const char *name, *line; /* the second may be NULL */
    struct refused *next;
};

struct cause {
    const char *reason;
    struct location example;
    struct refused *first, *last;
    uint32_t count;
};

struct collector {
    struct refusal_listener listener;
    lgl_context *context;
    VECTOR(struct cause) causes;
};

static const char *kept(lgl_context *context, const char *string)
{
    return string ? arena_string(context, &context->permanent, string, strlen(string)) : NULL;
}

static struct cause *cause_for(struct collector *c, const char *reason, struct location example)
{
    for (uint32_t i = 0; i < c->causes.count; i++)
        if (!strcmp(c->causes.items[i].reason, reason))
            return &c->causes.items[i];
    struct cause cause = {.reason = kept(c->context, reason), .example = {.origin = example.origin}};
    ARENA_PUSH(c->context, &c->context->permanent, c->causes, cause);
    return &c->causes.items[c->causes.count - 1];
}

static void collect(struct refusal_listener *listener, const struct symbol *function, struct location location)
{
    struct collector *c = (struct collector *)listener;
    lgl_context *context = c->context;
    struct cause *cause = cause_for(c, refusal_reason(context, function), location);
    struct refused *refused = arena_zeroed(context, &context->permanent, sizeof *refused);
    refused->name = function->name;
    refused->line = kept(context, source_line(context, location));
    cause->last = *(cause->count++ ? &cause->last->next : &cause->first) = refused;
}

struct refusal_listener *collect_refusals(lgl_context *context)
{
    struct collector collector = {.listener.refused = collect, .context = context};
    return arena_copy(context, &context->permanent, &collector, sizeof collector);
}

/* The function that the context's message is about; or NULL. */
static struct symbol *function_named_in_message(const lgl_module *module)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        if (symbol->function &&
            names_file(module->context->message, scratch_format(module->context, "in @%s", symbol->name)))
            return symbol;
    }
    return NULL;
}

static bool backend_accepts(const struct command *command, const struct input *input)
{
    lgl_context *context = command->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        struct symbol *refused = function_named_in_message(input->module);
        if (!refused)
            fail_again(context);
        refuse_function(context, command->listener, refused, (struct location){0});
        function_free(refused->function);
        return false;
    }
    render(command->emit, input, !command->given[OPTION_NO_LEGALIZE]);
    guard_leave(context, &guard);
    return true;
}

/* A backend stops at its first refusal, so it starts again after each. */
void try_backend(const struct command *command, const struct input *input)
{
    do
        forget_lost_bodies(input->module);
    while (!backend_accepts(command, input));
}

void report_refusals(struct refusal_listener *listener, const char *file_name)
{
    struct collector *c = (struct collector *)listener;
    for (uint32_t i = 0; i < c->causes.count; i++) {
        const struct cause *cause = &c->causes.items[i];
        report_error(scratch_format(c->context, "%s: %s%s", file_name, cause->reason,
                                    describe_location(c->context, cause->example)));
        for (const struct refused *refused = cause->first; refused; refused = refused->next)
            (void)fprintf(stderr, "  in @%s%s%s\n", refused->name, refused->line ? ", from " : "",
                          refused->line ? refused->line : "");
    }
}
