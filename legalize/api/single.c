/* Lowering one operation, for a compiler that has no graph.
 *
 * The operation goes into a function of its own, between foreign nodes that stand for the caller's handles and pins on
 * its results. The engine legalizes that like any other function, and its schedule is the recipe. */
#include "dag/order/order.h"
#include "legalize/api/recipe.h"

#include <string.h>

/* A legal one has as its payload the place where the recipe holds the caller's handle. An illegal one has its parts as
 * operands. */
static const char input_name[] = "lgl.input";

struct lowering {
    lgl_function *f;
    struct client *client;
    struct recipe *recipe;
    const lgl_options *options;
    const lgl_value **homes; /* by value: where its handle will be; NULL until it is emitted */
};

#define IN_RECIPE(lowering, type, count)                                                                               \
    ((type *)arena_zeroed((lowering)->f->context, &(lowering)->recipe->arena, sizeof(type) * (count)))

static void *copy_to_recipe(const struct lowering *lowering, const void *bytes, size_t size)
{
    return bytes ? arena_copy(lowering->f->context, &lowering->recipe->arena, bytes, size) : NULL;
}

static bool is_input(const lgl_function *f, node_id node)
{
    return node_at(f, node)->op == OP_FOREIGN_PURE && !strcmp(blob_at(f, node_at(f, node)->detail).bytes, input_name);
}

static value build_input_node(builder *b, type_id type, const lgl_value *home, const value *parts, uint32_t count)
{
    blob_id detail = foreign_detail(b->f, input_name, (const void *)&home, home ? sizeof home : 0);
    return build_operation(b, &(struct operation){OP_FOREIGN_PURE, 0, detail, count, 1, parts, &type}, NULL);
}

/* `input` is the recipe's copy, which from here on owns its lists. */
static value build_input(const struct lowering *lowering, lgl_input *input)
{
    builder *b = &lowering->client->b;
    type_id type = value_type_from_handle(b->context, input->type);
    REQUIRE(b->context, !input->parts != !input->words, "an input has either parts or a constant's words");
    REQUIRE(b->context, type != TYPE_CHAIN && type != TYPE_GLUE, "an input cannot be a chain or glue");
    if (input->words) {
        size_t size = checked_count(b->context, input->words, input->count, "words") * sizeof *input->words;
        input->words = copy_to_recipe(lowering, input->words, size);
        return build_constant(b, type, input->words, size);
    }
    type_id part = checked_part_type(lowering->options->target, type, input->count);
    input->parts = copy_to_recipe(lowering, input->parts, input->count * sizeof *input->parts);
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
    lowering->recipe->inputs = copy_to_recipe(lowering, inputs, operation->operand_count * sizeof *inputs);
    for (size_t i = 0; i < operation->operand_count; i++)
        in[i] = build_input(lowering, &lowering->recipe->inputs[i]);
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

/* The copy has no operands yet. */
static lgl_operation copy_operation(const struct lowering *lowering, lgl_operation operation)
{
    operation.operands = NULL;
    operation.types = copy_to_recipe(lowering, operation.types, operation.result_count * sizeof *operation.types);
    operation.data = copy_to_recipe(lowering, operation.data, operation.data_size);
    return operation;
}

static struct transfer new_transfer(const struct lowering *lowering, size_t count)
{
    return (struct transfer){IN_RECIPE(lowering, lgl_value, count), IN_RECIPE(lowering, const lgl_value *, count),
                             count};
}

static void add_step(const struct lowering *lowering, node_id node)
{
    const lgl_function *f = lowering->f;
    struct recipe *recipe = lowering->recipe;
    const lgl_node_info *info = describe(lowering->client, node);
    struct recipe_step *step = &recipe->steps[recipe->step_count++];
    step->operation = copy_operation(lowering, info->operation);
    step->operands = new_transfer(lowering, info->operation.operand_count);
    step->operation.operands = step->operands.to;
    step->results = IN_RECIPE(lowering, lgl_value, info->operation.result_count + 1);
    for (size_t i = 0; i < info->operation.operand_count; i++)
        step->operands.from[i] = lowering->homes[slot_from_handle(lowering->client, info->operation.operands[i])];
    for (size_t i = 0; i < info->operation.result_count; i++)
        lowering->homes[slot_from_handle(lowering->client, info->results[i])] = &step->results[i];
    const char *name = info->operation.name;
    const char *own_name = name ? copy_to_recipe(lowering, name, strlen(name) + 1) : NULL;
    if (node_at(f, node)->op != OP_ADDRESS) {
        step->operation.name = own_name;
        return;
    }
    const struct symbol *symbol = symbol_at(f->module, node_at(f, node)->detail);
    ARENA_PUSH(f->context, &recipe->arena, recipe->mentions,
               (struct mention){symbol->id, symbol->flags, symbol->signature, own_name, step});
}

/* Making a constant may clobber a flag, so those of a glued run all come ahead of it. */
static void add_leaves(const struct lowering *lowering, node_id first)
{
    const lgl_function *f = lowering->f;
    for (node_id node = first; node; node = glued_after(f, node))
        for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++)
            if (node_at(f, operand(f, node, i))->block == NO_BLOCK && !lowering->homes[operand(f, node, i)])
                add_step(lowering, operand(f, node, i));
}

