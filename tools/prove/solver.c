/* Running Z3 within an allowance of its own steps. */
#include "tools/prove/solver.h"
#include "tools/eval/no_memory.h"

#include <string.h>

static void keep_model(struct solver *solver, Z3_model model)
{
    if (model)
        Z3_model_inc_ref(solver->t->z3, model);
    if (solver->model)
        Z3_model_dec_ref(solver->t->z3, solver->model);
    solver->model = model;
}

static void destroy_solver(lgl_context *context, struct owned *owned)
{
    keep_model((struct solver *)owned, NULL);
    memory_release(context, owned, sizeof(struct solver));
}

struct solver *solver_new(terms *t, uint64_t steps)
{
    struct solver *solver = owned_new(t->context, sizeof *solver, destroy_solver);
    solver->t = t;
    solver->steps_left = steps;
    return solver;
}

static void limit_steps(Z3_context z3, Z3_solver engine, uint64_t steps)
{
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"),
                       steps < UINT32_MAX ? (unsigned)steps : UINT32_MAX);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, engine, params);
    Z3_params_dec_ref(z3, params);
}

/* Z3 counts from the start of its context. */
static uint64_t steps_so_far(Z3_context z3, Z3_solver engine)
{
    uint64_t steps = 0;
    Z3_stats stats = Z3_solver_get_statistics(z3, engine);
    Z3_stats_inc_ref(z3, stats);
    for (unsigned i = 0; i < Z3_stats_size(z3, stats); i++)
        if (!strcmp(Z3_stats_get_key(z3, stats, i), "rlimit count"))
            steps = Z3_stats_is_uint(z3, stats, i) ? Z3_stats_get_uint_value(z3, stats, i)
                                                   : (uint64_t)Z3_stats_get_double_value(z3, stats, i);
    Z3_stats_dec_ref(z3, stats);
    return steps;
}

static Z3_tactic held(Z3_context z3, Z3_tactic tactic)
{
    Z3_tactic_inc_ref(z3, tactic);
    return tactic;
}

/* Lets go of both. */
static Z3_tactic joined(Z3_context z3, Z3_tactic made, Z3_tactic a, Z3_tactic b)
{
    held(z3, made);
    Z3_tactic_dec_ref(z3, a);
    Z3_tactic_dec_ref(z3, b);
    return made;
}

static Z3_tactic before(Z3_context z3, const char *name, Z3_tactic rest)
{
    Z3_tactic first = held(z3, Z3_mk_tactic(z3, name));
    return joined(z3, Z3_tactic_and_then(z3, first, rest), first, rest);
}

/* `special` if the probe holds of the formula, and otherwise Z3's general solver. */
static Z3_tactic where(Z3_context z3, const char *probe_name, Z3_tactic special)
{
    Z3_tactic general = held(z3, Z3_mk_tactic(z3, "smt"));
    Z3_probe probe = Z3_mk_probe(z3, probe_name);
    Z3_probe_inc_ref(z3, probe);
    Z3_tactic either = joined(z3, Z3_tactic_cond(z3, probe, special, general), special, general);
    Z3_probe_dec_ref(z3, probe);
    return either;
}

/* Floats and shared functions become bits, and bits become clauses. Z3's default is slower to start and on floats. */
static Z3_tactic quantifier_free_tactic(Z3_context z3)
{
    Z3_tactic tactic = where(z3, "is-qfbv", before(z3, "bit-blast", held(z3, Z3_mk_tactic(z3, "sat"))));
    static const char *const last_to_first[] = {"simplify", "ackermannize_bv", "solve-eqs",
                                                "simplify", "fpa2bv",          "simplify"};
    for (size_t i = 0; i < COUNT_OF(last_to_first); i++)
        tactic = before(z3, last_to_first[i], tactic);
    return tactic;
}

enum answer solver_can_satisfy(struct solver *solver, term formula)
{
    Z3_context z3 = solver->t->z3;
    if (term_simplified(solver->t, formula) == solver->t->no)
        return ANSWER_NO;
    if (!solver->steps_left)
        return ANSWER_MAYBE;
    bool is_quantified = Z3_get_ast_kind(z3, formula) == Z3_QUANTIFIER_AST;
    Z3_tactic tactic = is_quantified ? held(z3, Z3_mk_tactic(z3, "default")) : quantifier_free_tactic(z3);
    Z3_solver engine = Z3_mk_solver_from_tactic(z3, tactic);
    Z3_solver_inc_ref(z3, engine);
    Z3_tactic_dec_ref(z3, tactic);
    limit_steps(z3, engine, solver->steps_left);
    Z3_solver_assert(z3, engine, formula);
    Z3_lbool answer = Z3_solver_check(z3, engine);
    if (answer == Z3_L_UNDEF && strstr(Z3_solver_get_reason_unknown(z3, engine), "mem"))
        exit_without_memory();
    if (answer == Z3_L_TRUE)
        keep_model(solver, Z3_solver_get_model(z3, engine));
    uint64_t taken = steps_so_far(z3, engine) - solver->t->steps_counted;
    solver->t->steps_counted += taken;
    solver->steps_left -= taken < solver->steps_left ? taken : solver->steps_left;
    Z3_solver_dec_ref(z3, engine);
    return answer == Z3_L_TRUE ? ANSWER_YES : answer == Z3_L_FALSE ? ANSWER_NO : ANSWER_MAYBE;
}
