/* What both inits share. They report on the second serial port, apart from the kernel's log. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define say(...) dprintf(STDOUT_FILENO, __VA_ARGS__)

static void begin(void) {
    struct termios mode;
    dup2(open("/dev/report", O_WRONLY | O_NOCTTY), STDOUT_FILENO);
    tcgetattr(STDOUT_FILENO, &mode);
    mode.c_oflag &= ~OPOST;
    tcsetattr(STDOUT_FILENO, TCSANOW, &mode);
}

/* A child's exit status, or minus the signal that ended it. */
static int outcome(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static int finish(void) {
    say("done\n");
    tcdrain(STDOUT_FILENO);
    return reboot(RB_AUTOBOOT);
}