static void add_steps(struct lowering *lowering)
{
    lgl_function *f = lowering->f;
    struct node_span order = schedule(f).all;
    lowering->homes = SCRATCH_ZEROED(f->context, const lgl_value *, f->nodes.count);
    lowering->recipe->steps = IN_RECIPE(lowering, struct recipe_step, f->node_count);
    for (uint32_t i = 0; i < order.count; i++) {
        node_id node = order.nodes[i];
        if (!glued_before(f, node))
            add_leaves(lowering, node);
        if (is_input(f, node))
            memcpy((void *)&lowering->homes[node],
                   (const char *)blob_at(f, node_at(f, node)->detail).bytes + sizeof input_name,
                   sizeof *lowering->homes);
        else if (!is_made_by_library(node_at(f, node)->op) && node_at(f, node)->op != OP_RET)
            add_step(lowering, node);
    }
}

static void add_outputs(const struct lowering *lowering)
{
    const lgl_function *f = lowering->f;
    size_t count = 0;
    for (uint32_t i = 0; i < f->pins.count; i++)
        count += node_at(f, f->pins.items[i])->operand_count;
    const lgl_value **from = IN_RECIPE(lowering, const lgl_value *, count);
    lowering->recipe->outputs = (struct transfer){NULL, from, count};
    for (uint32_t i = 0; i < f->pins.count; i++)
        for (uint32_t k = 0; k < node_at(f, f->pins.items[i])->operand_count; k++)
            *from++ = lowering->homes[operand(f, f->pins.items[i], k)];
}

static void lower_alone(struct lowering *lowering, const struct request *request)
{
    struct recipe *recipe = lowering->recipe;
    lowering->client = client_of(lowering->f);
    build_body(lowering, request->operation, request->inputs);
    lgl_options options = *request->options;
    options.hook = join_inputs;
    options.hook_user = lowering;
    legalize_verified(lowering->f, &options);
    add_steps(lowering);
    add_outputs(lowering);
    recipe->options_version = options.version;
    recipe->operation = copy_operation(lowering, *request->operation);
    if (has_layout(request->module) || recipe->mentions.count || recipe->operation.data_size ||
        op_table[recipe->operation.op].detail == DETAIL_ACCESS)
        recipe->module = request->module;
}

void write_recipe(struct recipe *recipe, const struct request *request)
{
    lgl_context *context = request->module->context;
    lgl_function *f = define_function(request->module, "lgl.lower", signature_of_types(context, NULL, 0, NULL, 0));
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        function_free(f);
        fail_again(context);
    }
    lower_alone(&(struct lowering){.f = f, .recipe = recipe, .options = request->options}, request);
    function_free(f);
    guard_leave(context, &guard);
}
