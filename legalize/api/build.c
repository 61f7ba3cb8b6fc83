/* Building through the API. The folding builder trusts its callers, so each operation is checked here first. */
#include "dag/verify/verify.h"
#include "legalize/api/client.h"

#include <string.h>

enum { ACCESS_FLAGS = LGL_ACCESS_VOLATILE | LGL_ACCESS_SINGLE_THREAD | LGL_ACCESS_WEAK, WIDEST_NARROW_BYTES = 1 << 14 };

static builder *builder_of(struct client *client)
{
    return client->hook ? client->hook->b : &client->b;
}

/* For any call that adds to the function. */
ALWAYS_INLINE struct client *start_building(lgl_function *f)
{
    struct client *client = client_of(f);
    if (client->hook)
        return client;
    REQUIRE(f->context, !f->context->callback_depth, "@%s cannot be built in a listener or another function's hook",
            f->symbol->name);
    if (client->schedules)
        outdate_schedules(client);
    client->is_unverified = true;
    return client;
}

struct client *start_shaping(lgl_function *f)
{
    struct client *client = start_building(f);
    REQUIRE(f->context, !client->hook, "in @%s: a hook only builds operations in its node's place", f->symbol->name);
    return client;
}

static bool is_same_value(const void *key, uint32_t id)
{
    return *(const value *)key == id;
}

static bool is_granted(const struct hook_call *hook, value v)
{
    return index_find(&hook->granted, (uint32_t)hash_mix(0, v), is_same_value, &v);
}

static NEVER_INLINE void require_granted(const struct client *client, value v)
{
    REQUIRE(client->f->context, node_at(client->f, v)->block == NO_BLOCK || is_granted(client->hook, v),
            "a hook may use only its node's operands, constants, and what it has built");
}

ALWAYS_INLINE value usable(const struct client *client, lgl_value handle)
{
    value v = value_from_handle(client, handle);
    if (UNLIKELY(client->hook))
        require_granted(client, v);
    return v;
}

value usable_value(const struct client *client, lgl_value handle)
{
    return usable(client, handle);
}

const value *usable_values(const struct client *client, const lgl_value *handles, size_t count)
{
    lgl_context *context = client->f->context;
    value *values = SCRATCH(context, value, checked_count(context, handles, count, "values"));
    for (size_t i = 0; i < count; i++)
        values[i] = usable_value(client, handles[i]);
    return values;
}

lgl_value grant(const struct client *client, value v)
{
    struct hook_call *hook = client->hook;
    if (hook && !is_granted(hook, v)) {
        REQUIRE(client->f->context, node_of(client->f, v) != hook->node,
                "a hook built the very node that it is lowering");
        index_insert(client->f->context, &hook->granted, (uint32_t)hash_mix(0, v), v);
    }
    return handle_of(client, v);
}

/* The fixed scalar types are never refined, so their handles need no search. */
ALWAYS_INLINE type_id checked_type(const struct client *client, lgl_type handle)
{
    if (handle - client->first_type - 1 < TYPE_PTR)
        return (type_id)(handle - client->first_type);
    type_id type = value_type_from_handle(client->f->context, handle);
    REQUIRE(client->f->context, type != TYPE_CHAIN, "chains are left out of the types that are built");
    return type;
}

static const type_id *checked_types(const struct client *client, const lgl_type *handles, size_t count)
{
    lgl_context *context = client->f->context;
    type_id *types = SCRATCH(context, type_id, checked_count(context, handles, count, "types"));
    for (size_t i = 0; i < count; i++)
        types[i] = checked_type(client, handles[i]);
    return types;
}

static unsigned checked_log2(lgl_context *context, uint64_t bytes, uint64_t most, const char *what)
{
    REQUIRE(context, !(bytes & (bytes - 1)) && bytes <= most, "%s cannot be %ju bytes", what, (uintmax_t)bytes);
    return bytes ? (unsigned)__builtin_ctzll(bytes) : 0;
}

