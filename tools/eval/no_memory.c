#include "tools/eval/no_memory.h"

#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>

void exit_without_memory(void)
{
    (void)fflush(stdout);
    (void)fputs("legalize: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static void *resize_digits(void *block, size_t old_size, size_t new_size)
{
    (void)old_size;
    void *resized = realloc(block, new_size);
    if (!resized)
        exit_without_memory();
    return resized;
}

static void *allocate_digits(size_t size)
{
    return resize_digits(NULL, 0, size);
}

void exit_when_gmp_lacks_memory(void)
{
    mp_set_memory_functions(allocate_digits, resize_digits, NULL);
}
