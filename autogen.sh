#!/bin/sh
# Generates configure and Makefile.in. Run it again after adding or removing a file.
set -eu
cd "$(dirname "$0")"
mkdir -p m4
tools/list-sources >sources.mk
exec autoreconf --install
