/* Reading triples, CPUs and features, and the table of departures from the built-in targets. */
#include "tools/driver/systems.h"

#include "targets/model/triples.h"
#include "targets/records/load.h"

#include <stdlib.h>
#include <string.h>

typedef const struct machine_facts facts;

/* Whether a word of the list, which ends in a blank, is the name; or its start, if the word ends in a star. */
static bool is_among_words(const char *name, const char *list)
{
    for (; name && *list; list = strchr(list, ' ') + 1) {
        size_t length = strcspn(list, "* ");
        if (!strncmp(name, list, length) && (list[length] == '*' || !name[length]))
            return true;
    }
    return false;
}

static bool triple_has(facts *f, const char *list)
{
    for (const char *part = f->triple ? strchr(f->triple, '-') : NULL; part; part = strchr(part + 1, '-'))
        for (const char *word = list; *word; word = strchr(word, ' ') + 1)
            if (!strncmp(part + 1, word, strcspn(word, " ")))
                return true;
    return false;
}

/* The last word wins. Turning on any of `implying` turns the feature on, and turning off any of `needed` turns it off.
 */
static bool has_feature(facts *f, const char *implying, const char *needed, bool by_default)
{
    bool is_on = by_default;
    for (const char *entry = f->features; entry && *entry; entry += strcspn(entry, ","), entry += *entry == ',') {
        char name[32] = "";
        size_t length = strcspn(entry, ",");
        if (length && length <= sizeof name)
            memcpy(name, entry + 1, length - 1);
        if (is_among_words(name, *entry == '+' ? implying : needed))
            is_on = *entry == '+';
    }
    return is_on;
}

/* x86. Each level implies those before it, and needs them. */
#define FROM_AVX512 "avx512* avx10* "
#define FROM_AVX2 "avx2 avxvnni* avxifma avxneconvert vaes sm4 sha512 " FROM_AVX512
#define FROM_AVX "avx fma fma4 xop f16c vpclmulqdq sm3 " FROM_AVX2
#define FROM_SSE2 "sse2 sse3 ssse3 sse4* aes pclmul sha gfni kl widekl " FROM_AVX
#define UP_TO_SSE2 "sse sse2 "
#define UP_TO_AVX UP_TO_SSE2 "sse3 ssse3 sse4.1 sse4.2 avx "
#define AVX512_CPUS                                                                                                    \
    "x86-64-v4 knl knm skylake-avx512 skx cascadelake cooperlake cannonlake icelake* tigerlake rocketlake "            \
    "sapphirerapids emeraldrapids graniterapids* diamondrapids novalake znver4 znver5 znver6 "
#define AVX2_CPUS                                                                                                      \
    "x86-64-v3 haswell core-avx2 broadwell skylake alderlake raptorlake meteorlake arrowlake* lunarlake pantherlake "  \
    "wildcatlake gracemont sierraforest grandridge clearwaterforest bdver4 znver* " AVX512_CPUS
#define AVX_CPUS "sandybridge corei7-avx ivybridge core-avx-i btver2 bdver* " AVX2_CPUS
#define POPCNT_CPUS                                                                                                    \
    "x86-64-v2 nehalem corei7 westmere silvermont slm goldmont* tremont amdfam10 barcelona btver1 " AVX_CPUS
#define CPUS_WITHOUT_SSE                                                                                               \
    "generic i386 i486 i586 i686 pentium pentium-mmx pentiumpro pentium2 k6* winchip* c3 geode athlon athlon-tbird "   \
    "lakemont "
#define CPUS_WITH_SSE_ALONE "pentium3* c3-2 athlon-4 athlon-xp athlon-mp "

static bool has_soft_float(facts *f)
{
    return f->uses_soft_float || has_feature(f, "soft-float ", "soft-float ", false);
}

static bool has_avx(facts *f)
{
    return !has_soft_float(f) && has_feature(f, FROM_AVX, UP_TO_AVX, is_among_words(f->cpu, AVX_CPUS));
}

static bool has_avx_alone(facts *f)
{
    return has_avx(f) && !has_feature(f, FROM_AVX2, UP_TO_AVX "avx2 ", is_among_words(f->cpu, AVX2_CPUS));
}

static bool has_avx512(facts *f)
{
    return has_avx(f) && has_feature(f, FROM_AVX512, UP_TO_AVX "avx2 avx512f ", is_among_words(f->cpu, AVX512_CPUS));
}

