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

static void write_best(const struct reduction *r)
{
    const char *const *given = r->command->given;
    if (given[OPTION_REPRODUCER])
        output_write(r->command->context, given[OPTION_REPRODUCER], r->best_text.bytes, r->best_text.size);
    if (given[OPTION_OUTPUT] || !given[OPTION_REPRODUCER])
        output_write(r->command->context, given[OPTION_OUTPUT], r->best_text.bytes, r->best_text.size);
}

/* What a pass made must still be smaller once it is read back, or the same pass could succeed for ever. */
static bool adopt_candidate(struct reduction *r)
{
    lgl_context *context = r->command->context;
    struct source text = source_read(context, r->judge.candidate);
    struct reproducer parsed = r->best;
    reproducer_parse(context, text.name, text.bytes, text.size, &parsed);
    target_free(parsed.options.target);
    bool is_better = !r->pass || is_smaller(parsed.module, r->size);
    struct owned *stale_text = is_better ? r->best_text.storage : text.storage;
    if (stale_text)
        owned_free(context, stale_text);
    module_free(is_better ? r->best.module : parsed.module);
    if (!is_better)
        return false;
    r->best_text = text;
    r->best.module = parsed.module;
    r->size = size_of(parsed.module);
    /* An output that can be written again and again always holds the best, whatever becomes of this process. */
    if (output_is_replaceable(r->command->given[OPTION_OUTPUT]))
        output_write(context, r->command->given[OPTION_OUTPUT], text.bytes, text.size);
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

static void shrink(struct reduction *r)
{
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
