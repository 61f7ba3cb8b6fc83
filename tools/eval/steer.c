/* Random inputs seldom get far into a real function: a stride is misaligned, a count is huge, or a tag is not the one
 * that a branch wants. So an input is made from a script, which says how each site draws, and scripts are bred:
 *
 *   - one on which the original is undefined is repaired, by taming the sites that the fault came from;
 *   - one that passed a branch with an unreached side is aimed at it, with the operands of the compares behind it;
 *   - one that showed something new, or took many different values through a block, is kept and varied later.
 *
 * Each site has its own stream of random numbers, so changing one leaves the others' values as they were. */
#include "tools/eval/steer.h"
#include "tools/eval/memory.h"

#include <string.h>

enum {
    MOST_PINS = 16,
    RECENT_COMPARES = 32,
    MOST_REPAIRS = 12,      /* of one script */
    MOST_AIMS = 48,         /* at one node */
    LEAST_PATIENCE = 20000, /* steps */
    SPAN = 48               /* between two pointers that were equal: a whole number of most elements */
};

/* Overrules one lane of one draw. */
struct pin {
    uint32_t site, occurrence, lane;
    uint32_t word_count;
    const uint64_t *words;
};

struct script {
    uint64_t seed;
    uint8_t styles[SITE_COUNT], salts[SITE_COUNT];
    struct pin pins[MOST_PINS];
    uint32_t pin_count;
    struct sources control;   /* what the branches of its run depended on */
    struct sources addresses; /* and its accesses */
};

/* Something that a run came close to. */
struct aim {
    struct sighting *at; /* NULL for none */
    uint32_t rank;       /* the lowest is kept */
    struct sources sources;
    struct pin pin; /* that may bring it about; or with no words */
};

/* For one block of the original: the latest script to go through it with nearly the most variety. */
struct champion {
    struct script *script; /* NULL until there is one */
    uint32_t most_variety, visits;
};

struct steering {
    uint64_t random;
    uint32_t inputs, faults, repairs;
    uint64_t patience; /* most runs that take long never end, so the step budget starts low */
    uint64_t wasted;   /* steps, in runs that met it */
    bool is_satisfied;
    struct script script;
    struct champion *champions; /* by block */
    uint32_t block_count;
    struct sources float_sites;
    VECTOR(struct script) kept;

    /* These are of the latest input. */
    uint32_t draw_counts[SITE_COUNT];
    uint32_t latest_draws[SITE_COUNT]; /* places in the machine's `drawn` */
    const struct step *compares[RECENT_COMPARES];
    uint32_t compare_count;
    struct sources looping; /* what branches depended on, late in the run */
    struct aim aim;
    bool has_faulted, lacks_pointer;
};

static uint32_t pick(struct steering *s, uint32_t limit)
{
    return (uint32_t)(random_next(&s->random) % limit);
}

static bool sometimes(struct steering *s, uint32_t one_in)
{
    return !pick(s, one_in);
}

/* There is at least one. */
static unsigned pick_site(struct steering *s, const struct sources *sources)
{
    unsigned sites[SITE_COUNT] = {0};
    uint32_t count = 0;
    for (unsigned site = 0; site < SITE_COUNT; site++)
        if (has_site(sources, site))
            sites[count++] = site;
    return sites[count ? pick(s, count) : 0];
}

void steer_start(struct machine *m, uint64_t seed, const lgl_function *original)
{
    m->coverage = coverage_new(m, signature_at(m->context, original->symbol->signature)->param_count);
    m->steering = arena_zeroed(m->context, &m->arena, sizeof *m->steering);
    m->steering->champions = arena_zeroed(m->context, &m->arena, sizeof(struct champion) * original->blocks.count);
    m->steering->block_count = original->blocks.count;
    m->steering->random = seed;
    m->steering->patience = LEAST_PATIENCE;
}

/* Drawing by the script */

enum input_style steer_before_draw(struct machine *m, struct drawn *drawn)
{
    struct steering *s = m->steering;
    unsigned site = drawn->site = cover_draw(m, drawn);
    if (drawn->datum.kind == KIND_FLOAT)
        add_site(&s->float_sites, site);
    s->latest_draws[site] = m->drawn.count;
    m->random = hash_mix(hash_mix(m->seed, site << 8 | s->script.salts[site]), ++s->draw_counts[site]);
    return s->script.styles[site];
}

