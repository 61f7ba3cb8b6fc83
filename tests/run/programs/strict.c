/* Runs the functions of strict.ll, and checks what each gives and raises. */
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { LANES = 3 };

typedef void kernel(uint32_t *out, const float *a, const float *b, int mode);
kernel divide_three, convert_two, compare_three, compare_quads_quietly, divide_in_two_modes;

static const struct trial {
    kernel *run;
    float a[LANES], b[LANES];
    uint32_t out[LANES];
    int raised;
} trials[] = {
    {divide_three, {6, 1, 8}, {3, 2, 8}, {0x40000000, 0x3f000000, 0x3f800000}, 0},
    {divide_three, {6, 1, 8}, {3, 2, 0}, {0x40000000, 0x3f000000, 0x7f800000}, FE_DIVBYZERO},
    {convert_two, {4, 16, -1}, {0}, {0x40000000, 0x40800000}, 0},
    {convert_two, {4, 2}, {0}, {0x40000000, 0x3fb504f3}, FE_INEXACT},
    {compare_three, {1, 2, 3}, {2, 2, 4}, {1, 0, 1}, 0},
    {compare_three, {1, 2, NAN}, {2, 2, 4}, {1, 0, 0}, FE_INVALID},
    {compare_quads_quietly, {NAN}, {1}, {1}, 0},
    {compare_quads_quietly, {2}, {1}, {0}, 0},
    {divide_in_two_modes, {4}, {3}, {0x3faaaaab, 0x3faaaaaa}, FE_INEXACT | FE_OVERFLOW},
};

int main(void)
{
    int wrong = 0;
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        const struct trial *t = &trials[i];
        uint32_t out[LANES] = {0};
        feclearexcept(FE_ALL_EXCEPT);
        t->run(out, t->a, t->b, FE_DOWNWARD);
        int raised = fetestexcept(FE_ALL_EXCEPT);
        if (raised != t->raised || out[0] != t->out[0] || out[1] != t->out[1] || out[2] != t->out[2])
            wrong += printf("trial %zu gave %x %x %x, and raised %x\n", i, out[0], out[1], out[2], raised);
    }
    return wrong != 0;
}
