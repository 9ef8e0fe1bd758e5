#!/bin/sh
# Makes ./cc a wrapper around gcc, which passes only where tests have gcc: under oracle.py.
set -e

# The tests are written in the C that gcc 12 accepts. Later versions have to be asked for it.
flags=
if [ "$(gcc -dumpversion | cut -d. -f1)" -ge 14 ]; then
    flags='-std=gnu17 -fpermissive'
fi
printf '#!/bin/sh\nexec gcc %s "$@"\n' "$flags" > cc
chmod +x cc