/* No input points into the stack, which the two forms lay out differently. */
static void apply_pin(struct machine *m, const struct pin *pin, const struct datum *datum)
{
    struct lane *lane = &datum->lanes[pin->lane];
    mpz_import(lane->bits, pin->word_count, -1, sizeof *pin->words, 0, 0, pin->words);
    wrap(lane->bits, datum->bits);
    lane->object = datum->kind == KIND_PTR ? object_holding(m, lane) : 0;
    if (datum->kind == KIND_PTR && (!lane->object || lane->object & ON_STACK))
        lane_set(lane, 0);
}

void steer_after_draw(struct machine *m, const struct drawn *drawn)
{
    const struct steering *s = m->steering;
    for (const struct pin *pin = s->script.pins; pin < s->script.pins + s->script.pin_count; pin++)
        if (pin->site == drawn->site && pin->occurrence == s->draw_counts[pin->site] && pin->lane < drawn->datum.count)
            apply_pin(m, pin, &drawn->datum);
}

/* Working back from a compare to an input */

static const struct datum *latest_drawn(const struct machine *m, unsigned site)
{
    return m->steering->draw_counts[site] ? &m->drawn.items[m->steering->latest_draws[site]].datum : NULL;
}

/* A site that drew the very value is the likeliest. */
static unsigned site_behind(struct machine *m, const struct datum *value)
{
    unsigned site = 0;
    for (int tries = 0; tries < 4; tries++) {
        site = pick_site(m->steering, value->sources);
        const struct datum *drawn = latest_drawn(m, site);
        if (drawn && !mpz_cmp(drawn->lanes->bits, value->lanes->bits))
            break;
    }
    return site;
}

/* Moves x as it would have to move for `have` to become `wanted`, were `have` x plus a constant, or some of its bits.
 */
static void move_towards(struct machine *m, mpz_ptr x, const struct datum *have, const struct datum *wanted)
{
    struct steering *s = m->steering;
    mpz_ptr goal = m->z[1];
    bool is_there = !mpz_cmp(have->lanes->bits, wanted->lanes->bits);
    mpz_set(goal, wanted->lanes->bits);
    if (have->kind == KIND_PTR)
        mpz_add_ui(goal, goal, is_there || sometimes(s, 2) ? SPAN : 0);
    else if (have->bits <= 64 || have->kind != KIND_FLOAT)
        (sometimes(s, 2) ? mpz_add_ui : mpz_sub_ui)(goal, goal, is_there || sometimes(s, 2));
    if (have->kind == KIND_FLOAT || sometimes(s, 6)) {
        mpz_set(x, goal);
    } else if (have->kind == KIND_INT && sometimes(s, 4)) {
        mpz_xor(goal, goal, have->lanes->bits);
        mpz_xor(x, x, goal);
    } else {
        mpz_sub(goal, goal, have->lanes->bits);
        mpz_add(x, x, goal);
    }
}

static struct pin pin_towards(struct machine *m, const struct datum *have, const struct datum *wanted)
{
    struct pin pin = {.site = site_behind(m, have)};
    const struct datum *drawn = has_sources(have->sources) ? latest_drawn(m, pin.site) : NULL;
    if (!drawn || ((drawn->kind == KIND_FLOAT || have->kind == KIND_FLOAT) && drawn->scalar != have->scalar))
        return pin;
    pin.occurrence = m->steering->draw_counts[pin.site];
    pin.lane = pick(m->steering, drawn->count);
    mpz_set(m->z[0], drawn->lanes[pin.lane].bits);
    move_towards(m, m->z[0], have, wanted);
    wrap(m->z[0], drawn->bits);
    pin.word_count = (uint32_t)mpz_size(m->z[0]);
    uint64_t *words = arena_allocate(m->context, &m->arena, sizeof *words * (pin.word_count + 1));
    pin.words = mpz_export(words, NULL, -1, sizeof *words, 0, 0, m->z[0]);
    return pin;
}

static struct pin pin_to_flip(struct machine *m, const struct step *compare)
{
    bool moves_second =
        !has_sources(compare->in[0].sources) || (has_sources(compare->in[1].sources) && sometimes(m->steering, 2));
    return pin_towards(m, &compare->in[moves_second], &compare->in[!moves_second]);
}

