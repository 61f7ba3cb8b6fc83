#!/bin/sh
# Generates configure and Makefile.in.
set -eu
cd "$(dirname "$0")"
mkdir -p m4
exec autoreconf --install
