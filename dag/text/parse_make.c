/* Making the nodes of a function that has been read, just as they were written, and verifying them.
 *
 * Blocks are taken in reverse post-order and lines from the top. For printed text that is the schedule's order, so a
 * function that is read back prints the same. */
#include "dag/order/order.h"
#include "dag/text/literal.h"
#include "dag/text/parse.h"
#include "dag/verify/verify.h"

struct maker {
    struct body *body;
    builder b;
    const char *place; /* of the line being made */
    id_list stack, operands, types;
};

static struct line *line_at(const struct body *body, uint32_t line)
{
    return &body->lines.items[line - 1];
}

static struct written_operand *operand_of(const struct body *body, const struct line *line, uint32_t index)
{
    return &body->operands.items[line->operands.first + index];
}

static block_id block_named(const struct body *body, uint32_t label)
{
    return name_at(&body->labels, label)->bound;
}

static void link_blocks(const struct body *body)
{
    lgl_function *f = body->f;
    block_id *successors = SCRATCH(f->context, block_id, body->edges.count);
    for (uint32_t i = 0; i < body->edges.count; i++) {
        struct written_edge edge = body->edges.items[i];
        successors[i] = block_named(body, edge.label);
        uint32_t wanted = result_count(f, block_at(f, successors[i])->params);
        if (!successors[i])
            fail_at(body->lexer, edge.place, "nothing may branch to the entry block");
        if (edge.argument_count != wanted)
            fail_at(body->lexer, edge.place, "this block takes %u argument%s, not %u", wanted, wanted == 1 ? "" : "s",
                    edge.argument_count);
    }
    for (block_id block = 0; block < body->blocks.count; block++) {
        struct range edges = body->blocks.items[block].edges;
        block_set_successors(f, block, successors + edges.first, edges.count);
    }
}

static value make_address(lgl_function *f, enum op op, type_id type, uint32_t detail)
{
    type = type ? type : TYPE_PTR;
    return node_make(
        f, &(struct node_request){.op = op, .detail = detail, .block = NO_BLOCK, .types = &type, .result_count = 1});
}

static value make_value(struct maker *m, const struct line *line, const struct written_operand *operand,
                        type_id implied)
{
    const struct body *body = m->body;
    switch (operand->form) {
    case OPERAND_VALUE: return name_at(&body->values, operand->id)->bound;
    case OPERAND_CHAIN_OF_LINE: return line_at(body, operand->id)->chain;
    case OPERAND_ENTRY: return block_at(body->f, line->block)->entry;
    case OPERAND_SYMBOL: return make_address(body->f, OP_ADDRESS, operand->type, operand->id);
    case OPERAND_BLOCK: return make_address(body->f, OP_BLOCK_ADDRESS, operand->type, block_named(body, operand->id));
    default: break;
    }
    type_id type = operand->type ? operand->type : implied;
    if (!type || type == TYPE_CHAIN || type == TYPE_GLUE)
        fail_at(body->lexer, operand->place, "this literal needs the type of a value before it, such as i32");
    if (operand->form == OPERAND_UNDEF)
        return undefined(&m->b, type);
    return read_literal(body->lexer, &m->b, type, (struct span){operand->place, operand->id});
}

static void make_operand(struct maker *m, const struct line *line, type_id implied)
{
    lgl_context *context = m->b.context;
    struct written_operand *operand = operand_of(m->body, line, m->operands.count);
    operand->made = make_value(m, line, operand, implied);
    if (operand->type && operand->type != type_of(&m->b, operand->made))
        fail_at(m->body->lexer, operand->place, "this value is %s, not %s",
                type_name(context, type_of(&m->b, operand->made)), type_name(context, operand->type));
    SCRATCH_PUSH(context, m->operands, operand->made);
}

static type_id implied_for_next(const struct maker *m, const struct line *line)
{
    uint32_t chains = follows_chain(line->op);
    if (m->operands.count < chains)
        return TYPE_NONE;
    uint32_t index = m->operands.count - chains;
    if (line->op == OP_RET) {
        const struct signature *signature = signature_at(m->b.context, m->b.f->symbol->signature);
        return index < signature->result_count ? signature->results[index].type : TYPE_NONE;
    }
    return implied_type(m->b.context, line->op, index, index ? type_of(&m->b, m->operands.items[chains]) : TYPE_NONE,
                        m->types.count ? m->types.items[0] : TYPE_NONE);
}

