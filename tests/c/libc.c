/* What a program does with its data, its stack and libc. The C that is written for it must print the same. */
#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct large {
    long words[5];
};

struct __attribute__((packed)) crooked {
    char tag;
    const char *text;
};

static volatile int three = 3;
static struct crooked crooked = {'c', "unaligned"};
static _Alignas(64) unsigned char aligned[70] = {1, [69] = 2};
static int numbers[] = {5, 3, 9, 1};
static int *last = &numbers[3];
static jmp_buf escape;

static int compare(const void *x, const void *y)
{
    return *(const int *)x - *(const int *)y;
}

static int (*volatile order)(const void *, const void *) = compare;

__attribute__((noinline)) static void say(const char *format, ...)
{
    va_list list, again;
    va_start(list, format);
    va_copy(again, list);
    vprintf(format, list);
    printf("first %d\n", va_arg(again, int));
    va_end(again);
    va_end(list);
}

#ifdef __x86_64__
__attribute__((noinline)) static float sum_of_halves(int count, ...)
{
    va_list list;
    va_start(list, count);
    float sum = 0;
    while (count--)
        sum += (float)va_arg(list, _Float16);
    va_end(list);
    return sum;
}
#endif

/* NOLINTNEXTLINE(misc-use-internal-linkage): a static one would lose its calling convention */
__attribute__((noinline)) struct large reversed(struct large in)
{
    return (struct large){{in.words[4], in.words[3], in.words[2], in.words[1], in.words[0]}};
}

/* A table of these becomes one of relative addresses. */
__attribute__((noinline)) static const char *word_for(int n)
{
    switch (n) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    default: return "many";
    }
}

__attribute__((noinline)) static int interpret(const unsigned char *code)
{
    static const void *const steps[] = {&&stop, &&increment, &&twice};
    int total = 0;
    goto *steps[*code++];
increment:
    total++;
    goto *steps[*code++];
twice:
    total *= 2;
    goto *steps[*code++];
stop:
    return total;
}

__attribute__((noinline)) static long sum_on_the_stack(int rounds)
{
    long total = 0;
    for (int n = 1; n <= rounds; n++) {
        _Alignas(32) volatile int row[n];
        for (int i = 0; i < n; i++)
            row[i] = i;
        total += row[n - 1] + (long)((size_t)row % 32);
    }
    return total;
}

int main(int argc, char **argv)
{
    qsort(numbers, 4, sizeof *numbers, order);
    say("%d %s %.2f %lld %d\n", *last, word_for(three), three / 4.0, -(5LL << 40) >> three, argc + !*argv);
    struct crooked *volatile seen = &crooked;
    unsigned char *volatile start = aligned;
    printf("%s %d %d\n", seen->text, (int)((size_t)start % 64), start[0] + start[69]);
    printf("%ld %d %ld\n", reversed((struct large){{1, 2, three, 4, three * 2L}}).words[0],
           interpret((const unsigned char[]){1, 2, 1, (unsigned char)(three - 1), 0}), sum_on_the_stack(three * 100));
    printf("%.20Lf\n", 1.0L / three);
#ifdef __x86_64__
    printf("%.2f\n", sum_of_halves(2, (_Float16)three, (_Float16)0.25));
    ldiv_t parts = ldiv(100, three);
    printf("%ld %ld %.3f\n", parts.quot, parts.rem, crealf(csqrtf((float)three * I)));
#endif
    if (!setjmp(escape))
        longjmp(escape, 1);
    return 0;
}
