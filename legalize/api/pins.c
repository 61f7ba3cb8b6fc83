/* Pins, through which an embedder finds the parts of its values after legalization. */
#include "legalize/api/client.h"

static uint32_t pin_together(lgl_function *f, const value *values, uint32_t count)
{
    uint32_t index = f->pins.count;
    block_id block = NO_BLOCK;
    for (uint32_t i = 0; i < count; i++) {
        block_id own = node_at(f, node_of(f, values[i]))->block;
        REQUIRE(f->context, value_type(f, values[i]) != TYPE_GLUE, "in @%s: glue cannot be pinned", f->symbol->name);
        REQUIRE(f->context, block == NO_BLOCK || own == NO_BLOCK || own == block,
                "in @%s: the values of a pin must be of one block", f->symbol->name);
        block = own == NO_BLOCK ? block : own;
    }
    node_make(f, &(struct node_request){.op = OP_PIN,
                                        .detail = index,
                                        .block = block == NO_BLOCK ? 0 : block,
                                        .operands = values,
                                        .operand_count = count});
    return index;
}

uint32_t build_pin(lgl_function *f, value v)
{
    return pin_together(f, &v, 1);
}

/* A pin's handle is its index, from 1, under the function's tag. */
lgl_pin lgl_pin_values(lgl_function *function, const lgl_value *values, size_t count)
{
    CALL_BUILDING(function, 0);
    struct client *client = start_shaping(function);
    return (lgl_pin)client->tag << 32 |
           (pin_together(function, usable_values(client, values, count), (uint32_t)count) + 1);
}

lgl_pin lgl_pin_new(lgl_function *function, lgl_value pinned)
{
    return lgl_pin_values(function, &pinned, 1);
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