static bool is_within(const struct sources *part, const struct sources *whole)
{
    for (size_t i = 0; i < COUNT_OF(part->words); i++)
        if (part->words[i] & ~whole->words[i])
            return false;
    return true;
}

/* Flips one of the latest compares that these sources may have come through. */
static struct pin pin_for_sources(struct machine *m, const struct sources *sources)
{
    struct steering *s = m->steering;
    const struct step *found = NULL;
    for (uint32_t age = 1; age <= RECENT_COMPARES && age <= s->compare_count && (!found || sometimes(s, 2)); age++) {
        const struct step *compare = s->compares[(s->compare_count - age) % RECENT_COMPARES];
        if (!sources || is_within(compare->out->sources, sources))
            found = compare;
    }
    return found ? pin_to_flip(m, found) : (struct pin){0};
}

/* Watching for something to aim at */

/* What has been aimed at least comes first. */
static bool takes_aim(struct steering *s, struct sighting *at, const struct sources *sources, uint32_t handicap)
{
    if (at->aims * handicap >= MOST_AIMS || !has_sources(sources))
        return false;
    uint32_t rank = (at->aims + 1U) * handicap * 16 + pick(s, 64);
    if (s->aim.at && s->aim.rank <= rank)
        return false;
    s->aim = (struct aim){.at = at, .rank = rank, .sources = *sources};
    return true;
}

static void watch_branch(struct machine *m, const struct step *step)
{
    struct steering *s = m->steering;
    const struct program *program = m->frame->program;
    const struct block *block = block_at(program->f, node_at(program->f, step->node)->block);
    add_sources(&s->script.control, step->in->sources);
    if (m->steps_left < s->patience / 2)
        add_sources(&s->looping, step->in->sources);
    uint32_t taken = step->op == OP_BR_IF ? !mpz_sgn(step->in->lanes->bits) : UINT32_MAX;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        block_id next = block->successors[i];
        struct sighting *at = block_sighting(program, next);
        if (i == taken || seen(at) || program->blocks[next].steps->op == OP_UNREACHABLE ||
            !takes_aim(s, at, step->in->sources, m->frame->depth ? 4 : 1))
            continue;
        s->aim.pin =
            step->op == OP_SWITCH && i ? pin_towards(m, step->in, &step->in[i]) : pin_for_sources(m, step->in->sources);
    }
}

static void watch_compare(struct machine *m, const struct step *step, struct sighting *at)
{
    struct steering *s = m->steering;
    if (!has_sources(step->out->sources))
        return;
    s->compares[s->compare_count++ % RECENT_COMPARES] = step;
    if ((seen(at) & SEEN_DEFINED) != SEEN_DEFINED && takes_aim(s, at, step->out->sources, 8))
        s->aim.pin = pin_to_flip(m, step);
}

void steer_step(struct machine *m, const struct step *step)
{
    struct sighting *at = &m->frame->program->sightings[step->node];
    cover_step(m, step);
    if (step->op == OP_LOAD || step->op == OP_STORE)
        add_sources(&m->steering->script.addresses, step->in->sources);
    if (step->op == OP_BR_IF || step->op == OP_SWITCH)
        watch_branch(m, step);
    else if (step->op == OP_ICMP || step->op == OP_FCMP)
        watch_compare(m, step, at);
    else if (output_of(step) && !(seen(at) & SEEN_DEFINED))
        takes_aim(m->steering, at, output_of(step)->sources, 1);
}

/* The budget grows if a run that met it had got somewhere new, unless such runs take most of the time already. */
static void run_out(struct machine *m)
{
    struct steering *s = m->steering;
    s->wasted += s->patience;
    if (!s->kept.count || (m->coverage->news.count && !s->is_satisfied && s->wasted < m->total_steps / 2))
        s->patience += s->patience / 2;
    add_sources(&s->aim.sources, &s->looping);
}

