/* Vectors that are too short, too long or of an odd length, and floats that no register holds. */
#include "digest.h"

#define VECTOR_OF(lane, count) lane __attribute__((ext_vector_type(count)))

typedef VECTOR_OF(uint8_t, 2) bytes2;
typedef VECTOR_OF(uint8_t, 16) bytes16;
typedef VECTOR_OF(uint16_t, 7) shorts7;
typedef VECTOR_OF(uint32_t, 3) words3;
typedef VECTOR_OF(uint32_t, 4) words4;
typedef VECTOR_OF(uint64_t, 8) longs8;
typedef VECTOR_OF(float, 4) floats4;

#define KERNEL(type, count)                                                                                            \
    OPAQUE void mix_##type(type *out, const type *in, unsigned lane)                                                   \
    {                                                                                                                  \
        type x = in[0];                                                                                                \
        type y = in[1];                                                                                                \
        type sum = (x + y) * x - (x >> (y & 7));                                                                       \
        sum ^= (type)(x < y) & __builtin_elementwise_add_sat(x, y);                                                    \
        sum[lane] = __builtin_reduce_max(x) / (y[lane] | 1);                                                           \
        *out = sum;                                                                                                    \
    }                                                                                                                  \
    static void run_##type(void)                                                                                       \
    {                                                                                                                  \
        for (unsigned i = 0; i < ROUNDS; i++) {                                                                        \
            type in[2] = {0};                                                                                          \
            type out;                                                                                                  \
            for (unsigned k = 0; k < 2 * (count); k++)                                                                 \
                in[k % 2][k / 2] = (__typeof__(out[0]))draw();                                                         \
            mix_##type(&out, in, i % (count));                                                                         \
            for (unsigned k = 0; k < (count); k++)                                                                     \
                absorb(out[k]);                                                                                        \
        }                                                                                                              \
        report(#type);                                                                                                 \
    }

KERNEL(bytes2, 2)
KERNEL(shorts7, 7)
KERNEL(words3, 3)
KERNEL(longs8, 8)

OPAQUE void shade(words4 *pixel)
{
    bytes16 channels = (bytes16)*pixel;
    floats4 colour = __builtin_convertvector(__builtin_shufflevector(channels, channels, 3, 4, 9, 14), floats4);
    colour = __builtin_elementwise_sqrt(colour * colour.wzyx + 0.5F);
    *pixel = __builtin_convertvector(colour, words4) + (words4)colour;
}

OPAQUE long double series(long double x, int count)
{
    long double sum = 0;
    for (int i = 1; i <= count; i++)
        sum = sum < 3 ? sum + x / i : -sum * 0.25L;
    return sum;
}

int main(void)
{
    run_bytes2();
    run_shorts7();
    run_words3();
    run_longs8();
    words4 pixel = {1, 2, 3, 4};
    for (unsigned i = 0; i < ROUNDS; i++) {
        pixel[i % 4] += (uint32_t)draw();
        shade(&pixel);
        absorb(pixel[i % 4]);
    }
    report("shader");
    printf("%La\n", series(1.1L, 40));
    return 0;
}
