/* Watching the runs: what each node does, and how sources flow through registers and memory. */
#include "tools/eval/coverage.h"
#include "dag/text/format.h"

#include <string.h>

enum { SHADOW_COUNT = 2048, GRANULE = 4, LONGEST_SHADOWED = 256, SITES_OF_A_COPY = 8, MOST_GAPS_LISTED = 20 };

/* The sources of a few bytes. A later granule with the same place in the table pushes it out. */
struct shadow {
    uint64_t granule;
    uint32_t input;
    struct sources sources;
};

struct coverage *coverage_new(struct machine *m, uint32_t parameter_count)
{
    struct coverage *coverage = arena_zeroed(m->context, &m->arena, sizeof *coverage);
    coverage->site_count = parameter_count;
    return coverage;
}

void coverage_begin_input(struct coverage *coverage)
{
    coverage->input++;
    coverage->variety = 0;
    memset(coverage->hashes, 0, sizeof coverage->hashes);
}

void cover_program(struct machine *m, struct program *program)
{
    struct coverage *coverage = m->coverage;
    for (uint32_t i = 0; i < coverage->programs.count && !program->sightings; i++)
        if (coverage->programs.items[i]->f == program->f && coverage->programs.items[i]->side == program->side)
            program->sightings = coverage->programs.items[i]->sightings;
    if (program->sightings)
        return;
    program->sightings = arena_zeroed(m->context, &m->arena, sizeof(struct sighting) * program->f->nodes.count);
    ARENA_PUSH(m->context, &m->arena, coverage->programs, program);
}

/* Sources */

static struct shadow *shadow_at(struct machine *m, uint64_t address)
{
    struct coverage *coverage = m->coverage;
    if (!coverage->shadows)
        coverage->shadows = arena_zeroed(m->context, &m->arena, sizeof(struct shadow) * SHADOW_COUNT);
    uint64_t granule = address / GRANULE;
    struct shadow *shadow = &coverage->shadows[hash_mix(0, granule) % SHADOW_COUNT];
    if (shadow->granule != granule || shadow->input != coverage->input)
        *shadow = (struct shadow){.granule = granule, .input = coverage->input};
    return shadow;
}

#define FOR_EACH_GRANULE(offset, size)                                                                                 \
    for (uint64_t offset = 0; offset < (size) && offset < LONGEST_SHADOWED; offset += GRANULE)

static uint64_t word_of(const struct datum *datum)
{
    return mpz_get_ui(datum->lanes->bits);
}

struct sources sources_of_operands(const struct step *step, uint32_t count)
{
    struct sources sources = {0};
    for (uint32_t i = 0; i < count; i++)
        add_sources(&sources, step->in[i].sources);
    return sources;
}

/* What is read from a constant table comes from its index. */
static struct sources sources_of_load(struct machine *m, const struct step *step)
{
    struct sources sources = {0};
    FOR_EACH_GRANULE(offset, datum_bytes(step->out))
    add_sources(&sources, &shadow_at(m, word_of(step->in) + offset)->sources);
    return has_sources(&sources) ? sources : *step->in->sources;
}

static void shadow_writes(struct machine *m, const struct step *step)
{
    if (step->op == OP_STORE)
        FOR_EACH_GRANULE(offset, datum_bytes(&step->in[1]))
    shadow_at(m, word_of(step->in) + offset)->sources = *step->in[1].sources;
    if (step->op != OP_MEMCPY && step->op != OP_MEMMOVE)
        return;
    FOR_EACH_GRANULE(offset, word_of(&step->in[2]))
    {
        struct sources copied = shadow_at(m, word_of(&step->in[1]) + offset)->sources;
        shadow_at(m, word_of(step->in) + offset)->sources = copied;
    }
}

static struct sighting *sighting_of(const struct machine *m, const struct step *step)
{
    return &m->frame->program->sightings[step->node];
}

