/* Applies an edit by copying a function. Nothing is folded, and nodes are made in their old order, since a failure
 * may depend on either. */
#include "tools/reduce/edit.h"

typedef VECTOR(struct param) param_list;

struct copier {
    struct edit *edit;
    struct survey survey;
    lgl_function *old;
    builder b;            /* in the new function */
    value *copies;        /* by old value */
    bool *is_copied;      /* by old node */
    block_id *new_blocks; /* by old block; NO_BLOCK if it cannot be reached */
    bool returns_rescued; /* rather than storing them, which any block can do */
    value *rescue_addresses;
};

static void add_param(struct copier *c, param_list *list, struct param param)
{
    param.type = retyped(c->edit->new_types, param.type);
    SCRATCH_PUSH(c->b.context, *list, param);
}

/* New parameters and results follow the old ones. */
static signature_id edited_signature(struct copier *c)
{
    struct signature signature = *signature_at(c->b.context, c->old->symbol->signature);
    param_list params = {0}, results = {0};
    FOR_EACH_RESULT (c->old, v, block_at(c->old, 0)->params)
        if (!c->edit->substitutes[v])
            add_param(c, &params, signature.params[result_index(c->old, v)]);
    for (uint32_t i = 0; i < c->survey.fresh.count; i++)
        add_param(c, &params, (struct param){.type = value_type(c->old, c->survey.fresh.items[i])});
    for (uint32_t i = 0; i < signature.result_count; i++)
        if (!c->edit->dropped_results[i])
            add_param(c, &results, signature.results[i]);
    for (uint32_t i = 0; i < c->survey.rescued.count; i++)
        if (c->returns_rescued)
            add_param(c, &results, (struct param){.type = value_type(c->old, c->survey.rescued.items[i])});
        else
            add_param(c, &params, (struct param){.type = TYPE_PTR});
    signature.params = params.items;
    signature.results = results.items;
    signature.param_count = signature.fixed_count = params.count;
    signature.result_count = results.count;
    return signature_intern(c->b.context, &signature);
}

static void copy_block(struct copier *c, block_id id)
{
    const struct block *old = block_at(c->old, id);
    const struct signature *signature = signature_at(c->b.context, c->b.f->symbol->signature);
    id_list sources = {0}, types = {0};
    FOR_EACH_RESULT (c->old, v, old->params)
        if (!c->edit->substitutes[v])
            SCRATCH_PUSH(c->b.context, sources, v);
    for (uint32_t i = 0; !id && i < c->survey.fresh.count; i++)
        SCRATCH_PUSH(c->b.context, sources, c->survey.fresh.items[i]);
    for (uint32_t i = 0; i < (id ? sources.count : signature->param_count); i++)
        SCRATCH_PUSH(c->b.context, types,
                     id ? retyped(c->edit->new_types, value_type(c->old, sources.items[i]))
                        : signature->params[i].type);
    c->new_blocks[id] = block_new(c->b.f, old->name, types.items, types.count);
    const struct block *copy = block_at(c->b.f, c->new_blocks[id]);
    c->copies[old->entry] = copy->entry;
    uint32_t i = 0;
    FOR_EACH_RESULT (c->b.f, v, copy->params) {
        *(i < sources.count ? &c->copies[sources.items[i]] : &c->rescue_addresses[i - sources.count]) = v;
        i++;
    }
}

static void copy_blocks(struct copier *c)
{
    for (block_id id = 0; id < c->old->blocks.count; id++) {
        c->is_copied[block_at(c->old, id)->entry] = c->is_copied[block_at(c->old, id)->params] = true;
        c->new_blocks[id] = NO_BLOCK;
        if (c->survey.reachable[id] && c->edit->blocks[id].absorber == NO_BLOCK)
            copy_block(c, id);
    }
    struct block_order order = order_blocks(c->old);
    for (uint32_t i = 0; i < order.reachable_count; i++) {
        block_id absorber = c->edit->blocks[order.blocks[i]].absorber;
        if (absorber != NO_BLOCK)
            c->new_blocks[order.blocks[i]] = c->new_blocks[absorber];
    }
}

