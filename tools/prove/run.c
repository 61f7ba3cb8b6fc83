/* Running a function down all its paths at once. Blocks go in reverse post-order, each under the condition that it is
 * reached, and a call of a function with a body runs that body in place. */
#include "tools/eval/eval.h"
#include "tools/prove/memory.h"

struct frame {
    struct side *side;
    const struct frame *caller;
    uint32_t depth;
    lgl_function *f;
    struct schedule schedule;
    lanes *values; /* by value */
    term *reach;   /* by block; NULL until an edge leads there */
    lanes *results;
};

/* The part of the side's log that one node made. */
struct touch_range {
    node_id node;
    uint32_t first, end;
};

static const lanes *run_function(struct side *side, const struct frame *caller, lgl_function *f,
                                 const lanes *arguments);

_Noreturn static void stop_at_loop(const struct side *side, const char *where)
{
    side->query->has_loop = true;
    fail(side->t->context, LGL_ERROR_UNSUPPORTED, "the %s code has a loop, %s",
         side_is_original(side) ? "original" : "legalized", where);
}

static void require_no_loop(const struct frame *frame)
{
    const struct block_order *order = &frame->schedule.order;
    for (const struct frame *outer = frame->caller; outer; outer = outer->caller)
        if (outer->f == frame->f)
            stop_at_loop(frame->side,
                         scratch_format(frame->f->context, "through calls %s", describe_place(frame->f, NO_BLOCK)));
    for (uint32_t rank = 0; rank < order->reachable_count; rank++) {
        const struct block *block = block_at(frame->f, order->blocks[rank]);
        for (uint32_t i = 0; i < block->successor_count; i++)
            if (order->rank[block->successors[i]] <= rank)
                stop_at_loop(frame->side, describe_place(frame->f, block->successors[i]));
    }
}

static struct lane leaf_lane(const struct frame *frame, value leaf)
{
    struct side *side = frame->side;
    const struct node *node = node_at(frame->f, leaf);
    uint32_t width = side_lane_width(side, node->type);
    switch (node->op) {
    case OP_CONST: return lane_of_bits(side->t, bv_from_words(side->t, width, constant_words(frame->f, leaf)));
    case OP_UNDEF: return lane_of_undef(side, width);
    case OP_ADDRESS: return memory_symbol(side, symbol_at(frame->f->module, node->detail));
    default: side_cannot_model_op(side, node->op);
    }
}

/* A leaf is made anew for each use, as undef needs. */
static lanes lanes_of(const struct frame *frame, value v)
{
    if (frame->values[v])
        return frame->values[v];
    uint32_t count = side_lane_count(frame->side, value_type(frame->f, v));
    struct lane *out = side_new_lanes(frame->side, count);
    for (uint32_t i = 0; i < count; i++)
        out[i] = leaf_lane(frame, v);
    return out;
}

/* The node's operands from `first` on. */
static struct step step_of(const struct frame *frame, node_id id, uint32_t first)
{
    lgl_function *f = frame->f;
    const struct node *node = node_at(f, id);
    uint32_t count = node->operand_count - first;
    lanes *in = SCRATCH(f->context, lanes, count);
    type_id *in_types = SCRATCH(f->context, type_id, count);
    type_id *out_types = SCRATCH(f->context, type_id, result_count(f, id));
    struct step step = {node->op, node->flags, node->detail, count, 0, in, in_types, out_types, NULL, NULL};
    for (uint32_t i = 0; i < count; i++) {
        in[i] = lanes_of(frame, operand(f, id, first + i));
        in_types[i] = value_type(f, operand(f, id, first + i));
    }
    FOR_EACH_RESULT (f, v, id)
        if (value_type(f, v) != TYPE_CHAIN)
            out_types[step.result_count++] = value_type(f, v);
    step.out = SCRATCH(f->context, lanes, step.result_count);
    step.mask = node->op == OP_SHUFFLE ? shuffle_mask(f, id) : NULL;
    return step;
}

static void set_results(const struct frame *frame, node_id node, const lanes *results)
{
    FOR_EACH_RESULT (frame->f, v, node)
        if (value_type(frame->f, v) != TYPE_CHAIN)
            frame->values[v] = *results++;
}