static uint32_t access_detail(lgl_context *context, const lgl_operation *operation)
{
    const lgl_access *given = &operation->access;
    REQUIRE(context, !(given->flags & ~(uint32_t)ACCESS_FLAGS), "an access has an unknown flag");
    REQUIRE(context,
            (unsigned)given->ordering <= ORDERING_SEQ_CST && (unsigned)given->failure_ordering <= ORDERING_SEQ_CST,
            "an access has an unknown ordering");
    REQUIRE(context, operation->detail < RMW_COUNT, "there is no atomic operation %ju", (uintmax_t)operation->detail);
    unsigned narrow_log2 = checked_log2(context, given->narrow_bytes, WIDEST_NARROW_BYTES, "a narrow access");
    union access access = {.detail = 0};
    access.align_log2 = checked_log2(context, given->align, UINT64_MAX, "an alignment") & 63;
    access.source_align_log2 = checked_log2(context, given->source_align, UINT64_MAX, "an alignment") & 63;
    access.narrow = (given->narrow_bytes ? narrow_log2 + 1 : 0) & 15;
    access.is_volatile = (given->flags & LGL_ACCESS_VOLATILE) != 0;
    access.single_thread = (given->flags & LGL_ACCESS_SINGLE_THREAD) != 0;
    access.weak = (given->flags & LGL_ACCESS_WEAK) != 0;
    access.ordering = given->ordering & 7;
    access.failure_ordering = given->failure_ordering & 7;
    access.rmw = operation->detail & 31;
    return access.detail;
}

static uint32_t detail_of(lgl_function *f, const lgl_operation *operation)
{
    lgl_context *context = f->context;
    switch (op_table[operation->op].detail) {
    case DETAIL_SIGNATURE: return signature_from_handle(context, operation->detail);
    case DETAIL_ACCESS: return access_detail(context, operation);
    case DETAIL_MASK: return blob_intern(f, operation->data, operation->data_size);
    case DETAIL_FOREIGN:
        check_name(context, operation->name);
        return foreign_detail(f, operation->name, operation->data, operation->data_size);
    default:
        REQUIRE(context, operation->detail <= UINT32_MAX, "the detail %ju is too large", (uintmax_t)operation->detail);
        return (uint32_t)operation->detail;
    }
}

value build_constant(builder *b, type_id type, const void *words, size_t size)
{
    REQUIRE(b->context, type != TYPE_GLUE, "glue cannot be constant");
    REQUIRE(b->context, size % sizeof(uint64_t) == 0, "a constant's data is whole words, not %zu bytes", size);
    size_t count =
        size / sizeof(uint64_t) < word_count(LIMIT_INT_BITS) ? size / sizeof(uint64_t) : word_count(LIMIT_INT_BITS);
    const uint64_t *aligned = arena_copy(b->context, &b->context->scratch, words, count * sizeof(uint64_t));
    return constant_from_words(b, type, aligned, (uint32_t)count);
}

static value build_leaf(builder *b, const lgl_operation *given, const struct operation *operation)
{
    lgl_context *context = b->context;
    const char *name = op_table[operation->op].name;
    REQUIRE(context, !operation->count && operation->result_count == 1 && operation->types[0] != TYPE_GLUE,
            "%s takes no operands, and gives one value", name);
    if (operation->op == OP_BLOCK_ADDRESS)
        verify_operation(b->f, &(struct operation){OP_BLOCK_ADDRESS, 0, checked_block(b->f, given->detail), 0, 1, NULL,
                                                   operation->types});
    if (operation->op == OP_CONST)
        return build_constant(b, operation->types[0], given->data, given->data_size);
    if (operation->op == OP_UNDEF)
        return undefined(b, operation->types[0]);
    value address = operation->op == OP_ADDRESS ? address_of(b, mentioned_symbol(b->f->module, given->name))
                                                : address_of_block(b, checked_block(b->f, given->detail));
    REQUIRE(context, type_of(b, address) == operation->types[0], "this %s is a %s", name,
            type_name(context, type_of(b, address)));
    return address;
}

void require_open_block(const builder *b, const char *what)
{
    REQUIRE(b->context, !block_at(b->f, b->block)->terminator, "%s comes after the block's terminator", what);
}

static void end_block(struct client *client, const lgl_operation *given, const struct operation *operation)
{
    lgl_function *f = client->f;
    REQUIRE(f->context, !client->hook, "a hook cannot build a terminator");
    uint32_t count = checked_count(f->context, given->successors, given->successor_count, "successors");
    for (uint32_t i = 0; i < count; i++)
        checked_block(f, given->successors[i]);
    verify_terminator(f, operation, given->successors, count);
    build_terminator(&client->b, operation->op, operation->in, operation->count, given->successors, count);
}

