/* The table of uniqued signatures. */
#include "dag/support/context.h"

#include <string.h>

struct signature_key {
    const lgl_context *context;
    const struct signature *signature;
};

static bool are_same_params(const struct param *a, const struct param *b, uint32_t count)
{
    return !count || !memcmp(a, b, count * sizeof *a);
}

static bool is_same_signature(const void *key, uint32_t id)
{
    const struct signature *a = ((const struct signature_key *)key)->signature;
    const struct signature *b = signature_at(((const struct signature_key *)key)->context, id);
    return a->param_count == b->param_count && a->result_count == b->result_count && a->fixed_count == b->fixed_count &&
           a->convention == b->convention && a->variadic == b->variadic &&
           are_same_params(a->params, b->params, a->param_count) &&
           are_same_params(a->results, b->results, a->result_count);
}

signature_id signature_intern(lgl_context *context, const struct signature *signature)
{
    struct signature_table *table = &context->signatures;
    size_t params_size = signature->param_count * sizeof(struct param);
    size_t results_size = signature->result_count * sizeof(struct param);
    uint32_t hash = hash_bytes(signature->params, params_size) * 3 + hash_bytes(signature->results, results_size);
    signature_id id = index_find(&table->index, hash, is_same_signature, &(struct signature_key){context, signature});
    if (id)
        return id;
    struct signature *kept = arena_copy(context, &context->permanent, signature, sizeof *signature);
    kept->params = arena_copy(context, &context->permanent, signature->params, params_size);
    kept->results = arena_copy(context, &context->permanent, signature->results, results_size);
    VECTOR_PUSH(context, table->all, kept);
    index_insert(context, &table->index, hash, table->all.count);
    return table->all.count;
}

static const struct param *plain_params(lgl_context *context, const type_id *types, uint32_t count)
{
    struct param *params = SCRATCH(context, struct param, count);
    for (uint32_t i = 0; i < count; i++)
        params[i] = (struct param){.type = types[i]};
    return params;
}

signature_id signature_of_types(lgl_context *context, const type_id *params, uint32_t param_count,
                                const type_id *results, uint32_t result_count)
{
    return signature_intern(context, &(struct signature){.params = plain_params(context, params, param_count),
                                                         .results = plain_params(context, results, result_count),
                                                         .param_count = param_count,
                                                         .result_count = result_count,
                                                         .fixed_count = param_count});
}

void signature_table_free(lgl_context *context)
{
    VECTOR_FREE(context, context->signatures.all);
    index_free(context, &context->signatures.index);
}