/* A fault of an access lies with its address. One with no operand to blame lies with the way that led to it. */
void steer_fault(struct machine *m)
{
    struct steering *s = m->steering;
    const struct step *step = m->step;
    s->has_faulted = true;
    s->aim = (struct aim){0};
    if (m->ending == ENDING_EXHAUSTED)
        run_out(m);
    if (!step)
        return;
    bool is_plain_access = step->op == OP_LOAD || step->op == OP_STORE;
    s->lacks_pointer = step->in_count && step->in->kind == KIND_PTR && !step->in->lanes->object;
    if (!has_sources(&s->aim.sources))
        s->aim.sources = sources_of_operands(step, is_plain_access || s->lacks_pointer ? 1 : step->in_count);
    if (!has_sources(&s->aim.sources) && s->compare_count && m->ending != ENDING_EXHAUSTED)
        s->aim.sources = *s->compares[(s->compare_count - 1) % RECENT_COMPARES]->out->sources;
    if (sometimes(s, 4))
        s->aim.pin = pin_for_sources(m, NULL);
}

/* Breeding scripts */

static void restyle(struct steering *s, unsigned site, enum input_style style)
{
    struct script *script = &s->script;
    script->styles[site] = (uint8_t)style;
    script->salts[site] = (uint8_t)pick(s, 256);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < script->pin_count; i++)
        if (script->pins[i].site != site)
            script->pins[kept++] = script->pins[i];
    script->pin_count = kept;
}

static void add_pin(struct steering *s)
{
    struct script *script = &s->script;
    if (script->pin_count == MOST_PINS)
        restyle(s, script->pins[pick(s, MOST_PINS)].site, STYLE_COUNTS);
    script->pins[script->pin_count++] = s->aim.pin;
}

static enum input_style tame_style(struct steering *s)
{
    static const enum input_style styles[] = {STYLE_COUNTS,  STYLE_COUNTS,  STYLE_WORDS, STYLE_WORDS, STYLE_WORDS,
                                              STYLE_STRIDES, STYLE_STRIDES, STYLE_SMALL, STYLE_ZERO};
    return s->lacks_pointer && sometimes(s, 2) ? STYLE_POINTERS : styles[pick(s, COUNT_OF(styles))];
}

static void repair(struct steering *s)
{
    if (s->aim.pin.words) {
        add_pin(s);
        return;
    }
    enum input_style style = tame_style(s);
    unsigned one = pick_site(s, &s->aim.sources);
    bool tames_all = !sometimes(s, 3);
    for (unsigned site = 0; site < SITE_COUNT; site++)
        if (site == one || (tames_all && has_site(&s->aim.sources, site) && s->script.styles[site] != style &&
                            (s->script.styles[site] < STYLE_STRIDES || sometimes(s, 2))))
            restyle(s, site, style);
}

static void follow_aim(struct steering *s)
{
    s->aim.at->aims++;
    if (s->aim.pin.words && !sometimes(s, 4))
        add_pin(s);
    else if (sometimes(s, 2))
        restyle(s, pick_site(s, &s->aim.sources), pick(s, STYLE_COUNT));
    else
        repair(s);
}

/* One style for all the floats, or for all the integers that are plain data. */
static void restyle_data(struct steering *s, uint32_t site_count)
{
    static const enum input_style styles[] = {STYLE_ORDINARY, STYLE_ORDINARY, STYLE_LOW_BYTES, STYLE_LOW_BYTES,
                                              STYLE_PLAIN,    STYLE_EDGES,    STYLE_STRIDES,   STYLE_WORDS};
    enum input_style style = styles[pick(s, COUNT_OF(styles))];
    bool takes_floats = sometimes(s, 2);
    bool takes_all = !sometimes(s, 3);
    for (unsigned site = 0; site < site_count; site++) {
        bool is_data = !has_site(&s->script.control, site) && !has_site(&s->script.addresses, site);
        bool is_float = has_site(&s->float_sites, site);
        if ((takes_floats ? is_float : is_data && !is_float) && (takes_all || sometimes(s, 2)))
            restyle(s, site, style);
    }
}

/* Of a block that few inputs have gone through. */
static const struct script *rare_champion(struct steering *s)
{
    const struct script *best = s->champions[0].script;
    uint64_t lowest = UINT64_MAX;
    for (const struct champion *c = s->champions; c < s->champions + s->block_count; c++) {
        uint64_t rank = c->script ? (uint64_t)c->visits * (8 + pick(s, 24)) : UINT64_MAX;
        best = rank < lowest ? c->script : best;
        lowest = rank < lowest ? rank : lowest;
    }
    return best;
}

