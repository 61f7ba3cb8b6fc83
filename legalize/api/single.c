/* Lowering one operation, for a compiler that has no graph.
 *
 * The operation goes into a function of its own, between foreign nodes that stand for the caller's handles and pins on
 * its results. The engine legalizes that like any other function, and its schedule is played back to the caller. */
#include "dag/order/order.h"
#include "dag/support/text.h"
#include "legalize/api/client.h"

#include <string.h>

/* A legal one has the caller's handle as its payload. An illegal one has its parts as operands. */
static const char input_name[] = "lgl.input";

struct lowering {
    lgl_function *f;
    struct client *client;
    const lgl_options *options;
    lgl_emitter *emit;
    void *user;
    lgl_value *handles; /* the caller's, by value */
    bool *is_emitted;   /* by leaf */
};

static bool is_input(const lgl_function *f, node_id node)
{
    return node_at(f, node)->op == OP_FOREIGN_PURE && !strcmp(blob_at(f, node_at(f, node)->detail).bytes, input_name);
}

static value build_input_node(builder *b, type_id type, const lgl_value *handle, const value *parts, uint32_t count)
{
    blob_id detail = foreign_detail(b->f, input_name, handle, handle ? sizeof *handle : 0);
    return build_operation(b, &(struct operation){OP_FOREIGN_PURE, 0, detail, count, 1, parts, &type}, NULL);
}

static value build_input(const struct lowering *lowering, const lgl_input *input)
{
    builder *b = &lowering->client->b;
    type_id type = value_type_from_handle(b->context, input->type);
    REQUIRE(b->context, !input->parts != !input->words, "an input has either parts or a constant's words");
    REQUIRE(b->context, type != TYPE_CHAIN && type != TYPE_GLUE, "an input cannot be a chain or glue");
    if (input->words)
        return build_constant(b, type, input->words, input->count * sizeof *input->words);
    type_id part = checked_part_type(lowering->options->target, type, input->count);
    value *parts = SCRATCH(b->context, value, input->count);
    for (size_t i = 0; i < input->count; i++)
        parts[i] = build_input_node(b, part, &input->parts[i], NULL, 0);
    return part == type ? parts[0] : build_input_node(b, type, NULL, parts, (uint32_t)input->count);
}

static void build_body(const struct lowering *lowering, const lgl_operation *operation, const lgl_input *inputs)
{
    lgl_context *context = lowering->f->context;
    REQUIRE(context, !op_is(checked_op(context, operation->op), TRAIT_TERMINATOR),
            "a terminator cannot be lowered alone");
    value *in = SCRATCH(context, value, checked_count(context, inputs, operation->operand_count, "inputs"));
    for (size_t i = 0; i < operation->operand_count; i++)
        in[i] = build_input(lowering, &inputs[i]);
    const value *results = build_public(lowering->client, operation, in);
    for (size_t i = 0; i < operation->result_count; i++)
        build_pin(lowering->f, results[i]);
    build_terminator(&lowering->client->b, OP_RET, NULL, 0, NULL, 0);
    /* One checked operation in one block leaves nothing to verify. */
    lowering->client->is_unverified = false;
}

