/* The public functions of targets. A change unfinishes a target, and its next use finishes it again. */
#include "legalize/api/call.h"
#include "targets/model/abi.h"
#include "targets/model/fields.h"
#include "targets/model/layout.h"
#include "targets/records/load.h"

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

const char *lgl_target_name(const lgl_target *target)
{
    return target ? target->name : NULL;
}

const char *lgl_target_triple(const lgl_target *target)
{
    return target ? target->triple : NULL;
}

const char *lgl_target_cpu(const lgl_target *target)
{
    return target ? target->cpu : NULL;
}

const char *lgl_target_layout(const lgl_target *target)
{
    return target ? target->data_layout : NULL;
}

static const struct target_field *checked_property(lgl_context *context, lgl_target_property property)
{
    REQUIRE(context, (size_t)property < target_field_count, "a target has no property %u", (unsigned)property);
    return &target_fields[property];
}

lgl_status lgl_target_set(lgl_target *target, lgl_target_property property, uint64_t value)
{
    CALL_ON(target, FAILURE_STATUS);
    const struct target_field *field = checked_property(target->context, property);
    REQUIRE(target->context, value <= field->most, "target property %u is at most %u, not %ju", (unsigned)property,
            field->most, (uintmax_t)value);
    if (field->is_shorthand && value != target_field_get(target, field))
        target->convention.count = 0;
    target_field_set(target, field, (uint32_t)value);
    return LGL_OK;
}

uint64_t lgl_target_get(const lgl_target *target, lgl_target_property property)
{
    CALL_ON(target, 0);
    return target_field_get(target, checked_property(target->context, property));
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

lgl_status lgl_target_add_extra(lgl_target *target, lgl_op op, lgl_type type)
{
    CALL_ON(target, FAILURE_STATUS);
    target_add_extra(target, checked_op(target->context, op),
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
    target->convention.count = 0;
    target->finished = false;
    return LGL_OK;
}

lgl_status lgl_target_add_clause(lgl_target *target, const char *clause)
{
    CALL_ON(target, FAILURE_STATUS);
    require_given(target->context, clause, "the clause");
    check_clause(target, clause);
    target_add_clause(target, clause);
    target->finished = false;
    return LGL_OK;
}

lgl_status lgl_target_add_routine_convention(lgl_target *target, const char *symbol, uint32_t convention)
{
    CALL_ON(target, FAILURE_STATUS);
    REQUIRE(target->context, symbol && *symbol, "a routine's name is null or empty");
    REQUIRE(target->context, convention - 1 < UINT16_MAX, "a routine's own convention is from 1 to %u", UINT16_MAX);
    target_add_routine_convention(target, symbol, convention);
    return LGL_OK;
}

lgl_status lgl_target_add_separate_space(lgl_target *target, uint32_t space)
{
    CALL_ON(target, FAILURE_STATUS);
    VECTOR_PUSH(target->context, target->separate_spaces, space);
    return LGL_OK;
}

lgl_status lgl_target_add_shorter_in_vectors(lgl_target *target, lgl_op op)
{
    CALL_ON(target, FAILURE_STATUS);
    target->shorter_in_vectors[checked_op(target->context, op)] = true;
    return LGL_OK;
}

lgl_status lgl_target_print(const lgl_target *target, lgl_writer *write, void *user)
{
    CALL_ON(target, FAILURE_STATUS);
    struct text text = {.context = target->context};
    target_write(&text, target);
    write_text(target->context, write, user, text.bytes.items, text.bytes.count);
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
        size_t end = count + (size_t)target_registers(target, fields.items[i].type, &part);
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
