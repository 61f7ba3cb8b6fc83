/* The runtime routines of libgcc, libm, libatomic and libc, known by their usual names. */
#include "tools/eval/crossing.h"
#include "tools/eval/memory.h"

#include <string.h>

enum { MOST_PARAMS = 6, ROUTINE_COST = 20 };

struct runtime_routine;

typedef void routine_runner(struct machine *m, const struct runtime_routine *routine, struct data in,
                            const struct datum *out);

struct runtime_routine {
    routine_runner *run; /* NULL for a name that is no routine's */
    enum op op;
    int detail; /* what a comparison gives for a NaN, or an `enum rmw` */
    type_id result, params[MOST_PARAMS];
};

static const struct mode {
    const char *letters, *suffix; /* in libgcc and in libm */
    type_id type;
} modes[] = {{"qi", NULL, TYPE_I8},         {"hi", NULL, TYPE_I16},     {"si", NULL, TYPE_I32},
             {"di", NULL, TYPE_I64},        {"ti", NULL, TYPE_I128},    {"hf", NULL, TYPE_HALF},
             {"bf", NULL, TYPE_BFLOAT},     {"sf", "f", TYPE_FLOAT},    {"df", "", TYPE_DOUBLE},
             {"xf", "f64x", TYPE_X86_FP80}, {"tf", "f128", TYPE_FP128}, {"if", "ibm128", TYPE_PPC_FP128}};

/* Running */

/* Where an operation gives poison for sound operands, a routine gives some value. */
static void run_plain(struct machine *m, const struct runtime_routine *routine, struct data in, const struct datum *out)
{
    struct datum result = temporary(m, out->type);
    apply(m, routine->op, 0, in.items, in.count, result);
    apply(m, OP_FREEZE, 0, &result, 1, *out);
    for (uint32_t i = 0; i < in.count; i++)
        if (in.items[i].lanes->state == LANE_POISON)
            out->lanes->state = LANE_POISON;
}

static void run_division(struct machine *m, const struct runtime_routine *routine, struct data in,
                         const struct datum *out)
{
    run_plain(m, routine, in, &out[0]);
    run_plain(m, &(struct runtime_routine){.op = routine->op == OP_UDIV ? OP_UREM : OP_SREM}, in, &out[1]);
}

static bool passes(struct machine *m, enum test test, struct data in, const struct datum *out)
{
    apply(m, OP_FCMP, test, in.items, 2, *out);
    return mpz_sgn(out->lanes->bits);
}

static void run_compare(struct machine *m, const struct runtime_routine *routine, struct data in,
                        const struct datum *out)
{
    long order = 0;
    if (passes(m, TEST_UNORDERED, in, out))
        order = routine->detail ? routine->detail : 1;
    else if (routine->detail)
        order = passes(m, TEST_LESS, in, out) ? -1 : passes(m, TEST_GREATER, in, out);
    mpz_set_si(out->lanes->bits, order);
    wrap(out->lanes->bits, out->bits);
}

static void run_frexp(struct machine *m, const struct runtime_routine *routine, struct data in, const struct datum *out)
{
    struct datum results[2] = {*out, temporary(m, m->target->int_bits)};
    run_float(m, &(struct step){.in = in.items, .out = results, .in_count = 1, .out_count = 2, .op = routine->op});
    store_datum(m, &results[1], in.items[1].lanes, (struct touch){0});
}

static void run_bytes(struct machine *m, const struct runtime_routine *routine, struct data in, const struct datum *out)
{
    perform_access(m, &(struct step){.in = in.items, .in_count = 3, .op = routine->op}, true);
    if (out)
        datum_copy(out, in.items);
}

static union access atomic_access(struct machine *m, const struct runtime_routine *routine, struct data in)
{
    static const enum ordering from_c[] = {ORDERING_MONOTONIC, ORDERING_ACQUIRE, ORDERING_ACQUIRE,
                                           ORDERING_RELEASE,   ORDERING_ACQ_REL, ORDERING_SEQ_CST};
    uint64_t order = decide(m, in.items[in.count - 1 - (routine->op == OP_CMPXCHG)].lanes, "a memory order");
    if (order >= COUNT_OF(from_c))
        stop(m, ENDING_FAULTED, "passes an atomic routine a memory order that does not exist");
    union access access = {.detail = 0};
    access.ordering = from_c[order] & 7U;
    access.rmw = (unsigned)routine->detail & 31;
    return access;
}

