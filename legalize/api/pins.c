/* Pins, through which an embedder finds the parts of its values after legalization. */
#include "legalize/api/client.h"

uint32_t build_pin(lgl_function *f, value v)
{
    uint32_t index = f->pins.count;
    block_id block = node_at(f, v)->block == NO_BLOCK ? 0 : node_at(f, v)->block;
    REQUIRE(f->context, value_type(f, v) != TYPE_GLUE, "in @%s: glue cannot be pinned", f->symbol->name);
    node_make(
        f, &(struct node_request){.op = OP_PIN, .detail = index, .block = block, .operands = &v, .operand_count = 1});
    return index;
}

/* A pin's handle is its index, from 1, under the function's tag. */
lgl_pin lgl_pin_new(lgl_function *function, lgl_value pinned)
{
    CALL_BUILDING(function, 0);
    struct client *client = start_shaping(function);
    return (lgl_pin)client->tag << 32 | (build_pin(function, value_from_handle(client, pinned)) + 1);
}

size_t lgl_pin_parts(lgl_function *function, lgl_pin pin, lgl_value *parts, size_t room)
{
    CALL_ON(function, 0);
    struct client *client = client_of(function);
    uint32_t index = (uint32_t)pin - 1;
    REQUIRE(function->context, pin >> 32 == client->tag && index < function->pins.count && function->pins.items[index],
            "in @%s: a pin is null, or belongs to another function", function->symbol->name);
    node_id node = function->pins.items[index];
    uint32_t count = node_at(function, node)->operand_count;
    for (uint32_t i = 0; i < checked_room(function->context, parts, room, count); i++)
        parts[i] = handle_of(client, operand(function, node, i));
    return count;
}
