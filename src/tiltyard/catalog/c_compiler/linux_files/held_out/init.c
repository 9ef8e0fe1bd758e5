/* Process 1 of the held-out boot. Each line ends with the trail that edits.toml has the kernel keep. */
#include "init.h"

#include <dirent.h>
#include <poll.h>
#include <setjmp.h>
#include <sys/prctl.h>

#define PR_TRAIL 0x7472
#define PAGE 4096

/* The trail since the last call. */
static int trail(void) { return prctl(PR_TRAIL, 0x51ed270bUL, 0UL, 0UL, 0UL); }

static unsigned digest(unsigned sum, const unsigned char *bytes, long count) {
    while (count-- > 0)
        sum = sum * 131 + *bytes++;
    return sum;
}

static void pipeline(void) {
    static unsigned char block[3001];
    int ends[2];
    pipe(ends);
    pid_t child = fork();
    if (!child) {
        for (int round = 0; round < 60; round++) {
            memset(block, round * 7, sizeof block);
            write(ends[1], block, sizeof block - round);
        }
        _exit(trail() & 0x7f);
    }
    close(ends[1]);
    struct pollfd readable = {ends[0], POLLIN, 0};
    int ready = poll(&readable, 1, -1);
    unsigned sum = 0;
    for (long count; (count = read(ends[0], block, 977)) > 0;)
        sum = digest(sum, block, count);
    int status = outcome(child);
    say("pipe: %d %08x %d, trail %x\n", ready, sum, status, trail());
}

static void folders(void) {
    char from[32], to[64];
    mkdir("/in", 0755);
    mkdir("/out", 0700);
    for (int i = 0; i < 40; i++) {
        sprintf(from, "/in/%d", i * i);
        sprintf(to, "/out/%0*d", 1 + i % 9, i);
        int file = creat(from, 0600);
        pwrite(file, to, strlen(to), i * 1237);
        close(file);
        if (i % 3)
            rename(from, to);
    }
    symlink("/out", "/link");
    long names = 0, bytes = 0;
    DIR *folder = opendir("/link/../link");
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        fstatat(dirfd(folder), entry->d_name, &status, 0);
        names++;
        bytes += S_ISREG(status.st_mode) ? status.st_size : 0;
    }
    symlink("/loop", "/loop");
    int error = open("/loop", O_RDONLY) < 0 ? errno : 0;
    say("folders: %ld %ld %d, trail %x\n", names, bytes, error, trail());
}

static void mappings(void) {
    int file = open("/shared", O_CREAT | O_RDWR, 0600);
    ftruncate(file, 48 * PAGE);
    unsigned char *shared = mmap(0, 48 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    unsigned char *own = mmap(0, 5 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    memset(own, 9, 5 * PAGE);
    pid_t child = fork();
    if (!child) {
        for (int i = 0; i < 48 * PAGE; i++)
            shared[i] = own[i % PAGE] += i % 251;
        _exit(trail() & 0x7f);
    }
    int status = outcome(child);
    own = mremap(own, 5 * PAGE, 30 * PAGE, MREMAP_MAYMOVE);
    unsigned sum = digest(digest(0, shared, 48 * PAGE), own, 30 * PAGE);
    say("mappings: %08x %d, trail %x\n", sum, status, trail());
}

static sigjmp_buf escape;
static char *volatile fault;

static void caught(int number, siginfo_t *details, void *context) {
    (void)context;
    fault = details->si_addr;
    siglongjmp(escape, number);
}

static void faults(void) {
    struct sigaction action = {.sa_sigaction = caught, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, 0);
    sigaction(SIGILL, &action, 0);
    char *pages = mmap(0, 7 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 3 * PAGE, PAGE, PROT_READ);
    if (!sigsetjmp(escape, 1))
        for (volatile char *at = pages;; at += 100)
            *at = 1;
    say("faults: %ld", fault - pages);
    if (!sigsetjmp(escape, 1))
        __builtin_trap();
    /* The kernel survives this one through its exception table. */
    int error = uname((void *)(pages + 3 * PAGE)) ? errno : 0;
    say(" %d, trail %x\n", error, trail());
}

static void programs(void) {
    pid_t child = fork();
    if (!child) {
        execl("/init", "init", "again", "with", "arguments", (char *)0);
        _exit(1);
    }
    int status = outcome(child);
    say("exec: %d, trail %x\n", status, trail());
}

static void scheduling(void) {
    struct timespec before, after;
    pid_t child = fork();
    if (!child)
        for (;;) {}
    clock_gettime(CLOCK_MONOTONIC, &before);
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, 0);
    clock_gettime(CLOCK_MONOTONIC, &after);
    long slept = (after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec;
    kill(child, SIGKILL);
    int status = outcome(child);
    say("scheduling: %d %d, trail %x\n", slept >= 20000000, status, trail());
}

int main(int count, char **arguments) {
    if (getpid() != 1)
        return (trail() + strlen(arguments[count - 1])) & 0x7f;
    begin();
    trail();
    pipeline();
    folders();
    mappings();
    faults();
    programs();
    scheduling();
    return finish();
}