static value copy_of(struct copier *c, value v)
{
    v = resolved(c->edit, v);
    return c->edit->substitutes[v] == BY_ZERO ? constant(&c->b, retyped(c->edit->new_types, value_type(c->old, v)), 0)
                                              : c->copies[v];
}

static id_list copied_operands(struct copier *c, node_id node)
{
    id_list operands = kept_operands(c->edit, node);
    for (uint32_t i = 0; i < operands.count; i++)
        operands.items[i] = copy_of(c, operands.items[i]);
    return operands;
}

static uint32_t copied_location(struct copier *c, node_id node)
{
    uint32_t location = node_at(c->old, node)->location;
    return location && !c->edit->stripped[node] ? location_new(c->b.f, location_at(c->old, location)) : 0;
}

static uint32_t copied_detail(struct copier *c, const struct node *node)
{
    switch (op_table[node->op].detail) {
    case DETAIL_MASK:
    case DETAIL_FOREIGN:
    case DETAIL_VARIABLE: {
        struct blob blob = blob_at(c->old, node->detail);
        return blob_intern(c->b.f, blob.bytes, blob.size);
    }
    case DETAIL_SIGNATURE: return retyped_signature(c->b.context, c->edit->new_types, node->detail);
    default: return node->detail;
    }
}

static value copy_leaf(struct copier *c, node_id leaf)
{
    const struct node *node = node_at(c->old, leaf);
    type_id type = retyped(c->edit->new_types, node->type);
    uint32_t bits = type_at(c->b.context, node->type)->bits;
    if (node->op == OP_CONST)
        return constant_from_words(&c->b, type, constant_words(c->old, leaf), bits ? word_count(bits) : 1);
    if (node->op == OP_ADDRESS)
        return address_of(&c->b, symbol_at(c->old->module, node->detail));
    if (node->op == OP_BLOCK_ADDRESS && c->new_blocks[node->detail] != NO_BLOCK)
        return address_of_block(&c->b, c->new_blocks[node->detail]);
    return undefined(&c->b, type);
}

static bool loses_edges(const struct copier *c, block_id block)
{
    return kept_successors(c->edit, block).count < block_at(c->old, block)->successor_count;
}

static value copy_operation(struct copier *c, node_id node)
{
    const struct node *old = node_at(c->old, node);
    id_list operands = copied_operands(c, node), types = {0};
    FOR_EACH_RESULT (c->old, v, node)
        SCRATCH_PUSH(c->b.context, types, retyped(c->edit->new_types, value_type(c->old, v)));
    struct node_request request = {.op = old->op == OP_INVOKE && loses_edges(c, old->block) ? OP_CALL : old->op,
                                   .flags = c->edit->stripped[node] ? 0 : old->flags,
                                   .detail = copied_detail(c, old),
                                   .block = c->new_blocks[old->block],
                                   .location = copied_location(c, node),
                                   .operands = operands.items,
                                   .types = types.items,
                                   .operand_count = operands.count,
                                   .result_count = types.count};
    value same = c->edit->new_types ? refit(c->b.f, &request) : 0;
    return same ? same : node_make(c->b.f, &request);
}

static void copy_node(struct copier *c, node_id node)
{
    value copy = node_at(c->old, node)->block == NO_BLOCK ? copy_leaf(c, node) : copy_operation(c, node);
    FOR_EACH_RESULT (c->old, v, node) {
        c->copies[v] = copy;
        copy = node_at(c->b.f, copy)->next_result;
    }
    c->is_copied[node] = true;
}

