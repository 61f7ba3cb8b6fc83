/* Operations at the edges of a block or a function: markers, calls, foreign nodes and terminators. */
#include "dag/text/format.h"
#include "dag/verify/checker.h"

#include <string.h>

/* All operands but the last `spared`. */
static bool takes_values(const struct checker *c, uint32_t spared)
{
    for (uint32_t i = 0; i + spared < c->operation.count; i++)
        if (!is_value_type(c->context, in(c, i)))
            return false;
    return true;
}

static bool gives_values(const struct checker *c, uint32_t spared)
{
    for (uint32_t i = 0; i + spared < c->operation.result_count; i++)
        if (!is_value_type(c->context, out(c, i)))
            return false;
    return true;
}

static void check_join(const struct checker *c)
{
    bool fits = c->operation.count && c->operation.result_count == 1 && out(c, 0) == TYPE_CHAIN;
    for (uint32_t i = 0; fits && i < c->operation.count; i++)
        fits = in(c, i) == TYPE_CHAIN;
    require(c, fits, "takes chains and gives a chain");
}

static void check_foreign(const struct checker *c)
{
    struct blob blob = blob_at(c->f, c->operation.detail);
    if (!blob.size || !memchr(blob.bytes, 0, blob.size))
        reject(c, "a foreign node's name must be terminated");
    require(c,
            takes_values(c, in(c, c->operation.count - 1) == TYPE_GLUE) &&
                gives_values(c, out(c, c->operation.result_count - 1) == TYPE_GLUE),
            "takes and gives values, and glue only after them");
}

static void check_call(const struct checker *c)
{
    const struct signature *signature = signature_at(c->context, c->operation.detail);
    require(c, is_scalar(c, in(c, 0), KIND_PTR) && takes_values(c, 0) && gives_values(c, 0),
            "takes a pointer to call and values, and gives values");
    bool fits = has_counts(c, 1 + signature->param_count, signature->result_count);
    for (uint32_t i = 0; fits && i < signature->param_count; i++)
        fits = in(c, 1 + i) == signature->params[i].type;
    for (uint32_t i = 0; fits && i < signature->result_count; i++)
        fits = out(c, i) == signature->results[i].type;
    require(c, fits, "takes and gives what its signature lists");
    const char *fault = signature_fault(c->context, signature);
    if (fault)
        reject(c, "%s", fault);
}

static void check_terminator(const struct checker *c)
{
    enum op op = c->operation.op;
    require(c, takes_values(c, 0) && !c->operation.result_count, "takes values and gives nothing");
    if (op == OP_BR_IF || op == OP_SWITCH)
        require(c, is_scalar(c, in(c, 0), KIND_INT), "first takes a scalar integer");
    else if (op == OP_BR_INDIRECT)
        require(c, is_scalar(c, in(c, 0), KIND_PTR), "first takes a pointer");
    else if (op == OP_UNREACHABLE)
        require(c, !c->operation.count, "takes nothing");
}

static void check_internal(const struct checker *c)
{
    if (c->mode != VERIFY_REWRITING)
        reject(c, "%s exists only while a function is being legalized", op_table[c->operation.op].name);
    if (c->operation.op == OP_BOTH)
        require(c, has_counts(c, 2, 2) && in(c, 0) == out(c, 0) && in(c, 1) == out(c, 1),
                "gives the two that it takes");
    else if (c->operation.op == OP_PARTS)
        require(c, !c->operation.count, "takes nothing");
    else
        require(c, has_counts(c, 1, 1) && takes_values(c, 0) && gives_values(c, 0), "takes a value and gives one");
}

