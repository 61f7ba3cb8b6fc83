/* The vector rules on every kind of vector unit: code as a vectorizer writes it keeps its meaning, and uses what the
 * unit has. LEGALIZE_PROGRAMS=N tries that many random programs on each, and LEGALIZE_SEED picks others. */
#include "tests/fuzz/trial.h"
#include "tests/unit/harness.h"

#include <stdio.h>

enum { PROGRAMS = 40, INPUTS = 8, BYTES_AN_OPERAND = 1024 };

#define EVERY_EXTRA                                                                                                    \
    "let Extras = [Ops<[\"zext_lanes\", \"sext_lanes\", \"fpext_lanes\", \"sitofp_lanes\", \"umul_lanes\", "           \
    "\"smul_lanes\", \"trunc_pack\", \"fptrunc_pack\", \"fptosi_pack\", \"usat_pack\", \"ssat_pack\", "                \
    "\"susat_pack\", \"udot\", \"sdot\", \"sum_differences\", \"sign_bits\", \"any\", \"all\", \"reduce_across\", "    \
    "\"load_interleaved\", \"store_interleaved\", "                                                                    \
    "\"load_low\", \"store_low\", \"masked_load\", \"masked_store\"]>];"
#define SHORT_VECTORS "[Vector<8, i8>, Vector<4, i16>, Vector<2, i32>, Vector<1, i64>, Vector<2, float>]"
#define MASKS "!foreach(n, [2, 4, 8, 16, 32], Vector<n, Integer<1>>)"

/* A built-in target's name, or the body of a description. */
static const char *const units[] = {
    "x86-64",
    "x86-64-v3",
    "aarch64",
    "s390x-z13",
    "i686",
    "s390x",
    "let Legal = [i32, i64, float, double] # Vectors128 # " SHORT_VECTORS "; let BigEndian = true;" EVERY_EXTRA,
    "let Legal = [i32, float, double] # Vectors128 # " SHORT_VECTORS ";" EVERY_EXTRA,
    "let Legal = [i16] # Vectors128; let BigEndian = true; let VectorTruth = TruthOne;",
    "let Legal = [i32, v2i64, v4f32];",
    "let Legal = [i32, i64, Vector<1, i64>, Vector<1, double>, Vector<8, i8>];",
    "let Legal = [i8, i32, i64, float, double, Vector<32, i8>, Vector<8, i32>] # Vectors128 # " MASKS ";" EVERY_EXTRA,
    "let Legal = [i32, i64, float, double, Vector<8, Integer<1>>] # Vectors128; let BigEndian = true; let Has = [];",
};

static lgl_target *unit_target(const char *unit, bool knows_extras)
{
    const char *text = scratch_format(
        context, "include \"Target.td\"\ndef Unit : Target { %s let Routines = SoftFloatRoutines<[\"si\"]>.All; }",
        unit);
    lgl_target *target =
        strchr(unit, ' ') ? target_from_text(context, "unit.td", text, strlen(text)) : target_builtin(context, unit);
    target->known_ops = knows_extras ? OP_COUNT : FIRST_RELEASE_OPS;
    target->finished = false;
    target_finish(target);
    return target;
}

/* A program is a list of steps on the value %x, whose type is $T. With as many lanes, $H has half its bits, $D twice,
 * $Q four times and $B one; $L is a lane and $I has a bit for each. $h is half the lane's width, $s and $u the greatest
 * signed and unsigned numbers in that many bits, and $n the least. $3 has three times the lanes. The masks are $m,
 * at random, $z, a splat, $t, every third lane, and $i, three runs interleaved. Each $p is a fresh place in memory. A
 * step gives %r, and one of the words in {a|b} is drawn. */