static bool has_popcnt(facts *f)
{
    return has_feature(f, "popcnt ", "popcnt ", is_among_words(f->cpu, POPCNT_CPUS));
}

static bool lacks_sse2(facts *f)
{
    return has_soft_float(f) || !has_feature(f, FROM_SSE2, UP_TO_SSE2, true);
}

static bool has_sse(facts *f)
{
    return has_feature(f, "sse " FROM_SSE2, "sse ", f->cpu && !is_among_words(f->cpu, CPUS_WITHOUT_SSE));
}

static bool has_sse2(facts *f)
{
    bool by_cpu = f->cpu && !is_among_words(f->cpu, CPUS_WITHOUT_SSE CPUS_WITH_SSE_ALONE);
    return has_feature(f, FROM_SSE2, UP_TO_SSE2, by_cpu);
}

/* The z196 and the z900s are older than their numbers suggest. */
static bool has_z_vectors(facts *f)
{
    bool by_cpu = is_among_words(f->cpu, "z13 z14 z15 z16 z17 z18 arch11 arch12 arch13 arch14 arch15 arch16 ");
    return !has_soft_float(f) && has_feature(f, "vector vector-* ", "vector ", by_cpu);
}

static bool is_windows(facts *f)
{
    return triple_has(f, "windows win32 uefi mingw cygwin ");
}

static bool is_darwin(facts *f)
{
    return triple_has(f, "darwin macos ios tvos watchos xros driverkit macho ");
}

static bool has_no_x87_long_double(facts *f)
{
    return triple_has(f, "android ohos ") || (is_windows(f) && !triple_has(f, "gnu mingw cygwin cygnus "));
}

static bool is_zos(facts *f)
{
    return triple_has(f, "zos ");
}

static bool is_iamcu(facts *f)
{
    return triple_has(f, "elfiamcu ");
}

/* RISC-V. With no ABI named, the features choose it; with neither, the module is taken to be for the built-in one. */
static bool has_riscv_floats(facts *f)
{
    return has_feature(f, "f d q v zfh* zfa zve32f zve64f zve64d ", "f ", false);
}

static char riscv_float_abi(facts *f)
{
    bool is_wide = f->triple && !strncmp(f->triple, "riscv64", strlen("riscv64"));
    if (f->abi && *f->abi)
        return f->abi[strlen(f->abi) - 1];
    if (has_feature(f, "e ", "e ", false))
        return 'e';
    if (has_feature(f, "d q v zve64d ", "f d ", false) ||
        (is_wide && !has_feature(f, "m a c f ", "", false) && has_feature(f, "", "f d ", true)))
        return 'd';
    return has_riscv_floats(f) ? 'f' : 's';
}

static bool has_riscv_float_abi(facts *f)
{
    return strchr("fd", riscv_float_abi(f));
}

static bool has_riscv_double_abi(facts *f)
{
    return riscv_float_abi(f) == 'd';
}

static bool has_riscv_single_abi(facts *f)
{
    return riscv_float_abi(f) == 'f';
}

static bool has_riscv_soft_abi(facts *f)
{
    return !has_riscv_float_abi(f);
}

static bool has_riscv_embedded_abi(facts *f)
{
    return riscv_float_abi(f) == 'e';
}

static bool has_riscv_halves(facts *f)
{
    return has_feature(f, "zfh* zfbfmin ", "f zfhmin ", false);
}

static bool has_riscv_vectors(facts *f)
{
    return has_feature(f, "v zve* ", "zve32x ", false);
}

static bool has_wasm_vectors(facts *f)
{
    return has_feature(f, "simd128 relaxed-simd ", "simd128 ", is_among_words(f->cpu, "bleeding-edge "));
}

static bool has_wasm_multivalue_abi(facts *f)
{
    return is_among_words(f->abi, "experimental-mv ");
}

static bool lacks_neon(facts *f)
{
    return has_soft_float(f) || !has_feature(f, "neon ", "neon fp-armv8 ", true);
}

static bool has_arm_vectors(facts *f)
{
    bool by_cpu = is_among_words(f->cpu, "cortex-a* cortex-x* neoverse* cortex-m52 cortex-m55 cortex-m85 ");
    return has_feature(f, "neon ", "neon fpregs ", by_cpu) || has_feature(f, "mve mve.fp ", "mve ", false);
}

