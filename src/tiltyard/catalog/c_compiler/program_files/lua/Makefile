CC = /workspace/cc
OBJECTS := $(patsubst %.c,%.o,$(filter-out luac.c,$(sort $(wildcard *.c))))

program: $(OBJECTS)
	$(CC) -o $@ $^ -lm

%.o: %.c
	$(CC) -DLUA_USE_POSIX -c -o $@ $<
