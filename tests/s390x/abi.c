/* Both sides of the ELF ABI. This file is compiled twice, by GCC and through our backend, with OWN and OTHER naming the
 * two. Each side calls the other's functions, and counts the wrong answers. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifndef OWN
#define OWN ours
#define OTHER gcc
#endif

#define PASTE(side, name) side##_##name
#define NAMED(side, name) PASTE(side, name)
/* Declares both sides' function, and starts this side's definition. */
#define SHARED(result, name, ...)                                                                                      \
    result NAMED(OTHER, name)(__VA_ARGS__);                                                                            \
    result NAMED(OWN, name)(__VA_ARGS__);                                                                              \
    result NAMED(OWN, name)(__VA_ARGS__)
#define THEIR(name) NAMED(OTHER, name)
#define EXPECT(condition) (failures += !(condition) && printf("line %d: %s\n", __LINE__, #condition))

__extension__ typedef unsigned __int128 wide;

struct large {
    long words[40];
};

struct small {
    short x, y;
};

/* NOLINTBEGIN(misc-use-internal-linkage): the other side uses these. */
extern _Thread_local long THEIR(per_thread);
extern const char *const THEIR(words)[];
_Thread_local long NAMED(OWN, per_thread) = 5;
static const char letters[] = "abcdef";
const char *const NAMED(OWN, words)[] = {letters + 1, letters + 4};
static int constructed;

__attribute__((constructor)) static void construct(void)
{
    constructed = puts("constructed") >= 0;
}

/* GCC trusts the caller to have extended each of these to 64 bits. */
SHARED(long, narrow, signed char a, unsigned char b, short c, unsigned short d, int e, unsigned f, int g, signed char h)
{
    return a + 3L * b + 5L * c + 7L * d + 11L * e + 13L * f + 17L * g + 19L * h;
}

SHARED(int, signed_result, long x)
{
    return (int)x;
}

SHARED(unsigned short, unsigned_result, long x)
{
    return (unsigned short)x;
}

SHARED(double, floats, float a, double b, long i, float c, double d, float e, double f, float g)
{
    return a + 2 * b + 4 * c + 8 * d + 16 * e + 32 * f + 64 * g + (double)i;
}

SHARED(wide, by_pointer, wide a, long b, wide c, wide d, wide e, wide f)
{
    a += c;
    return a * (wide)b + d - e + f;
}

SHARED(long double, quads, long double a, double b, long double c, long i, long j, long double d, long double e)
{
    return a * b + c / d - e + (long double)(i - j);
}

SHARED(struct large, structs, struct small small, struct large large)
{
    large.words[39] += small.x - small.y;
    return large;
}

/* Each letter names the type of the next argument. */
SHARED(long double, sum_list, const char *types, va_list list)
{
    long double sum = 0;
    for (; *types; types++)
        sum = 2 * sum + (*types == 'i'   ? (long double)va_arg(list, int)
                         : *types == 'd' ? (long double)va_arg(list, double)
                         : *types == 'w' ? (long double)(long)(va_arg(list, wide) >> 64)
                                         : va_arg(list, long double));
    return sum;
}

SHARED(long double, sum, double first, const char *types, ...)
{
    va_list list;
    va_list copy;
    va_start(list, types);
    va_copy(copy, list);
    long double sum = THEIR(sum_list)(types, list) + NAMED(OWN, sum_list)(types, copy);
    va_end(copy);
    va_end(list);
    return first + sum / 2;
}

SHARED(long, on_the_stack, long count)
{
    _Alignas(64) char aligned[3] = "ab";
    long total = 0;
    for (long round = 1; round <= 3; round++) {
        long numbers[count * round];
        for (long i = 0; i < count * round; i++)
            numbers[i] = THEIR(narrow)(1, 0, 0, 0, 0, 0, 0, (signed char)i);
        for (long i = 0; i < count * round; i++)
            total += numbers[i];
    }
    const char *volatile address = aligned;
    return total + (long)((unsigned long)address % 64) + address[1];
}

