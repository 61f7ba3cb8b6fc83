/* A function's body: its blocks as labels, its calls and its terminators. Each value is a variable, declared where it
 * is computed, since a block comes after those that dominate it. */
#include "tools/c/printer.h"

#include <inttypes.h>
#include <stdlib.h>

static bool have_same_types(const lgl_param *x, const lgl_param *y, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (x[i].type != y[i].type || x[i].flags != y[i].flags || x[i].size != y[i].size || x[i].align != y[i].align)
            return false;
    return true;
}

static bool is_declared_as(struct c_printer *p, const lgl_symbol *symbol, const struct c_signature *s)
{
    struct c_signature own = c_signature_of_symbol(p, symbol);
    bool is = !own.is_main && own.is_variadic == s->is_variadic && own.fixed_count == s->fixed_count &&
              own.result_count == s->result_count && have_same_types(own.params, s->params, s->fixed_count) &&
              have_same_types(own.results, s->results, s->result_count);
    c_signature_free(own);
    return is;
}

static void print_callee(struct c_printer *p, lgl_value callee, const struct c_signature *s)
{
    const lgl_operation *definition = &c_read(p, callee)->operation;
    if (definition->op == LGL_OP_ADDRESS) {
        lgl_symbol symbol = c_symbol(p, definition->name);
        if (symbol.kind == LGL_SYMBOL_FUNCTION && is_declared_as(p, &symbol, s)) {
            c_print_name(p, &symbol);
            return;
        }
    }
    c_print(p, "((");
    c_print_result_type(p, s);
    c_print(p, " (*)");
    c_print_params(p, s, false);
    c_print(p, ")");
    c_print_value(p, callee);
    c_print(p, ")");
}

static void print_passed(struct c_printer *p, const struct c_signature *s, lgl_param param, lgl_value value)
{
    c_print(p, param.flags & LGL_PARAM_BYVAL ? "*(" : "(");
    c_print_param_type(p, s, param);
    c_print(p, param.flags & LGL_PARAM_BYVAL ? " *)" : ")");
    c_print_value(p, value);
}

/* Up to the expression that it is received from. */
static void print_received(struct c_printer *p, lgl_value value)
{
    c_print(p, "    ");
    c_print_variable(p, value);
    c_print(p, " = (%s)", c_type_of(p, lgl_value_type(p->f, value))->name);
}

static void print_call(struct c_printer *p, const lgl_node_info *node)
{
    struct c_signature s = c_signature_of(p, node->operation.detail);
    size_t index = c_number(p, node->node);
    if (s.result_count == 1)
        print_received(p, *node->results);
    else
        c_print(p, "    ");
    if (s.result_count > 1) {
        c_print_result_type(p, &s);
        c_print(p, " _%zu_all = ", index);
    }
    print_callee(p, node->operation.operands[0], &s);
    c_print(p, "(");
    for (size_t i = 0; i < s.param_count; i++) {
        c_print(p, "%s", i ? ", " : "");
        bool would_be_promoted = i >= s.fixed_count && lgl_type_kind_of(p->context, s.params[i].type) == LGL_TYPE_FLOAT;
        c_print(p, "%s", would_be_promoted ? "LGL_UNPROMOTED(" : "");
        print_passed(p, &s, s.params[i], node->operation.operands[1 + i]);
        c_print(p, "%s", would_be_promoted ? ")" : "");
    }
    c_print(p, ");\n");
    for (size_t i = 0; s.result_count > 1 && i < s.result_count; i++) {
        print_received(p, node->results[i]);
        c_print(p, "_%zu_all._%zu;\n", index, i);
    }
    c_signature_free(s);
}

static void print_return(struct c_printer *p, const struct c_signature *s, const lgl_operation *o)
{
    if (p->has_alloca)
        c_print(p, "    lgl_release(&lgl_stack, 0);\n");
    c_print(p, "    return");
    if (s->result_count == 1) {
        c_print(p, " ");
        print_passed(p, s, *s->results, *o->operands);
    } else if (s->result_count) {
        c_print(p, " (");
        c_print_result_type(p, s);
        for (size_t i = 0; i < o->operand_count; i++) {
            c_print(p, i ? ", " : "){");
            c_print_value(p, o->operands[i]);
        }
        c_print(p, "}");
    } else if (c_returns_pointer(s)) {
        c_print(p, " lgl_arg0");
    }
    c_print(p, ";\n");
}

/* The library has seen to it that only a plain branch has arguments, and that they can be assigned in turn. */
static void print_jump(struct c_printer *p, const lgl_operation *o)
{
    for (size_t i = 0; i < o->operand_count; i++) {
        c_print(p, "    _%zu = ", c_number(p, lgl_block_param(p->f, *o->successors, i)));
        c_print_value(p, o->operands[i]);
        c_print(p, ";\n");
    }
    c_print(p, "    goto b%" PRIu32 ";\n", *o->successors);
}

