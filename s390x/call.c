/* Calls, returns, the arrival of parameters, and variable arguments. frame.c says where each value goes. */
#include "s390x/backend.h"

/* No more values than this cross a call in registers, with the callee's address. */
enum { MOST_REGISTER_MOVES = 10 };

/* A va_list counts the registers that are used up, and points at the next stack argument and at the save area. */
enum { VA_GENERALS = 0, VA_FLOATS = 8, VA_STACK = 16, VA_SAVE_AREA = 24 };

/* An integer fills its register or its word of the stack. */
static void extend(backend *b, const struct argument *argument, unsigned to, unsigned from)
{
    put_rr(b, argument->param.flags & LGL_PARAM_ZEROEXT ? "llgfr" : "lgfr", to, from);
}

static void extend_registers(backend *b, const struct argument *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (arguments[i].kind == I32 && arguments[i].place.is == REGISTER)
            extend(b, &arguments[i], arguments[i].place.base, arguments[i].place.base);
}

/* A narrow value is at the right of its word. */
static struct place within_word(struct place word, enum kind kind)
{
    word.number += size_of(kind) < WORD ? WORD - size_of(kind) : 0;
    return word;
}

static void load_result(backend *b, const struct value *result, struct place memory)
{
    load_memory(b, result_register(result), result->kind, memory);
    set_result(b, result, result_register(result));
}

/* Through general registers, since the float ones may still hold arguments. */
static void receive_by_reference(backend *b, const struct value *param, struct place pointer)
{
    move(b, at_register(R1), pointer);
    copy_value(b, param->place, &(struct value){.kind = F128, .place = at_memory(R1, 0)});
}

/* The order spares each register until what came in it has moved out. */
void receive_params(backend *b)
{
    const struct convention *convention = b->f.convention;
    const struct frame *frame = &b->f.frame;
    struct move moves[MOST_REGISTER_MOVES];
    size_t count = 0;
    if (convention->has_results_in_memory)
        move(b, at_memory(frame->base, frame->results_address), at_register(R2));
    for (size_t i = 0; i < convention->param_count; i++) {
        const struct value *param = &b->f.blocks[0].params->out[i];
        struct place place = convention->params[i].place;
        if (place.is == REGISTER && param->kind == F128)
            receive_by_reference(b, param, place);
        else if (place.is == REGISTER)
            moves[count++] = (struct move){.to = param->place, .from = place};
    }
    move_all(b, moves, count);
    for (size_t i = 0; i < convention->param_count; i++) {
        const struct value *param = &b->f.blocks[0].params->out[i];
        struct place word = at_memory(frame->base, frame->size + convention->params[i].place.number);
        if (convention->params[i].place.is == REGISTER || !param->uses)
            continue;
        if (param->kind == F128)
            receive_by_reference(b, param, word);
        else
            load_result(b, param, within_word(word, param->kind));
    }
}

static struct place copy_byval(backend *b, const struct argument *argument, const struct value *pointer)
{
    uint32_t align = argument->param.align ? argument->param.align : 1;
    struct place address = at_memory(R15, argument->copy);
    move(b, at_register(R1), at_address(R15, argument->copy + WORD + align - 1));
    align_down(b, R1, align);
    move(b, address, at_register(R1));
    load_into(b, R14, pointer);
    copy_memory(b, argument->param.size);
    return address;
}

/* What the callee gets for a value: the value itself, or the address of a copy that this makes. */
static struct value passed_form(backend *b, const struct argument *argument, const struct value *value)
{
    if (argument->param.flags & LGL_PARAM_BYVAL)
        return (struct value){.kind = I64, .place = copy_byval(b, argument, value)};
    if (value->kind != F128)
        return *value;
    copy_value(b, at_memory(R15, argument->copy), value);
    return (struct value){.kind = I64, .place = at_address(R15, argument->copy)};
}

static void pass_on_stack(backend *b, const struct argument *argument, const struct value *value)
{
    unsigned r = operand_register(b, value, first_scratch(value->kind));
    if (value->kind == I32) {
        extend(b, argument, R0, r);
        store_memory(b, R0, I64, argument->place);
    } else {
        store_memory(b, r, value->kind, within_word(argument->place, value->kind));
    }
}

/* Returns the callee as a branch names it, or NULL if its address is in r1. */
static const char *pass_arguments(backend *b, const struct node *call, struct place results_address)
{
    const struct convention *convention = call->convention;
    struct move moves[MOST_REGISTER_MOVES];
    struct move *end = moves;
    for (size_t i = 0; i < convention->param_count; i++) {
        const struct argument *argument = &convention->params[i];
        struct value passed = passed_form(b, argument, call->in[i + 1]);
        if (argument->place.is == REGISTER)
            end = add_moves(end, argument->place, &passed);
        else
            pass_on_stack(b, argument, &passed);
    }
    struct place callee = call->in[0]->place;
    if (convention->has_results_in_memory)
        *end++ = (struct move){.to = at_register(R2), .from = results_address};
    if (!callee.symbol)
        end = add_moves(end, at_register(R1), call->in[0]);
    move_all(b, moves, (size_t)(end - moves));
    extend_registers(b, convention->params, convention->param_count);
    return callee.is == GOT_SYMBOL ? format_string(b, "%s@PLT", callee.symbol) : callee.symbol;
}

