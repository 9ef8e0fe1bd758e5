# Process 1 of every sandbox: it runs commands, caps their output and enforces the limits.
# It is Perl because Perl starts in 2 ms, is on nearly every system and can make system calls.
# It loads no module, so the bare interpreter is enough. supervisor.py speaks to it on
# standard input and output, and it exits, taking the sandbox with it, when that input ends.
# A script that is put before this one may fill %hooks, to run commands in a way of its own.

our %hooks;
my $watchdog = shift @ARGV;
our ($memory_kb, $watched_disk_kb, $processes, $file_bytes, $output_bytes, $uid) =
    map { $_ + 0 } @ARGV;

# A command's cost is mostly the pages that are touched after a fork, on either side. So its
# path uses bare descriptors and system calls, and not Perl's file handles.
open(my $exe, '<', $^X) or die "cannot read $^X: $!\n";
sysread($exe, my $elf, 20);
close $exe;
my $column = {62 => 0, 183 => 1}->{unpack 'x18 v', $elf} // die "needs x86-64 or AArch64\n";
our %CALL = (
    clock_gettime => [228, 113], clone => [56, 220], close => [3, 57], dup3 => [292, 24],
    exit => [231, 94], fchmod => [91, 52], fcntl => [72, 25], pipe2 => [293, 59],
    prctl => [157, 167], prlimit => [302, 261], read => [0, 63], setgid => [106, 144],
    setgroups => [116, 159], setsid => [112, 157], setuid => [105, 146], signalfd => [289, 74],
    sigprocmask => [14, 135], write => [1, 64],
);
$_ = $_->[$column] for values %CALL;
my ($F_SETFL, $O_NONBLOCK, $O_CLOEXEC, $EAGAIN, $SIGCHLD, $WNOHANG) = (4, 2048, 0x80000, 11, 17, 1);
my ($SET_DUMPABLE, $SET_SUBREAPER, $RLIMIT_FSIZE, $RLIMIT_CORE, $RLIMIT_NPROC) = (4, 36, 1, 4, 6);

our (%jobs, %streams, %feeds);    # by process id; by descriptor; by descriptor
our ($inbox, $outbox, $watch_at, $busy) = ('', '', 0, 0);
my ($small, $large, $no_signals) = ("\0" x 128, '', pack 'Q', 0);
my ($half, $process_limit) = ($output_bytes >> 1, pack 'Q Q', $processes, $processes);
my ($no_input, $variables_now, %image_variables) = (undef, '', %ENV);

sub load_watchdog { eval $watchdog or die $@ if $watchdog; $watchdog = '' }

sub now {
    syscall($CALL{clock_gettime}, 1, $small);
    my ($seconds, $nanoseconds) = unpack 'q q', $small;
    $seconds + $nanoseconds / 1e9;
}

sub reply {
    my ($id, $code, $killed, $truncated, $out, $err) = @_;
    $outbox .= pack('N l> C C N N', $id, $code, $killed, $truncated, length $out, length $err);
    $outbox .= $out . $err;
}

sub acknowledge { reply($_[0], 0, 0, 0, '', '') }
sub kill_all { kill 'KILL', -1; reap(0) }

# Commands

sub new_pipe {
    my ($our_side) = @_;
    syscall($CALL{pipe2}, $small, $O_CLOEXEC) == 0 or die "pipe: $!\n";
    my @ends = unpack 'i i', $small;
    syscall($CALL{fcntl}, $ends[$our_side], $F_SETFL, $O_NONBLOCK);
    syscall($CALL{fchmod}, $ends[0], 0666) if $uid;    # for /dev/stdout and the like
    @ends;
}