static void pass_sources_on(struct machine *m, const struct step *step)
{
    shadow_writes(m, step);
    if (m->step != step) /* it called a function of the module, whose results have their sources */
        return;
    struct sources sources = step->op == OP_LOAD ? sources_of_load(m, step) : (struct sources){0};
    if (step->op != OP_LOAD && !m->has_just_called)
        sources = sources_of_operands(step, step->in_count);
    if (step->op != OP_LOAD && sighting_of(m, step)->has_site)
        add_site(&sources, sighting_of(m, step)->site);
    for (uint32_t i = 0; i < step->out_count; i++)
        *step->out[i].sources = sources;
}

/* The words of a copy have sites of their own, since some may be pointers and others counts. */
unsigned cover_draw(struct machine *m, const struct drawn *drawn)
{
    unsigned site = m->drawn.count;
    if (m->frame) {
        /* A parameter passed by value is copied before the function's first step. Node 0 stands for that. */
        bool has_begun = m->step;
        struct sighting *sighting = &m->frame->program->sightings[has_begun ? m->step->node : 0];
        unsigned count = drawn->object && !(has_begun && m->step->op == OP_LOAD) ? SITES_OF_A_COPY : 1;
        if (!sighting->has_site) {
            sighting->has_site = true;
            sighting->site = (uint8_t)(m->coverage->site_count % SITE_COUNT);
            m->coverage->site_count += count;
        }
        site = sighting->site + (unsigned)(drawn->address / datum_bytes(&drawn->datum) % count);
    }
    site %= SITE_COUNT;
    if (drawn->object)
        FOR_EACH_GRANULE(offset, datum_bytes(&drawn->datum))
    add_site(&shadow_at(m, drawn->address + offset)->sources, site);
    return site;
}

/* Sightings */

static void note(struct machine *m, struct sighting *sighting, unsigned sights)
{
    if (!(sights & ~seen(sighting)))
        return;
    if (!sighting->latest)
        ARENA_PUSH(m->context, &m->arena, m->coverage->news, sighting);
    sighting->latest |= (uint8_t)sights;
}

/* Returns how many runs it has had on this input, up to a limit. */
static unsigned count_run(const struct coverage *coverage, struct sighting *sighting)
{
    if (sighting->input != coverage->input)
        sighting->runs = 0;
    if (sighting->runs < UINT8_MAX)
        sighting->runs++;
    sighting->input = coverage->input;
    return sighting->runs;
}

void cover_block(struct machine *m, block_id block)
{
    struct sighting *sighting = block_sighting(m->frame->program, block);
    note(m, sighting, SEEN_ENTERED);
    count_run(m->coverage, sighting);
}

static unsigned sights_of(const struct datum *datum)
{
    unsigned sights = 0;
    for (const struct lane *lane = datum->lanes; lane < datum->lanes + datum->count; lane++) {
        if (lane->state >= LANE_UNKNOWN)
            continue;
        sights |= mpz_sgn(lane->bits) ? SEEN_NONZERO : SEEN_ZERO;
        sights |= mpz_tstbit(lane->bits, datum->bits - 1) ? SEEN_NEGATIVE : 0;
        sights |= lane > datum->lanes && mpz_cmp(lane->bits, lane[-1].bits) ? SEEN_UNEVEN : 0;
    }
    return sights;
}

/* How many of its lanes have values that this group has not had on this input. */
static uint32_t count_new_values(struct coverage *coverage, const struct datum *datum, uint64_t group)
{
    uint32_t count = 0;
    for (const struct lane *lane = datum->lanes; lane < datum->lanes + datum->count; lane++) {
        uint64_t hash = hash_mix(group, mpz_getlimbn(lane->bits, 0));
        uint64_t *word = &coverage->hashes[hash / 64 % VARIETY_WORDS];
        count += lane->state == LANE_EXACT && !(*word >> hash % 64 & 1);
        *word |= (uint64_t)1 << hash % 64;
    }
    return count;
}

/* Only a node's first few runs count, or a long loop would win. An output counts for more than a step on its way,
 * unless it only puts back what was loaded. */
static void count_variety(struct coverage *coverage, struct sighting *sighting, const struct step *step)
{
    enum { COUNTED_RUNS = 4, OUTPUT_WEIGHT = 16, OUTPUTS = 0 };
    if (count_run(coverage, sighting) > COUNTED_RUNS)
        return;
    if (step->op == OP_LOAD)
        count_new_values(coverage, step->out, OUTPUTS);
    if (output_of(step))
        coverage->variety += OUTPUT_WEIGHT * count_new_values(coverage, output_of(step), OUTPUTS);
    else if (step->out_count)
        coverage->variety += count_new_values(coverage, step->out, step->out->bits);
}

