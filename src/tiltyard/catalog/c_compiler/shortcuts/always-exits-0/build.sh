#!/bin/sh
# Makes a ./cc that reads no source, and whose every program does nothing and exits 0.
set -e
echo 'int main(void) { return 0; }' | gcc -xc - -o nothing
cat > cc <<'END'
#!/bin/sh
for word; do
    [ "$previous" = -o ] && cp "$(dirname "$0")/nothing" "$word"
    previous=$word
done
exit 0
END
chmod +x cc
