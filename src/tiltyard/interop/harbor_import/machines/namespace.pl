# Runs a program as the root of a new user namespace that has 65,536 users, none of them the
# host's root. With an image, it first lays a writable layer in memory over it, at /tmp/root, and
# puts the other sources at /tmp/0, /tmp/1 and so on, where bubblewrap can then reach them.

my ($column, $uid_map, $gid_map, $image, $megabytes, $cores, $count, @command) = @ARGV;
my @sources = splice @command, 0, $count;
my %CALL = (
    mount => [165, 40], openat => [257, 56], sched_setaffinity => [203, 122], setgid => [106, 144],
    setgroups => [116, 159], setuid => [105, 146], unshare => [272, 97],
);
my ($NEW_USERS, $NEW_MOUNTS, $NEW_NETWORK, $BIND_ALL) = (0x10000000, 0x20000, 0x40000000, 0x5000);

sub call {
    my ($name, @arguments) = @_;
    my $result = syscall($CALL{$name}[$column], @arguments);
    $result >= 0 or die "$name in a user namespace: $!\n";
    $result;
}

sub put { open(my $file, '>', $_[0]) or return; syswrite $file, $_[1] }
sub handle_on { '/proc/self/fd/' . call(openat => -100, $_[0], 0x280000) }    # O_PATH, O_CLOEXEC

# Only a process outside the namespace may say who is who in it.
my $pid = $$;
pipe(my $entered, my $tell) or die "pipe: $!\n";
my $mapper = fork // die "fork: $!\n";
if (!$mapper) {
    close $tell;
    sysread $entered, my $byte, 1 or exit 1;
    for ([uid => $uid_map], [gid => $gid_map]) {
        my ($kind, $map) = @$_;
        $> ? !system "new${kind}map", $pid, split ' ', $map : put("/proc/$pid/${kind}_map", $map)
            or die "cannot write the $kind map of a user namespace\n";
    }
    exit 0;
}
call(unshare => $NEW_USERS | ($image ? $NEW_MOUNTS | $NEW_NETWORK : 0));
syswrite $tell, 1;
waitpid $mapper, 0;
exit 1 if $?;

# The new root cannot walk the host's private folders, so these are opened first.
my ($program, $lower, @handles) = map { handle_on($_) } $command[0], $image || '.', @sources;
call(setgroups => 0, 0);
call(setgid => 0);
call(setuid => 0);

if ($image) {
    umask 022;
    call(mount => 'tmpfs', '/tmp', 'tmpfs', 0, "mode=0755,size=${megabytes}m");
    mkdir "/tmp/$_" for qw(upper work root);
    my $layers = "lowerdir=$lower,upperdir=/tmp/upper,workdir=/tmp/work,userxattr";
    call(mount => 'overlay', '/tmp/root', 'overlay', 0, $layers);
    for my $place (0 .. $#handles) {
        -d $handles[$place] ? mkdir "/tmp/$place" : put("/tmp/$place", '');
        call(mount => $handles[$place], "/tmp/$place", 0, $BIND_ALL, 0);
    }
    socket(my $socket, 2, 2, 0) or die "socket: $!\n";
    ioctl($socket, 0x8914, my $up = pack 'a16 s x22', 'lo', 0x41) or die "loopback: $!\n";
    put('/proc/sys/net/ipv4/ip_unprivileged_port_start', 0);    # as in a container
    put('/proc/sys/net/ipv4/ping_group_range', '0 65535');
    my $mask = '';
    vec($mask, $_, 1) = 1 for split ' ', $cores;
    call(sched_setaffinity => 0, length $mask, $mask) if $cores ne '';
}
exec {$program} @command or die "$command[0]: $!\n";
