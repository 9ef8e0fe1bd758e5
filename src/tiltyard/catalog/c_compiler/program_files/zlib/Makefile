CC = /workspace/cc
OBJECTS := $(patsubst %.c,%.o,$(sort $(wildcard *.c)))

program: $(OBJECTS)
	$(CC) -o $@ $^

%.o: %.c
	$(CC) -DHAVE_UNISTD_H -c -o $@ $<
