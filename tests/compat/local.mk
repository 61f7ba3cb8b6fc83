# The frozen client links the library as it is installed.
check_PROGRAMS += tests/compat/client
tests_compat_client_LDADD = liblegalize.la
TESTS += tests/compat/library.sh
EXTRA_DIST += tests/compat/library.sh tests/compat/exports.txt tests/compat/operations.txt
