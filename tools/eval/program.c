/* Turning a graph into a program, and choosing what runs each operation. */
#include "tools/eval/coverage.h"
#include "tools/eval/memory.h"

#include <string.h>

#define MOST_REGISTER_BITS ((uint64_t)1 << 32)

enum { BITS_PER_STEP = 512 };

struct compiler {
    struct machine *m;
    struct program *program;
    struct datum *values; /* by slot; the type is 0 until the value is first needed */
};

/* The original's undef may stand for poison, but the legalized form's only for some value. */
static void run_undef(struct machine *m, const struct step *step)
{
    for (uint32_t i = 0; i < step->out->count; i++)
        (m->side == ORIGINAL ? set_poison : leave_unknown)(m, &step->out->lanes[i], step->out->bits);
}

static void run_barrier(struct machine *m, const struct step *step)
{
    (void)m;
    datum_copy(step->out, step->in);
}

static void run_trap(struct machine *m, const struct step *step)
{
    (void)step;
    stop(m, ENDING_TRAPPED, "traps");
}

static void run_landing_pad(struct machine *m, const struct step *step)
{
    for (uint32_t i = 0; i < step->out_count; i++)
        lane_set(step->out[i].lanes, 0);
    if (step->out_count && step->out->kind == KIND_PTR)
        point_at_buffer(m, step->out->lanes, 0);
}

/* Of a call in a payload, or NULL. Its constant arguments are there, and not among the node's operands. */
static bool takes_only_operands(const char *call, const struct step *step)
{
    uint32_t count = 1;
    for (const char *at = call ? strchr(call, '(') : NULL; at && *at && *at != '\n'; at++)
        count += *at == ',';
    return count == step->in_count;
}

/* Whether a foreign node is how the target spells one of its operations in LLVM IR. */
static bool is_spelled(struct machine *m, const struct step *step, const struct spelling *spelling)
{
    struct blob blob = blob_at(m->frame->program->f, step->detail);
    size_t skipped = strlen(blob.bytes) + 1;
    const char *payload =
        arena_string(m->context, &m->context->scratch, (const char *)blob.bytes + skipped, blob.size - skipped);
    bool is_lanewise = op_table[spelling->of.op].op_class == CLASS_LANEWISE;
    if (step->in_count < 2 || step->in_count > 3 || step->out_count != 1 ||
        (is_lanewise ? step->out->type != spelling->of.type : step->out->count >= step->in->count))
        return false;
    for (uint32_t i = 0; i < step->in_count; i++)
        if (step->in[i].type != spelling->of.type)
            return false;
    if (!spelling->constraints)
        return !strcmp(blob.bytes, spelling->text) &&
               (!*payload || takes_only_operands(strstr(payload, spelling->text), step));
    return takes_only_operands(
        strstr(payload, scratch_format(m->context, "\"%s\", \"%s\"(", spelling->text, spelling->constraints)), step);
}

static bool run_spelled(struct machine *m, const struct step *step)
{
    struct arena_mark mark = arena_mark(&m->context->scratch);
    uint32_t i = 0;
    while (i < m->target->spellings.count && !is_spelled(m, step, &m->target->spellings.items[i]))
        i++;
    arena_release(m->context, &m->context->scratch, mark);
    if (i == m->target->spellings.count)
        return false;
    const struct datum in[] = {step->in[0], step->in[1], step->in[step->in_count - 1]};
    apply(m, m->target->spellings.items[i].of.op, 0, in, step->in_count, *step->out);
    return true;
}

/* Hints to an optimizer do nothing. What any other foreign node does is not known, unless the target says. */
static void run_foreign(struct machine *m, const struct step *step)
{
    static const char *const hints[] = {"llvm.lifetime.",  "llvm.assume",    "llvm.experimental.noalias.scope.decl",
                                        "llvm.sideeffect", "llvm.donothing", "llvm.prefetch"};
    const char *name = running_blob(m, step->detail);
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (!step->out_count && !strncmp(name, hints[i], strlen(hints[i])))
            return;
    if (!run_spelled(m, step))
        stop(m, ENDING_UNSUPPORTED, "holds the foreign operation '%s'", name);
}

