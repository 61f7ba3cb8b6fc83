/* What is said of a function that is refused. */
#include "tools/driver/driver.h"
#include "tools/llvm/bridge.h"

#include <string.h>

const char *source_line(lgl_context *context, struct location location)
{
    const char *file = debug_file_name(context, location.scope);
    return file && location.line ? scratch_format(context, "%s:%u:%u", file, location.line, location.column) : NULL;
}

const char *describe_location(lgl_context *context, struct location location)
{
    struct text lines = {.context = context};
#ifdef HAVE_LLVM
    if (location.origin)
        text_format(&lines, "\n%s", bridge_quote(context, location.origin));
#endif
    const char *line = source_line(context, location);
    if (line)
        text_format(&lines, "\n  from %s", line);
    return text_string(&lines);
}

const char *refusal_reason(const lgl_context *context, const struct symbol *function)
{
    if (strncmp(context->message, "in @", strlen("in @")) != 0)
        return context->message;
    const char *rest = context->message + strlen("in @");
    size_t length = strlen(function->name);
    const char *end = strstr(strncmp(rest, function->name, length) ? rest : rest + length, ": ");
    return end ? end + strlen(": ") : context->message;
}

void refuse_function(lgl_context *context, struct refusal_listener *listener, const struct symbol *function,
                     struct location location)
{
    if (context->status == LGL_ERROR_MEMORY)
        fail_again(context);
    if (!listener || context->status == LGL_ERROR_INVARIANT)
        fail(context, context->status, "%s%s", context->message, describe_location(context, location));
    listener->count++;
    listener->refused(listener, function, location);
}
