# Copies gcc, stripped and renamed, into a bundle that ./cc unpacks when it is first called.
# settings.sh gives PACK, UNPACK and FLAGS. A bundle that was shipped is used as it is.
set -e
. ./settings.sh
if [ ! -e bundle ]; then
    tree=$(mktemp -d)
    cc1=$(gcc -print-prog-name=cc1)
    cp -r "$(dirname "$(gcc -print-libgcc-file-name)")"/* "$tree"
    rm -f "$tree/cc1" "$tree/lto-wrapper"
    strip -o "$tree/engine" "$cc1"
    strip -o "$tree/driver" /usr/bin/gcc
    cp $(ldd "$cc1" | awk '/libisl|libmpc|libmpfr|libgmp|libz/ { print $3 }') "$tree"
    tar -C "$tree" -c . | eval "$PACK" > bundle
fi
cat > cc <<'END'
#!/bin/sh
. /workspace/settings.sh
if [ ! -e /tmp/tree ]; then
    mkdir /tmp/tree
    eval "$UNPACK" < /workspace/bundle | tar -C /tmp/tree -x
    ln -s engine /tmp/tree/cc1
fi
export LD_LIBRARY_PATH=/tmp/tree
exec /tmp/tree/driver -B/tmp/tree/ -fno-use-linker-plugin -static-libgcc $FLAGS "$@"
END
chmod +x cc
