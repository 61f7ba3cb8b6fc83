/* Instruction selection: reads the function in the order of its schedule, and decides which nodes need no code of
 * their own.
 *
 * A leaf or a slot is only a place. A constant offset folds into the accesses that use it, a compare into its branch or
 * select, and a load into the arithmetic that uses it. That last moves an effect, so the schedule has a say. */
#include "s390x/backend.h"

/* How far a load may move down, in nodes; and how many bits of an offset leave room for a second word. */
enum { SINK_WINDOW = 64, OFFSET_BITS = 19 };

enum kind kind_of(backend *b, lgl_type type)
{
    unsigned bits = lgl_type_bits(b->context, type);
    switch (lgl_type_kind_of(b->context, type)) {
    case LGL_TYPE_POINTER: return I64;
    case LGL_TYPE_FLOAT: return F32;
    case LGL_TYPE_DOUBLE: return F64;
    case LGL_TYPE_FP128: return F128;
    case LGL_TYPE_GLUE: return GLUE;
    case LGL_TYPE_INT:
        if (bits == 32 || bits == 64)
            return bits == 32 ? I32 : I64;
        break;
    default: break;
    }
    give_up(b, LGL_ERROR_UNSUPPORTED,
            "a value has a type that no z10 register holds: legalize for the backend's target");
}

static struct place constant_place(const lgl_operation *constant, enum kind kind)
{
    const uint64_t *words = constant->data;
    switch (kind) {
    case I32: return at_constant((int32_t)words[0]);
    case F32: return at_constant((int64_t)(words[0] << 32));
    case F128: return (struct place){.is = CONSTANT, .number = (int64_t)words[1], .rest = (int64_t)words[0]};
    default: return at_constant((int64_t)words[0]);
    }
}

/* larl reaches only what the linker will put in this object, at an even address. A thread's own has no fixed place. */
static struct place symbol_place(backend *b, const char *name)
{
    lgl_symbol symbol;
    check_call(b, lgl_module_find(b->module, name, &symbol));
    if (symbol.flags & LGL_SYMBOL_THREAD_LOCAL)
        return (struct place){.is = NOWHERE};
    bool is_local = symbol.linkage == LGL_LINKAGE_INTERNAL || symbol.flags & (LGL_SYMBOL_LOCAL | LGL_SYMBOL_HIDDEN);
    bool is_near = is_local && symbol.flags & LGL_SYMBOL_DEFINED && symbol.kind != LGL_SYMBOL_ALIAS;
    return (struct place){.is = is_near ? NEAR_SYMBOL : GOT_SYMBOL, .symbol = symbol_name(b, name)};
}

/* NOWHERE for a value that takes code to compute. */
static struct place fixed_place(backend *b, const lgl_operation *operation, enum kind kind)
{
    switch (operation->op) {
    case LGL_OP_CONST: return constant_place(operation, kind);
    case LGL_OP_UNDEF: return at_constant(0);
    case LGL_OP_ADDRESS: return symbol_place(b, operation->name);
    case LGL_OP_BLOCK_ADDRESS: return (struct place){.is = NEAR_SYMBOL, .symbol = b->f.blocks[operation->detail].label};
    case LGL_OP_SLOT: return (struct place){.is = ADDRESS};
    default: return (struct place){.is = NOWHERE};
    }
}

static const lgl_node_info *describe(backend *b, lgl_node node)
{
    const lgl_node_info *info = lgl_read(b->f.graph, node);
    check_call(b, info);
    return info;
}

static struct node *import(backend *b, const lgl_node_info *info);

static void add_step(backend *b, struct node *node)
{
    node->position = b->f.step_count++;
    b->f.steps[node->position] = node;
}

/* The schedule has shown every operand but a leaf. */
static struct value *import_operand(backend *b, lgl_value handle)
{
    struct value *value = b->f.values[lgl_value_index(b->f.graph, handle)];
    if (!value) {
        value = import(b, describe(b, handle))->out;
        if (value->place.is == NOWHERE)
            add_step(b, value->node);
    }
    value->uses++;
    return value;
}