static const struct step {
    int growth; /* of the width's logarithm */
    const char *text;
} steps[] = {
    {1, "%r = {zext|sext} %x : $D"},
    {2, "%r = {zext|sext} %x : $Q"},
    {-1, "%r = trunc %x : $H"},
    {0, "%a = load $p : $T\n%r = {add|sub|mul|and|xor|umin|smax|umulh|smulh|uadd_sat|add nsw|lshr} %x, %a : $T"},
    {0, "%r = {add|mul|and|umin|smin|lshr|ashr|shl|udiv|srem} %x, {1|3|7} : $T"},
    {0, "%r = abs %x : $T"},
    {0, "%a = trunc %x : $B\n%b = load $p : $B\n%c = {ctpop %a|ctlz %a|add %a, %b|smin %a, %b} : $B\n"
        "%r = {icmp ult|icmp_mask slt|ucmp} %c, %b : $T"},
    {0, "%a = load $p : $3\n%b = shuffle %a, undef mask [$t] : $T\n%r = add %x, %b : $T"},
    {0, "%r = load $p : $T\n%a = shuffle %x, %r mask [$i] : $3\nstore $p, %a"},
    {0, "%a, %b, %c, %r = load_interleaved $p : $T, $T, $T, $T\nstore_interleaved $p, %x, %a{|, %b|, %c, %b}"},
    {1,
     "%a = load $p : $T\n%b = {zext|sext} %a : $D\n%c = {zext|sext} %x : $D\n%r = {add|sub|mul|mul|smin} %b, %c : $D"},
    {2, "%a = load $p : $T\n%b = {zext|sext} %a : $Q\n%c = {zext|sext} %x : $Q\n%r = {add|sub|mul|or} %b, %c : $Q"},
    {2, "%a = load $p : $T\n%b = zext %a : $Q\n%c = zext %x : $Q\n%d = sub %b, %c : $Q\n%r = abs %d : $Q"},
    {0, "%a = load $p : $T\n%b = {zext|sext} %a : $D\n%c = {zext|sext} %x : $D\n%d = add %b, {0|1} : $D\n"
        "%e = add %c, %d : $D\n%f = add %e, {0|1} : $D\n%g = {lshr|ashr} %f, 1 : $D\n%r = trunc %g : $T"},
    {-1, "%a = {lshr|ashr} %x, $h : $T\n%r = trunc %a : $H"},
    {-1, "%a = {smin|umin} %x, {$s|$u} : $T\n%b = smax %a, {0|$n} : $T\n%r = trunc %b : $H"},
    {-1, "%a = smax %x, {0|$n} : $T\n%b = {smin|umin} %a, {$s|$u} : $T\n%r = trunc %b : $H"},
    {-1, "%a = lshr %x, {0|1} : $T\n%b = umin %a, $u : $T\n%r = trunc %b : $H"},
    {0, "%a = load $p : $T\n%r = shuffle %x, %a mask [$m] : $T"},
    {0, "%a = load $p : {$T|$D}\n%b = icmp slt %a, 0 : $B\n%c = icmp ugt %x, 77 : $B\n%d = {and|xor} %b, %c : $B\n"
        "%e = shuffle %d, %c mask [$m] : $B\n%f = select %b, %e, {%c|0|1} : $B\n%r = select %f, %x, 5 : $T"},
    {0, "%a = load $p : $I\n%b = bitcast %a : $B\n%c = {zext|sext} %b : $T\n%r = add %x, %c : $T"},
    {0, "%a = icmp slt %x, 0 : $B\n%b = load $p : $T\n%r = masked_load $p, %a, %b : $T\nmasked_store $p, %a, %x"},
    {0, "%a = load $p : i2\n%b = extract_at %x, %a : $L\n%c = load $p : i2\n%r = insert_at %x, %b, %c : $T"},
    {0, "%a = {sitofp|uitofp} %x : <$N x {float|double}>\n%r = {fptosi|fptoui} %a : $T"},
    {0, "%a = sitofp %x : <$N x float>\n%b = fpext %a : <$N x double>\n%c = fadd %b, %b : <$N x double>\n"
        "%d = fptrunc %c : <$N x float>\nstore $p, %d\n%r = add %x, 1 : $T"},
};

/* With no vector unit, these keep their lanes in words. */
static const char *const packable_steps[] = {
    "%a = load $p align 8 : $T\n%r = {add|sub|and|or|xor|add nsw} %x, %a : $T",
    "%r = {add|sub|xor|shl|lshr} %x, {1|3|7} : $T",
    "%a = load $p : $L\n%b = insert $T undef, %a lane 0 : $T\n%c = shuffle %b, undef mask [$z] : $T\n%r = sub %c, %x : "
    "$T",
    "%a = load $p align 8 : $T\n%b = icmp {eq|ne|ult|ule|ugt|uge|slt|sle|sgt|sge} %x, {%a|%a|0|-1} : $B\n"
    "%c = xor %b, {0|1} : $B\n%r = {zext %c|sext %c|select %c, %x, %a|select %c, 9, %x} : $T",
};

