/* Reading a function's blocks and lines. Blocks are made here; nodes wait until every name is known. */
#include "dag/text/debug.h"
#include "dag/text/detail.h"
#include "dag/text/parse.h"

#include <string.h>

struct reader {
    struct body body;
    struct lexer *lexer;
    lgl_context *context;
    struct index ops;                         /* the opcodes met so far, each plus 1 */
    uint32_t chain_line;                      /* the latest line of this block that gives a chain, or 0 */
    bool ended;                               /* this block has its terminator */
    VECTOR(struct written_operand) arguments; /* of the line's successors; they go behind its own operands */
};

static struct written_block *open_block(const struct reader *r)
{
    return &r->body.blocks.items[r->body.blocks.count - 1];
}

static void start_block(struct reader *r, struct name *label, const struct written_params *written)
{
    struct body *body = &r->body;
    type_id *types = SCRATCH(r->context, type_id, written->params.count);
    for (uint32_t i = 0; i < written->params.count; i++)
        types[i] = written->params.items[i].type;
    const char *name = label && label->variant != UNNAMED_BLOCK ? span_string(r->context, label->text) : NULL;
    block_id block = block_new(body->f, name, types, written->params.count);
    if (label)
        label->bound = block;
    SCRATCH_PUSH(r->context, body->blocks, (struct written_block){{body->lines.count, 0}, {body->edges.count, 0}});
    FOR_EACH_RESULT (body->f, param, block_at(body->f, block)->params) {
        const char *place = written->name_places.items[result_index(body->f, param)];
        struct lexer again = *r->lexer;
        again.cursor = place;
        if (place)
            define_name(r->lexer, &body->values, expect_value_name(&again, &body->values), place)->bound = param;
    }
    r->chain_line = 0;
    r->ended = false;
}

/* The entry block's parameters are the function's, and are given; any other block's follow its label. */
static void parse_label(struct reader *r, const struct written_params *function_params)
{
    struct lexer *lexer = r->lexer;
    const char *place = lexer->cursor;
    uint32_t label = expect_label(lexer, &r->body.labels);
    struct written_params written = {0};
    const char *params_place = lexer->cursor;
    if (function_params && *params_place == '(')
        fail_at(lexer, params_place, "the entry block's parameters are written after the function's name");
    if (*params_place == '(')
        written = expect_params(lexer);
    bool is_plain = !written.variadic;
    for (uint32_t i = 0; i < written.params.count; i++)
        is_plain &= !written.params.items[i].flags;
    if (!is_plain)
        fail_at(lexer, params_place, "a block's parameters have only names and types");
    expect_mark(lexer, ":");
    start_block(r, define_name(lexer, &r->body.labels, label, place), function_params ? function_params : &written);
}

static bool starts_literal(char c)
{
    return c == '-' || (c >= '0' && c <= '9');
}

/* What follows an operand's type, if it has one. */
static bool accept_leaf(struct reader *r, struct written_operand *operand)
{
    struct lexer *lexer = r->lexer;
    operand->place = lexer->cursor;
    if (starts_literal(*lexer->cursor)) {
        struct span word = peek_word(lexer);
        operand->form = OPERAND_LITERAL;
        operand->id = (uint32_t)word.length;
        lexer_move(lexer, word.bytes + word.length);
    } else if (*lexer->cursor == '@') {
        operand->form = OPERAND_SYMBOL;
        operand->id = expect_symbol(lexer, r->body.f->module)->id;
    } else if (accept_word(lexer, "undef")) {
        operand->form = OPERAND_UNDEF;
    } else if (accept_word(lexer, "block_address")) {
        operand->form = OPERAND_BLOCK;
        operand->id = expect_label(lexer, &r->body.labels);
    } else {
        return false;
    }
    return true;
}

static bool accept_operand(struct reader *r, struct written_operand *operand)
{
    struct lexer *lexer = r->lexer;
    *operand = (struct written_operand){.place = lexer->cursor, .form = OPERAND_ENTRY};
    if (accept_word(lexer, "entry"))
        return true;
    operand->type = accept_type(lexer);
    if (*lexer->cursor == '%') {
        operand->form = OPERAND_VALUE;
        operand->id = expect_value_name(lexer, &r->body.values);
        return true;
    }
    bool found = accept_leaf(r, operand);
    if (!found && operand->type)
        fail_expecting(lexer, "a value after its type (a result's type goes after a colon, at the end)");
    return found;
}

static struct written_operand expect_operand(struct reader *r)
{
    struct written_operand operand;
    if (!accept_operand(r, &operand))
        fail_expecting(r->lexer, "an operand");
    return operand;
}

static void add_operand(struct reader *r, struct written_operand operand)
{
    SCRATCH_PUSH(r->context, r->body.operands, operand);
}

static void parse_operands(struct reader *r)
{
    struct written_operand first;
    if (!accept_operand(r, &first))
        return;
    add_operand(r, first);
    while (accept_mark(r->lexer, ","))
        add_operand(r, expect_operand(r));
}

