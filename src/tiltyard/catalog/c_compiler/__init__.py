"""Write a C compiler, up to one that builds Linux."""
