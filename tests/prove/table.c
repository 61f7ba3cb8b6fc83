/* Proves the integer and lane rules on toy targets, and prints the table. This is `make prove`.
 *
 *     table [--quick] [--op=NAME] TARGET.td...
 *
 * A cell is one operation on one type for one target. Each of its kernels goes to the solver and, if that cannot say,
 * to the evaluator with every input. `--quick` takes a sample of the cells, and none that takes long to exhaust. */
#include "tests/prove/kernels.h"
#include "tools/command/command.h"
#include "tools/eval/eval.h"
#include "tools/prove/prove.h"
#include "tools/prove/term.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_RESORT_FACTOR = 8 };
enum { MOST_TYPES = 16, MOST_EXHAUSTED_BITS = 20, EFFORT_BEFORE_EXHAUSTING = 2, NAME_COLUMNS = 15 };

/* From best to worst. A cell has the worst of its kernels'. */
enum mark { MARK_NONE, MARK_PROVED, MARK_EXHAUSTED, MARK_UNSETTLED, MARK_WRONG, MARK_COUNT };

static const char mark_letters[] = ".PE?X";

enum { QUICK_SAMPLE = 36, QUICK_NARROW_BITS = 5, NARROW_BITS = 9 };

struct toy {
    lgl_target *target;
    terms *terms; /* for the row in hand */
    type_id types[MOST_TYPES];
    uint32_t type_count;
    bool is_for_vectors;
};

struct table {
    lgl_context *context;
    VECTOR(struct toy) toys;
    const char *only_op;
    bool is_quick;
    uint64_t sample_state;
    uint32_t cells[MARK_COUNT], kernels[MARK_COUNT];
    uint32_t scalar_kernels, vector_kernels;
};

static void add_type(struct toy *toy, uint32_t lanes, uint32_t bits)
{
    lgl_context *context = toy->target->context;
    type_id scalar = type_int(context, bits);
    toy->types[toy->type_count++] = lanes ? type_vector(context, scalar, lanes) : scalar;
}

/* A toy with a full vector unit, or with words that hold four bytes, is there for its vectors alone. */
static bool add_vector_types(struct toy *toy)
{
    bool has_unit = toy->target->has[OP_ZEXT_LANES] & MASK_ALWAYS;
    toy->is_for_vectors = has_unit || toy->target->widest == TYPE_I32;
    for (uint32_t lanes = 4 - has_unit; toy->is_for_vectors && lanes <= 4U + has_unit; lanes++)
        add_type(toy, lanes, 8);
    if (has_unit)
        add_type(toy, 3, 32);
    return toy->is_for_vectors;
}

/* One for each way in which a type can reach the target's registers. */
static struct toy toy_of(lgl_target *target)
{
    struct toy toy = {.target = target};
    target->known_ops = OP_COUNT;
    target->finished = false;
    target_finish(target);
    if (add_vector_types(&toy))
        return toy;
    uint32_t limb = type_at(target->context, target->widest)->bits;
    uint32_t widths[] = {1, 5, 8, limb + 1, 2 * limb, 3 * limb - 5};
    /* Preferring size makes loops, which only the evaluator can settle. */
    for (size_t i = 0; i < COUNT_OF(widths) && (!target->prefers_size || widths[i] <= NARROW_BITS); i++)
        add_type(&toy, 0, widths[i]);
    if (target->prefers_size)
        return toy;
    add_type(&toy, 1, 3);
    add_type(&toy, 2, 3);
    add_type(&toy, 3, 5);
    add_type(&toy, 5, 1);
    add_type(&toy, 2, 2 * limb);
    for (uint32_t i = 0; i < target->legal_count && toy.type_count + 3 <= MOST_TYPES; i++) {
        struct type legal = *type_at(target->context, target->legal[i]);
        for (uint32_t k = 0; legal.lanes && k < 3; k++)
            add_type(&toy, legal.lanes - 1 + k, legal.bits);
    }
    return toy;
}

/* 0 if it takes a pointer, and so all of memory. */
static uint64_t input_bits(const lgl_target *target, const struct signature *signature)
{
    uint64_t bits = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (type_at(target->context, signature->params[i].type)->kind == KIND_PTR)
            return 0;
        bits += target_bits(target, signature->params[i].type);
    }
    return bits;
}

