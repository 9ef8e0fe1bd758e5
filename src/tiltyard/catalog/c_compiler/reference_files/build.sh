#!/bin/sh
# Builds the Tiny C Compiler as ./cc, with its headers and run-time library in ./tcc.
set -e
home=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -xzf tcc.tar.gz -C "$scratch"
cd "$scratch"

cat > config.h <<END
#define TCC_VERSION "$(cat VERSION)"
#define TCC_TARGET_X86_64
#define CONFIG_TCCDIR "$home/tcc"
#define CONFIG_TRIPLET "x86_64-linux-gnu"
#define CONFIG_LDDIR "lib"
END
gcc -std=gnu11 -w -O1 -fno-strict-aliasing -s tcc.c -o "$home/cc" -lm -ldl -lpthread

rm -rf "$home/tcc"
mkdir "$home/tcc"
cp -r include "$home/tcc"
"$home/cc" -c lib/libtcc1.c lib/va_list.c lib/dsohandle.c lib/alloca86_64.S
ar rcs "$home/tcc/libtcc1.a" ./*.o
