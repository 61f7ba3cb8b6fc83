/* `legalize reduce`: delta debugging over the passes.
 *
 * A round cuts each pass's opportunities into pieces, and tries each piece. The next round has twice as many pieces,
 * so a large input shrinks by the bold steps of all passes before any pays for fine ones. A candidate must be smaller
 * than the best so far, which is why it ends. */
#include "tools/reduce/child.h"
#include "tools/reduce/judge.h"
#include "tools/reduce/passes.h"

#include <unistd.h>

/* Compared in this order. */
struct size {
    uint64_t nodes, clutter;
};

struct reduction {
    const struct command *command;
    struct judge judge;
    struct reproducer best;
    struct source best_text;
    enum emit format; /* of the output */
    /* No candidate may fare worse as LLVM IR than the best, if the output is that or only LLVM can check its nodes. */
    enum translation translation;
    struct source best_translation;
    struct size size;
    const struct pass *pass; /* what to try next; NULL for the best as it is */
    struct selection selection;
    unsigned tries;
};

static uint64_t clutter_in(const lgl_function *f)
{
    uint64_t clutter = 0;
    for (value v = 1; v < f->nodes.count; v++) {
        const struct node *node = node_at(f, v);
        if (node->op == OP_FREE)
            continue;
        const struct type *type = type_at(f->context, node->type);
        clutter +=
            (1 + (uint64_t)type->bits) * (1 + type->lanes) + node->operand_count + !!node->flags + is_located(f, node);
    }
    for (block_id id = 0; id < f->blocks.count; id++)
        clutter += block_at(f, id)->successor_count;
    return clutter;
}

static struct size size_of(const lgl_module *module)
{
    struct size size = {0, module->symbols.count};
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        const struct symbol *symbol = symbol_at(module, id);
        size.nodes += symbol->function ? symbol->function->node_count : 0;
        size.clutter += symbol->function ? clutter_in(symbol->function) : !!(symbol->flags & SYMBOL_DEFINED);
        size.clutter += (uint64_t)!!symbol->debug + !!symbol->personality;
    }
    return size;
}

static bool is_smaller(const lgl_module *module, struct size than)
{
    struct size size = size_of(module);
    return size.nodes < than.nodes || (size.nodes == than.nodes && size.clutter < than.clutter);
}

static void write_candidate(const struct reduction *r)
{
    struct text text = {.context = r->command->context};
    reproducer_print(&text, &r->best);
    output_write(text.context, r->judge.candidate, text.bytes.items, text.bytes.count);
}

/* This runs in a child, so it can change the best in place. */
static bool make_candidate(void *user)
{
    struct reduction *r = user;
    if (r->pass) {
        pass_run(r->pass, r->best.module, r->selection);
        if (!is_smaller(r->best.module, r->size))
            return false;
        verify_module(r->best.module);
    }
    write_candidate(r);
    return true;
}

static enum emit format_named(const char *path)
{
    return !path ? EMIT_DAG : has_suffix(path, ".ll") ? EMIT_LLVM : has_suffix(path, ".bc") ? EMIT_BC : EMIT_DAG;
}

static void write_output(const struct reduction *r)
{
    struct source best = r->format == EMIT_DAG ? r->best_text : r->best_translation;
    if (best.bytes)
        output_write(r->command->context, r->command->given[OPTION_OUTPUT], best.bytes, best.size);
}

/* What LLVM IR cannot hold, or does not show, is kept beside it. */
static void write_fallback(struct reduction *r)
{
    lgl_context *context = r->command->context;
    const char *output = r->command->given[OPTION_OUTPUT];
    const char *path = r->command->given[OPTION_REPRODUCER];
    const char *complaint;
    path = path ? path : scratch_format(context, "%s.dag", output);
    output_write(context, path, r->best_text.bytes, r->best_text.size);
    if (r->translation == TRANSLATION_VALID)
        fail(context, LGL_ERROR_UNSUPPORTED, "%s: the failure does not show in LLVM IR; it does in %s", output, path);
    write_candidate(r);
    judge_translate(&r->judge, r->format, false, &complaint);
    fail(context, LGL_ERROR_UNSUPPORTED, "%s: the result is in %s instead: %s", output, path, complaint);
}

