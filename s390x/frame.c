/* The ELF ABI's side of a function: where arguments and results go, the frame, the prologue and the epilogue. */
#include "s390x/backend.h"

#include <inttypes.h>

static struct argument *arguments_of(backend *b, lgl_signature signature, bool are_results, size_t *count)
{
    size_t (*list)(lgl_context *, lgl_signature, lgl_param *, size_t) =
        are_results ? lgl_signature_results : lgl_signature_params;
    *count = list(b->context, signature, NULL, 0);
    lgl_param *params = NEW(b, lgl_param, *count);
    list(b->context, signature, params, *count);
    struct argument *arguments = NEW(b, struct argument, *count);
    for (size_t i = 0; i < *count; i++)
        arguments[i] = (struct argument){.param = params[i], .kind = kind_of(b, params[i].type)};
    return arguments;
}

/* The ABI returns one value; several follow LLVM's rule. Returns the bytes that they take in memory. */
static uint64_t assign_results(struct convention *convention)
{
    unsigned generals = 0;
    unsigned floats = 0;
    for (size_t i = 0; i < convention->result_count; i++) {
        struct argument *result = &convention->results[i];
        result->place = at_register(is_float(result->kind) ? F0 + 2 * floats++ : R2 + generals++);
        if (result->kind == F128 || generals > GENERAL_RESULTS || floats > FLOAT_ARGUMENTS)
            convention->has_results_in_memory = true;
    }
    uint64_t size = 0;
    for (size_t i = 0; convention->has_results_in_memory && i < convention->result_count; i++) {
        unsigned bytes = size_of(convention->results[i].kind);
        size = round_up(size, bytes < WORD ? bytes : WORD);
        convention->results[i].place = at_memory(R2, (int64_t)size);
        size += bytes;
    }
    return size;
}

/* An F128 goes by reference. */
static struct place next_param_place(struct convention *convention, enum kind kind)
{
    bool is_in_float_register = kind == F32 || kind == F64;
    if (is_in_float_register && convention->float_count < FLOAT_ARGUMENTS)
        return at_register(F0 + 2 * convention->float_count++);
    if (!is_in_float_register && convention->general_count < GENERAL_ARGUMENTS)
        return at_register(R2 + convention->general_count++);
    convention->arguments_end += WORD;
    return at_memory(R15, convention->arguments_end - WORD);
}

/* A byval copy comes after a word for its address, and has room to be aligned. */
static uint64_t copy_size(const struct argument *param)
{
    if (param->param.flags & LGL_PARAM_BYVAL)
        return WORD + round_up((uint64_t)param->param.size + param->param.align, WORD);
    return param->kind == F128 ? size_of(F128) : 0;
}

struct convention *convention_of(backend *b, lgl_signature signature)
{
    struct convention *convention = NEW(b, struct convention, 1);
    convention->params = arguments_of(b, signature, false, &convention->param_count);
    convention->results = arguments_of(b, signature, true, &convention->result_count);
    uint64_t results_size = assign_results(convention);
    convention->general_count = convention->has_results_in_memory;
    convention->arguments_end = SAVE_AREA;
    for (size_t i = 0; i < convention->param_count; i++)
        convention->params[i].place = next_param_place(convention, convention->params[i].kind);
    convention->end = convention->arguments_end + (int64_t)round_up(results_size, WORD);
    for (size_t i = 0; i < convention->param_count; i++) {
        convention->params[i].copy = convention->end;
        convention->end += (int64_t)copy_size(&convention->params[i]);
    }
    return convention;
}

int64_t reserve_frame(backend *b, uint64_t size)
{
    int64_t offset = b->f.frame.size;
    if (size > LARGEST_FRAME || offset + (int64_t)size > LARGEST_FRAME)
        give_up(b, LGL_ERROR_LIMIT, "the frame exceeds the backend's limit of %d bytes", LARGEST_FRAME);
    b->f.frame.size += (int64_t)round_up(size, WORD);
    return offset;
}

/* A function that passes something in r6 keeps no value there. */
static void make_room_for_call(backend *b, struct node *call)
{
    struct frame *frame = &b->f.frame;
    call->convention = convention_of(b, call->operation->detail);
    if (call->convention->end > frame->calls_end)
        frame->calls_end = call->convention->end;
    if (call->convention->general_count == GENERAL_ARGUMENTS)
        frame->registers |= 1U << R6;
}