/* After a replacement an operand can be younger than its user, so this is a depth-first walk. */
static void copy_after_operands(struct copier *c, node_id root)
{
    id_list stack = {0};
    SCRATCH_PUSH(c->b.context, stack, root);
    while (stack.count) {
        uint32_t depth = stack.count;
        node_id node = stack.items[depth - 1];
        for (uint32_t i = 0; !c->is_copied[node] && i < node_at(c->old, node)->operand_count; i++) {
            value v = resolved(c->edit, operand(c->old, node, i));
            if (!c->edit->substitutes[v] && !c->is_copied[node_of(c->old, v)])
                SCRATCH_PUSH(c->b.context, stack, node_of(c->old, v));
        }
        if (stack.count == depth && !c->is_copied[VECTOR_POP(stack)])
            copy_node(c, node);
    }
}

/* Stores the block's rescued values, or adds them to what it returns. */
static void keep_rescued(struct copier *c, id_list *returned)
{
    for (uint32_t i = 0; i < c->survey.rescued.count; i++) {
        value v = c->survey.rescued.items[i];
        if (c->returns_rescued)
            SCRATCH_PUSH(c->b.context, *returned, c->copies[v]);
        else if (c->new_blocks[node_at(c->old, v)->block] == c->b.block)
            build(&c->b, OP_STORE, TYPE_NONE, 0, 0, c->rescue_addresses[i], c->copies[v], 0);
    }
}

/* A branch that loses all its edges returns zeros. */
static void copy_terminator(struct copier *c, node_id node)
{
    block_id block = node_at(c->old, node)->block;
    id_list operands = copied_operands(c, node), successors = kept_successors(c->edit, block);
    enum op op = node_at(c->old, node)->op;
    if (loses_edges(c, block) && successors.count < 2)
        op = successors.count ? OP_BR : OP_RET;
    const struct signature *signature = signature_at(c->b.context, c->b.f->symbol->signature);
    for (uint32_t i = 0; loses_edges(c, block) && op == OP_RET && i < signature->result_count; i++)
        SCRATCH_PUSH(c->b.context, operands, constant(&c->b, signature->results[i].type, 0));
    for (uint32_t i = 0; i < successors.count; i++)
        successors.items[i] = c->new_blocks[successors.items[i]];
    builder_enter(&c->b, c->new_blocks[block]);
    c->b.chain = operands.items[0];
    c->b.location = copied_location(c, node);
    keep_rescued(c, &operands);
    build_terminator(&c->b, op, operands.items + 1, operands.count - 1, successors.items, successors.count);
}

void edit_apply(struct edit *edit)
{
    lgl_function *old = edit->f;
    lgl_context *context = old->context;
    struct symbol *symbol = old->symbol;
    struct copier c = {.edit = edit, .survey = survey_of(edit), .old = old};
    c.copies = SCRATCH_ZEROED(context, value, old->nodes.count);
    c.is_copied = SCRATCH_ZEROED(context, bool, old->nodes.count);
    c.new_blocks = SCRATCH(context, block_id, old->blocks.count);
    c.rescue_addresses = SCRATCH(context, value, c.survey.rescued.count);
    c.returns_rescued = old->blocks.count == 1 && node_at(old, block_at(old, 0)->terminator)->op == OP_RET;
    old->symbol = arena_copy(context, &context->scratch, symbol, sizeof *symbol); /* freeing the old body changes it */
    c.b = builder_at(function_new(old->module, symbol), NO_BLOCK);
    symbol->signature = edited_signature(&c);
    copy_blocks(&c);
    for (uint32_t i = 0; i < old->node_count; i++)
        if (c.survey.needed[edit->nodes[i]] && !op_is(node_at(old, edit->nodes[i])->op, TRAIT_TERMINATOR))
            copy_after_operands(&c, edit->nodes[i]);
    for (block_id id = 0; id < old->blocks.count; id++)
        if (c.survey.needed[block_at(old, id)->terminator])
            copy_terminator(&c, block_at(old, id)->terminator);
    function_free(old);
}