static bool join_inputs(void *user, builder *b, node_id node, value *results)
{
    const lgl_options *options = ((const struct lowering *)user)->options;
    if (!is_input(b->f, node))
        return options->hook && options->hook(options->hook_user, b, node, results);
    uint32_t count = node_at(b->f, node)->operand_count;
    value *parts = SCRATCH(b->context, value, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = operand(b->f, node, i);
    *results = from_legal_parts(b, type_of(b, node), parts, EXTEND_ANY);
    return true;
}

static void emit_node(const struct lowering *lowering, node_id node)
{
    lgl_context *context = lowering->f->context;
    const lgl_node_info *info = describe(lowering->client, node);
    lgl_operation operation = info->operation;
    lgl_value *operands = SCRATCH(context, lgl_value, operation.operand_count);
    lgl_value *results = SCRATCH_ZEROED(context, lgl_value, operation.result_count);
    for (size_t i = 0; i < operation.operand_count; i++)
        operands[i] = lowering->handles[slot_from_handle(lowering->client, operation.operands[i])];
    operation.operands = operands;
    lgl_status status = LGL_OK;
    if (is_input(lowering->f, node))
        memcpy(results, operation.data, sizeof *results);
    else
        status = lowering->emit(lowering->user, &operation, results);
    if (status != LGL_OK)
        fail(context, status, "the emitter failed at '%s'", lgl_op_name(operation.op));
    for (size_t i = 0; i < operation.result_count; i++)
        lowering->handles[slot_from_handle(lowering->client, info->results[i])] = results[i];
}

/* Making a constant may clobber a flag, so those of a glued run all come ahead of it. */
static void emit_leaves(const struct lowering *lowering, node_id first)
{
    const lgl_function *f = lowering->f;
    for (node_id node = first; node; node = glued_after(f, node))
        for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++) {
            value v = operand(f, node, i);
            if (node_at(f, v)->block == NO_BLOCK && !lowering->is_emitted[v]) {
                emit_node(lowering, v);
                lowering->is_emitted[v] = true;
            }
        }
}

static void play_back(struct lowering *lowering)
{
    lgl_function *f = lowering->f;
    struct node_span order = schedule(f).all;
    lowering->handles = SCRATCH(f->context, lgl_value, f->nodes.count);
    lowering->is_emitted = SCRATCH_ZEROED(f->context, bool, f->nodes.count);
    for (uint32_t i = 0; i < order.count; i++) {
        enum op op = node_at(f, order.nodes[i])->op;
        if (!glued_before(f, order.nodes[i]))
            emit_leaves(lowering, order.nodes[i]);
        if (!is_made_by_library(op) && op != OP_RET)
            emit_node(lowering, order.nodes[i]);
    }
}

static size_t pinned_part_count(const lgl_function *f)
{
    size_t count = 0;
    for (uint32_t i = 0; i < f->pins.count; i++)
        count += node_at(f, f->pins.items[i])->operand_count;
    return count;
}

static void lower(struct lowering *lowering, lgl_value *parts, size_t room)
{
    lgl_function *f = lowering->f;
    lgl_options options = *lowering->options;
    options.hook = join_inputs;
    options.hook_user = lowering;
    legalize_verified(f, &options);
    size_t count = pinned_part_count(f);
    REQUIRE(f->context, checked_room(f->context, parts, room, count) == count,
            "the results have %zu parts, and there is room for %zu", count, room);
    play_back(lowering);
    for (uint32_t i = 0; i < f->pins.count; i++)
        for (uint32_t k = 0; k < node_at(f, f->pins.items[i])->operand_count; k++)
            *parts++ = lowering->handles[operand(f, f->pins.items[i], k)];
}

/* An emitter may lower another operation, so more than one such function can be alive. */
static lgl_function *define_temporary(lgl_module *module)
{
    const char *name = "lgl.lower";
    for (unsigned n = 2; symbol_named(module, name)->function; n++)
        name = scratch_format(module->context, "lgl.lower.%u", n);
    return define_function(module, name, signature_of_types(module->context, NULL, 0, NULL, 0));
}

static lgl_status lower_guarded(struct lowering *lowering, const lgl_operation *operation, const lgl_input *inputs,
                                lgl_value *parts, size_t room)
{
    CALL_ON(lowering->f, FAILURE_STATUS);
    lowering->client = client_of(lowering->f);
    build_body(lowering, operation, inputs);
    lower(lowering, parts, room);
    return LGL_OK;
}

lgl_status lgl_lower(lgl_module *module, const lgl_options *options, const lgl_operation *operation,
                     const lgl_input *inputs, lgl_emitter *emit, void *user, lgl_value *parts, size_t room)
{
    CALL_ON(module, FAILURE_STATUS);
    check_options(module->context, options);
    require_given(module->context, operation, "the operation");
    REQUIRE(module->context, emit, "the emitter is null");
    struct lowering lowering = {.f = define_temporary(module), .options = options, .emit = emit, .user = user};
    lgl_status status = lower_guarded(&lowering, operation, inputs, parts, room);
    function_free(lowering.f);
    return status;
}