static bool has_arm_soft_abi(facts *f)
{
    return has_soft_float(f) || (!triple_has(f, "eabihf gnueabihf musleabihf ") && !is_windows(f));
}

static bool is_tiny_avr(facts *f)
{
    return has_feature(
        f, "tinyencoding avrtiny ", "",
        is_among_words(f->cpu, "avrtiny attiny4 attiny5 attiny9 attiny10 attiny20 attiny40 attiny102 attiny104 "));
}

static bool is_unknown_system(facts *f)
{
    return (!f->triple || !*f->triple) && f->layout && *f->layout && !layout_summary(f->layout).big_endian;
}

static bool is_any(facts *f)
{
    return f;
}

#define ONLY_INTEGERS_OF_ONE_PART "illegal vector: refuse", "illegal float: refuse", "illegal parts=2..: refuse"

const struct departure departures[] = {
    {NULL, is_unknown_system, "an unknown system, since the module has a data layout but no triple",
     .clauses = {ONLY_INTEGERS_OF_ONE_PART}, .lost_modes = "di ti tf ", .loses_extras = true},

    {"x86-64", has_popcnt, .counts_in_scalars = true},
    {"x86-64", has_avx_alone, .loses_extras = true},
    {"x86-64", has_avx512, "AVX-512, which has vectors of 512 bits",
     .clauses = {"vector-parts parts=2..: refuse", "vector lanes=64.. type=i1: refuse",
                 "vector !type=i1 lanes=5..7 bits=257..512: refuse",
                 "vector !type=i1 lanes=9..63 bits=257..512: refuse"}},
    {"x86-64", lacks_sse2, "a CPU without SSE2, or soft float",
     .clauses = {"illegal vector: refuse", "illegal float: refuse",
                 "argument float-parts: integer-registers=6 stack=8"},
     .lost_modes = "hf tf ", .loses_extras = true},
    {"x86-64", is_windows, "Windows",
     .clauses = {"argument: anywhere", "result type=fp128: refuse",
                 "result float-parts !part=x86_fp80: float-registers=2 spill"},
     .lost_modes = "ti tf "},
    {"x86-64", is_darwin, .lost_modes = "hf tf "},
    {"x86-64", has_no_x87_long_double, .lost_libm = "f64x"},
    {"x86-64", is_any,
     .clauses = {"cc=79 argument: anywhere", "cc=80: anywhere", "cc=92: anywhere", "cc=10..11: anywhere"}},

    {"i686", has_sse, "a CPU with SSE",
     .clauses = {"vector lanes=2..4 type=float: refuse", "vector type=float bits=256..: refuse"}},
    {"i686", has_sse2, "a CPU with SSE2",
     .clauses = {"vector lanes=2: refuse", "vector lanes=3 !type=i1|i8|i16|i64|double: refuse",
                 "vector lanes=4..: refuse", "result type=half|bfloat: refuse"}},
    {"i686", has_avx, "a CPU with AVX", .clauses = {"vector lanes=3 type=i64|double: refuse"}},
    {"i686", is_iamcu, "the Intel MCU", .clauses = {ONLY_INTEGERS_OF_ONE_PART}, .lost_modes = "di tf "},
    {"i686", has_no_x87_long_double, .lost_libm = "f64x"},

    {"s390x", has_soft_float, "soft float", .clauses = {"illegal float: refuse"}},
    {"s390x", is_zos, "z/OS", .clauses = {ONLY_INTEGERS_OF_ONE_PART}, .lost_modes = "ti "},

    {"riscv32", has_riscv_float_abi, "a hard-float ABI", .clauses = {"type=half|bfloat|float: refuse"},
     .lost_modes = "sf "},
    {"riscv32", has_riscv_double_abi, "a hard-float ABI", .clauses = {"type=double: refuse"}, .lost_modes = "df "},
    {"riscv32", has_riscv_floats, "a CPU with floats",
     .clauses = {"vector lanes=3.. type=float: refuse", "vector lanes=2.. type=double: refuse"}},
    {"riscv32", has_riscv_embedded_abi, .clauses = {"argument parts=1..2: anywhere"}},
    {"riscv32", has_riscv_halves, "a CPU with half", .clauses = {"vector type=half|bfloat: refuse"}},
    {"riscv32", has_riscv_vectors, "a CPU with vectors", .clauses = {"vector: refuse"}},
    {"riscv64", has_riscv_soft_abi, "a soft-float ABI",
     .clauses = {"vector float lanes=3..: refuse", "argument float-parts: integer-registers=8 stack=8"}},
    {"riscv64", has_riscv_single_abi, "a single-float ABI",
     .clauses = {"vector type=double lanes=3..: refuse", "argument part=double: integer-registers=8 stack=8"}},
    {"riscv64", has_riscv_embedded_abi, .clauses = {"argument parts=1..2: anywhere"}},
    {"riscv64", has_riscv_halves, "a CPU with half", .clauses = {"vector type=half|bfloat: refuse"}},
    {"riscv64", has_riscv_vectors, "a CPU with vectors", .clauses = {"vector: refuse"}},

    {"wasm32", has_wasm_vectors, "SIMD",
     .clauses = {"vector lanes=2: refuse", "vector lanes=3 type=i32|float: refuse", "vector lanes=4..: refuse"}},
    {"wasm32", has_wasm_multivalue_abi, .clauses = {"result: anywhere"}},

    {"aarch64", lacks_neon, "a CPU without NEON, or soft float",
     .clauses = {"illegal vector: refuse", "illegal float: refuse"}, .loses_extras = true},
    {"aarch64", is_darwin, "Darwin, which packs small arguments on the stack",
     .clauses = {"variadic: align=8..16 stack=8..16", "sret: anywhere", "array homogeneous !part=i32: whole unsplit",
                 "argument !aggregate part=i64 parts=2: unsplit", "argument !aggregate part=i64 parts=2..: align=16",
                 "argument integer-parts: integer-registers=8", "argument !integer-parts: float-registers=8",
                 "argument illegal part=i32 !type=i32: refuse", "argument: stack=1..16"},
     .lost_modes = "tf ", .lost_libm = "f128"},
    {"aarch64", is_windows, "Windows",
     .clauses = {"ellipsis argument illegal parts=2..: refuse", "ellipsis argument illegal !integer-parts: refuse",
                 "variadic: anywhere"},
     .lost_modes = "tf ", .lost_libm = "f128"},

    {"arm", has_arm_vectors, "a CPU with NEON or MVE", .clauses = {"vector: refuse"}},
    {"arm", is_darwin, "Darwin", .clauses = {ONLY_INTEGERS_OF_ONE_PART}, .lost_modes = "di "},
    {"arm", is_windows, .lost_modes = "si di "},
    {"arm", has_arm_soft_abi,
     .clauses = {"!cc=68 byval: copied", "!cc=68 argument !aggregate aligned=8: even align=8",
                 "!cc=68 argument !aggregate vector aligned=8..: even align=8", "!cc=68 part=double: even",
                 "!cc=68 argument: integer-registers=4 register-bytes=4 stack=4..8",
                 "!cc=68 result: integer-registers=4 register-bytes=4 spill"}},

    {"avr", is_tiny_avr, "a tiny AVR", .clauses = {"illegal parts=2..: refuse"}, .lost_modes = "hi si di sf "},
};