sub start {
    my ($id, $request, $input) = @_;
    return make_room($id) if keys %streams > 900;    # there may be only 1,024 descriptors
    my ($cwd, $count, @command) = split /\0/, $request, -1;
    my $variables = join "\0", splice @command, 0, $count;
    if ($variables ne $variables_now) {
        %ENV = (%image_variables, map { split /=/, $_, 2 } split /\0/, $variables);
        $variables_now = $variables;
    }
    my ($in, $feed) = length $input ? new_pipe(1) : fileno $no_input;
    my ($out, $out_end, $err, $err_end) = (new_pipe(0), new_pipe(0));
    $feeds{$feed} = $input if $feed;
    my @output = map { $streams{$_} = {fd => $_, head => '', tail => '', size => 0} } $out, $err;
    my $job = {id => $id, output => \@output, killed => 0, note => ''};
    $output[0]{whole} = $hooks{keeps_whole}->(@command) if %hooks;
    my $soon = now() + 0.05;
    $watch_at = $soon if !$busy && !$watched_disk_kb || $watch_at > $soon;

    my $pid = syscall($CALL{clone}, $SIGCHLD, 0, 0, 0, 0);
    if ($pid == 0) {
        syscall($CALL{dup3}, $in, 0, 0);
        syscall($CALL{dup3}, $out_end, 1, 0);
        syscall($CALL{dup3}, $err_end, 2, 0);
        syscall($CALL{sigprocmask}, 2, $no_signals, 0, 8);
        syscall($CALL{setsid});
        # Orphans now become this command's children, so a time-out finds even those that detach.
        syscall($CALL{prctl}, $SET_SUBREAPER, 1);
        syscall($CALL{setgroups}, 0, 0) || syscall($CALL{setgid}, $uid) || syscall($CALL{setuid}, $uid)
            and give_up(126, "cannot drop privileges: $!") if $uid;
        syscall($CALL{prlimit}, 0, $RLIMIT_NPROC, $process_limit, 0) if $processes;
        $hooks{run}->($cwd, @command) if %hooks;
        chdir $cwd or give_up(126, "cannot enter $cwd: $!");
        exec {$command[0]} @command or give_up($! == 2 ? 127 : 126, "$command[0]: $!");
    }
    syscall($CALL{close}, $_) for $out_end, $err_end, $feed ? $in : ();
    return make_room($id) if $pid < 0;
    ($jobs{$pid}, $busy) = ($job, 1);
}

sub make_room {
    kill_all();
    reply($_[0], 126, 0, 0, '', "[sandbox: no room for a process, so all were killed]\n");
}

sub give_up { syswrite STDERR, "$_[1]\n"; syscall($CALL{exit}, $_[0]) }

sub reap {
    my ($flags, $pid) = @_;
    while (($pid = waitpid(-1, $flags)) > 0) {
        my $job = delete $jobs{$pid} or next;
        my $code = $? & 127 ? 128 + ($? & 127) : $? >> 8;
        my ($truncated, @texts) = (0);
        for my $stream (@{$job->{output}}) {
            # A background process may hold the pipe, so take what is there and wait for no more.
            for (1 .. 16) { $stream->{fd} && collect($stream) or last }
            my $tail = substr $stream->{tail}, -$half;
            my $lost = $stream->{size} - length($stream->{head}) - length $tail;
            $truncated = 1 if $lost;
            push @texts, $stream->{head} . ($lost ? "\n[... $lost bytes left out ...]\n" : '') . $tail;
            delete @$stream{qw(head tail)};
        }
        reply($job->{id}, $code, $job->{killed}, $truncated, $texts[0], $texts[1] . $job->{note});
    }
    $busy = $pid == 0;
}

# Output and input

sub collect {
    my ($stream) = @_;
    vec($large, 65535, 8) = 0 if !length $large;
    my $size = syscall($CALL{read}, $stream->{fd}, $large, 65536);
    if ($size == 0) {
        syscall($CALL{close}, $stream->{fd});
        delete $streams{delete $stream->{fd}};
    }
    return $size > 0 if $size <= 0 || !exists $stream->{head};
    my $chunk = substr $large, 0, $size;
    $stream->{size} += $size;
    if ($stream->{whole}) { $stream->{head} .= $chunk; return 1 }
    $stream->{head} .= substr $chunk, 0, $output_bytes - $half - length $stream->{head}, '';
    $stream->{tail} .= $chunk;
    $stream->{tail} = substr $stream->{tail}, -$half if length $stream->{tail} > 2 * $half;
    1;
}