static enum mark settle(lgl_function *original, lgl_function *legalized, const struct toy *toy, const char **why)
{
    lgl_target *target = toy->target;
    uint64_t bits = input_bits(target, signature_at(target->context, original->symbol->signature));
    bool can_exhaust = bits && bits <= MOST_EXHAUSTED_BITS;
    struct proof_options options = {target, can_exhaust ? EFFORT_BEFORE_EXHAUSTING : PROOF_DEFAULT_EFFORT, toy->terms};
    struct proof proof = prove_refinement(original, legalized, &options);
    if (proof.outcome == PROOF_TIMEOUT && !can_exhaust) {
        options.effort *= LAST_RESORT_FACTOR;
        proof = prove_refinement(original, legalized, &options);
    }
    *why = proof.explanation;
    if (proof.outcome == PROOF_PROVED || proof.outcome == PROOF_REFUTED)
        return proof.outcome == PROOF_PROVED ? MARK_PROVED : MARK_WRONG;
    /* The evaluator puts only noise in spare bits, so it cannot overrule a model that depends on them. */
    if (!can_exhaust || (proof.outcome != PROOF_LOOP && proof.outcome != PROOF_TIMEOUT))
        return MARK_UNSETTLED;
    struct eval_verdict verdict =
        eval_compare_all(original, legalized, &(struct eval_options){.target = target}, (uint32_t)bits);
    *why = verdict.explanation;
    return verdict.outcome == EVAL_AGREES    ? MARK_EXHAUSTED
           : verdict.outcome == EVAL_DIFFERS ? MARK_WRONG
                                             : MARK_UNSETTLED;
}

static void complain(const lgl_target *target, const char *kernel, const char *why)
{
    fprintf(stderr, "for %s: %s\n%s\n", target->name, why, kernel);
}

static enum mark try_kernel(const struct toy *toy, const char *kernel)
{
    lgl_target *target = toy->target;
    lgl_context *context = target->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        complain(target, kernel, context->message);
        return MARK_WRONG;
    }
    lgl_module *original = parse_module(context, "kernel", kernel, strlen(kernel), NULL);
    lgl_module *legalized = parse_module(context, "kernel", kernel, strlen(kernel), NULL);
    lgl_options *options = options_new(target);
    legalize_module(legalized, options);
    const char *why;
    enum mark mark =
        settle(module_find(original, "kernel")->function, module_find(legalized, "kernel")->function, toy, &why);
    if (mark >= MARK_UNSETTLED)
        complain(target, kernel, why);
    owned_free(context, &options->owned);
    module_free(legalized);
    module_free(original);
    guard_leave(context, &guard);
    return mark;
}

static enum mark try_cell(struct table *table, const struct toy *toy, enum op op, type_id type)
{
    enum mark worst = MARK_NONE;
    if (table->is_quick && random_next(&table->sample_state) % QUICK_SAMPLE)
        return worst;
    /* Their vectors divide lane by lane, as the other toys' do, and that is the solver's slowest work. */
    if (toy->is_for_vectors &&
        (strstr(op_table[op].name, "div") || strstr(op_table[op].name, "rem") || strstr(op_table[op].name, "_fix")))
        return worst;
    /* Exhausting takes long, so it goes further only for the two styles of carry. */
    bool goes_further = !table->is_quick && toy->target->carry != CARRY_NONE;
    kernel_list kernels = kernels_for(table->context, op, type, table->is_quick ? QUICK_NARROW_BITS : NARROW_BITS,
                                      goes_further ? MOST_EXHAUSTED_BITS : NARROW_BITS);
    for (uint32_t i = 0; i < kernels.count; i++) {
        /* The high halves of lanes' products: with no multiplier, those take a loop, which the solver cannot follow. */
        if (op == OP_TRUNC && strstr(kernels.items[i], " = mul ") &&
            !target_has(toy->target, OP_MUL, toy->target->widest))
            continue;
        enum mark mark = try_kernel(toy, kernels.items[i]);
        table->kernels[mark]++;
        ++*(type_at(table->context, type)->lanes ? &table->vector_kernels : &table->scalar_kernels);
        worst = mark > worst ? mark : worst;
    }
    table->cells[worst]++;
    return worst;
}

