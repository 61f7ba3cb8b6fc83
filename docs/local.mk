EXTRA_DIST += docs/command.md
EXTRA_DIST += docs/examples/fibonacci.ll
include docs/embedding.mk
EXTRA_DIST += docs/verify.md
EXTRA_DIST += docs/examples/toy.td
EXTRA_DIST += docs/llvm.md
EXTRA_DIST += docs/targets.md
EXTRA_DIST += docs/debug-info.md
EXTRA_DIST += docs/types.md
EXTRA_DIST += docs/prove.md
EXTRA_DIST += docs/format.md
EXTRA_DIST += docs/examples/remap.ll
EXTRA_DIST += README.md docs/architecture.md docs/contributing.md
EXTRA_DIST += docs/examples/add.dag docs/images/before.svg docs/images/after.svg
EXTRA_DIST += docs/debugging.md
EXTRA_DIST += docs/performance.md
EXTRA_DIST += $(wildcard $(srcdir)/docs/performance.svg)