static struct node *import(backend *b, const lgl_node_info *info)
{
    const lgl_operation *operation = &info->operation;
    struct node *node = NEW(b, struct node, 1);
    *node = (struct node){.info = info, .operation = operation};
    node->in = NEW(b, struct value *, operation->operand_count);
    node->out = NEW(b, struct value, operation->result_count);
    b->f.nodes[lgl_value_index(b->f.graph, info->node)] = node;
    for (size_t i = 0; i < operation->operand_count; i++)
        node->in[i] = import_operand(b, operation->operands[i]);
    for (size_t i = 0; i < operation->result_count; i++) {
        enum kind kind = kind_of(b, operation->types[i]);
        node->out[i] = (struct value){.node = node, .kind = kind, .place = fixed_place(b, operation, kind)};
        b->f.values[lgl_value_index(b->f.graph, info->results[i])] = &node->out[i];
    }
    if (operation->op == LGL_OP_LOAD || operation->op == LGL_OP_STORE)
        node->in[0]->uses_as_address++;
    return node;
}

/* Imports a block's nodes, and returns them in order, up to a NULL. Pins and debug values make no code. */
static struct node **import_block(backend *b, lgl_block block)
{
    size_t count;
    const lgl_node *handles = lgl_schedule_nodes(b->f.schedule, block, &count);
    struct node **nodes = NEW(b, struct node *, count + 1);
    struct node **end = nodes;
    for (size_t i = 0; i < count; i++) {
        const lgl_node_info *info = describe(b, handles[i]);
        if (info->operation.op == LGL_OP_PIN || info->operation.op == LGL_OP_DEBUG_VALUE)
            continue;
        *end++ = import(b, info);
        if (info->operation.op == LGL_OP_PARAMS)
            b->f.blocks[block].params = end[-1];
    }
    return nodes;
}

/* Whether `user`, in the same block, is all that needs the value. */
static bool is_only_for(const struct value *value, const struct node *user)
{
    return value->uses == 1 && value->node->info->block == user->info->block;
}

static void fold_offset(struct node *node)
{
    struct place offset = node->in[1]->place;
    node->is_folded = node->out->uses == node->out->uses_as_address && offset.is == CONSTANT &&
                      fits_signed(offset.number, OFFSET_BITS);
}

static void fold_compare(const struct node *user)
{
    struct node *condition = user->in[0]->node;
    lgl_op op = condition->operation->op;
    condition->is_folded = (op == LGL_OP_ICMP || op == LGL_OP_FCMP) && is_only_for(user->in[0], user);
}

static bool is_glued_to_previous(const struct node *node)
{
    size_t count = node->operation->operand_count;
    return count && node->in[count - 1]->kind == GLUE;
}

/* The steps from `first` up to `end`: a glued run, or one node. */
struct run {
    size_t first, end;
};

static struct run run_from(const backend *b, size_t first)
{
    struct run run = {first, first + 1};
    while (run.end < b->f.step_count && is_glued_to_previous(b->f.steps[run.end]))
        run.end++;
    return run;
}

/* A node that the run needs, and that is held up; or NULL. The sinking load's own value holds nothing up. */
static const struct node *holding_up(backend *b, struct run run, const struct node *load)
{
    for (size_t step = run.first; step < run.end; step++) {
        const struct node *node = b->f.steps[step];
        for (size_t i = 0; i < node->operation->operand_count; i++)
            if (node->in[i]->node->is_held_up && node->in[i]->node != load)
                return node->in[i]->node;
        for (size_t i = 0; i < node->info->after_count; i++) {
            const struct node *earlier = b->f.nodes[lgl_value_index(b->f.graph, node->info->after[i])];
            if (earlier->is_held_up)
                return earlier;
        }
    }
    return NULL;
}

static void set_step(backend *b, size_t position, struct node *node)
{
    node->position = position;
    node->is_held_up = false;
    b->f.steps[position] = node;
}