void check_boundary(const struct checker *c)
{
    uint32_t count = c->operation.count, results = c->operation.result_count;
    bool takes_pointer = is_scalar(c, in(c, 0), KIND_PTR);
    switch (c->operation.op) {
    case OP_ENTRY: require(c, has_counts(c, 0, 1) && out(c, 0) == TYPE_CHAIN, "gives only a chain"); break;
    case OP_PARAMS: require(c, !count && results && gives_values(c, 0), "takes nothing and gives values"); break;
    case OP_JOIN: check_join(c); break;
    case OP_PIN: require(c, takes_values(c, 0) && !results, "takes values and gives nothing"); break;
    case OP_DEBUG_VALUE:
        require(c, has_counts(c, 2, 0) && in(c, 0) == TYPE_CHAIN && is_value_type(c->context, in(c, 1)),
                "takes a chain and a value, and gives nothing");
        break;
    case OP_FOREIGN:
    case OP_FOREIGN_PURE: check_foreign(c); break;
    case OP_BOTH:
    case OP_PARTS:
    case OP_PART: check_internal(c); break;
    case OP_CALL:
    case OP_INVOKE:
    case OP_TAIL_CALL: check_call(c); break;
    case OP_LANDING_PAD:
        require(c, takes_values(c, 0) && gives_values(c, 0), "takes and gives values");
        if (c->operation.detail > 1)
            reject(c, "the detail of landing_pad must be 0 or 1, not %u", c->operation.detail);
        break;
    case OP_VA_START:
    case OP_VA_END: require(c, has_counts(c, 1, 0) && takes_pointer, "takes a pointer and gives nothing"); break;
    case OP_VA_COPY:
        require(c, has_counts(c, 2, 0) && takes_pointer && is_scalar(c, in(c, 1), KIND_PTR),
                "takes two pointers and gives nothing");
        break;
    case OP_VA_ARG:
        require(c, has_counts(c, 1, 1) && takes_pointer && gives_values(c, 0), "takes a pointer and gives a value");
        break;
    case OP_BARRIER:
        require(c, has_counts(c, 1, 1) && gives_values(c, 0) && in(c, 0) == c->operation.types[0],
                "takes a value and gives one of its type");
        break;
    case OP_TRAP: require(c, has_counts(c, 0, 0), "takes nothing and gives nothing"); break;
    default: check_terminator(c);
    }
}

void check_successors(const struct checker *c, const block_id *successors, uint32_t count)
{
    enum op op = c->operation.op;
    uint32_t wanted = op == OP_BR_IF || op == OP_BR_UNWIND ? 2 : op == OP_BR;
    if (op == OP_SWITCH && !count)
        reject(c, "switch needs a default successor");
    if (op != OP_SWITCH && op != OP_BR_INDIRECT && count != wanted)
        reject(c, "%s needs %u successor%s, not %u", op_table[op].name, wanted, wanted == 1 ? "" : "s", count);
    for (uint32_t i = 0; i < count; i++) {
        if (!successors[i])
            reject(c, "nothing may branch to the entry block");
        if (successors[i] >= c->f->blocks.count)
            reject(c, "the function has no block %u", successors[i]);
    }
}

/* Equal constants are one node. */
static void check_cases(const struct checker *c, uint32_t count)
{
    struct numbering seen = {.index.arena = &c->context->scratch};
    for (uint32_t i = 1; i < count; i++) {
        if (in(c, i) != in(c, 0) || node_at(c->f, c->operation.in[i])->op != OP_CONST)
            reject(c, "case %u of the switch must be a constant of type %s", i, type_name(c->context, in(c, 0)));
        if (numbering_add(c->context, &seen, c->operation.in[i]) != i - 1)
            reject(c, "case %u of the switch repeats an earlier one", i);
    }
}

static void check_return(const struct checker *c)
{
    const struct signature *signature = signature_at(c->context, c->f->symbol->signature);
    if (c->operation.count != signature->result_count)
        reject(c, "ret has %u values, but the function gives %u", c->operation.count, signature->result_count);
    for (uint32_t i = 0; i < signature->result_count; i++)
        if (in(c, i) != signature->results[i].type)
            reject(c, "ret has %s where the function gives %s", type_name(c->context, in(c, i)),
                   type_name(c->context, signature->results[i].type));
}

/* Returns the index of the next successor's first argument. */
static uint32_t check_arguments(const struct checker *c, block_id successor, uint32_t index)
{
    FOR_EACH_RESULT (c->f, param, block_at(c->f, successor)->params) {
        if (in(c, index) != value_type(c->f, param))
            reject(c, "parameter %u of %s is %s, but the branch passes %s", result_index(c->f, param) + 1,
                   describe_block(c->f, successor), type_name(c->context, value_type(c->f, param)),
                   in(c, index) ? type_name(c->context, in(c, index)) : "nothing");
        index++;
    }
    return index;
}

void check_edges(const struct checker *c, const block_id *successors, uint32_t count)
{
    enum op op = c->operation.op;
    if (op == OP_RET)
        check_return(c);
    if (op == OP_RET || op == OP_RESUME)
        return;
    if (op == OP_SWITCH)
        check_cases(c, count);
    uint32_t index = op == OP_SWITCH ? count : op == OP_BR_IF || op == OP_BR_INDIRECT;
    for (uint32_t i = 0; i < count; i++)
        index = check_arguments(c, successors[i], index);
    if (index < c->operation.count)
        reject(c, "%s passes more arguments than its successors have parameters", op_table[op].name);
}
