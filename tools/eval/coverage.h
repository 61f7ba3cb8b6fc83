/* What the runs have reached, and which inputs each value came from. steer.c chooses the next input by both. */
#ifndef TOOLS_EVAL_COVERAGE_H
#define TOOLS_EVAL_COVERAGE_H

#include "tools/eval/program.h"

/* A site is a place where input enters: a parameter, a load of fresh memory, or an unknown call. Past this many, sites
 * share numbers. */
enum { SITE_COUNT = 256 };
enum { VARIETY_WORDS = 512 };

/* The sites that a value was computed from. It is only a good guess: memory forgets some, and mixes others. */
struct sources {
    uint64_t words[SITE_COUNT / 64];
};

/* What a node has been seen to do. All but the first two are about the lanes of the value that it gives or stores. */
enum sight {
    SEEN_ENTERED = 1 << 0, /* of a terminator: its block ran */
    SEEN_SETTLED = 1 << 1, /* it ran before the original had any choice to make, so no difference could be excused */
    SEEN_ZERO = 1 << 2,
    SEEN_NONZERO = 1 << 3,
    SEEN_NEGATIVE = 1 << 4,
    SEEN_UNEVEN = 1 << 5,
    SEEN_DEFINED = SEEN_ZERO | SEEN_NONZERO
};

struct sighting {
    uint8_t compared; /* on inputs that both forms agreed on */
    uint8_t latest;   /* in this pair of runs alone */
    uint8_t aims;     /* how many inputs were made to get something new from it */
    bool has_site;
    uint8_t site;
    uint8_t runs; /* on that input */
    uint32_t input;
};

struct coverage {
    VECTOR(const struct program *) programs; /* the first of each function; the original comes first */
    VECTOR(struct sighting *) news;          /* those with something in `latest` */
    struct shadow *shadows;                  /* the sources of what memory holds */
    uint32_t input, site_count;
    /* How many different values the original has computed on this input. Masks, clamps and zero factors hide a wrong
     * operation, and they all make this smaller. */
    uint32_t variety;
    uint64_t hashes[VARIETY_WORDS];
};

static inline void add_site(struct sources *sources, unsigned site)
{
    sources->words[site / 64] |= (uint64_t)1 << site % 64;
}

static inline bool has_site(const struct sources *sources, unsigned site)
{
    return sources->words[site / 64] >> site % 64 & 1;
}

static inline void add_sources(struct sources *to, const struct sources *from)
{
    for (size_t i = 0; i < COUNT_OF(to->words); i++)
        to->words[i] |= from->words[i];
}

static inline bool has_sources(const struct sources *sources)
{
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(sources->words); i++)
        any |= sources->words[i];
    return any;
}

static inline unsigned seen(const struct sighting *sighting)
{
    return sighting->compared | sighting->latest;
}

static inline struct sighting *block_sighting(const struct program *program, block_id block)
{
    return &program->sightings[block_at(program->f, block)->terminator];
}

struct coverage *coverage_new(struct machine *m, uint32_t parameter_count);
void coverage_begin_input(struct coverage *coverage);
/* Gives a new program the sightings of its function. */
void cover_program(struct machine *m, struct program *program);
void cover_block(struct machine *m, block_id block);
/* After a step of the original. */
void cover_step(struct machine *m, const struct step *step);
/* Returns the site of a value that is about to be drawn. */
unsigned cover_draw(struct machine *m, const struct drawn *drawn);
struct sources sources_of_operands(const struct step *step, uint32_t count);
/* The value that a step stores or returns, or NULL. */
const struct datum *output_of(const struct step *step);

/* Ends a pair of runs, and returns whether they added anything. Only those that agreed count. */
bool coverage_settle(struct coverage *coverage, bool agreed);
/* Of the original. With `lists_gaps`, what is missing is spelled out. */
struct eval_coverage coverage_report(struct machine *m, bool lists_gaps);

#endif
