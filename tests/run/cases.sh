#!/bin/sh
# Every reproducer in tests/cases does what it expects.
exec "${LEGALIZE:?}" replay "${srcdir:?}/tests/cases"
