/* Runs compiled kernels that give a quotient and a remainder, and compares them with GMP.
 *
 * The arguments are the operation and the type of a kernel. It prints how often the routine added back. */
#include "tests/runtime/driver.h"

enum { STRIDE = 128, TRIALS = 20000 };

static long add_backs;

void count_add_back(void)
{
    add_backs++;
}

/* Half the dividends are just below a multiple of the divisor, which is what makes an estimate too high. */
static void draw_operands(mpz_t x, mpz_t y, long bits, bool is_signed)
{
    long size = 1 + draw(bits - is_signed);
    draw_bits(y, size);
    mpz_setbit(y, (mp_bitcnt_t)(draw(4) ? size - 1 : 0));
    if (draw(2)) {
        draw_bits(x, 1 + draw(bits - is_signed));
    } else {
        draw_bits(x, bits - is_signed - size);
        mpz_mul(x, x, y);
        mpz_sub_ui(x, x, mpz_sgn(x) && draw(4));
    }
    if (is_signed && draw(2))
        mpz_com(x, x);
    if (is_signed && draw(2))
        mpz_com(y, y);
}

static void write_bits(unsigned char *bytes, const mpz_t x, long bits)
{
    mpz_t wrapped;
    mpz_init(wrapped);
    mpz_fdiv_r_2exp(wrapped, x, (mp_bitcnt_t)bits);
    mpz_export(bytes, NULL, -1, 1, 0, 0, wrapped);
    mpz_clear(wrapped);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    kernel_function *kernel = kernel_named(argv[1], argv[2], argv[2]);
    long bits = strtol(argv[2] + 1, NULL, 10);
    mpz_t x[2];
    mpz_t results[2];
    mpz_inits(x[0], x[1], results[0], results[1], NULL);
    for (int trial = 0; trial < TRIALS; trial++) {
        unsigned char in[2][STRIDE] = {{0}};
        unsigned char out[2][STRIDE] = {{0}};
        unsigned char expected[2][STRIDE] = {{0}};
        draw_operands(x[0], x[1], bits, argv[1][0] == 's');
        mpz_tdiv_qr(results[0], results[1], x[0], x[1]);
        for (int i = 0; i < 2; i++) {
            write_bits(in[i], x[i], bits);
            write_bits(expected[i], results[i], bits);
        }
        kernel(in, out);
        if (memcmp(out, expected, sizeof out) != 0) {
            gmp_fprintf(stderr, "%s %s of %#Zx and %#Zx is wrong\n", argv[1], argv[2], x[0], x[1]);
            return EXIT_FAILURE;
        }
    }
    printf("%ld\n", add_backs);
    return EXIT_SUCCESS;
}
