/* Runs compiled kernels for memcpy, memmove and memset at every small size and overlap, beside the C library's. */
#include "tests/runtime/driver.h"

enum { ROOM = 128, MOST_SIZE = 24, FIXED_SIZE = 8, MIDDLE = 48, BYTE = 0xa5 };

struct operands {
    const void *from;
    uint64_t size;
    unsigned char byte;
};

static bool agrees(const char *operation, kernel_function *kernel, size_t from, size_t size)
{
    _Alignas(16) unsigned char got[ROOM];
    unsigned char expected[ROOM];
    for (size_t i = 0; i < ROOM; i++)
        got[i] = expected[i] = (unsigned char)i;
    if (!strcmp(operation, "memcpy") && from + size > MIDDLE && from < MIDDLE + size)
        return true;
    kernel(&(struct operands){got + from, size, BYTE}, got + MIDDLE);
    if (strcmp(operation, "memset") != 0)
        memmove(expected + MIDDLE, expected + from, size);
    else
        memset(expected + MIDDLE, BYTE, size);
    return !memcmp(got, expected, ROOM);
}

static bool always_agrees(const char *operation, const char *align)
{
    kernel_function *any_size = kernel_named(operation, align, "size");
    kernel_function *fixed_size = kernel_named(operation, align, "8");
    bool all = true;
    for (size_t from = 0; from + MOST_SIZE <= ROOM; from += strtoul(align, NULL, 10)) {
        all &= agrees(operation, fixed_size, from, FIXED_SIZE);
        for (size_t size = 0; size <= MOST_SIZE; size++)
            all &= agrees(operation, any_size, from, size);
    }
    if (!all)
        printf("%s with alignment %s is wrong\n", operation, align);
    return all;
}

int main(void)
{
    static const char *const operations[] = {"memcpy", "memmove", "memset"};
    bool all = true;
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
        all &= always_agrees(operations[i], "1") && always_agrees(operations[i], "4");
    return !all;
}