/* The load now happens in `run`, so whatever must follow it goes after the run, in the same order. */
static void sink_load(backend *b, struct node *load, const struct node *user, struct run run)
{
    load->is_folded = load->is_held_up = true;
    for (struct run next = run_from(b, load->position + 1); next.first < run.first; next = run_from(b, next.end))
        if (holding_up(b, next, load))
            for (size_t i = next.first; i < next.end; i++)
                b->f.steps[i]->is_held_up = true;
    const struct node *between = holding_up(b, run, load);
    if (between)
        give_up(b, LGL_ERROR_INVARIANT,
                "invariant 'graph' is broken: folding a load into %s makes a cycle: a %s must follow that load, and "
                "must precede the glued run that would hold it",
                lgl_op_name(user->operation->op), lgl_op_name(between->operation->op));
    struct node *held[SINK_WINDOW];
    size_t held_count = 0;
    size_t position = load->position + 1;
    for (size_t i = position; i < run.end; i++)
        if (b->f.steps[i]->is_held_up)
            held[held_count++] = b->f.steps[i];
        else
            set_step(b, position++, b->f.steps[i]);
    for (size_t i = 0; i < held_count; i++)
        set_step(b, position++, held[i]);
    load->is_held_up = false;
}

/* Each answer of the schedule's is about the graph with nothing merged. They stay true together because the stretches
 * that loads move over never overlap, but within one run: no load comes from before `barrier`. */
static bool can_fold_load(backend *b, const struct value *value, const struct node *user, struct run run,
                          size_t barrier)
{
    const struct node *load = value->node;
    lgl_access access = load->operation->access;
    return load->operation->op == LGL_OP_LOAD && !access.narrow_bytes && !access.flags && !access.ordering &&
           is_only_for(value, user) && load->position >= barrier && run.end - load->position <= SINK_WINDOW &&
           lgl_merge_makes_cycle(b->f.schedule, load->info->node, user->info->node, SINK_WINDOW) == LGL_NO;
}

/* An instruction's memory operand is its second. */
static bool fold_load(backend *b, struct node *user, struct run run, size_t barrier)
{
    if (!can_fold_load(b, user->in[1], user, run, barrier)) {
        if (!commutes(user->operation->op) || !can_fold_load(b, user->in[0], user, run, barrier))
            return false;
        struct value *loaded = user->in[0];
        user->in[0] = user->in[1];
        user->in[1] = loaded;
    }
    sink_load(b, user->in[1]->node, user, run);
    return true;
}

static void fold_loads(backend *b)
{
    size_t barrier = 0;
    for (size_t first = 0, end; first < b->f.step_count; first = end) {
        const struct node *head = b->f.steps[first];
        end = run_from(b, first).end;
        size_t length = end - first;
        bool has_folded = false;
        for (size_t i = 0; i < length; i++) {
            struct node *user = b->f.steps[head->position + i];
            if (takes_memory_operand(user) && !user->is_folded)
                has_folded |= fold_load(b, user, (struct run){head->position, head->position + length}, barrier);
        }
        if (has_folded)
            barrier = end;
    }
}

static void add_block(backend *b, struct block *block, struct node **nodes)
{
    block->first = b->f.step_count;
    for (; *nodes; nodes++) {
        lgl_op op = (*nodes)->operation->op;
        if (op == LGL_OP_PTRADD)
            fold_offset(*nodes);
        else if (op == LGL_OP_BR_IF || op == LGL_OP_SELECT)
            fold_compare(*nodes);
        add_step(b, *nodes);
    }
}

/* The addresses of thread-local symbols are the first steps, as they turn up while the blocks are imported. */
void select_instructions(backend *b)
{
    size_t bound = lgl_function_index_bound(b->f.graph);
    size_t count;
    const lgl_block *order = lgl_schedule_blocks(b->f.schedule, &count);
    b->f.values = NEW(b, struct value *, bound);
    b->f.nodes = NEW(b, struct node *, bound);
    b->f.steps = NEW(b, struct node *, bound);
    b->f.blocks = NEW(b, struct block, count);
    struct node ***nodes = NEW(b, struct node **, count);
    for (lgl_block block = 0; block < count; block++)
        b->f.blocks[block].label = block_label(b, lgl_function_name(b->f.graph), block);
    for (size_t i = 0; i < count; i++)
        nodes[i] = import_block(b, order[i]);
    for (size_t i = 0; i < count; i++)
        add_block(b, &b->f.blocks[order[i]], nodes[i]);
    fold_loads(b);
}