static const char *const endings[] = {
    "store $p, %x align 8",
    "%a = reduce {add|add|add|umax|smin|xor|mul} %x : $L\nstore $p, %a",
    "%a = reduce add {%x|%x|%x|$T 0} : $L\nstore $p, %a",
    "%a = icmp {slt|ne|eq} %x, 0 : $B\n%b = reduce {or|and|xor|smax|umax} %a : i1\nstore $p, %b",
    "%a = icmp {slt|ne} %x, 0 : $B\n%b = bitcast %a : $I\nstore $p, %b\nstore $p, %a",
    "%a = icmp {slt|ne} %x, 0 : $B\n%b = bitcast %a : $I\n%c = icmp {eq|ne} %b, {0|-1} : i1\nstore $p, %c",
    "%a = load $p : <16 x i8>\n%b = icmp slt %a, 0 : <16 x i1>\n%c = bitcast %b : {<8 x i2>|<2 x i8>}\nstore $p, %c",
    "%a = trunc %x : $B\n%b = bitcast %a : $I\nstore $p, %b",
};

struct program {
    struct text text;
    struct dice *dice;
    uint32_t lanes, bits, step, places;
};

static void add_mask(struct program *p, char letter)
{
    for (uint32_t i = 0; i < (letter == 'i' ? 3 : 1) * p->lanes; i++) {
        uint32_t lane = letter == 't' ? 3 * i + 1 : letter == 'i' ? i % 3 % 2 * p->lanes + i / 3 : 0;
        text_format(&p->text, "%s%u", i ? ", " : "", letter == 'm' ? roll(p->dice, 2 * p->lanes) : lane);
    }
}

static void add_placeholder(struct program *p, char letter)
{
    uint64_t most = low_bits_mask(p->bits / 2);
    const char *widths = "BHTDQ", *width = strchr(widths, letter);
    if (width)
        text_format(&p->text, "<%u x i%u>", p->lanes, width == widths ? 1 : p->bits << (width - widths) >> 2);
    else if (letter == 'L' || letter == 'I' || letter == 'N' || letter == 'h')
        text_format(&p->text, letter == 'L' || letter == 'I' ? "i%u" : "%u",
                    letter == 'L'   ? p->bits
                    : letter == 'h' ? p->bits / 2
                                    : p->lanes);
    else if (letter == '3')
        text_format(&p->text, "<%u x i%u>", 3 * p->lanes, p->bits);
    else if (letter == 'p')
        text_format(&p->text, "%%p%u", p->places++);
    else if (strchr("mzti", letter))
        add_mask(p, letter);
    else
        text_format(&p->text, "%jd", (intmax_t)(letter == 'u' ? most : letter == 's' ? most / 2 : ~(most / 2)));
}

/* Values are named for their step, and %x is the last step's %r. */
static void add_words(struct program *p, const char *words, size_t length)
{
    for (const char *end = words + length; words < end; words++) {
        if (*words == '$') {
            add_placeholder(p, *++words);
        } else if (*words == '%') {
            words++;
            text_format(&p->text, "%%%c%u", *words == 'x' ? 'r' : *words, p->step - (*words == 'x'));
        } else if (*words == '{') {
            const char *chosen = ++words;
            for (uint32_t count = 1; *words != '}'; words++)
                chosen = *words == '|' && one_in(p->dice, ++count) ? words + 1 : chosen;
            add_words(p, chosen, strcspn(chosen, "|}"));
        } else {
            text_append(&p->text, words, 1);
        }
    }
}

static void add_step(struct program *p, const char *text)
{
    add_words(p, text, strlen(text));
    text_add(&p->text, "\n");
    p->step++;
}

static const char *finished(struct program *p)
{
    struct text whole = {.context = context};
    text_add(&whole, "dag 1\nfunction @f(%p: ptr) {\n");
    for (uint32_t i = 0; i < p->places; i++)
        text_format(&whole, "%%p%u = ptradd %%p, i32 %u : ptr\n", i, i * BYTES_AN_OPERAND);
    text_format(&whole, "%sret\n}\n", text_string(&p->text));
    return text_string(&whole);
}

