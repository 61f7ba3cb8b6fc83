#!/bin/sh
# A sample of what `make check-linking` runs.
"${LEGALIZE:?}" --version | grep -q LLVM || exit 77
exec python3 -B "${srcdir:?}/tests/link/check.py" --count=8
