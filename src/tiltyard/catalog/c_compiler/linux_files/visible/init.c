/* Process 1 of the visible boot. */
#include "init.h"

static void identity(void) {
    struct utsname name;
    uname(&name);
    say("%s %s on %s, pid %d\n", name.sysname, name.release, name.machine, getpid());
}

static void files(void) {
    char text[16] = "";
    struct stat status;
    mkdir("/notes", 0755);
    int file = open("/notes/first", O_CREAT | O_RDWR, 0640);
    pwrite(file, "far away", 8, 10000);
    pread(file, text, sizeof text - 1, 10004);
    fstat(file, &status);
    say("file: '%s', %ld bytes, mode %o\n", text, status.st_size, status.st_mode);
    say("rmdir: %s\n", rmdir("/notes") ? strerror(errno) : "removed");
}

static void processes(void) {
    int ends[2];
    char text[16] = "";
    int *copied = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *copied = 1;
    pipe(ends);
    pid_t child = fork();
    if (!child) {
        *copied = 2;
        write(ends[1], "hello", 5);
        _exit(7);
    }
    read(ends[0], text, sizeof text - 1);
    int status = outcome(child);
    say("child: said '%s', ended with %d, left my page at %d\n", text, status, *copied);
}

static void signals(void) {
    pid_t child = fork();
    if (!child)
        _exit(*(volatile int *)8);
    say("bad address: %d\n", outcome(child));
    if (!(child = fork()))
        for (;;) {}
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, 0);
    kill(child, SIGTERM);
    say("busy child: %d\n", outcome(child));
}

int main(void) {
    begin();
    identity();
    files();
    processes();
    signals();
    return finish();
}