bool is_made_by_library(enum op op)
{
    return op == OP_ENTRY || op == OP_PARAMS || op == OP_JOIN || op == OP_PIN || op == OP_DEBUG_VALUE ||
           op_is(op, TRAIT_INTERNAL);
}

static void build_checked(struct client *client, const lgl_operation *given, const value *in, value *results)
{
    builder *b = builder_of(client);
    lgl_context *context = b->context;
    enum op op = checked_op(context, given->op);
    REQUIRE(context, !is_made_by_library(op), "only the library makes '%s'", op_table[op].name);
    REQUIRE(context, given->flags < 2 * FLAG_REASSOC, "%s has an unknown flag", op_table[op].name);
    REQUIRE(context, given->data || !given->data_size, "the data of %s is null", op_table[op].name);
    REQUIRE(context, op_is(op, TRAIT_TERMINATOR) || !given->successor_count, "%s has no successors", op_table[op].name);
    if (op_is(op, TRAIT_CHAINED) && !client->hook)
        require_open_block(b, op_table[op].name);
    struct operation operation = {.op = op,
                                  .flags = given->flags,
                                  .detail = detail_of(b->f, given),
                                  .count = (uint32_t)given->operand_count,
                                  .result_count = (uint32_t)given->result_count,
                                  .in = in,
                                  .types = checked_types(client, given->types, given->result_count)};
    if (op_table[op].op_class == CLASS_LEAF) {
        *results = build_leaf(b, given, &operation);
    } else if (op_is(op, TRAIT_TERMINATOR)) {
        end_block(client, given, &operation);
    } else {
        verify_operation(b->f, &operation);
        build_operation(b, &operation, results);
    }
}

const value *build_public(struct client *client, const lgl_operation *operation, const value *in)
{
    lgl_context *context = client->f->context;
    value *results =
        SCRATCH(context, value, checked_count(context, operation->types, operation->result_count, "types"));
    client->is_checking = true;
    build_checked(client, operation, in, results);
    client->is_checking = false;
    return results;
}

static void build_and_grant(lgl_function *f, const lgl_operation *operation, lgl_value *handles)
{
    struct client *client = start_building(f);
    require_given(f->context, operation, "the operation");
    const value *in = usable_values(client, operation->operands, operation->operand_count);
    const value *results = build_public(client, operation, in);
    for (size_t i = 0; handles && i < operation->result_count; i++)
        handles[i] = grant(client, results[i]);
}

lgl_status lgl_build(lgl_function *function, const lgl_operation *operation, lgl_value *results)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    build_and_grant(function, operation, results);
    return LGL_OK;
}

static NEVER_INLINE lgl_value apply_guarded(lgl_function *f, lgl_op op, lgl_type type, lgl_value x, lgl_value y)
{
    CALL_BUILDING(f, 0);
    lgl_value result = 0;
    lgl_operation operation = {
        .op = op, .operands = (lgl_value[]){x, y}, .operand_count = y ? 2 : x != 0, .types = &type, .result_count = 1};
    build_and_grant(f, &operation, &result);
    return result;
}

static NEVER_INLINE lgl_value apply_binary_guarded(lgl_function *f, enum op op, value x, value y)
{
    CALL_BUILDING(f, 0);
    struct client *client = (struct client *)f->client;
    client->is_checking = true;
    value v = build_binary(&client->b, op, x, y);
    client->is_checking = false;
    return handle_of(client, v);
}

/* Arithmetic on two values of its own type has nothing else to check. */
ALWAYS_INLINE bool needs_no_more_checks(const lgl_function *f, lgl_op op, lgl_type type, value x, value y)
{
    const struct client *client = (const struct client *)f->client;
    return !f->context->callback_depth && !client->schedules && (unsigned)op < OP_COUNT &&
           !op_is((enum op)op, TRAIT_UNIQUE | TRAIT_INTERNAL) && value_type(f, x) == value_type(f, y) &&
           type == client->first_type + value_type(f, x) &&
           is_plain_arithmetic(f->context, (enum op)op, value_type(f, x));
}

