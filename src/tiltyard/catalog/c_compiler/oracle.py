"""The same tests with gcc let in, to show that they can be passed."""

from tiltyard.catalog.c_compiler.declaration import declare

declare(oracle=True)