/* The address, the operands and the memory order. A compare-exchange has its expected value in memory. */
static void run_atomic(struct machine *m, const struct runtime_routine *routine, struct data in,
                       const struct datum *out)
{
    struct step step = {.in = in.items, .out = out, .op = routine->op, .detail = atomic_access(m, routine, in).detail};
    if (routine->op != OP_CMPXCHG) {
        perform_access(m, &step, true);
        return;
    }
    struct datum operands[3] = {in.items[0], temporary(m, in.items[2].type), in.items[2]};
    struct datum results[2] = {temporary(m, in.items[2].type), *out};
    step.in = operands;
    step.out = results;
    load_datum(m, &operands[1], in.items[1].lanes, (struct touch){0});
    perform_access(m, &step, true);
    if (!mpz_sgn(out->lanes->bits))
        store_datum(m, &results[0], in.items[1].lanes, (struct touch){0});
}

/* The same with the size first, and every value in memory. */
static void run_atomic_of_any_size(struct machine *m, const struct runtime_routine *routine, struct data in,
                                   const struct datum *out)
{
    uint64_t size = decide(m, in.items[0].lanes, "a size");
    if (!size || size > LIMIT_INT_BITS / 8)
        stop(m, ENDING_FAULTED, "passes an atomic routine an impossible size");
    struct datum given = temporary(m, type_int(m->context, size * 8));
    struct datum old = temporary(m, given.type);
    const struct lane *old_place = in.items[in.count - 2].lanes;
    struct data rest = {in.items + 1, in.count - 1};
    rest.items = arena_copy(m->context, &m->context->scratch, rest.items, sizeof *rest.items * rest.count);
    struct datum *operand = &rest.items[routine->op == OP_CMPXCHG ? 2 : 1];
    if (routine->op != OP_LOAD) {
        load_datum(m, &given, operand->lanes, (struct touch){0});
        *operand = given;
    }
    run_atomic(m, routine, rest, out ? out : &old);
    if (routine->op == OP_LOAD || routine->op == OP_ATOMIC_RMW)
        store_datum(m, &old, old_place, (struct touch){0});
}

/* Names */

static bool skip(const char **name, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*name, word, length) != 0)
        return false;
    *name += length;
    return true;
}

/* TYPE_NONE if no mode of that kind is next. */
static type_id read_mode(const char **name, bool is_float)
{
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if ((modes[i].type >= TYPE_HALF) == is_float && skip(name, modes[i].letters))
            return modes[i].type;
    return TYPE_NONE;
}

static struct runtime_routine uniform(const lgl_target *target, enum op op, type_id t)
{
    switch (op_table[op].shape) {
    case SHAPE_FLOAT_UNARY: return (struct runtime_routine){run_plain, op, 0, t, {t}};
    case SHAPE_FLOAT_TERNARY: return (struct runtime_routine){run_plain, op, 0, t, {t, t, t}};
    case SHAPE_FLOAT_SCALE: return (struct runtime_routine){run_plain, op, 0, t, {t, target->int_bits}};
    case SHAPE_FREXP: return (struct runtime_routine){run_frexp, op, 0, t, {t, TYPE_PTR}};
    default: return (struct runtime_routine){run_plain, op, 0, t, {t, t}};
    }
}

/* `rest` is what follows the stem. */
static struct runtime_routine libm_routine(const lgl_target *target, enum op op, const char *rest)
{
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (modes[i].suffix && !strcmp(rest, modes[i].suffix))
            return uniform(target, op, modes[i].type);
    return (struct runtime_routine){0};
}