static void write_best(struct reduction *r)
{
    const char *const *given = r->command->given;
    if (given[OPTION_REPRODUCER])
        output_write(r->command->context, given[OPTION_REPRODUCER], r->best_text.bytes, r->best_text.size);
    if (given[OPTION_OUTPUT] || !given[OPTION_REPRODUCER])
        write_output(r);
    if (r->format != EMIT_DAG && r->translation != TRANSLATION_FAITHFUL)
        write_fallback(r);
}

static bool has_foreign_nodes(const lgl_module *module)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        const lgl_function *f = symbol_at(module, id)->function;
        for (value v = 1; f && v < f->nodes.count; v++)
            if (node_at(f, v)->op == OP_FOREIGN || node_at(f, v)->op == OP_FOREIGN_PURE)
                return true;
    }
    return false;
}

static void replace_source(lgl_context *context, struct source *kept, struct source source)
{
    if (kept->storage)
        owned_free(context, kept->storage);
    *kept = source;
}

static bool survives_translation(struct reduction *r, const lgl_module *module)
{
    const char *complaint;
    bool is_output = r->format != EMIT_DAG;
    if (!is_output && !has_foreign_nodes(module))
        return true;
    enum translation translation = judge_translate(&r->judge, is_output ? r->format : EMIT_BC, is_output, &complaint);
    if (translation < r->translation)
        return false;
    r->translation = translation;
    if (is_output && translation != TRANSLATION_INVALID)
        replace_source(r->command->context, &r->best_translation,
                       source_read(r->command->context, r->judge.translated));
    return true;
}

/* What a pass made must still be smaller once it is read back, or the same pass could succeed for ever. */
static bool adopt_candidate(struct reduction *r)
{
    lgl_context *context = r->command->context;
    struct source text = source_read(context, r->judge.candidate);
    struct reproducer parsed = r->best;
    reproducer_parse(context, text.name, text.bytes, text.size, &parsed);
    target_free(parsed.options.target);
    bool is_better = (!r->pass || is_smaller(parsed.module, r->size)) && survives_translation(r, parsed.module);
    module_free(is_better ? r->best.module : parsed.module);
    if (!is_better) {
        owned_free(context, text.storage);
        return false;
    }
    replace_source(context, &r->best_text, text);
    r->best.module = parsed.module;
    r->size = size_of(parsed.module);
    /* An output that can be written again and again always holds the best, whatever becomes of this process. */
    if (output_is_replaceable(r->command->given[OPTION_OUTPUT]))
        write_output(r);
    return true;
}

static bool try_candidate(struct reduction *r, const struct pass *pass, struct selection selection)
{
    lgl_context *context = r->command->context;
    struct arena_mark mark = arena_mark(&context->scratch);
    r->pass = pass;
    r->selection = selection;
    r->tries++;
    bool accepted = judge_accepts(&r->judge, make_candidate, r) && adopt_candidate(r);
    arena_release(context, &context->scratch, mark);
    return accepted;
}

/* On a terminal each line replaces the last. */
static void show_progress(const struct reduction *r, const char *step)
{
    fprintf(stderr, isatty(STDERR_FILENO) ? "%ju nodes after %u tries (%s)\033[K\r" : "%ju nodes after %u tries (%s)\n",
            (uintmax_t)r->size.nodes, r->tries, step);
}

struct round {
    uint32_t pieces;
    bool progressed;
    bool is_finest; /* no piece had more than one opportunity */
};

static uint32_t opportunities(const struct reduction *r, const struct pass *pass, uint32_t variant)
{
    return pass_run(pass, r->best.module, (struct selection){.variant = variant});
}

/* From the last piece to the first, so that a success does not move the pieces still to come. */
static void try_pieces(struct reduction *r, const struct pass *pass, uint32_t variant, struct round *round)
{
    uint32_t end = opportunities(r, pass, variant);
    uint32_t length = (end + round->pieces - 1) / round->pieces;
    bool progressed = false;
    round->is_finest &= length <= 1;
    while (end && !was_interrupted()) {
        uint32_t begin = end > length ? end - length : 0;
        if (try_candidate(r, pass, (struct selection){.begin = begin, .end = end, .variant = variant})) {
            uint32_t left = opportunities(r, pass, variant);
            begin = left < begin ? left : begin;
            progressed = true;
        }
        end = begin;
    }
    if (progressed)
        show_progress(r, pass->name);
    round->progressed |= progressed;
}