static lanes copy_by_value(struct side *side, struct lane pointer, struct param param)
{
    struct lane *copy = side_new_lanes(side, 1);
    *copy = memory_new_object(side, bv_number(side->t, 32, param.size), param.align);
    lanes bytes = memory_read(side, (struct extent){pointer, param.size, 1, side->t->yes});
    memory_write(side, (struct extent){*copy, param.size, 1, side->t->yes}, bytes);
    return copy;
}

static const lanes *run_call(const struct frame *frame, node_id call)
{
    struct side *side = frame->side;
    const struct node *target = node_at(frame->f, operand(frame->f, call, 1));
    if (target->op != OP_ADDRESS)
        side_cannot_model(side, "an indirect call");
    const struct symbol *callee = symbol_at(frame->f->module, target->detail);
    struct step step = step_of(frame, call, 2);
    if (!callee->function) {
        encode_routine(side, callee, &step);
        return step.out;
    }
    if (!eval_signatures_match(frame->f->context, callee->signature, step.detail))
        side_cannot_model(side, "a call whose signature is not its callee's");
    const struct param *params = signature_at(frame->f->context, step.detail)->params;
    lanes *arguments = SCRATCH(frame->f->context, lanes, step.count);
    for (uint32_t i = 0; i < step.count; i++)
        arguments[i] = params[i].flags & PARAM_BYVAL ? copy_by_value(side, *step.in[i], params[i]) : step.in[i];
    return run_function(side, frame, callee->function, arguments);
}

/* `old` is NULL if no other path leads here. */
static lanes merge(const struct side *side, term condition, type_id type, lanes taken, lanes old)
{
    if (!old)
        return taken;
    struct lane *out = side_new_lanes(side, side_lane_count(side, type));
    for (uint32_t i = 0; i < side_lane_count(side, type); i++)
        out[i] = lane_if(side->t, condition, taken[i], old[i]);
    return out;
}

static term edge_condition(terms *t, const struct step *step, uint32_t edge, uint32_t edge_count)
{
    if (step->op == OP_BR)
        return t->yes;
    if (step->op == OP_BR_IF)
        return edge ? bv_is_zero(t, step->in[0]->bits) : bool_not(t, bv_is_zero(t, step->in[0]->bits));
    term taken = edge ? term_equal(t, step->in[0]->bits, step->in[edge]->bits) : t->yes;
    for (uint32_t other = 1; other < (edge ? edge : edge_count); other++)
        taken = bool_and(t, taken, term_differs(t, step->in[0]->bits, step->in[other]->bits));
    return taken;
}

static void run_branch(const struct frame *frame, node_id branch)
{
    struct side *side = frame->side;
    terms *t = side->t;
    const struct block *block = block_at(frame->f, node_at(frame->f, branch)->block);
    struct step step = step_of(frame, branch, 1);
    uint32_t next = terminator_own_operands(frame->f, branch) - 1;
    if (step.op != OP_BR)
        side_forbid(side, step.in[0]->poison);
    for (uint32_t edge = 0; edge < block->successor_count; edge++) {
        block_id successor = block->successors[edge];
        term taken = bool_and(t, side->reach, edge_condition(t, &step, edge, block->successor_count));
        FOR_EACH_RESULT (frame->f, v, block_at(frame->f, successor)->params) {
            frame->values[v] = merge(side, taken, step.in_types[next], step.in[next], frame->values[v]);
            next++;
        }
        frame->reach[successor] = frame->reach[successor] ? bool_or(t, frame->reach[successor], taken) : taken;
    }
}

static void run_return(const struct frame *frame, node_id ret)
{
    struct step step = step_of(frame, ret, 1);
    for (uint32_t i = 0; i < step.count; i++)
        frame->results[i] = merge(frame->side, frame->side->reach, step.in_types[i], step.in[i], frame->results[i]);
}

static const lanes *run_operation(const struct frame *frame, node_id node, enum op op)
{
    if (op_table[op].op_class == CLASS_BOUNDARY)
        side_cannot_model_op(frame->side, op);
    struct step step = step_of(frame, node, op_is(op, TRAIT_CHAINED));
    if (op_table[op].op_class == CLASS_MEMORY)
        encode_access(frame->side, &step);
    else if (op_table[op].op_class == CLASS_LANEWISE || op_table[op].shape != SHAPE_OWN)
        encode_lanewise(frame->side, &step);
    else
        encode_vector(frame->side, &step);
    return step.out;
}

