/* Source locations and variables, as an embedder gives them. */
#include "dag/debug/debug.h"
#include "dag/verify/verify.h"
#include "legalize/api/client.h"

#include <string.h>

lgl_status lgl_set_location(lgl_function *function, lgl_location location)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    struct location own = {location.line, location.column, location.file ? debug_file(call.context, location.file) : 0,
                           NULL};
    client->b.location = location.line ? location_new(function, own) : 0;
    return LGL_OK;
}

/* As much of a variable as splitting it needs: a name, and a type with a size. */
static type_id variable_entry(lgl_context *context, const char *name, uint64_t bits)
{
    struct debug_entry type = {.kind = "DIBasicType"};
    SCRATCH_PUSH(context, type.fields,
                 (struct debug_field){"size", scratch_format(context, "%ju", (uintmax_t)bits), 0});
    struct debug_entry variable = {.kind = "DILocalVariable"};
    SCRATCH_PUSH(context, variable.fields, (struct debug_field){"name", debug_quote(context, name, strlen(name)), 0});
    SCRATCH_PUSH(context, variable.fields, (struct debug_field){"type", NULL, debug_entry_make(context, &type)});
    return debug_entry_make(context, &variable);
}

lgl_status lgl_debug_value(lgl_function *function, const char *variable, uint64_t bits, lgl_value held)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    REQUIRE(function->context, variable && bits, "a variable needs a name and a size");
    require_open_block(&client->b, "a debug value");
    value in[] = {client->b.chain, value_from_handle(client, held)};
    struct debug_use use = {.variable = variable_entry(function->context, variable, bits)};
    struct operation operation = {
        .op = OP_DEBUG_VALUE, .detail = debug_use_intern(function, &use), .count = 2, .in = in};
    verify_operation(function, &operation);
    build_operation(&client->b, &operation, NULL);
    return LGL_OK;
}