static void make_operands(struct maker *m, const struct line *line)
{
    const struct body *body = m->body;
    struct range edges = op_is(line->op, TRAIT_TERMINATOR) ? body->blocks.items[line->block].edges : (struct range){0};
    uint32_t own = line->operands.count;
    for (uint32_t i = 0; i < edges.count; i++)
        own -= body->edges.items[edges.first + i].argument_count;
    m->operands.count = 0;
    while (m->operands.count < own)
        make_operand(m, line, implied_for_next(m, line));
    for (uint32_t i = 0; i < edges.count; i++)
        FOR_EACH_RESULT (body->f, param, block_at(body->f, block_at(body->f, line->block)->successors[i])->params)
            make_operand(m, line, value_type(body->f, param));
}

static signature_id call_signature(const struct maker *m, const struct line *line)
{
    struct signature call = *line->call;
    struct param *params = SCRATCH(m->b.context, struct param, call.param_count);
    for (uint32_t i = 0; i < call.param_count; i++) {
        params[i] = call.params[i];
        params[i].type = type_of(&m->b, m->operands.items[2 + i]);
    }
    call.params = params;
    return signature_intern(m->b.context, &call);
}

static node_id make_leaf(struct maker *m, const struct line *line)
{
    if (m->types.count != 1)
        fail_at(m->body->lexer, line->place, "%s gives one value", op_table[line->op].name);
    operand_of(m->body, line, 0)->type = m->types.items[0];
    return make_value(m, line, operand_of(m->body, line, 0), TYPE_NONE);
}

/* A function's table of pins is as long as its highest number. A reduced file has lost pins and kept their numbers, so
 * the text's size alone is too tight a bound. */
static void claim_pin_number(const struct body *body, const struct line *line)
{
    enum { SPARE_PIN_ENTRIES = 1 << 20 };
    struct lexer *lexer = body->lexer;
    size_t most = (size_t)(lexer->end - lexer->start) + SPARE_PIN_ENTRIES;
    if (line->detail >= body->f->pins.count)
        lexer->pin_entries += (size_t)line->detail + 1 - body->f->pins.count;
    if (lexer->pin_entries > most)
        fail_at(lexer, line->place, "too many pin numbers are left unused: number each function's pins from 0");
}

static node_id make_operation(struct maker *m, const struct line *line)
{
    make_operands(m, line);
    if (line->op == OP_PIN)
        claim_pin_number(m->body, line);
    /* The verifier sees nodes once they are made, but CSE could not even hold this one. */
    if (!op_is(line->op, TRAIT_UNIQUE) && (m->operands.count > MOST_FIXED_OPERANDS || m->types.count > 2))
        fail_at(m->body->lexer, line->place, "%s has too many %s", op_table[line->op].name,
                m->types.count > 2 ? "results" : "operands");
    return node_make(m->b.f, &(struct node_request){.op = line->op,
                                                    .flags = line->flags,
                                                    .detail = line->call ? call_signature(m, line) : line->detail,
                                                    .block = line->block,
                                                    .location = line->location,
                                                    .operands = m->operands.items,
                                                    .types = m->types.items,
                                                    .operand_count = m->operands.count,
                                                    .result_count = m->types.count});
}

static void make_line(struct maker *m, struct line *line)
{
    const struct body *body = m->body;
    m->place = line->place;
    m->types.count = 0;
    for (uint32_t i = 0; i < line->results.count; i++)
        SCRATCH_PUSH(m->b.context, m->types, body->results.items[line->results.first + i].type);
    line->node = op_table[line->op].op_class == CLASS_LEAF ? make_leaf(m, line) : make_operation(m, line);
    FOR_EACH_RESULT (body->f, v, line->node) {
        uint32_t name = body->results.items[line->results.first + result_index(body->f, v)].name;
        if (name)
            name_at(&body->values, name)->bound = v;
        line->chain = v;
    }
}

