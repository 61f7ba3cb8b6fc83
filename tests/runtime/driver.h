/* What the programs that run compiled kernels share: finding a kernel, and seeded numbers. */
#ifndef TESTS_RUNTIME_DRIVER_H
#define TESTS_RUNTIME_DRIVER_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

typedef void kernel_function(const void *in, void *out);

/* The script puts a call of this in the routine for long division. */
void count_add_back(void);

static inline kernel_function *kernel_named(const char *operation, const char *from, const char *to)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s_%s", operation, from, to);
    void *address = dlsym(dlopen(NULL, RTLD_NOW), name);
    if (!address) {
        printf("there is no kernel %s\n", name);
        exit(EXIT_FAILURE);
    }
    kernel_function *kernel;
    memcpy((void *)&kernel, (const void *)&address, sizeof kernel);
    return kernel;
}

/* From 0 up to, but not including, the limit. */
static inline long draw(long limit)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (long)((state >> 33) % (uint64_t)limit);
}

/* Noise, or long runs of ones and zeros, which carry and borrow far. */
static inline void draw_bits(mpz_t bits, long count)
{
    long longest = draw(2) ? 2 : 1 + count / (1 + draw(4));
    mpz_set_ui(bits, 0);
    for (long i = 0; i < count;) {
        bool is_one = draw(2);
        for (long end = i + 1 + draw(longest); i < end && i < count; i++)
            if (is_one)
                mpz_setbit(bits, (mp_bitcnt_t)i);
    }
}

#endif