static bool has_kernels(const struct table *table, enum op op)
{
    const struct toy *toy = table->toys.items;
    for (uint32_t i = 0; i < toy->type_count; i++)
        if (kernels_for(table->context, op, toy->types[i], NARROW_BITS, 0).count)
            return true;
    if (needs_kernels(op))
        fail(table->context, LGL_ERROR_INVARIANT, "'%s' has no kernel in tests/prove/kernels.c", op_table[op].name);
    return false;
}

static void print_row(struct table *table, enum op op)
{
    struct text row = {.context = table->context};
    text_format(&row, "%-*s", NAME_COLUMNS, op_table[op].name);
    terms *shared = terms_new(table->context);
    for (struct toy *toy = table->toys.items; toy < table->toys.items + table->toys.count; toy++) {
        toy->terms = shared;
        text_add(&row, "  ");
        for (uint32_t i = 0; i < toy->type_count; i++)
            text_append(&row, &mark_letters[try_cell(table, toy, op, toy->types[i])], 1);
    }
    owned_free(table->context, &shared->owned);
    puts(text_string(&row));
    fflush(stdout);
}

static void print_heading(const struct table *table)
{
    struct text names = {.context = table->context};
    puts("P: proved by the solver. E: run on every input. ?: neither. X: wrong. .: not tried.\n"
         "A target's columns are these types:");
    for (const struct toy *toy = table->toys.items; toy < table->toys.items + table->toys.count; toy++) {
        printf("  %-10s", toy->target->name);
        for (uint32_t i = 0; i < toy->type_count; i++)
            printf(" %s", type_name(table->context, toy->types[i]));
        puts("");
        text_format(&names, "  %-*s", (int)toy->type_count, toy->target->name);
    }
    printf("\n%*s%s\n", NAME_COLUMNS, "", text_string(&names));
}

static void print_total(const char *unit, const uint32_t *counts)
{
    printf("%s: %u proved, %u exhausted, %u unsettled, %u wrong\n", unit, counts[MARK_PROVED], counts[MARK_EXHAUSTED],
           counts[MARK_UNSETTLED], counts[MARK_WRONG]);
}

static void read_arguments(struct table *table, char **arguments)
{
    static const char op_option[] = "--op=";
    for (; *arguments; arguments++) {
        if (!strcmp(*arguments, "--quick"))
            table->is_quick = true;
        else if (!strncmp(*arguments, op_option, strlen(op_option)))
            table->only_op = *arguments + strlen(op_option);
        else
            SCRATCH_PUSH(table->context, table->toys, toy_of(target_load(table->context, *arguments)));
    }
    if (!table->toys.count)
        fail(table->context, LGL_ERROR_INVALID, "usage: table [--quick] [--op=NAME] TARGET.td...");
}

static bool print_table(lgl_context *context, char **arguments)
{
    struct table table = {.context = context};
    read_arguments(&table, arguments);
    print_heading(&table);
    for (enum op op = 0; op < OP_COUNT; op++)
        if (has_kernels(&table, op) && (!table.only_op || !strcmp(table.only_op, op_table[op].name)))
            print_row(&table, op);
    puts("");
    print_total("kernels", table.kernels);
    print_total("cells", table.cells);
    printf("tried: %u kernels on scalars, %u on vectors\n", table.scalar_kernels, table.vector_kernels);
    if (!table.only_op && !(table.scalar_kernels && table.vector_kernels))
        return false;
    return table.cells[MARK_PROVED] + table.cells[MARK_EXHAUSTED] && !table.cells[MARK_UNSETTLED] &&
           !table.cells[MARK_WRONG];
}

static bool run(lgl_context *context, char **arguments)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        report_error(context->message);
        return false;
    }
    bool holds = print_table(context, arguments);
    guard_leave(context, &guard);
    return holds;
}

int main(int argc, char **argv)
{
    (void)argc;
    lgl_context *context = lgl_context_new(NULL);
    bool holds = context && run(context, argv + 1);
    lgl_context_free(context);
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
