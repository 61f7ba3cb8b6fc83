/* Shaders for mutants.py, with what keeps random inputs out of real ones: pointers behind pointers, strides that must
 * be aligned, counts that must be small, and tests that mask or clamp most values away. */
typedef float floats __attribute__((vector_size(16)));
typedef int ints __attribute__((vector_size(16)));
typedef unsigned words __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(16)));
typedef unsigned short halves __attribute__((vector_size(32)));

enum { LANES = 4, LEVELS = 8, BLEND_OVER = 0x0303, BLEND_ADD = 0x8006 };

struct texture {
    const char *texels;
    int width, height, level;
    int strides[LEVELS];
};

struct state {
    const struct texture *texture;
    const floats *planes;
    char *colors, *depths;
    int color_stride, depth_stride, rows, blend;
};

/* NOLINTBEGIN(misc-use-internal-linkage): the compiler must keep them, as entry points */
void shade(const struct state *state, int x, int y, unsigned coverage);
int transform(const char *vertices, int stride, unsigned count, const floats *matrix, floats *out);
/* NOLINTEND(misc-use-internal-linkage) */

static inline ints pick(ints mask, ints yes, ints no)
{
    return (mask & yes) | (~mask & no);
}

static inline floats saturate(floats x)
{
    floats one = {1, 1, 1, 1};
    return (floats)pick(x < one, (ints)x & (x > 0), (ints)one);
}

static inline words sample(const struct texture *texture, floats u, floats v)
{
    int level = texture->level;
    ints column = __builtin_convertvector(saturate(u) * (float)(texture->width >> level), ints);
    ints row = __builtin_convertvector(saturate(v) * (float)(texture->height >> level), ints);
    ints offset = column * 4 + row * texture->strides[level];
    words texels = {0};
    for (int i = 0; i < LANES; i++)
        texels[i] = *(const unsigned *)(texture->texels + offset[i]);
    return texels;
}

static inline words blend(int mode, words source, words old)
{
    if (mode == BLEND_ADD)
        return (words)__builtin_elementwise_add_sat((bytes)source, (bytes)old);
    if (mode != BLEND_OVER)
        return source;
    halves alpha = __builtin_convertvector((bytes)((source >> 24) * 0x01010101), halves);
    halves mixed = __builtin_convertvector((bytes)source, halves) * alpha +
                   __builtin_convertvector((bytes)old, halves) * (255 - alpha) + 128;
    return (words) __builtin_convertvector((mixed + (mixed >> 8)) >> 8, bytes);
}

void shade(const struct state *state, int x, int y, unsigned coverage)
{
    const floats *planes = state->planes;
    floats xs = (floats){0, 1, 2, 3} + (float)x;
    for (int row = 0; row < state->rows; row++, coverage >>= LANES) {
        ints *depths = (ints *)(state->depths + (long)row * state->depth_stride);
        words *colors = (words *)(state->colors + (long)row * state->color_stride);
        floats at[3];
        for (int i = 0; i < 3; i++)
            at[i] = planes[i][0] + planes[i][1] * xs + planes[i][2] * (float)(y + row);
        ints depth = __builtin_convertvector(saturate(at[0]) * 16777215, ints);
        ints passes = (depth < (*depths & 0xffffff)) & (((words){1, 2, 4, 8} & coverage) != 0);
        if (!__builtin_reduce_or(passes))
            continue;
        *depths = pick(passes, depth | (*depths & ~0xffffff), *depths);
        words color = blend(state->blend, sample(state->texture, at[1], at[2]), *colors);
        *colors = (words)pick(passes, (ints)color, (ints)*colors);
    }
}

int transform(const char *vertices, int stride, unsigned count, const floats *matrix, floats *out)
{
    ints clipped = {0};
    for (unsigned i = 0; i < count; i++) {
        floats in = *(const floats *)(vertices + (long)i * stride);
        floats at = matrix[0] * in[0] + matrix[1] * in[1] + matrix[2] * in[2] + matrix[3];
        clipped |= ((at > at[3]) & (ints){1, 2, 4, 0}) | ((at < -at[3]) & (ints){8, 16, 32, 0});
        out[i] = at / at[3] * matrix[4] + matrix[5];
    }
    return __builtin_reduce_or(clipped);
}
