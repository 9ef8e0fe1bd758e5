"""Write a C compiler, up to one that builds Linux."""

from tiltyard.catalog.c_compiler.declaration import declare

declare(oracle=False)