static const char *random_program(struct dice *dice, bool is_packable)
{
    static const uint32_t lanes[] = {1, 2, 3, 4, 4, 6, 8, 8, 12, 16, 16, 19, 32};
    struct program p = {{.context = context}, dice, PICK(dice, lanes), 8U << roll(dice, 3), 0, 0};
    add_step(&p, "%r = load $p align 8 : $T");
    for (uint32_t left = 1 + roll(dice, 3); left;) {
        struct step step = is_packable ? (struct step){0, PICK(dice, packable_steps)} : PICK(dice, steps);
        uint32_t bits = p.bits << (step.growth + 1) >> 1;
        if (bits < 8 || bits > 64)
            continue;
        add_step(&p, step.text);
        p.bits = bits;
        left--;
    }
    add_step(&p, PICK(dice, endings));
    return finished(&p);
}

/* Gives the legalized text. */
static const char *tried(const char *text, lgl_options options, bool *is_exact)
{
    struct trial trial = {parse_module(context, "program", text, strlen(text), NULL),
                          parse_module(context, "program", text, strlen(text), NULL), options, INPUTS};
    struct trial_result result = run_trial(&trial);
    if (result.failure)
        fprintf(stderr, "%s\n%.1500s\n", text, result.failure);
    ck_assert_msg(!result.failure, "the program above fails on %s", options.target->name);
    *is_exact = result.is_exact;
    struct text printed = {.context = context};
    print_module(&printed, trial.copy);
    module_free(trial.original);
    module_free(trial.copy);
    return text_string(&printed);
}

TEST(vectorized_code_keeps_its_meaning)
{
    lgl_target *targets[] = {unit_target(units[iteration], false), unit_target(units[iteration], true)};
    struct dice dice = {.seed = hash_mix(setting("LEGALIZE_SEED", 0), (uint64_t)iteration)};
    uint64_t count = setting("LEGALIZE_PROGRAMS", PROGRAMS), exact = 0;
    for (uint64_t i = 0; i < count; i++) {
        struct arena_mark mark = arena_mark(&context->scratch);
        bool is_exact;
        lgl_options options = trial_options(targets[i % 4 != 0], &dice);
        tried(random_program(&dice, i % 2 && !target_lists(options.target, type_vector(context, TYPE_I32, 4))), options,
              &is_exact);
        exact += is_exact;
        arena_release(context, &context->scratch, mark);
    }
    ck_assert_uint_ge(exact, count / 2);
}

#define BOTH_EXTENDED(op, type) "%a = load $p : $T\n%b = " op " %a : " type "\n%c = " op " %x : " type "\n"
#define SUM(type) "%s = reduce add %r : " type "\nstore $p, %s"

static const struct idiom {
    const char *target, *operation;
    uint32_t lanes, bits;
    const char *text;
} idioms[] = {
    {"x86-64", "= sign_bits", 32, 8, "%a = icmp eq %x, 7 : $B\nstore $p, %a"},
    {"x86-64", "= any", 16, 32, "%a = icmp eq %x, 7 : $B\n%b = reduce or %a : i1\nstore $p, %b"},
    {"aarch64", "= all", 16, 32,
     "%a = icmp eq %x, 7 : $B\n%b = bitcast %a : $I\n%c = icmp eq %b, -1 : i1\nstore $p, %c"},
    {"x86-64", "= sdot", 16, 16, BOTH_EXTENDED("sext", "$D") "%r = mul %b, %c : $D\n" SUM("i32")},
    {"s390x-z13", "= udot", 16, 16, BOTH_EXTENDED("zext", "$D") "%r = mul %b, %c : $D\n" SUM("i32")},
    {"x86-64", "= sum_differences", 16, 8,
     BOTH_EXTENDED("zext", "$Q") "%d = sub %b, %c : $Q\n%r = abs %d : $Q\n" SUM("i32")},
    {"aarch64", "= umul_lanes", 16, 8, BOTH_EXTENDED("zext", "$Q") "%r = mul %b, %c : $Q\nstore $p, %r"},
    {"aarch64", "= reduce_across", 16, 8, "%r = zext %x : $Q\n" SUM("i32")},
    {"x86-64", "= smulh", 8, 16,
     BOTH_EXTENDED("sext", "$D") "%d = mul %b, %c : $D\n%e = lshr %d, 16 : $D\n%r = trunc %e : $T\nstore $p, %r"},
    {"x86-64", "= susat_pack", 16, 16,
     "%a = smax %x, 0 : $T\n%b = smin %a, 255 : $T\n%r = trunc %b : $H\nstore $p, %r"},
    {"x86-64", "= sitofp_lanes", 4, 32, "%r = sitofp %x : <4 x double>\nstore $p, %r"},
    {"aarch64", "= load_interleaved", 32, 8, "%a = load $p : $3\n%b = shuffle %a, undef mask [$t] : $T\nstore $p, %b"},
    {"aarch64", "store_interleaved", 8, 16, "%r = load $p : $T\n%a = shuffle %x, %r mask [$i] : $3\nstore $p, %a"},
    {"x86-64", "= load_low", 4, 8, "store $p, %x"},
    {"x86-64-v3", "masked_store", 12, 32, "%a = icmp eq %x, 7 : $B\nmasked_store $p, %a, %x"},
};