/* More values live across a call than there are preserved registers of either kind. */
SHARED(double, pressure, long n, double x)
{
    if (!n)
        return x;
    long a = n * 3, b = n * n, c = n ^ 77, d = n << 9, e = a * b, f = c * d, g = e - f, h = a | d, i = b & c;
    double p = x * 3, q = x + 1, r = x * x, s = p - q, t = q * r, u = s + 7, v = t - 9, w = u * 2, y = v + w, z = y - p;
    double rest = THEIR(pressure)(n - 1, x + 1);
    long k = (long)rest & 7;
    double m = (double)k;
    return (double)((((((((a ^ k) + b) ^ c) + d) ^ e) + f) ^ g) + h - i) +
           ((((((((p + m) - q) + r) - s) + t) - u) + v) - w) + y - z + rest;
}

SHARED(long, call_back, long (*function)(long), long x)
{
    return function(x) + 1;
}

static int check_atomics(void)
{
    int failures = 0;
    _Alignas(8) unsigned char bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    unsigned short halves[2] = {1000, 2000};
    unsigned char expected = 9;
    long word = 7;
    for (unsigned i = 0; i < 4; i++)
        EXPECT(__atomic_fetch_add(&bytes[i], 255, __ATOMIC_SEQ_CST) == i + 1);
    EXPECT(!__atomic_compare_exchange_n(&bytes[5], &expected, 0, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    EXPECT(expected == 6 && !memcmp(bytes, "\0\1\2\3\5\6\7\10", 8));
    EXPECT(__atomic_exchange_n(&halves[1], 65535, __ATOMIC_SEQ_CST) == 2000 && halves[0] == 1000 && halves[1] == 65535);
    EXPECT(__atomic_xor_fetch(&word, -1L, __ATOMIC_SEQ_CST) == -8);
    return failures;
}

SHARED(int, check, void)
{
    int failures = check_atomics();
    wide big = (wide)3 << 64 | ~0UL;
    struct large large = {{[0] = 4, [39] = 10}};
    EXPECT(constructed);
    EXPECT(THEIR(narrow)(-1, 200, -300, 60000, -5, 4000000000U, -7, -8) == 52000418773);
    EXPECT(THEIR(signed_result)(0x1fffffffe) == -2L && THEIR(unsigned_result)(-2) == 65534L);
    EXPECT(THEIR(floats)(1, 2, 1000, 3, 4, 5, 6, 7.5F) == 1801);
    EXPECT(THEIR(by_pointer)(big, 5, 1, big, 2, big) == (big + 1) * 5 + big - 2 + big && big >> 64 == 3);
    EXPECT(THEIR(quads)(1 + 0x1p-100L, 4, 9, 8, 6, 3, 0.5L) == 8.5L + 0x1p-98L);
    EXPECT(THEIR(structs)((struct small){9, 2}, large).words[39] == 17 && large.words[39] == 10);
    EXPECT(THEIR(sum)(0.5, "idwqidididid", -1, 2.0, big, 4.0L, 5, 6.0, 7, 8.0, 9, 10.0, 11, 12.0) == 4082.5);
    EXPECT(THEIR(on_the_stack)(5) == 30 + 19 * (10 + 45 + 105) + 'b');
    EXPECT(THEIR(pressure)(6, 1.5) == NAMED(OWN, pressure)(6, 1.5));
    EXPECT(THEIR(call_back)(NAMED(OWN, on_the_stack), 1) == 6 + 19 * 4 + 'b' + 1);
    EXPECT(THEIR(per_thread) == 5 && NAMED(OWN, per_thread) == 5 && &THEIR(per_thread) != &NAMED(OWN, per_thread));
    EXPECT(!strcmp(THEIR(words)[0], "bcdef") && !strcmp(THEIR(words)[1], "ef"));
    return failures;
}
/* NOLINTEND(misc-use-internal-linkage) */

#ifdef WITH_MAIN
int main(void)
{
    return NAMED(OWN, check)() + THEIR(check)() != 0;
}
#endif