static void run_node(const struct frame *frame, node_id node)
{
    struct side *side = frame->side;
    enum op op = node_at(frame->f, node)->op;
    switch (op) {
    case OP_ENTRY:
    case OP_PARAMS:
    case OP_JOIN:
    case OP_PIN:
    case OP_DEBUG_VALUE: break;
    case OP_BR:
    case OP_BR_IF:
    case OP_SWITCH: run_branch(frame, node); break;
    case OP_RET: run_return(frame, node); break;
    case OP_UNREACHABLE: side_forbid(side, side->t->yes); break;
    case OP_TRAP:
        side->trapped = bool_or(side->t, side->trapped, side->reach);
        side->reach = side->t->no;
        break;
    case OP_CALL:
    case OP_TAIL_CALL: set_results(frame, node, run_call(frame, node)); break;
    default: set_results(frame, node, run_operation(frame, node, op)); break;
    }
}

/* The schedule is only one of the orders that the graph allows. It stands for them all if no two accesses that may go
 * in either order are in conflict. */
static void forbid_race(const struct frame *frame, struct touch_range earlier, struct touch_range later)
{
    struct side *side = frame->side;
    struct search search = {.f = frame->f, .position = frame->schedule.position};
    term race = side->t->no;
    for (uint32_t a = earlier.first; a < earlier.end; a++)
        for (uint32_t b = later.first; b < later.end; b++) {
            term conflict = memory_conflict(side, &side->touches.items[a], &side->touches.items[b]);
            if (conflict != side->t->no && race == side->t->no &&
                is_predecessor(&search, earlier.node, later.node) == ANSWER_YES)
                return;
            race = bool_or(side->t, race, conflict);
        }
    side->undefined = bool_or(side->t, side->undefined, race);
}

static void run_block(const struct frame *frame, block_id block)
{
    struct side *side = frame->side;
    struct node_span span = frame->schedule.in_block[block];
    VECTOR(struct touch_range) ranges = {0};
    side->reach = frame->reach[block];
    for (uint32_t i = 0; i < span.count; i++) {
        struct touch_range range = {.node = span.nodes[i], .first = side->touches.count};
        run_node(frame, range.node);
        range.end = side->touches.count;
        if (range.first == range.end)
            continue;
        for (uint32_t k = 0; k < ranges.count; k++)
            forbid_race(frame, ranges.items[k], range);
        SCRATCH_PUSH(frame->f->context, ranges, range);
    }
}

/* What a function that never returns gives. */
static lanes poison_value(const struct side *side, type_id type)
{
    struct lane *out = side_new_lanes(side, side_lane_count(side, type));
    for (uint32_t i = 0; i < side_lane_count(side, type); i++)
        out[i] = lane_of_poison(side->t, side_lane_width(side, type));
    return out;
}

static const lanes *run_function(struct side *side, const struct frame *caller, lgl_function *f, const lanes *arguments)
{
    lgl_context *context = f->context;
    const struct signature *signature = signature_at(context, f->symbol->signature);
    struct frame frame = {.side = side, .caller = caller, .depth = caller ? caller->depth + 1 : 0, .f = f};
    if (frame.depth > LIMIT_NESTING)
        side_cannot_model(side, "calls that are nested so deeply");
    terms_spend(side->t, f->nodes.count);
    frame.schedule = schedule(f);
    require_no_loop(&frame);
    frame.values = SCRATCH_ZEROED(context, lanes, f->nodes.count);
    frame.reach = SCRATCH_ZEROED(context, term, f->blocks.count);
    frame.results = SCRATCH_ZEROED(context, lanes, signature->result_count);
    frame.reach[0] = side->reach;
    set_results(&frame, block_at(f, 0)->params, arguments);
    for (uint32_t rank = 0; rank < frame.schedule.order.reachable_count; rank++)
        run_block(&frame, frame.schedule.order.blocks[rank]);
    side->reach = bool_and(side->t, frame.reach[0], bool_not(side->t, side->trapped));
    for (uint32_t i = 0; i < signature->result_count; i++)
        if (!frame.results[i])
            frame.results[i] = poison_value(side, signature->results[i].type);
    return frame.results;
}

const lanes *encode_function(struct side *side, lgl_function *f, const lanes *arguments)
{
    return run_function(side, NULL, f, arguments);
}