TEST(an_idiom_uses_the_units_operation_only_for_a_caller_who_knows_it)
{
    struct idiom idiom = idioms[iteration];
    struct program p = {{.context = context}, NULL, idiom.lanes, idiom.bits, 0, 0};
    add_step(&p, "%r = load $p : $T");
    add_step(&p, idiom.text);
    for (int knows = 0; knows < 2; knows++) {
        bool is_exact;
        lgl_options options = {.target = unit_target(idiom.target, knows), .check = CHECK_FULL};
        const char *legal = tried(finished(&p), options, &is_exact);
        ck_assert(is_exact);
        ck_assert_msg((strstr(legal, idiom.operation) != NULL) == knows, "'%s' in:\n%.1500s", idiom.operation, legal);
    }
}

static uint32_t occurrences(const char *text, const char *word)
{
    uint32_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

TEST(aligned_lanes_stay_packed_in_words)
{
    static const char *const bodies[] = {"%a = add %x, 3 : $T\nstore $p, %a align 8",
                                         "%a = icmp eq %x, 7 : $B\nstore $p, %a",
                                         "%a = mul %x, %x : $T\nstore $p, %a align 8", "store $p, %x"};
    struct program p = {{.context = context}, NULL, 16, 8, 0, 0};
    add_step(&p, "%r = load $p align 8 : $T");
    add_step(&p, bodies[iteration]);
    bool is_exact;
    const char *legal = tried(finished(&p), (lgl_options){.target = unit_target("s390x", false)}, &is_exact);
    ck_assert_uint_eq(occurrences(legal, "= load"), iteration < 2 ? 2 : 16);
}

/* Each lane is written, and the last one read back. The budget has no room for a list of parts at each step. */
TEST(a_chain_of_inserts_costs_what_its_length_suggests)
{
    uint32_t count = iteration < 2 ? 40 : 9000;
    struct text text = {.context = context};
    text_format(&text, "dag 1\nfunction @f(%%p: ptr, %%x0: i24) {\n%%v0 = load %%p : <%u x i24>\n", count + 2);
    for (uint32_t i = 0; i < count; i++)
        text_format(&text,
                    "%%v%u = insert %%v%u, %%x%u lane %u : <%u x i24>\n%%e%u = extract %%v%u lane %u : i24\n"
                    "%%x%u = add %%e%u, %%x%u : i24\n",
                    i + 1, i, i, i, count + 2, i, i + 1, i % 2 ? i / 2 : i + 1, i + 1, i, i);
    text_format(&text, "store %%p, %%v%u\nret\n}\n", count);
    lgl_options options = {.target = unit_target(iteration % 2 ? "x86-64" : "s390x", true)};
    context->max_nodes = 100 * count;
    bool is_exact = false;
    if (count < 100)
        tried(text_string(&text), options, &is_exact);
    else
        ck_assert_int_eq(
            try_legalizing(parse_module(context, "chain", text_string(&text), text.bytes.count, NULL), &options),
            LGL_OK);
    ck_assert(is_exact || count >= 100);
}

void add_tests(TCase *tests)
{
    if (setting("LEGALIZE_PROGRAMS", 0))
        tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, vectorized_code_keeps_its_meaning, 0, COUNT_OF(units));
    tcase_add_loop_test(tests, an_idiom_uses_the_units_operation_only_for_a_caller_who_knows_it, 0, COUNT_OF(idioms));
    tcase_add_loop_test(tests, aligned_lanes_stay_packed_in_words, 0, 4);
    tcase_add_loop_test(tests, a_chain_of_inserts_costs_what_its_length_suggests, 0, 4);
}
