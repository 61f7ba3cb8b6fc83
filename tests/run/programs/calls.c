/* What must survive around the arithmetic: structs, variable arguments, the stack, atomics, jumps and data. */
#include "digest.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>

struct pair {
    int8_t small;
    double real;
};

struct record {
    int16_t items[9];
    const char *name;
};

static const struct record records[] = {{{1, -2, 3}, "first"}, {{[8] = -9}, &"the second"[4]}};
static _Thread_local int16_t local = -7;
static int started;

__attribute__((constructor)) static void start(void)
{
    started = (int)(draw() % 100) + 1;
}

OPAQUE struct pair swap(struct pair p, int8_t step)
{
    return (struct pair){(int8_t)(p.real + step), p.small};
}

OPAQUE struct record shift(struct record r, uint16_t step)
{
    for (unsigned i = 0; i < 9; i++)
        r.items[i] = (int16_t)(r.items[i] * 3 + step + local++);
    return r;
}

OPAQUE int64_t total(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    int64_t sum = 0;
    for (int i = 0; i < count; i++) {
        sum = sum * 3 + va_arg(arguments, int);
        sum += (int64_t)va_arg(arguments, double);
        sum ^= va_arg(arguments, long long);
    }
    va_end(arguments);
    return sum;
}

OPAQUE unsigned on_the_stack(uint8_t count)
{
    volatile uint16_t room[count + 1];
    for (unsigned i = 0; i <= count; i++)
        room[i] = (uint16_t)(i * 257);
    return room[count / 2];
}

OPAQUE uint8_t interpret(const uint8_t *code)
{
    static void *const steps[] = {&&stop, &&increment, &&triple};
    uint8_t x = 100;
    goto *steps[*code++];
increment:
    x++;
    goto *steps[*code++];
triple:
    x *= 3;
    goto *steps[*code++];
stop:
    return x;
}

OPAQUE int16_t finish(int16_t count, int16_t sum)
{
    return (int16_t)(sum - count);
}

OPAQUE int16_t hand_over(int16_t count, int16_t sum)
{
    __attribute__((musttail)) return finish((int16_t)(count * 5), sum);
}

static void update_atomically(void)
{
    static _Atomic uint8_t bytes[4];
    static _Atomic int16_t half;
    static _Atomic uint64_t wide;
    for (unsigned i = 0; i < ROUNDS; i++) {
        int16_t expected = (int16_t)(i % 2 ? atomic_load(&half) : -1);
        absorb(atomic_fetch_add(&bytes[i % 4], (uint8_t)draw()));
        absorb(atomic_compare_exchange_strong(&half, &expected, (int16_t)draw()));
        absorb((uint64_t)expected);
        absorb(atomic_fetch_xor(&wide, draw()));
        atomic_thread_fence(memory_order_seq_cst);
    }
    report("atomics");
}

static int compare(const void *a, const void *b)
{
    return *(const int16_t *)a - *(const int16_t *)b;
}

int main(void)
{
    struct pair p = swap((struct pair){-100, 27.5}, -3);
    struct record r = shift(records[started % 2], 40000);
    qsort(r.items, 9, sizeof *r.items, compare);
    printf("%d %d %g %s %d %d\n", started, p.small, p.real, r.name, r.items[0], r.items[8]);
    printf("%lld\n", (long long)total(3, -1, 2.0, 1LL << 40, 4, -5.0, -6LL, 7, 8.0, 9LL));
    printf("%u %u %d\n", on_the_stack(201), interpret((const uint8_t[]){1, 2, 2, 1, 0}), hand_over(-9000, 5));
    update_atomically();
    return 0;
}