static void receive_results(backend *b, const struct node *call)
{
    const struct convention *convention = call->convention;
    struct move moves[MOST_REGISTER_MOVES];
    size_t count = 0;
    for (size_t i = 0; i < convention->result_count; i++) {
        struct place place = convention->results[i].place;
        if (place.is == REGISTER)
            moves[count++] = (struct move){.to = call->out[i].place, .from = place};
        else if (call->out[i].uses)
            load_result(b, &call->out[i], at_memory(R15, convention->arguments_end + place.number));
    }
    move_all(b, moves, count);
}

void emit_call(backend *b, const struct node *node)
{
    const char *callee = pass_arguments(b, node, at_address(R15, node->convention->arguments_end));
    if (callee)
        put(b, "brasl\t%%r14,%s", callee);
    else
        put_rr(b, "basr", R14, R1);
    receive_results(b, node);
}

/* This frame is gone by then, and r6 belongs to the caller. */
static bool can_jump_with(const struct argument *argument)
{
    return argument->place.is == REGISTER && argument->place.base != R6 && argument->kind != F128 &&
           !(argument->param.flags & LGL_PARAM_BYVAL);
}

void emit_tail_call(backend *b, const struct node *node)
{
    bool can_jump = !lgl_signature_is_variadic(b->context, lgl_function_signature(b->f.graph));
    for (size_t i = 0; i < node->convention->param_count; i++)
        can_jump &= can_jump_with(&node->convention->params[i]);
    if (!can_jump)
        give_up(b, LGL_ERROR_UNSUPPORTED, "the s390x backend cannot emit a tail call with arguments in r6 or memory");
    if (node->convention->has_results_in_memory != b->f.convention->has_results_in_memory)
        give_up(b, LGL_ERROR_UNSUPPORTED,
                "the s390x backend cannot emit a tail call whose results are not the caller's");
    const char *callee = pass_arguments(b, node, at_memory(b->f.frame.base, b->f.frame.results_address));
    emit_epilogue(b, callee ? format_string(b, "jg\t%s", callee) : "br\t%r1");
}

static void return_in_memory(backend *b, const struct node *node)
{
    move(b, at_register(R1), at_memory(b->f.frame.base, b->f.frame.results_address));
    for (size_t i = 0; i < node->operation->operand_count; i++) {
        const struct value *value = node->in[i];
        unsigned r = operand_register(b, value, first_scratch(value->kind));
        store_memory(b, r, value->kind, at_memory(R1, b->f.convention->results[i].place.number));
    }
}

static void return_in_registers(backend *b, const struct node *node)
{
    const struct convention *convention = b->f.convention;
    struct move moves[MOST_REGISTER_MOVES];
    for (size_t i = 0; i < convention->result_count; i++)
        add_moves(&moves[i], convention->results[i].place, node->in[i]);
    move_all(b, moves, convention->result_count);
    extend_registers(b, convention->results, convention->result_count);
}

void emit_ret(backend *b, const struct node *node)
{
    (b->f.convention->has_results_in_memory ? return_in_memory : return_in_registers)(b, node);
    emit_epilogue(b, "br\t%r14");
}

void emit_va_start(backend *b, const struct node *node)
{
    const struct convention *convention = b->f.convention;
    const struct frame *frame = &b->f.frame;
    unsigned list = operand_register(b, node->in[0], R1);
    move(b, at_memory(list, VA_GENERALS), at_constant(convention->general_count));
    move(b, at_memory(list, VA_FLOATS), at_constant(convention->float_count));
    move(b, at_memory(list, VA_STACK), at_address(frame->base, frame->size + convention->arguments_end));
    move(b, at_memory(list, VA_SAVE_AREA), at_address(frame->base, frame->size));
}

/* Leaves the argument's address in r14. A saved float register has an F32 at its left, unlike all other words. */
static void find_next_argument(backend *b, unsigned list, enum kind kind)
{
    bool is_in_float_register = kind == F32 || kind == F64;
    struct place count = at_memory(list, is_in_float_register ? VA_FLOATS : VA_GENERALS);
    struct place first = is_in_float_register ? at_memory(R14, SAVED_FLOAT_ARGUMENTS)
                                              : within_word(at_memory(R14, (int64_t)WORD * R2), kind);
    const char *on_stack = new_label(b);
    const char *found = new_label(b);
    put_rx(b, "lg", R14, count);
    put_ri(b, "cghi", R14, is_in_float_register ? FLOAT_ARGUMENTS : GENERAL_ARGUMENTS);
    jump_if(b, IF_EQUAL | IF_GREATER, on_stack);
    move(b, count, at_address(R14, 1));
    put(b, "sllg\t%%r14,%%r14,3");
    put_rx(b, "ag", R14, at_memory(list, VA_SAVE_AREA));
    put_rx(b, "la", R14, first);
    jump_if(b, ALWAYS, found);
    put_label(b, on_stack);
    put_rx(b, "lg", R14, at_memory(list, VA_STACK));
    move(b, at_memory(list, VA_STACK), at_address(R14, WORD));
    put_rx(b, "la", R14, within_word(at_memory(R14, 0), kind));
    put_label(b, found);
}

void emit_va_arg(backend *b, const struct node *node)
{
    find_next_argument(b, operand_register(b, node->in[0], R1), node->out->kind);
    if (node->out->kind == F128)
        put_rx(b, "lg", R14, at_memory(R14, 0));
    load_result(b, node->out, at_memory(R14, 0));
}