/* A leaf on a line of its own is its one operand. */
static void parse_leaf(struct reader *r, const struct line *line)
{
    struct written_operand leaf = {0};
    if (line->op == OP_UNDEF || line->op == OP_BLOCK_ADDRESS)
        lexer_move(r->lexer, line->place);
    else if (line->op == OP_CONST ? !starts_literal(*r->lexer->cursor) : *r->lexer->cursor != '@')
        fail_expecting(r->lexer, line->op == OP_CONST ? "a number" : "a symbol");
    accept_leaf(r, &leaf);
    add_operand(r, leaf);
}

static struct signature *parse_call(struct reader *r)
{
    struct lexer *lexer = r->lexer;
    struct signature *call = SCRATCH_ZEROED(r->context, struct signature, 1);
    VECTOR(struct param) params = {0};
    add_operand(r, expect_operand(r));
    expect_mark(lexer, "(");
    for (bool more = *lexer->cursor != ')'; more; more = accept_mark(lexer, ",")) {
        if (!call->variadic && accept_word(lexer, "...")) {
            call->variadic = true;
            continue;
        }
        struct param param = {0};
        add_operand(r, expect_operand(r));
        accept_param_words(lexer, &param);
        SCRATCH_PUSH(r->context, params, param);
        call->fixed_count += !call->variadic;
    }
    expect_mark(lexer, ")");
    call->params = params.items;
    call->param_count = params.count;
    call->convention = accept_word(lexer, "cc") ? expect_u32(lexer) : 0;
    return call;
}

static void parse_edge(struct reader *r)
{
    struct written_edge edge = {.place = r->lexer->cursor};
    edge.label = expect_label(r->lexer, &r->body.labels);
    if (accept_mark(r->lexer, "(")) {
        for (bool more = *r->lexer->cursor != ')'; more; more = accept_mark(r->lexer, ","), edge.argument_count++)
            SCRATCH_PUSH(r->context, r->arguments, expect_operand(r));
        expect_mark(r->lexer, ")");
    }
    SCRATCH_PUSH(r->context, r->body.edges, edge);
    open_block(r)->edges.count++;
}

/* Each item is an operand, a successor, or a switch's case and its successor. */
static void parse_terminator(struct reader *r)
{
    r->arguments.count = 0;
    for (bool first = true; first || accept_mark(r->lexer, ","); first = false) {
        struct written_operand operand;
        bool has_operand = accept_operand(r, &operand);
        if (has_operand)
            add_operand(r, operand);
        if (*r->lexer->cursor == '^')
            parse_edge(r);
        else if (!has_operand && (!first || *r->lexer->cursor == ','))
            fail_expecting(r->lexer, "an operand or a block");
    }
    for (uint32_t i = 0; i < r->arguments.count; i++)
        add_operand(r, r->arguments.items[i]);
    r->ended = true;
}

static void parse_result_names(struct reader *r)
{
    struct lexer *lexer = r->lexer;
    if (*lexer->cursor != '%')
        return;
    do {
        const char *place = lexer->cursor;
        uint32_t name = expect_value_name(lexer, &r->body.values);
        define_name(lexer, &r->body.values, name, place)->line = r->body.lines.count + 1;
        SCRATCH_PUSH(r->context, r->body.results, (struct written_result){.name = name});
    } while (accept_mark(lexer, ","));
    expect_mark(lexer, "=");
}

/* A line with no names may still list types: its results are unused. */
static void parse_result_types(struct reader *r, struct line *line)
{
    struct body *body = &r->body;
    uint32_t names = body->results.count - line->results.first, count = 0;
    VECTOR(struct param) results = {0};
    if (names && *r->lexer->cursor != ':')
        fail_expecting(r->lexer, names == 1 ? "':' and the result's type" : "':' and the results' types");
    for (bool more = accept_mark(r->lexer, ":"); more; more = accept_mark(r->lexer, ","), count++) {
        struct param result = {.type = expect_type(r->lexer)};
        if (count >= names)
            SCRATCH_PUSH(r->context, body->results, (struct written_result){0});
        body->results.items[line->results.first + count].type = result.type;
        if (line->call && result.type != TYPE_CHAIN) {
            accept_param_words(r->lexer, &result);
            SCRATCH_PUSH(r->context, results, result);
        }
    }
    if (names && names != count)
        fail_at(r->lexer, line->place, "the line has %u name%s but %u type%s", names, names == 1 ? "" : "s", count,
                count == 1 ? "" : "s");
    if (line->call) {
        line->call->results = results.items;
        line->call->result_count = results.count;
    }
    bool gives_chain = count && body->results.items[body->results.count - 1].type == TYPE_CHAIN;
    if (!gives_chain && op_is(line->op, TRAIT_CHAINED) && !op_is(line->op, TRAIT_TERMINATOR)) {
        SCRATCH_PUSH(r->context, body->results, (struct written_result){.type = TYPE_CHAIN});
        gives_chain = true;
    }
    line->results.count = body->results.count - line->results.first;
    r->chain_line = gives_chain ? body->lines.count + 1 : r->chain_line;
}