sub feed {
    my $fd = $_[0] + 0;
    my $chunk = substr $feeds{$fd}, 0, 65536;
    my $size = syscall($CALL{write}, $fd, $chunk, length $chunk);
    substr($feeds{$fd}, 0, $size, '') if $size > 0;
    return if $size < 0 ? $! == $EAGAIN : length $feeds{$fd};
    syscall($CALL{close}, $fd);
    delete $feeds{$fd};
}

# The loop

sub obey {
    my $size = sysread(STDIN, $inbox, 1 << 16, length $inbox) // return;
    syscall($CALL{exit}, 0) if !$size;
    while (length $inbox >= 13) {
        my ($kind, $id, $first, $second) = unpack 'a N N N', $inbox;
        last if length $inbox < 13 + $first + $second;
        my ($request, $input) = (substr($inbox, 13, $first), substr $inbox, 13 + $first, $second);
        substr($inbox, 0, 13 + $first + $second, '');
        if    ($kind eq 'r') { start($id, $request, $input) }
        elsif ($kind eq 'k') { reap($WNOHANG); load_watchdog(); kill_command($id) }
        elsif ($kind eq 'K') { kill_all(); acknowledge($id) }
        elsif ($kind eq 's') { kill $request, -1; acknowledge($id) }
        elsif ($kind eq 'h') { reply($id, 0, 0, 0, $hooks{answer}->(split /\0/, $request), '') }
    }
}

$0 = 'init';
umask 022;
syscall($CALL{prlimit}, 0, $RLIMIT_CORE, my $no_core = pack('Q Q', 0, 0), 0);
syscall($CALL{prlimit}, 0, $RLIMIT_FSIZE, pack('Q Q', $file_bytes, $file_bytes), 0);
# The runner's own soft limit on open files grows with the number of its sandboxes.
my ($RLIMIT_NOFILE, $open_files) = (7, 4096);
syscall($CALL{prlimit}, 0, $RLIMIT_NOFILE, 0, $small);
my $most_files = unpack 'x8 Q', $small;
$open_files = $most_files if $most_files < $open_files;
syscall($CALL{prlimit}, 0, $RLIMIT_NOFILE, pack('Q Q', $open_files, $most_files), 0);
syscall($CALL{prctl}, $SET_DUMPABLE, 0);    # commands can neither trace this nor use its files
$SIG{$_} = 'DEFAULT' for qw(HUP INT QUIT);
open($no_input, '<', '/dev/null') or die "/dev/null: $!\n";
my $child_signal = pack 'Q', 1 << ($SIGCHLD - 1);
syscall($CALL{sigprocmask}, 0, $child_signal, 0, 8);
my $exits = syscall($CALL{signalfd}, -1, $child_signal, 8, $O_CLOEXEC);
$exits > 0 or die "signalfd: $!\n";
fcntl(STDOUT, $F_SETFL, $O_NONBLOCK);
$hooks{begin}->($column) if %hooks;
acknowledge(0);

while (1) {
    if (length $outbox) {
        my $size = syswrite STDOUT, $outbox;
        substr($outbox, 0, $size, '') if $size;
    }
    my ($readable, $writable) = ('', '');
    vec($readable, $_, 1) = 1 for 0, $exits, keys %streams;
    vec($writable, $_, 1) = 1 for keys %feeds, length $outbox ? 1 : ();
    my $wait = $busy ? $watch_at - now() : undef;
    if ($busy && $wait <= 0) { load_watchdog(); watch(); $wait = 0 }
    select($readable, $writable, undef, $wait) > 0 or next;
    vec($readable, $_, 1) and collect($streams{$_}) for keys %streams;
    vec($writable, $_, 1) and feed($_) for keys %feeds;
    if (vec $readable, $exits, 1) { syscall($CALL{read}, $exits, $small, 128); reap($WNOHANG) }
    obey() if vec $readable, 0, 1;
}