static void hint_params(backend *b)
{
    const struct convention *convention = b->f.convention;
    for (size_t i = 0; i < convention->param_count; i++)
        if (convention->params[i].place.is == REGISTER)
            b->f.blocks[0].params->out[i].hint = convention->params[i].place.base;
}

void start_frame(backend *b)
{
    struct frame *frame = &b->f.frame;
    *frame = (struct frame){.base = R15, .calls_end = SAVE_AREA};
    b->f.convention = convention_of(b, lgl_function_signature(b->f.graph));
    hint_params(b);
    for (size_t i = 0; i < b->f.step_count; i++) {
        lgl_op op = b->f.steps[i]->operation->op;
        if (op == LGL_OP_CALL || op == LGL_OP_TAIL_CALL)
            make_room_for_call(b, b->f.steps[i]);
        else if (op == LGL_OP_ALLOCA || op == LGL_OP_STACK_RESTORE)
            frame->base = R11;
    }
    frame->registers |= 1U << frame->base | 1U << R14;
    reserve_frame(b, (uint64_t)frame->calls_end);
}

void finish_frame(backend *b)
{
    struct frame *frame = &b->f.frame;
    frame->results_address = reserve_frame(b, b->f.convention->has_results_in_memory ? WORD : 0);
    frame->spills_end = frame->size;
    frame->saved_floats = reserve_frame(b, (uint64_t)WORD * (unsigned)__builtin_popcount(frame->registers >> F8));
    for (size_t i = 0; i < b->f.step_count; i++)
        if (b->f.steps[i]->operation->op == LGL_OP_SLOT)
            b->f.steps[i]->out->place =
                at_address(frame->base, reserve_frame(b, (uint64_t)b->f.steps[i]->in[0]->place.number));
}

/* It and those above it go in the caller's save area, each at eight times its number. */
static unsigned first_saved_register(const struct frame *frame)
{
    return R6 + (unsigned)__builtin_ctz(frame->registers >> R6);
}

static void save_or_restore_floats(backend *b, bool is_saving)
{
    const struct frame *frame = &b->f.frame;
    struct place word = at_memory(frame->base, frame->saved_floats);
    for (unsigned r = F8; r < REGISTER_COUNT; r++) {
        if (!(frame->registers >> r & 1))
            continue;
        put_rx(b, is_saving ? "stdy" : "ldy", r, word);
        if (is_saving)
            put(b, ".cfi_offset\t%s,%" PRId64, register_name(r), word.number - frame->size - SAVE_AREA);
        word.number += WORD;
    }
}

/* va_arg finds them in the caller's save area. */
static void save_argument_registers(backend *b)
{
    put_rs(b, "stmg", R2, R6, at_memory(R15, (int64_t)WORD * R2));
    for (unsigned i = 0; i < FLOAT_ARGUMENTS; i++)
        put_rx(b, "std", F0 + 2 * i, at_memory(R15, SAVED_FLOAT_ARGUMENTS + WORD * i));
}

void emit_prologue(backend *b)
{
    const struct frame *frame = &b->f.frame;
    unsigned first = first_saved_register(frame);
    if (lgl_signature_is_variadic(b->context, lgl_function_signature(b->f.graph)))
        save_argument_registers(b);
    put_rs(b, "stmg", first, R15, at_memory(R15, (int64_t)WORD * first));
    for (unsigned r = first; r <= R15; r++)
        put(b, ".cfi_offset\t%s,%d", register_name(r), (int)(WORD * r) - SAVE_AREA);
    put_ri(b, "agfi", R15, -frame->size);
    put(b, ".cfi_def_cfa_offset\t%" PRId64, frame->size + SAVE_AREA);
    if (frame->base != R15) {
        put_rr(b, "lgr", frame->base, R15);
        put(b, ".cfi_def_cfa_register\t%s", register_name(frame->base));
    }
    save_or_restore_floats(b, true);
    receive_params(b);
}

void emit_epilogue(backend *b, const char *leave)
{
    const struct frame *frame = &b->f.frame;
    unsigned first = first_saved_register(frame);
    save_or_restore_floats(b, false);
    put_rs(b, "lmg", first, R15, at_memory(frame->base, frame->size + (int64_t)WORD * first));
    put(b, ".cfi_remember_state");
    put(b, ".cfi_def_cfa\t%%r15,%d", SAVE_AREA);
    put(b, "%s", leave);
    put(b, ".cfi_restore_state");
}
