// For debug-info.sh: inlining, templates, members, exceptions, and variables of many illegal types.
typedef short lanes __attribute__((vector_size(32)));

void observe(long);

namespace shapes {
struct base {
    virtual long area() const = 0;
    static constexpr int sides = 4;
};

enum class unit : signed char { inch = -1, metre };

template <typename T, void (*report)(long)> struct box : base {
    T width, height;
    unit measure;
    long area() const override
    {
        T product = width * height;
        bool large = product > 1000;
        report(large);
        T unused = product / 7;
        (void)unused;
        return static_cast<long>(product >> 3) + large;
    }
};

template struct box<__int128, observe>;
template struct box<_BitInt(37), observe>;
} // namespace shapes

static inline unsigned char blend(unsigned char x, unsigned char y)
{
    unsigned char sum = x + y;
    return sum < x ? 255 : sum;
}

struct guard {
    __int128 total;
    ~guard()
    {
        observe(static_cast<long>(total >> 64));
    }
};

long mix(const unsigned char *bytes, int count, lanes *vector, long double scale)
{
    guard sum = {1};
    long scratch[count];
    for (int i = 0; i < count; i++) {
        scratch[i] = blend(bytes[i], bytes[i / 2]);
        sum.total = sum.total * 5 + scratch[i / 3];
        observe(scratch[i]);
    }
    lanes doubled = *vector + *vector;
    long double scaled = scale * count;
    observe(doubled[9]);
    *vector = doubled;
    return static_cast<long>(scaled);
}
