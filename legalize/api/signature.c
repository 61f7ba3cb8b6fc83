/* The public functions of signatures. A handle is made like a type's, with a bit that no type's id has. */
#include "dag/verify/verify.h"
#include "legalize/api/call.h"
#include "targets/model/abi.h"
#include "targets/model/layout.h"

#define SIGNATURE_BIT 0x80000000U

lgl_signature signature_handle(const lgl_context *context, signature_id signature)
{
    return type_handle(context, signature | SIGNATURE_BIT);
}

signature_id signature_from_handle(lgl_context *context, lgl_signature handle)
{
    signature_id id = (signature_id)handle & ~SIGNATURE_BIT;
    if (!handle)
        pass_on_lack_of_memory(context);
    REQUIRE(context, handle, "the signature is null");
    REQUIRE(context, handle == signature_handle(context, id) && id - 1 < context->signatures.all.count,
            "the signature does not belong to this context");
    return id;
}

static const struct signature *signature_for(lgl_context *context, lgl_signature handle)
{
    return signature_at(context, signature_from_handle(context, handle));
}

static lgl_signature intern_checked(lgl_context *context, const struct signature *signature)
{
    verify_signature(context, signature);
    return signature_handle(context, signature_intern(context, signature));
}

static const struct param *import_params(lgl_context *context, const lgl_param *given, uint32_t count)
{
    struct param *params = SCRATCH(context, struct param, count);
    for (uint32_t i = 0; i < count; i++)
        params[i] =
            (struct param){value_type_from_handle(context, given[i].type), given[i].flags & ~(uint32_t)LGL_PARAM_OFFSET,
                           given[i].flags & LGL_PARAM_OFFSET ? 0 : given[i].size, given[i].align,
                           given[i].flags & LGL_PARAM_OFFSET ? given[i].size : 0};
    return params;
}

lgl_signature lgl_signature_new(lgl_context *context, const lgl_param *params, size_t param_count,
                                const lgl_param *results, size_t result_count)
{
    CALL(context, 0);
    struct signature signature = {.param_count = checked_count(context, params, param_count, "parameters"),
                                  .result_count = checked_count(context, results, result_count, "results")};
    signature.fixed_count = signature.param_count;
    signature.params = import_params(context, params, signature.param_count);
    signature.results = import_params(context, results, signature.result_count);
    return intern_checked(context, &signature);
}

lgl_signature lgl_signature_variadic(lgl_context *context, lgl_signature signature, size_t fixed_count)
{
    CALL(context, 0);
    struct signature variadic = *signature_for(context, signature);
    REQUIRE(context, fixed_count <= variadic.param_count, "a signature of %u parameters cannot have %zu fixed ones",
            variadic.param_count, fixed_count);
    variadic.fixed_count = (uint32_t)fixed_count;
    variadic.variadic = true;
    return intern_checked(context, &variadic);
}

lgl_signature lgl_signature_of_type(lgl_target *target, lgl_type function)
{
    CALL_ON(target, 0);
    target_finish(target);
    return signature_handle(call.context, target_flatten_function(target, type_from_handle(call.context, function)));
}

static size_t export_params(lgl_context *context, const struct param *own, size_t count, lgl_param *params, size_t room)
{
    for (size_t i = 0; i < checked_room(context, params, room, count); i++)
        params[i] =
            (lgl_param){type_handle(context, own[i].type), own[i].flags | (own[i].offset ? LGL_PARAM_OFFSET : 0U),
                        own[i].size + own[i].offset, own[i].align};
    return count;
}

size_t lgl_signature_params(lgl_context *context, lgl_signature signature, lgl_param *params, size_t room)
{
    CALL(context, 0);
    const struct signature *own = signature_for(context, signature);
    return export_params(context, own->params, own->param_count, params, room);
}

size_t lgl_signature_results(lgl_context *context, lgl_signature signature, lgl_param *results, size_t room)
{
    CALL(context, 0);
    const struct signature *own = signature_for(context, signature);
    return export_params(context, own->results, own->result_count, results, room);
}

bool lgl_signature_is_variadic(lgl_context *context, lgl_signature signature)
{
    CALL(context, false);
    return signature_for(context, signature)->variadic;
}

size_t lgl_signature_fixed_count(lgl_context *context, lgl_signature signature)
{
    CALL(context, 0);
    return signature_for(context, signature)->fixed_count;
}

uint32_t lgl_signature_convention(lgl_context *context, lgl_signature signature)
{
    CALL(context, 0);
    return signature_for(context, signature)->convention;
}

lgl_signature lgl_signature_with_convention(lgl_context *context, lgl_signature signature, uint32_t convention)
{
    CALL(context, 0);
    struct signature changed = *signature_for(context, signature);
    changed.convention = convention;
    return intern_checked(context, &changed);
}

static void export_passings(const struct passing *own, uint32_t count, lgl_passing *passings)
{
    for (uint32_t i = 0; passings && i < count; i++)
        passings[i] = (lgl_passing){own[i].is_reversed ? LGL_PASS_REVERSED : (lgl_passing_kind)own[i].kind,
                                    own[i].first, own[i].count};
}

lgl_signature lgl_signature_lower(lgl_target *target, lgl_signature signature, lgl_passing *params,
                                  lgl_passing *results)
{
    CALL_ON(target, 0);
    target_finish(target);
    struct abi_plan plan = abi_plan(target, signature_from_handle(call.context, signature));
    export_passings(plan.params, signature_for(call.context, signature)->param_count, params);
    export_passings(plan.results, signature_for(call.context, signature)->result_count, results);
    return signature_handle(call.context, plan.lowered);
}