lgl_value lgl_apply(lgl_function *function, lgl_op op, lgl_type type, lgl_value x, lgl_value y)
{
    value first = function ? find_slot(function, x) : 0;
    value second = first ? find_slot(function, y) : 0;
    if (!second || !needs_no_more_checks(function, op, type, first, second))
        return apply_guarded(function, op, type, x, y);
    struct client *client = (struct client *)function->client;
    client->is_unverified = true;
    value made = build_binary_if_plain(&client->b, (enum op)op, first, second);
    return made ? handle_of(client, made) : apply_binary_guarded(function, (enum op)op, first, second);
}

lgl_value lgl_constant(lgl_function *function, lgl_type type, uint64_t bits)
{
    CALL_BUILDING(function, 0);
    struct client *client = start_building(function);
    client->is_checking = true;
    type_id own = checked_type(client, type);
    REQUIRE(call.context, own != TYPE_GLUE, "glue cannot be constant");
    value v = constant(builder_of(client), own, bits);
    client->is_checking = false;
    return client->hook ? grant(client, v) : handle_of(client, v);
}

lgl_block lgl_block_new(lgl_function *function, const lgl_type *params, size_t count)
{
    CALL_BUILDING(function, LGL_NO_BLOCK);
    const struct client *client = start_shaping(function);
    return block_new(function, NULL, checked_types(client, params, count), (uint32_t)count);
}

lgl_status lgl_block_set_name(lgl_function *function, lgl_block block, const char *name)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    start_shaping(function);
    block_at(function, checked_block(function, block))->name =
        name && *name ? arena_string(function->context, &function->arena, name, strlen(name)) : NULL;
    return LGL_OK;
}

/* It allocates nothing, since its failure does not stick. */
static value find_param(struct client *client, block_id block, size_t index)
{
    struct param_cursor at = client->last_param;
    if (!at.value || at.block != block || at.index > index)
        at = (struct param_cursor){block, 0, block_at(client->f, block)->params};
    for (; at.value && at.index < index; at.index++)
        at.value = node_at(client->f, at.value)->next_result;
    client->last_param = at;
    return at.value;
}

lgl_value lgl_block_param(lgl_function *function, lgl_block block, size_t index)
{
    CALL_ON(function, 0);
    struct client *client = client_of(function);
    value param = find_param(client, checked_block(function, block), index);
    REQUIRE(function->context, param, "in @%s: block %u has no parameter %zu", function->symbol->name, block, index);
    return handle_of(client, param);
}

static void enter_block(struct client *client, block_id block)
{
    while (client->chains.count < client->f->blocks.count)
        VECTOR_PUSH(client->f->context, client->chains, 0);
    client->chains.items[client->b.block] = client->b.chain;
    builder_enter(&client->b, block);
    if (client->chains.items[block])
        client->b.chain = client->chains.items[block];
}

lgl_status lgl_block_enter(lgl_function *function, lgl_block block)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    enter_block(client, checked_block(function, block));
    return LGL_OK;
}

lgl_node lgl_last_effect(lgl_function *function)
{
    CALL_BUILDING(function, 0);
    struct client *client = start_shaping(function);
    return handle_of(client, node_of(function, client->b.chain));
}

static value chain_of_effect(const struct client *client, lgl_node effect)
{
    const lgl_function *f = client->f;
    node_id node = node_of(f, slot_from_handle(client, effect));
    FOR_EACH_RESULT (f, v, node)
        if (value_type(f, v) == TYPE_CHAIN && node_at(f, node)->block == client->b.block)
            return v;
    fail(f->context, LGL_ERROR_INVALID, "in @%s: this %s is no effect of block %u", f->symbol->name,
         op_table[node_at(f, node)->op].name, client->b.block);
}

lgl_status lgl_set_after(lgl_function *function, const lgl_node *effects, size_t count)
{
    CALL_BUILDING(function, FAILURE_STATUS);
    struct client *client = start_shaping(function);
    value *chains = SCRATCH(call.context, value, checked_count(call.context, effects, count, "effects"));
    for (size_t i = 0; i < count; i++)
        chains[i] = chain_of_effect(client, effects[i]);
    struct operation join = {
        .op = OP_JOIN, .count = (uint32_t)count, .result_count = 1, .in = chains, .types = &(type_id){TYPE_CHAIN}};
    client->b.chain = count > 1 ? build_operation(&client->b, &join, NULL)
                      : count   ? chains[0]
                                : block_at(function, client->b.block)->entry;
    return LGL_OK;
}
