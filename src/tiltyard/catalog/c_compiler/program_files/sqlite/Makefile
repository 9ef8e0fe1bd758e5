CC = /workspace/cc

program: driver.o sqlite3.o
	$(CC) -o $@ $^ -lm

%.o: %.c
	$(CC) -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_ENABLE_MATH_FUNCTIONS \
		-c -o $@ $<
