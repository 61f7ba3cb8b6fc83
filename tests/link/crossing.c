/* Both sides of calls that pass C's types in each position that a convention tells apart. Compile it with -DCALLER or
 * -DCALLEE. The caller prints a line for each type and kind of call. */
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char a, b;
} two_chars;
typedef struct {
    float a, b, c;
} three_floats;
typedef struct {
    long long a, b;
} two_longs;
typedef struct {
    double a;
    long long b;
} double_and_long;
typedef long long long_long;
typedef long double long_double;

#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 int128;
#define WIDE_TYPES(X) X(int128, ((int128)0x0123456789abcdef << 64) + 0x1122334455667788, x == y)
#else
#define WIDE_TYPES(X)
#endif

#if defined __x86_64__ || defined __aarch64__ || defined __VX__
typedef float two_floats __attribute__((vector_size(8)));
#define VECTOR_TYPES(X) X(two_floats, ((two_floats){1.5F, -3}), x[0] == y[0] && x[1] == y[1])
#else
#define VECTOR_TYPES(X)
#endif

#ifdef __x86_64__
#define QUAD_TYPES(X) X(__float128, (__float128)1 / 3, x == y)
#else
#define QUAD_TYPES(X)
#endif

/* On the AVR, clang does not pass structs as GCC does. */
#ifdef __AVR__
#define STRUCT_TYPES(X)
#else
#define STRUCT_TYPES(X)                                                                                                \
    X(two_chars, ((two_chars){1, 2}), x.a == y.a && x.b == y.b)                                                        \
    X(three_floats, ((three_floats){1, 2, 3}), x.a == y.a && x.b == y.b && x.c == y.c)                                 \
    X(two_longs, ((two_longs){-1234567890123, 987654321098}), x.a == y.a && x.b == y.b)                                \
    X(double_and_long, ((double_and_long){0.5, 987654321098}), x.a == y.a && x.b == y.b)
#endif

/* Each has a value, and says whether x equals y. */
#define TYPES(X)                                                                                                       \
    X(long, -19088743L, x == y)                                                                                        \
    X(long_long, -0x0123456789abcdefLL, x == y)                                                                        \
    X(double, -1.625, x == y)                                                                                          \
    X(long_double, 1048577.5L, x == y)                                                                                 \
    STRUCT_TYPES(X) WIDE_TYPES(X) VECTOR_TYPES(X) QUAD_TYPES(X)

#define FLOATS double, double, double, double, double, double, double
#define SOME_FLOATS 1, 2, 3, 4, 5, 6, 7

#define DECLARE(T, VALUE, SAME)                                                                                        \
    int first_##T(T x, int after);                                                                                     \
    int second_##T(int before, T x, int after);                                                                        \
    int sixth_##T(int, int, int, int, int, T x, int after, T again);                                                   \
    int last_##T(int, int, int, int, int, int, int, FLOATS, T x, int after, double also);                              \
    int variadic_##T(int skipped, ...);                                                                                \
    T result_##T(void);                                                                                                \
    static int is_##T(T x)                                                                                             \
    {                                                                                                                  \
        T y = VALUE;                                                                                                   \
        return SAME;                                                                                                   \
    }
TYPES(DECLARE)

#ifdef CALLEE
#define DEFINE(T, VALUE, SAME)                                                                                         \
    int first_##T(T x, int after)                                                                                      \
    {                                                                                                                  \
        return is_##T(x) && after == 77;                                                                               \
    }                                                                                                                  \
    int second_##T(int before, T x, int after)                                                                         \
    {                                                                                                                  \
        return before == 1 && is_##T(x) && after == 77;                                                                \
    }                                                                                                                  \
    int sixth_##T(int a, int b, int c, int d, int e, T x, int after, T again)                                          \
    {                                                                                                                  \
        return a + b + c + d + e == 15 && is_##T(x) && after == 77 && is_##T(again);                                   \
    }                                                                                                                  \
    int last_##T(int a, int b, int c, int d, int e, int f, int g, double h, double i, double j, double k, double l,    \
                 double m, double n, T x, int after, double also)                                                      \
    {                                                                                                                  \
        return a + b + c + d + e + f + g == 28 && h + i + j + k + l + m + n == 28 && is_##T(x) && after == 77 &&       \
               also == 2.5;                                                                                            \
    }                                                                                                                  \
    int variadic_##T(int skipped, ...)                                                                                 \
    {                                                                                                                  \
        va_list list;                                                                                                  \
        va_start(list, skipped);                                                                                       \
        while (skipped--)                                                                                              \
            (void)va_arg(list, int);                                                                                   \
        int is_right = is_##T(va_arg(list, T));                                                                        \
        is_right = is_right && va_arg(list, int) == 77;                                                                \
        va_end(list);                                                                                                  \
        return is_right;                                                                                               \
    }                                                                                                                  \
    T result_##T(void)                                                                                                 \
    {                                                                                                                  \
        return VALUE;                                                                                                  \
    }
TYPES(DEFINE)
#else
static __attribute__((noinline)) void report(const char *call, int is_right)
{
    fputs(call, stdout);
    puts(is_right ? " ok" : " is wrong");
}

#define CALL(T, VALUE, SAME)                                                                                           \
    report(#T " early", first_##T(VALUE, 77) && second_##T(1, VALUE, 77));                                             \
    report(#T " late",                                                                                                 \
           sixth_##T(1, 2, 3, 4, 5, VALUE, 77, VALUE) && last_##T(1, 2, 3, 4, 5, 6, 7, SOME_FLOATS, VALUE, 77, 2.5));  \
    report(#T " variadic", variadic_##T(0, VALUE, 77) && variadic_##T(1, 0, VALUE, 77) &&                              \
                               variadic_##T(4, 0, 0, 0, 0, VALUE, 77) &&                                               \
                               variadic_##T(6, 0, 0, 0, 0, 0, 0, VALUE, 77));                                          \
    report(#T " result", is_##T(result_##T()));

int main(void)
{
    TYPES(CALL)
    return 0;
}
#endif