static step_runner *runner_of_shape(enum op op)
{
    if (has_integer_shape(op))
        return run_integer;
    if (op_table[op].shape != SHAPE_OWN)
        return op_table[op].op_class == CLASS_LANEWISE ? run_float : run_vector;
    switch (op_table[op].op_class) {
    case CLASS_LANEWISE: return run_pointer;
    case CLASS_MEMORY: return op_is(op, TRAIT_DERIVED) ? run_masked : run_access;
    case CLASS_STRUCTURAL:
    case CLASS_REDUCTION: return run_vector;
    default: return NULL;
    }
}

step_runner *runner_of(enum op op)
{
    switch (op) {
    case OP_UNDEF: return run_undef;
    case OP_BARRIER: return run_barrier;
    case OP_TRAP: return run_trap;
    case OP_LANDING_PAD: return run_landing_pad;
    case OP_SELECT: return run_select;
    case OP_FREEZE: return run_freeze;
    case OP_FOREIGN:
    case OP_FOREIGN_PURE: return run_foreign;
    case OP_CALL:
    case OP_INVOKE:
    case OP_TAIL_CALL: return run_call;
    case OP_VA_START:
    case OP_VA_END:
    case OP_VA_COPY:
    case OP_VA_ARG: return run_variadic;
    default: return runner_of_shape(op);
    }
}

void apply(struct machine *m, enum op op, uint32_t detail, const struct datum *in, uint32_t count, struct datum out)
{
    runner_of(op)(m,
                  &(struct step){.in = in, .out = &out, .in_count = count, .out_count = 1, .op = op, .detail = detail});
}

static struct datum *new_data(struct machine *m, uint32_t count)
{
    return arena_allocate(m->context, &m->arena, sizeof(struct datum) * count);
}

static struct datum new_register(struct machine *m, type_id type)
{
    struct datum form = datum_form(m->target, type);
    m->register_bits += (uint64_t)form.count * (form.bits + sizeof(struct lane) * 8);
    if (m->register_bits > MOST_REGISTER_BITS)
        stop(m, ENDING_UNSUPPORTED, "holds more values than the evaluator has room for");
    struct datum datum = datum_new(m->target, &m->registers, type);
    if (m->coverage && m->side == ORIGINAL)
        datum.sources = arena_zeroed(m->context, &m->arena, sizeof *datum.sources);
    return datum;
}

static void fill_constant(struct compiler *c, value v, struct datum datum)
{
    uint32_t words = datum.kind == KIND_PTR ? 1 : word_count(datum.bits);
    for (uint32_t i = 0; i < datum.count; i++) {
        mpz_import(datum.lanes[i].bits, words, -1, sizeof(uint64_t), 0, 0, constant_words(c->program->f, v));
        wrap(datum.lanes[i].bits, datum.bits);
    }
    if (c->m->side == ORIGINAL)
        VECTOR_PUSH(c->m->context, c->m->constants, datum);
}

static struct datum datum_of(struct compiler *c, value v)
{
    if (c->values[v].type)
        return c->values[v];
    lgl_function *f = c->program->f;
    const struct node *node = node_at(f, v);
    struct datum datum = c->values[v] = new_register(c->m, node->type);
    if (node->op == OP_CONST) {
        fill_constant(c, v, datum);
    } else if (node->op == OP_ADDRESS) {
        point_at_symbol(c->m, datum.lanes, symbol_at(f->module, node->detail), 0);
    } else if (node->op == OP_BLOCK_ADDRESS) {
        point_at_symbol(c->m, datum.lanes, f->symbol, node->detail);
    } else if (node->op == OP_UNDEF) {
        struct step step = {run_undef, .out = arena_copy(c->m->context, &c->m->arena, &datum, sizeof datum)};
        ARENA_PUSH(c->m->context, &c->m->arena, c->program->setup, step);
    }
    return datum;
}