/* The line that gives an operand, or 0. */
static uint32_t source_line(const struct body *body, const struct written_operand *operand)
{
    if (operand->form == OPERAND_VALUE)
        return name_at(&body->values, operand->id)->line;
    return operand->form == OPERAND_CHAIN_OF_LINE ? operand->id : 0;
}

static _Noreturn void refuse_cycle(const struct body *body, const struct written_operand *operand)
{
    const char *what = operand->form == OPERAND_VALUE
                           ? spell_name(body->f->context, '%', name_at(&body->values, operand->id))
                           : "the effect above this one";
    fail_at(body->lexer, operand->place, "the graph has a cycle: %s depends on this line", what);
}

static void make_with_operands(struct maker *m, uint32_t first)
{
    const struct body *body = m->body;
    if (!line_at(body, first)->node)
        SCRATCH_PUSH(m->b.context, m->stack, first);
    while (m->stack.count) {
        struct line *line = line_at(body, m->stack.items[m->stack.count - 1]);
        line->started = true;
        if (line->scanned == line->operands.count) {
            make_line(m, line);
            m->stack.count--;
            continue;
        }
        const struct written_operand *operand = operand_of(body, line, line->scanned++);
        uint32_t source = source_line(body, operand);
        if (!source || line_at(body, source)->node)
            continue;
        if (line_at(body, source)->started)
            refuse_cycle(body, operand);
        SCRATCH_PUSH(m->b.context, m->stack, source);
    }
}

static void make_lines(struct maker *m, const struct block_order *order, bool with_debug_values)
{
    for (uint32_t rank = 0; rank < order->count; rank++) {
        struct range lines = m->body->blocks.items[order->blocks[rank]].lines;
        for (uint32_t i = 1; i <= lines.count; i++)
            if (with_debug_values || line_at(m->body, lines.first + i)->op != OP_DEBUG_VALUE)
                make_with_operands(m, lines.first + i);
    }
}

/* Debug values come last, so that the code's nodes have the same order without them. */
static void make_blocks(struct maker *m)
{
    struct block_order order = order_blocks(m->b.f);
    make_lines(m, &order, false);
    make_lines(m, &order, true);
}

/* A limit is the one failure here that does not know its place. */
static void make_within_limits(struct maker *m)
{
    lgl_context *context = m->b.context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        if (context->status == LGL_ERROR_LIMIT)
            fail_again_at(m->body->lexer, m->place);
        fail_again(context);
    }
    make_blocks(m);
    guard_leave(context, &guard);
}

static bool passes(lgl_function *f, struct blame *blame)
{
    struct guard guard;
    if (GUARD_FAILED(f->context, &guard))
        return false;
    verify_function_blaming(f, blame);
    guard_leave(f->context, &guard);
    return true;
}

static const char *place_of(const struct body *body, node_id node)
{
    for (uint32_t i = 0; i < body->lines.count; i++)
        if (body->lines.items[i].node == node)
            return body->lines.items[i].place;
    for (uint32_t i = 0; node && i < body->operands.count; i++)
        if (body->operands.items[i].made == node && body->operands.items[i].form != OPERAND_VALUE)
            return body->operands.items[i].place;
    for (uint32_t i = 0; node && i < body->labels.all.count; i++)
        if (body->labels.all.items[i].bound == node_at(body->f, node)->block)
            return body->labels.all.items[i].place;
    return body->place;
}

/* Spelling out every name is for failures only, so a function that fails is verified twice. */
static void verify_as_written(const struct body *body)
{
    lgl_function *f = body->f;
    struct blame blame = {0};
    if (passes(f, &blame))
        return;
    if (f->context->status == LGL_ERROR_INVALID) {
        const char **names = SCRATCH_ZEROED(f->context, const char *, f->nodes.count);
        for (uint32_t id = body->values.all.count; id; id--)
            names[name_at(&body->values, id)->bound] = spell_name(f->context, '%', name_at(&body->values, id));
        blame.names = names;
        passes(f, &blame);
    }
    fail_again_at(body->lexer, place_of(body, blame.node));
}

void make_nodes(struct body *body)
{
    link_blocks(body);
    make_within_limits(&(struct maker){.body = body, .b = builder_at(body->f, NO_BLOCK), .place = body->place});
    verify_as_written(body);
}