static void print_choice(struct c_printer *p, const lgl_operation *o)
{
    if (o->operand_count != (o->op == LGL_OP_SWITCH ? o->successor_count : 1))
        c_refuse(p, "a branch with arguments: legalize it for c32 or c64", NULL);
    c_print(p, o->op == LGL_OP_BR_IF ? "    if (" : "    switch (");
    c_print_value(p, *o->operands);
    if (o->op == LGL_OP_BR_IF) {
        c_print(p, ") goto b%" PRIu32 "; else goto b%" PRIu32 ";\n", o->successors[0], o->successors[1]);
        return;
    }
    c_print(p, ") {\n");
    for (size_t i = 1; i < o->successor_count; i++) {
        size_t first = 0;
        while (o->op == LGL_OP_BR_INDIRECT && o->successors[first] != o->successors[i])
            first++;
        if (o->op == LGL_OP_BR_INDIRECT && first < i)
            continue;
        c_print(p, "    case ");
        if (o->op == LGL_OP_SWITCH)
            c_print_value(p, o->operands[i]);
        else
            c_print(p, "%" PRIu32, o->successors[i]);
        c_print(p, ": goto b%" PRIu32 ";\n", o->successors[i]);
    }
    if (o->successor_count)
        c_print(p, "    default: goto b%" PRIu32 ";\n", *o->successors);
    c_print(p, "    }\n");
}

static void print_node(struct c_printer *p, const struct c_signature *s, const lgl_node_info *node)
{
    switch (node->operation.op) {
    case LGL_OP_ENTRY:
    case LGL_OP_PARAMS:
    case LGL_OP_JOIN:
    case LGL_OP_PIN:
    case LGL_OP_DEBUG_VALUE: break;
    case LGL_OP_CALL: print_call(p, node); break;
    case LGL_OP_RET: print_return(p, s, &node->operation); break;
    case LGL_OP_BR: print_jump(p, &node->operation); break;
    case LGL_OP_BR_IF:
    case LGL_OP_SWITCH:
    case LGL_OP_BR_INDIRECT: print_choice(p, &node->operation); break;
    case LGL_OP_UNREACHABLE: c_print(p, "    for (;;) abort();\n"); break;
    default: c_print_operation(p, node);
    }
}

/* What must be said above the function. */
static void prepare_node(struct c_printer *p, const struct c_signature *s, const lgl_node_info *node)
{
    lgl_op op = node->operation.op;
    p->has_alloca |= op == LGL_OP_ALLOCA || op == LGL_OP_STACK_SAVE || op == LGL_OP_STACK_RESTORE;
    if (op == LGL_OP_VA_START && !s->fixed_count)
        c_refuse(p, "a variadic function with no fixed parameter", NULL);
    if (op == LGL_OP_VA_START)
        c_print(p, "#undef LGL_VA_START\n#define LGL_VA_START(list) va_start(list, lgl_arg%zu)\n", s->fixed_count - 1);
    if (op == LGL_OP_CALL) {
        struct c_signature called = c_signature_of(p, node->operation.detail);
        c_print_aggregates(p, &called);
        c_signature_free(called);
    }
}

typedef void node_visitor(struct c_printer *p, const struct c_signature *s, const lgl_node_info *node);

static void visit_blocks(struct c_printer *p, lgl_schedule *schedule, const struct c_signature *s, node_visitor *visit)
{
    size_t block_count, count;
    const lgl_block *blocks = lgl_schedule_blocks(schedule, &block_count);
    for (size_t b = 0; b < block_count; b++) {
        const lgl_node *nodes = lgl_schedule_nodes(schedule, blocks[b], &count);
        if (b && visit == print_node)
            c_print(p, "b%" PRIu32 ":;\n", blocks[b]);
        for (size_t i = 0; i < count && p->status == LGL_OK; i++) {
            const lgl_node_info *node = c_read(p, nodes[i]);
            p->location = node->location;
            visit(p, s, node);
        }
    }
    p->location = (lgl_location){0};
}

static void print_prologue(struct c_printer *p, const struct c_signature *s)
{
    for (size_t i = 0; i < s->param_count; i++) {
        print_received(p, lgl_block_param(p->f, 0, i));
        c_print(p, "%slgl_arg%zu;\n", s->params[i].flags & LGL_PARAM_BYVAL ? "&" : "", i);
    }
    for (lgl_block block = 1; block < lgl_function_block_count(p->f); block++)
        for (size_t i = 0, count = lgl_block_param_count(p->f, block); i < count; i++) {
            c_print(p, "    ");
            c_print_variable(p, lgl_block_param(p->f, block, i));
            c_print(p, ";\n");
        }
    if (p->has_alloca)
        c_print(p, "    lgl_ptr lgl_stack = 0;\n");
    if (p->has_late_relocations)
        c_print(p, "    lgl_relocate();\n");
}

static void print_definition(struct c_printer *p, const lgl_symbol *symbol, lgl_schedule *schedule)
{
    struct c_signature s = c_signature_of_symbol(p, symbol);
    c_print(p, "\n");
    visit_blocks(p, schedule, &s, prepare_node);
    c_print_storage(p, symbol, "");
    c_print_result_type(p, &s);
    c_print(p, " ");
    c_print_name(p, symbol);
    c_print_params(p, &s, true);
    c_print(p, "\n{\n");
    print_prologue(p, &s);
    visit_blocks(p, schedule, &s, print_node);
    c_print(p, "}\n");
    c_signature_free(s);
}

void c_print_function(struct c_printer *p, const lgl_symbol *symbol)
{
    p->f = symbol->function;
    p->has_alloca = false;
    p->last_number = 0;
    p->numbers = c_allocate(p, lgl_function_index_bound(p->f), sizeof *p->numbers);
    lgl_schedule *schedule = lgl_schedule_new(p->f);
    if (p->numbers && c_succeeded(p, schedule))
        print_definition(p, symbol, schedule);
    lgl_schedule_free(schedule);
    free(p->numbers);
}