static struct runtime_routine libgcc_routine(const lgl_target *target, enum op op, const char *rest)
{
    enum shape shape = op_table[op].shape;
    bool converts = shape == SHAPE_INT_TO_FLOAT || shape == SHAPE_FLOAT_TO_INT || shape == SHAPE_FLOAT_TO_FLOAT;
    type_id from = read_mode(&rest, shape != SHAPE_INT_BINARY && shape != SHAPE_INT_TO_FLOAT);
    type_id to = converts ? read_mode(&rest, shape != SHAPE_FLOAT_TO_INT) : from;
    const char *ending = shape == SHAPE_FLOAT_TO_FLOAT || shape == SHAPE_FLOAT_SCALE ? "2" : converts ? "" : "3";
    if (!from || !to || strcmp(rest, ending) != 0)
        return (struct runtime_routine){0};
    return converts ? (struct runtime_routine){run_plain, op, 0, to, {from}} : uniform(target, op, from);
}

static struct runtime_routine routine_for_op(const lgl_target *target, enum op op, const char *name)
{
    const char *stem = op == OP_MINNUM ? "fmin" : op == OP_MAXNUM ? "fmax" : op_table[op].routine_stem;
    type_id second = op == OP_MEMSET ? target->int_bits : TYPE_PTR;
    if (stem && op_table[op].op_class == CLASS_MEMORY && !strcmp(name, stem))
        return (struct runtime_routine){run_bytes, op, 0, TYPE_PTR, {TYPE_PTR, second, target->pointer_bits}};
    bool is_libm = op_is(op, TRAIT_LIBM) || !op_table[op].routine_stem;
    if (!stem || op_table[op].op_class == CLASS_MEMORY || !(is_libm || skip(&name, "__")) || !skip(&name, stem))
        return (struct runtime_routine){0};
    return is_libm ? libm_routine(target, op, name) : libgcc_routine(target, op, name);
}

static struct runtime_routine comparison(const lgl_target *target, const char *name)
{
    static const struct {
        const char *stem;
        int if_unordered;
    } stems[] = {{"__eq", 1}, {"__ne", 1}, {"__lt", 1}, {"__le", 1}, {"__gt", -1}, {"__ge", -1}, {"__unord", 0}};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *rest = name;
        type_id t = skip(&rest, stems[i].stem) ? read_mode(&rest, true) : TYPE_NONE;
        if (t && !strcmp(rest, "2"))
            return (struct runtime_routine){
                run_compare, OP_FCMP, stems[i].if_unordered, target->compare_result_bits, {t, t}};
    }
    return (struct runtime_routine){0};
}

/* One that gives the quotient and the remainder. */
static struct runtime_routine division(const char *name)
{
    bool is_signed = skip(&name, "__divrem");
    type_id t = is_signed || skip(&name, "__udivrem") ? read_mode(&name, false) : TYPE_NONE;
    if (!t || strcmp(name, "3") != 0)
        return (struct runtime_routine){0};
    return (struct runtime_routine){run_division, is_signed ? OP_SDIV : OP_UDIV, 0, t, {t, t}};
}

/* `t` is TYPE_NONE for the routine that takes any size. */
static struct runtime_routine atomic_of(const lgl_target *target, enum op op, enum rmw rmw, type_id t)
{
    type_id order = target->int_bits;
    type_id size = target->pointer_bits;
    type_id p = TYPE_PTR;
    routine_runner *run = t ? run_atomic : run_atomic_of_any_size;
    if (op == OP_CMPXCHG)
        return t ? (struct runtime_routine){run, op, 0, TYPE_I1, {p, p, t, order, order}}
                 : (struct runtime_routine){run, op, 0, TYPE_I1, {size, p, p, p, order, order}};
    if (op == OP_ATOMIC_RMW)
        return t ? (struct runtime_routine){run, op, (int)rmw, t, {p, t, order}}
                 : (struct runtime_routine){run, op, (int)rmw, TYPE_NONE, {size, p, p, p, order}};
    if (!t)
        return (struct runtime_routine){run, op, 0, TYPE_NONE, {size, p, p, order}};
    return op == OP_LOAD ? (struct runtime_routine){run, op, 0, t, {p, order}}
                         : (struct runtime_routine){run, op, 0, TYPE_NONE, {p, t, order}};
}