/* Most failures do not need it, and a reproducer without it is easier to read and can be edited. */
static void try_without_slot_state(struct reduction *r)
{
    if (!r->best.with_slot_state)
        return;
    r->best.with_slot_state = false;
    r->best.with_slot_state = !try_candidate(r, NULL, (struct selection){0});
}

static struct round run_round(struct reduction *r, uint32_t pieces)
{
    struct round round = {.pieces = pieces, .is_finest = true};
    bool is_stuck = true;
    try_without_slot_state(r);
    for (size_t i = 0; pass_at(i) && (is_stuck || !pass_at(i)->is_polish); i++) {
        for (uint32_t variant = 0; variant < pass_at(i)->variant_count; variant++)
            try_pieces(r, pass_at(i), variant, &round);
        is_stuck &= pass_at(i)->is_polish || !round.progressed;
    }
    return round;
}

static bool keeps_only(struct reduction *r, uint32_t begin, uint32_t end)
{
    static const struct pass isolation = {"functions", isolate_functions, NULL, 1, false};
    if (was_interrupted() || !try_candidate(r, &isolation, (struct selection){.begin = begin, .end = end}))
        return false;
    show_progress(r, isolation.name);
    return true;
}

/* Most failures need one function: the one that the message names, or else one that bisection finds. */
static void find_the_function(struct reduction *r)
{
    uint32_t count = 0, suspect = UINT32_MAX;
    for (symbol_id id = 1; id <= r->best.module->symbols.count; id++) {
        const struct symbol *symbol = symbol_at(r->best.module, id);
        suspect = symbol->function && judge_suspects(&r->judge, symbol->name) ? count : suspect;
        count += symbol->function != NULL;
    }
    if (count > 1 && suspect < count && keeps_only(r, suspect, suspect + 1))
        return;
    while (count > 1) {
        if (keeps_only(r, 0, count / 2))
            count /= 2;
        else if (keeps_only(r, count / 2, count))
            count -= count / 2;
        else
            return;
    }
}

static void shrink(struct reduction *r)
{
    find_the_function(r);
    for (uint32_t pieces = 1; !was_interrupted();) {
        struct round round = run_round(r, pieces);
        if (round.is_finest && !round.progressed)
            return;
        pieces *= round.is_finest ? 1 : 2;
    }
}

enum exit_status reduce_command(const struct command *command)
{
    double start = seconds_now();
    struct source source = source_read(command->context, command->files[0]);
    struct input input = input_read(command, &source);
    catch_interrupts();
    struct reduction r = {command, judge_new(command), reproducer_of(input.module, input.options), .tries = 1};
    r.format = format_named(command->given[OPTION_OUTPUT]);
    r.best.expectation = input.expectation;
    if (input.expectation.words)
        r.best.expectation.words = scratch_format(command->context, "%s", input.expectation.words);
    write_candidate(&r);
    judge_learn(&r.judge, source.name, input.bridge);
    if (judge_keeps_wrong_result(&r.judge) && r.best.expectation.kind == EXPECT_LEGAL)
        r.best.expectation.kind = EXPECT_VERIFIES;
    write_candidate(&r);
    adopt_candidate(&r);

    uintmax_t before = r.size.nodes, after;
    show_progress(&r, "the input");
    shrink(&r);
    write_best(&r);
    after = r.size.nodes;
    double seconds = seconds_now() - start;
    fprintf(stderr, "%s from %ju nodes to %ju, in %u tries and %.1f s\n",
            was_interrupted() ? "interrupted; reduced so far" : "reduced", before, after, r.tries, seconds);
    statistics_write(command, scratch_format(command->context,
                                             "{\n  \"reduce_seconds\": %.3f,\n  \"tries\": %u,\n"
                                             "  \"nodes_before\": %ju,\n  \"nodes_after\": %ju\n}\n",
                                             seconds, r.tries, before, after));
    return EXIT_DONE;
}