/* Each line has its own, since the numbers keep calls and debug values in order, and any operation may become a call.
 */
static uint32_t parse_location(struct reader *r)
{
    lgl_function *f = r->body.f;
    struct location location = {0};
    if (accept_word(r->lexer, "at")) {
        location.line = expect_u32(r->lexer);
        expect_mark(r->lexer, ":");
        location.column = expect_u32(r->lexer);
        location.scope = accept_scope(r->lexer, f);
    }
    f->locations_are_in_order = true;
    return location_new(f, location);
}

static bool is_op_named(const void *key, uint32_t id)
{
    const struct span *word = key;
    return !strncmp(op_table[id - 1].name, word->bytes, word->length) && !op_table[id - 1].name[word->length];
}

static enum op expect_op(struct reader *r)
{
    struct span word = peek_word(r->lexer);
    uint32_t hash = hash_bytes(word.bytes, word.length);
    uint32_t id = index_find(&r->ops, hash, is_op_named, &word);
    if (!id) {
        id = op_named(word.bytes, word.length) + 1;
        if (id > OP_COUNT)
            fail_expecting(r->lexer, "an operation");
        if (id - 1 == OP_ENTRY || id - 1 == OP_PARAMS)
            fail_at(r->lexer, word.bytes, "%s comes with its block, and has no line", op_table[id - 1].name);
        index_insert(r->context, &r->ops, hash, id);
    }
    lexer_move(r->lexer, word.bytes + word.length);
    return id - 1;
}

static void parse_operation(struct reader *r, struct line *line)
{
    struct node_words words = {.op = line->op};
    while (accept_node_word(r->lexer, r->body.f, &words))
        continue;
    if (op_table[line->op].detail == DETAIL_SIGNATURE)
        line->call = parse_call(r);
    else if (op_is(line->op, TRAIT_TERMINATOR))
        parse_terminator(r);
    else
        parse_operands(r);
    while (accept_node_word(r->lexer, r->body.f, &words))
        continue;
    const char *missing = missing_detail(r->context, &words);
    if (missing)
        fail_expecting(r->lexer, missing);
    line->flags = words.flags;
    line->detail = words.detail;
}

static void parse_line(struct reader *r)
{
    struct body *body = &r->body;
    struct line line = {
        .block = body->blocks.count - 1, .operands.first = body->operands.count, .results.first = body->results.count};
    parse_result_names(r);
    line.place = r->lexer->cursor;
    line.op = expect_op(r);
    if (follows_chain(line.op))
        add_operand(r, (struct written_operand){.place = line.place,
                                                .form = r->chain_line ? OPERAND_CHAIN_OF_LINE : OPERAND_ENTRY,
                                                .id = r->chain_line});
    if (op_table[line.op].op_class == CLASS_LEAF)
        parse_leaf(r, &line);
    else
        parse_operation(r, &line);
    if (follows_chain(line.op) && accept_word(r->lexer, "after"))
        body->operands.items[line.operands.first] = expect_operand(r);
    line.operands.count = body->operands.count - line.operands.first;
    parse_result_types(r, &line);
    line.location = parse_location(r);
    SCRATCH_PUSH(r->context, body->lines, line);
    open_block(r)->lines.count++;
}

/* False at the closing brace. */
static bool parse_statement(struct reader *r)
{
    struct lexer *lexer = r->lexer;
    bool more = next_statement(lexer);
    bool leaves_block = !more || *lexer->cursor == '^' || *lexer->cursor == '}';
    if (leaves_block != r->ended)
        fail_expecting(lexer, r->ended ? "a label or '}', since the block has ended"
                                       : "a terminator, such as 'br' or 'ret', to end the block");
    if (!more)
        fail_expecting(lexer, "'}'");
    if (accept_mark(lexer, "}"))
        return false;
    if (leaves_block)
        parse_label(r, NULL);
    else
        parse_line(r);
    expect_line_end(lexer);
    return true;
}

void parse_body(struct lexer *lexer, lgl_function *f, const char *place, const struct written_params *params,
                const struct format_extension *extension)
{
    struct index empty = {.arena = &f->context->scratch};
    struct reader r = {.body = {.lexer = lexer, .f = f, .place = place, .values.index = empty, .labels.index = empty},
                       .lexer = lexer,
                       .context = f->context,
                       .ops = empty};
    expect_line_end(lexer);
    if (next_statement(lexer) && *lexer->cursor == '^') {
        parse_label(&r, params);
        expect_line_end(lexer);
    } else {
        start_block(&r, NULL, params);
    }
    while (parse_statement(&r))
        continue;
    require_defined(lexer, &r.body.labels);
    require_defined(lexer, &r.body.values);
    make_nodes(&r.body);
    for (uint32_t id = 1; extension && extension->hear_name && id <= r.body.values.all.count; id++) {
        const struct name *name = name_at(&r.body.values, id);
        extension->hear_name(extension->user, f, name->bound, name->text.bytes, name->text.length);
    }
}
