/* The public functions of targets. A change unfinishes a target, and its next use finishes it again. */
#include "legalize/api/call.h"
#include "targets/model/layout.h"
#include "targets/records/load.h"

#include <string.h>

/* Each but the byte order is a uint32_t, or an enum of that size. */
static const struct property {
    size_t offset;
    uint32_t most;
} properties[] = {
    [LGL_TARGET_BIG_ENDIAN] = {offsetof(lgl_target, big_endian), true},
    [LGL_TARGET_POINTER_BITS] = {offsetof(lgl_target, pointer_bits), LIMIT_INT_BITS},
    [LGL_TARGET_INT_BITS] = {offsetof(lgl_target, int_bits), LIMIT_INT_BITS},
    [LGL_TARGET_COMPARE_RESULT_BITS] = {offsetof(lgl_target, compare_result_bits), LIMIT_INT_BITS},
    [LGL_TARGET_ATOMIC_BITS] = {offsetof(lgl_target, atomic_bits), LIMIT_INT_BITS},
    [LGL_TARGET_MAX_ALIGN] = {offsetof(lgl_target, max_align), UINT16_MAX},
    [LGL_TARGET_CARRY] = {offsetof(lgl_target, carry), CARRY_GLUE},
    [LGL_TARGET_SCALAR_TRUTH] = {offsetof(lgl_target, scalar_truth), TRUTH_ALL_ONES},
    [LGL_TARGET_VECTOR_TRUTH] = {offsetof(lgl_target, vector_truth), TRUTH_ALL_ONES},
    [LGL_TARGET_INDIRECT_ARGUMENT_BITS] = {offsetof(lgl_target, indirect_argument_bits), LIMIT_INT_BITS},
    [LGL_TARGET_INDIRECT_RESULT_BITS] = {offsetof(lgl_target, indirect_result_bits), LIMIT_INT_BITS},
    [LGL_TARGET_PAIRS] = {offsetof(lgl_target, pairs), PAIRS_ALIGN_128},
    [LGL_TARGET_INTEGER_REGISTERS] = {offsetof(lgl_target, integer_registers), UINT16_MAX},
    [LGL_TARGET_FLOAT_REGISTERS] = {offsetof(lgl_target, float_registers), UINT16_MAX},
};

_Static_assert(sizeof(enum carry) == sizeof(uint32_t), "enums are read as uint32_t");

const char *lgl_target_builtin(size_t index)
{
    return target_builtin_name(index);
}

lgl_target *lgl_target_named(lgl_context *context, const char *name)
{
    CALL(context, NULL);
    require_given(context, name, "the target's name");
    return target_builtin(context, name);
}

lgl_target *lgl_target_parse(lgl_context *context, const char *path, const char *text, size_t length)
{
    CALL(context, NULL);
    require_given(context, path, "the path");
    require_given(context, text, "the text");
    return target_from_text(context, path, text, length);
}

lgl_target *lgl_target_new(lgl_context *context, const char *name)
{
    CALL(context, NULL);
    require_given(context, name, "the target's name");
    return target_new(context, name);
}

lgl_target *lgl_target_copy(const lgl_target *target)
{
    CALL_ON(target, NULL);
    return target_copy(target);
}

void lgl_target_free(lgl_target *target)
{
    if (target)
        target_free(target);
}

lgl_context *lgl_target_context(const lgl_target *target)
{
    return target ? target->context : NULL;
}

static struct property checked_property(lgl_context *context, lgl_target_property property)
{
    REQUIRE(context, (size_t)property < COUNT_OF(properties), "a target has no property %u", (unsigned)property);
    return properties[property];
}

lgl_status lgl_target_set(lgl_target *target, lgl_target_property property, uint64_t value)
{
    CALL_ON(target, FAILURE_STATUS);
    struct property field = checked_property(target->context, property);
    REQUIRE(target->context, value <= field.most, "target property %u is at most %u, not %ju", (unsigned)property,
            field.most, (uintmax_t)value);
    if (property == LGL_TARGET_BIG_ENDIAN)
        target->big_endian = value;
    else
        memcpy((char *)target + field.offset, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    target->finished = false;
    return LGL_OK;
}

uint64_t lgl_target_get(const lgl_target *target, lgl_target_property property)
{
    CALL_ON(target, 0);
    if (property == LGL_TARGET_BIG_ENDIAN)
        return target->big_endian;
    uint32_t number;
    memcpy(&number, (const char *)target + checked_property(target->context, property).offset, sizeof number);
    return number;
}

lgl_status lgl_target_add_legal(lgl_target *target, lgl_type type)
{
    CALL_ON(target, FAILURE_STATUS);
    target_add_legal(target, value_type_from_handle(target->context, type));
    target->finished = false;
    return LGL_OK;
}

lgl_status lgl_target_add_lack(lgl_target *target, lgl_op op, lgl_type type)
{
    CALL_ON(target, FAILURE_STATUS);
    target_add_lack(target, checked_op(target->context, op),
                    type ? value_type_from_handle(target->context, type) : TYPE_NONE);
    target->finished = false;
    return LGL_OK;
}

lgl_status lgl_target_add_routine(lgl_target *target, const char *name, const char *symbol)
{
    CALL_ON(target, FAILURE_STATUS);
    REQUIRE(target->context, name && *name && (!symbol || *symbol), "a routine's name is null or empty");
    target_add_routine(target, name, symbol);
    return LGL_OK;
}

lgl_status lgl_target_add_carrier(lgl_target *target, lgl_type type, lgl_type carrier, lgl_fill fill)
{
    CALL_ON(target, FAILURE_STATUS);
    lgl_context *context = target->context;
    REQUIRE(context, (unsigned)fill <= FILL_HIGH, "there is no fill number %u", (unsigned)fill);
    struct carrier added = {value_type_from_handle(context, type), value_type_from_handle(context, carrier),
                            (enum carrier_fill)fill};
    VECTOR_PUSH(context, target->carriers, added);
    target->finished = false;
    return LGL_OK;
}

bool lgl_target_has(lgl_target *target, lgl_op op, lgl_type type)
{
    CALL_ON(target, false);
    target_finish(target);
    return target_has(target, checked_op(target->context, op), value_type_from_handle(target->context, type));
}

static size_t list_parts(lgl_target *target, struct fields fields, lgl_type *parts, size_t room)
{
    size_t count = 0;
    for (uint32_t i = 0; i < fields.count; i++) {
        type_id part;
        size_t end = count + target_registers(target, fields.items[i].type, &part);
        for (; count < checked_room(target->context, parts, room, end); count++)
            parts[count] = type_handle(target->context, part);
        count = end;
    }
    return count;
}

size_t lgl_target_parts(lgl_target *target, lgl_type type, lgl_type *parts, size_t room)
{
    CALL_ON(target, 0);
    target_finish(target);
    return list_parts(target, target_flatten(target, type_from_handle(target->context, type)), parts, room);
}