static struct runtime_routine atomic_routine(const lgl_target *target, const char *name)
{
    static const struct {
        const char *stem;
        enum op op;
        enum rmw rmw;
    } stems[] = {{"load", OP_LOAD, RMW_XCHG},           {"store", OP_STORE, RMW_XCHG},
                 {"exchange", OP_ATOMIC_RMW, RMW_XCHG}, {"compare_exchange", OP_CMPXCHG, RMW_XCHG},
                 {"fetch_add", OP_ATOMIC_RMW, RMW_ADD}, {"fetch_sub", OP_ATOMIC_RMW, RMW_SUB},
                 {"fetch_and", OP_ATOMIC_RMW, RMW_AND}, {"fetch_or", OP_ATOMIC_RMW, RMW_OR},
                 {"fetch_xor", OP_ATOMIC_RMW, RMW_XOR}, {"fetch_nand", OP_ATOMIC_RMW, RMW_NAND}};
    static const char *const sizes[] = {"", "_1", "_2", "_4", "_8", "_16"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *rest = name;
        if (!skip(&rest, "__atomic_") || !skip(&rest, stems[i].stem))
            continue;
        for (uint32_t k = 0; k < COUNT_OF(sizes); k++)
            if (!strcmp(rest, sizes[k]))
                return atomic_of(target, stems[i].op, stems[i].rmw, k ? 4U << k : TYPE_NONE);
    }
    return (struct runtime_routine){0};
}

static struct runtime_routine routine_named(const lgl_target *target, const char *symbol)
{
    const char *name = symbol;
    for (uint32_t i = 0; i < target->routines.count; i++)
        if (!strcmp(target->routines.items[i].symbol, symbol))
            name = target->routines.items[i].name;
    struct runtime_routine routine = comparison(target, name);
    if (!routine.run)
        routine = atomic_routine(target, name);
    if (!routine.run)
        routine = division(name);
    for (enum op op = 0; op < OP_COUNT && !routine.run; op++)
        routine = routine_for_op(target, op, name);
    return routine;
}

static signature_id signature_of(lgl_context *context, const struct runtime_routine *routine, type_id result)
{
    uint32_t count = 0;
    while (count < MOST_PARAMS && routine->params[count])
        count++;
    uint32_t results = routine->run == run_division ? 2 : result != TYPE_NONE;
    return signature_of_types(context, routine->params, count, (type_id[]){result, result}, results);
}

struct eval_routine eval_routine_named(const lgl_target *target, const char *symbol)
{
    struct runtime_routine routine = routine_named(target, symbol);
    return (struct eval_routine){routine.run ? routine.op : OP_COUNT, routine.detail,
                                 signature_of(target->context, &routine, routine.result)};
}

static const struct runtime_routine *routine_at(struct machine *m, object_id id)
{
    struct object *object = object_at(m, id);
    if (object->routine)
        return object->routine;
    struct runtime_routine routine = routine_named(m->target, object->name);
    object->routine = arena_copy(m->context, &m->arena, &routine, sizeof routine);
    return object->routine;
}

/* A caller may ignore what memcpy returns, and take a compare-exchange's truth as any integer. */
static signature_id signature_for(struct machine *m, const struct runtime_routine *routine, struct data results)
{
    type_id result = routine->result;
    if (routine->run == run_bytes && !results.count)
        result = TYPE_NONE;
    if (routine->op == OP_CMPXCHG && results.count == 1 && results.items->type <= TYPE_I128)
        result = results.items->type;
    return signature_of(m->context, routine, result);
}

bool call_routine(struct machine *m, object_id callee, signature_id signature, struct data arguments,
                  struct data results)
{
    const struct runtime_routine *routine = routine_at(m, callee);
    struct crossing crossing;
    if (!routine->run || !find_crossing(m, &crossing, signature_for(m, routine, results), signature))
        return false;
    spend(m, ROUTINE_COST);
    struct data out = temporaries(m, crossing.source->results, crossing.source->result_count);
    routine->run(m, routine, raise_arguments(m, &crossing, arguments), out.count ? out.items : NULL);
    lower_results(m, &crossing, out, arguments, results);
    return true;
}
