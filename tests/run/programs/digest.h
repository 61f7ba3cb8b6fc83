/* What the test programs share: numbers that favour the edges, and a running hash of the results. */
#ifndef TESTS_RUN_PROGRAMS_DIGEST_H
#define TESTS_RUN_PROGRAMS_DIGEST_H

#include <stdint.h>
#include <stdio.h>

/* The optimizer may neither inline such a function nor change its signature. */
#define OPAQUE __attribute__((noinline, used)) static

enum { ROUNDS = 300 };

static uint64_t state = 1;
static uint64_t digest;

OPAQUE uint64_t draw(void)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    switch (state >> 61) {
    case 0: return 0;
    case 1: return UINT64_MAX;
    case 2: return (uint64_t)1 << (state >> 40 & 63);
    default: return state ^ state >> 29;
    }
}

OPAQUE void absorb(uint64_t result)
{
    digest = (digest ^ result) * 0x9e3779b97f4a7c15U;
    digest ^= digest >> 31;
}

OPAQUE void report(const char *what)
{
    printf("%s %016llx\n", what, (unsigned long long)digest);
    digest = 0;
}

#endif