/* Mostly new data on the same path. */
static void vary(struct steering *s, uint32_t site_count)
{
    s->script = sometimes(s, 4) ? s->kept.items[pick(s, s->kept.count)] : *rare_champion(s);
    bool keeps_path = !sometimes(s, 3);
    for (unsigned site = 0; site < site_count; site++)
        if (!keeps_path || !has_site(&s->script.control, site))
            s->script.salts[site] = (uint8_t)pick(s, 256);
    if (!keeps_path && sometimes(s, 2))
        s->script.seed = random_next(&s->random);
    switch (pick(s, 5)) {
    case 0: restyle_data(s, site_count); break;
    case 1: restyle(s, pick_site(s, &s->script.addresses), pick(s, STYLE_COUNT)); break;
    case 2: restyle(s, pick(s, site_count + !site_count), pick(s, STYLE_COUNT)); break;
    case 3: restyle(s, pick_site(s, &s->script.control), STYLE_ORDINARY); break; /* it may be a mask, and not a count */
    default: break;
    }
}

static void start_afresh(struct steering *s, bool is_hard)
{
    static const enum input_style styles[] = {STYLE_EDGES, STYLE_MIXED, STYLE_PLAIN, STYLE_EDGES,
                                              STYLE_MIXED, STYLE_SMALL, STYLE_EDGES, STYLE_MIXED};
    enum input_style style = styles[s->inputs % COUNT_OF(styles)];
    if (is_hard && s->inputs && sometimes(s, 2))
        style = sometimes(s, 3) ? STYLE_COUNTS : sometimes(s, 2) ? STYLE_ORDINARY : STYLE_LOW_BYTES;
    s->script = (struct script){.seed = random_next(&s->random)};
    for (unsigned site = 0; site < SITE_COUNT; site++)
        s->script.styles[site] = (uint8_t)style;
}

/* Where chance alone does well, most inputs are fresh: those are the richest in edge cases. */
static void choose_script(struct steering *s, uint32_t site_count)
{
    bool is_hard = !s->is_satisfied || s->faults > s->inputs / 3;
    bool can_repair = s->has_faulted && (has_sources(&s->aim.sources) || s->aim.pin.words);
    if (can_repair && s->repairs++ < MOST_REPAIRS) {
        repair(s);
        return;
    }
    s->repairs = 0;
    if (s->aim.at && !sometimes(s, 4))
        follow_aim(s);
    else if (s->kept.count && (is_hard ? !sometimes(s, 4) : sometimes(s, 8)))
        vary(s, site_count);
    else
        start_afresh(s, is_hard);
}

uint64_t steer_next_input(struct machine *m, uint64_t most_steps)
{
    struct steering *s = m->steering;
    choose_script(s, m->coverage->site_count < SITE_COUNT ? m->coverage->site_count : SITE_COUNT);
    s->inputs++;
    coverage_begin_input(m->coverage);
    memset(s->draw_counts, 0, sizeof s->draw_counts);
    s->compare_count = 0;
    s->script.control = s->script.addresses = s->looping = (struct sources){0};
    s->aim = (struct aim){0};
    s->has_faulted = s->lacks_pointer = false;
    s->patience = s->patience < most_steps ? s->patience : most_steps;
    machine_begin_input(m, s->script.seed);
    return s->patience;
}

static void challenge_champions(struct machine *m)
{
    struct steering *s = m->steering;
    uint32_t variety = m->coverage->variety;
    for (block_id id = 0; id < s->block_count; id++) {
        struct champion *c = &s->champions[id];
        if (block_sighting(m->coverage->programs.items[0], id)->input != m->coverage->input)
            continue;
        c->visits++;
        c->most_variety = variety > c->most_variety ? variety : c->most_variety;
        c->script = c->script ? c->script : arena_allocate(m->context, &m->arena, sizeof *c->script);
        if (variety >= c->most_variety - c->most_variety / 8)
            *c->script = s->script;
    }
}

void steer_end_input(struct machine *m, bool agreed)
{
    struct steering *s = m->steering;
    s->faults += !agreed;
    if (agreed)
        challenge_champions(m);
    if (!coverage_settle(m->coverage, agreed))
        return;
    ARENA_PUSH(m->context, &m->arena, s->kept, s->script);
    s->is_satisfied = eval_is_covered(coverage_report(m, false));
}

bool steer_is_satisfied(const struct machine *m)
{
    return m->steering->is_satisfied;
}