static struct data results_of(struct compiler *c, node_id node)
{
    lgl_function *f = c->program->f;
    struct data results = {new_data(c->m, node ? result_count(f, node) : 0), 0};
    FOR_EACH_RESULT (f, v, node)
        if (value_type(f, v) != TYPE_CHAIN)
            results.items[results.count++] = datum_of(c, v);
    return results;
}

uint64_t cost_of(const struct datum *data, uint32_t count)
{
    uint64_t cost = 0;
    for (uint32_t i = 0; i < count; i++)
        cost += (uint64_t)data[i].count * (1 + data[i].bits / BITS_PER_STEP);
    return cost;
}

static struct step step_of(struct compiler *c, node_id id)
{
    lgl_function *f = c->program->f;
    const struct node *node = node_at(f, id);
    uint32_t first = op_is(node->op, TRAIT_CHAINED);
    uint32_t count = node->operand_count - first;
    struct datum *in = new_data(c->m, count);
    for (uint32_t i = 0; i < count; i++)
        in[i] = datum_of(c, operand(f, id, first + i));
    struct data out = results_of(c, id);
    return (struct step){runner_of(node->op), in, out.items, count, out.count, node->op, node->flags, node->detail, id};
}

static void compile_block(struct compiler *c, block_id id, struct node_span span)
{
    struct machine *m = c->m;
    lgl_function *f = c->program->f;
    struct program_block *block = &c->program->blocks[id];
    block->params = results_of(c, block_at(f, id)->params);
    block->incoming = (struct data){new_data(m, block->params.count), block->params.count};
    for (uint32_t i = 0; i < block->params.count; i++)
        block->incoming.items[i] = new_register(m, block->params.items[i].type);
    block->own_operands = terminator_own_operands(f, block_at(f, id)->terminator) - 1;
    block->steps = arena_allocate(m->context, &m->arena, sizeof(struct step) * span.count);
    block->cost = 1 + cost_of(block->params.items, block->params.count);
    for (uint32_t i = 0; i < span.count; i++) {
        enum op op = node_at(f, span.nodes[i])->op;
        if (!runner_of(op) && !op_is(op, TRAIT_TERMINATOR))
            continue;
        struct step step = step_of(c, span.nodes[i]);
        block->cost += cost_of(step.out, step.out_count) + !step.out_count;
        if (op == OP_SLOT)
            ARENA_PUSH(m->context, &m->arena, c->program->setup, step);
        else
            block->steps[block->step_count++] = step;
    }
}

static struct program *compile(struct machine *m, lgl_function *f)
{
    struct arena_mark mark = arena_mark(&m->context->scratch);
    struct program *program = arena_zeroed(m->context, &m->arena, sizeof *program);
    *program = (struct program){.f = f, .side = m->side};
    program->blocks = arena_zeroed(m->context, &m->arena, sizeof *program->blocks * f->blocks.count);
    struct compiler compiler = {m, program, SCRATCH_ZEROED(m->context, struct datum, f->nodes.count)};
    struct schedule order = schedule(f);
    for (uint32_t i = 0; i < order.order.reachable_count; i++)
        compile_block(&compiler, order.order.blocks[i], order.in_block[order.order.blocks[i]]);
    arena_release(m->context, &m->context->scratch, mark);
    if (m->coverage)
        cover_program(m, program);
    return program;
}

struct program *program_take(struct machine *m, lgl_function *f)
{
    for (uint32_t i = m->idle_programs.count; i--;) {
        struct program *program = m->idle_programs.items[i];
        if (program->f == f && program->side == m->side) {
            m->idle_programs.items[i] = m->idle_programs.items[m->idle_programs.count - 1];
            m->idle_programs.count--;
            return program;
        }
    }
    return compile(m, f);
}

void program_give_back(struct machine *m, struct program *program)
{
    VECTOR_PUSH(m->context, m->idle_programs, program);
}