const size_t departure_count = COUNT_OF(departures);

/* The first built-in target with this very layout, or else with its byte order and pointer width. */
static const char *family_by_layout(lgl_context *context, const char *layout)
{
    const char *alike = NULL;
    struct layout_summary wanted = layout_summary(layout);
    for (size_t i = 0; target_builtin_name(i); i++) {
        lgl_target *target = target_builtin(context, target_builtin_name(i));
        const char *family = triple_family(target->triple);
        bool is_same = target->data_layout && !strcmp(target->data_layout, layout);
        if (!alike && wanted.big_endian == target->big_endian && wanted.pointer_bits == target->pointer_bits)
            alike = family;
        target_free(target);
        if (is_same)
            return family;
    }
    return alike;
}

const char *machine_family(lgl_context *context, facts *f)
{
    if (f->triple && *f->triple)
        return triple_family(f->triple);
    return f->layout && *f->layout ? family_by_layout(context, f->layout) : "s390x";
}

const char *machine_target(const char *family, facts *f)
{
    bool is_named = (f->triple && *f->triple) || (f->layout && *f->layout);
    if (is_named && !strcmp(family, "s390x") && has_z_vectors(f))
        return "s390x-z13";
    return !strcmp(family, "x86-64") && has_avx(f) ? "x86-64-v3" : family;
}
