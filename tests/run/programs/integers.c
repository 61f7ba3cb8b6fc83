/* Integers too narrow and too wide for any register, through arithmetic, memory, branches and calls. */
#include "digest.h"

#define KERNEL(bits)                                                                                                   \
    typedef unsigned _BitInt(bits) u##bits;                                                                            \
    typedef _BitInt(bits) s##bits;                                                                                     \
    OPAQUE u##bits mix##bits(u##bits x, u##bits y, unsigned count)                                                     \
    {                                                                                                                  \
        u##bits sum = (u##bits)((x + y) ^ (x - y) << count);                                                           \
        sum += (u##bits)(x * y) >> count;                                                                              \
        sum -= (u##bits)((s##bits)x >> count);                                                                         \
        if ((s##bits)x < (s##bits)y)                                                                                   \
            sum ^= x / (y | 1);                                                                                        \
        return x > y ? sum : (u##bits)(sum + (u##bits)((s##bits)y % (s##bits)(x >> 1 | 1)));                           \
    }                                                                                                                  \
    static void run##bits(void)                                                                                        \
    {                                                                                                                  \
        for (unsigned i = 0; i < ROUNDS; i++) {                                                                        \
            u##bits x = 0;                                                                                             \
            u##bits y = 0;                                                                                             \
            for (unsigned k = 0; k < (bits); k += 64) {                                                                \
                x |= (u##bits)((u##bits)draw() << k);                                                                  \
                y |= (u##bits)((u##bits)draw() << k);                                                                  \
            }                                                                                                          \
            u##bits result = mix##bits(x, y, (unsigned)(draw() % (bits)));                                             \
            for (unsigned k = 0; k < (bits); k += 64)                                                                  \
                absorb((uint64_t)(result >> k));                                                                       \
        }                                                                                                              \
        report("i" #bits);                                                                                             \
    }

KERNEL(7)
KERNEL(16)
KERNEL(33)
KERNEL(65)
KERNEL(128)

OPAQUE int classify(u128 x)
{
    switch (x) {
    case 0: return 1;
    case UINT64_MAX: return 2;
    case (u128)1 << 64: return 3;
    case ~(u128)0: return 4;
    default: return 5;
    }
}

OPAQUE uint64_t count_bits(uint16_t x, int8_t y)
{
    int8_t product;
    uint64_t overflowed = __builtin_mul_overflow(y, (int8_t)x, &product);
    return overflowed + (uint8_t)product + ((uint64_t)__builtin_clzg(x, 16) << 10) +
           ((uint64_t)__builtin_popcountg(x) << 20) + ((uint64_t)__builtin_bswap16(x) << 30) +
           ((uint64_t)__builtin_rotateleft8((uint8_t)y, (uint8_t)x) << 50);
}

int main(void)
{
    run7();
    run16();
    run33();
    run65();
    run128();
    for (unsigned i = 0; i < ROUNDS; i++) {
        u128 high = draw();
        absorb((uint64_t)classify(high << 64 | draw()));
        uint16_t x = (uint16_t)draw();
        absorb(count_bits(x, (int8_t)draw()));
    }
    report("switch and builtins");
    return 0;
}