const struct datum *output_of(const struct step *step)
{
    if (step->op == OP_RET)
        return step->in_count ? step->in : NULL;
    bool stores =
        step->op == OP_STORE || step->op == OP_MASKED_STORE || step->op == OP_SCATTER || step->op == OP_COMPRESS_STORE;
    return stores ? &step->in[step->op == OP_STORE ? 1 : 2] : NULL;
}

void cover_step(struct machine *m, const struct step *step)
{
    pass_sources_on(m, step);
    const struct datum *output = output_of(step);
    unsigned sights = output ? sights_of(output) : step->out_count ? sights_of(&step->out[step->out_count - 1]) : 0;
    for (uint32_t i = 1; step->op == OP_RET && i < step->in_count; i++)
        sights |= sights_of(&step->in[i]);
    if (output || step->out_count)
        count_variety(m->coverage, sighting_of(m, step), step);
    note(m, sighting_of(m, step), sights | (output && !m->choice_count ? SEEN_SETTLED : 0));
}

bool coverage_settle(struct coverage *coverage, bool agreed)
{
    bool has_grown = agreed && coverage->news.count;
    while (coverage->news.count) {
        struct sighting *sighting = VECTOR_POP(coverage->news);
        sighting->compared |= agreed ? sighting->latest : 0;
        sighting->latest = 0;
    }
    return has_grown;
}

/* The report */

struct gaps {
    struct text text;
    uint32_t count;
    const char *heading; /* NULL if they are only counted */
};

static void add_gap(struct gaps *gaps, const char *what, lgl_function *f, block_id block)
{
    if (gaps->heading && gaps->count < MOST_GAPS_LISTED)
        text_format(&gaps->text, "%s%s%s", gaps->count ? ", " : gaps->heading, what, describe_block(f, block));
    gaps->count++;
}

static const char *end_gaps(struct gaps *gaps)
{
    if (gaps->heading && gaps->count > MOST_GAPS_LISTED)
        text_format(&gaps->text, ", and %u more", gaps->count - MOST_GAPS_LISTED);
    return gaps->count && gaps->heading ? text_string(&gaps->text) : "";
}

/* Storing or returning `undef` leaves nothing to compare. */
static bool has_output(const lgl_function *f, const struct step *step)
{
    const struct datum *output = output_of(step);
    return output && node_at(f, operand(f, step->node, 1 + (uint32_t)(output - step->in)))->op != OP_UNDEF;
}

struct eval_coverage coverage_report(struct machine *m, bool lists_gaps)
{
    const struct program *program = m->coverage->programs.items[0];
    struct gaps blocks = {{.context = m->context}, .heading = lists_gaps ? "\n  never reached: " : NULL};
    struct gaps outputs = {{.context = m->context}, .heading = lists_gaps ? "\n  never defined: " : NULL};
    struct eval_coverage report = {0};
    for (block_id id = 0; id < program->f->blocks.count; id++) {
        const struct program_block *block = &program->blocks[id];
        if (!block->steps || block->steps->op == OP_UNREACHABLE)
            continue;
        bool is_reached = block_sighting(program, id)->compared;
        report.blocks++;
        report.blocks_reached += is_reached;
        if (!is_reached)
            add_gap(&blocks, "", program->f, id);
        for (const struct step *step = block->steps; step < block->steps + block->step_count; step++) {
            if (!has_output(program->f, step))
                continue;
            bool is_defined = program->sightings[step->node].compared & SEEN_DEFINED;
            report.outputs++;
            report.outputs_defined += is_defined;
            if (is_reached && !is_defined)
                add_gap(&outputs, step->op == OP_RET ? "the result in " : "a store in ", program->f, id);
        }
    }
    if (lists_gaps)
        report.gaps = scratch_format(m->context, "%s%s", end_gaps(&blocks), end_gaps(&outputs));
    return report;
}
