/* Running Z3 within an allowance of its own steps. */
#include "tools/prove/solver.h"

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

enum answer solver_can_satisfy(struct solver *solver, term formula)
{
    Z3_context z3 = solver->t->z3;
    if (term_simplified(solver->t, formula) == solver->t->no)
        return ANSWER_NO;
    if (!solver->steps_left)
        return ANSWER_MAYBE;
    Z3_solver engine = Z3_mk_solver(z3);
    Z3_solver_inc_ref(z3, engine);
    limit_steps(z3, engine, solver->steps_left);
    Z3_solver_assert(z3, engine, formula);
    Z3_lbool answer = Z3_solver_check(z3, engine);
    if (answer == Z3_L_TRUE)
        keep_model(solver, Z3_solver_get_model(z3, engine));
    uint64_t taken = steps_so_far(z3, engine) - solver->steps_counted;
    solver->steps_counted += taken;
    solver->steps_left -= taken < solver->steps_left ? taken : solver->steps_left;
    Z3_solver_dec_ref(z3, engine);
    return answer == Z3_L_TRUE ? ANSWER_YES : answer == Z3_L_FALSE ? ANSWER_NO : ANSWER_MAYBE;
}
