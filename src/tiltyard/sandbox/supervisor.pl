# Process 1 of every sandbox: it runs commands, caps their output and enforces the limits.
# It is Perl because Perl starts in 2 ms, is on nearly every system and can make system calls.
# It loads no module, so the bare interpreter is enough. supervisor.py speaks to it on
# standard input and output, and it exits, taking the sandbox with it, when that input ends.

my $watchdog = shift @ARGV;
our ($memory_kb, $watched_disk_kb, $processes, $file_bytes, $output_bytes, $uid) =
    map { $_ + 0 } @ARGV;

open(my $exe, '<', $^X) or die "cannot read $^X: $!\n";
sysread($exe, my $elf, 20);
close $exe;
my $column = {62 => 0, 183 => 1}->{unpack 'x18 v', $elf} // die "needs x86-64 or AArch64\n";
my %CALL = (
    clock_gettime => [228, 113], dup3 => [292, 24], exit => [231, 94], prctl => [157, 167],
    prlimit => [302, 261], setgid => [106, 144], setgroups => [116, 159], setsid => [112, 157],
    setuid => [105, 146], signalfd => [289, 74], sigprocmask => [14, 135],
);
my ($F_SETFL, $O_NONBLOCK, $WNOHANG, $SET_DUMPABLE, $SET_SUBREAPER) = (4, 2048, 1, 4, 36);
my ($RLIMIT_FSIZE, $RLIMIT_CORE, $RLIMIT_NPROC) = (1, 4, 6);

our (%jobs, %streams, %feeds);    # by process id; by descriptor; by descriptor
my $no_input;
our ($inbox, $outbox, $watch_at, $busy) = ('', '', 0, 0);

sub load_watchdog { eval $watchdog or die $@ if $watchdog; $watchdog = '' }
sub call { my ($name, @arguments) = @_; syscall($CALL{$name}[$column], @arguments) }
sub limit { call('prlimit', 0, $_[0], pack('Q Q', $_[1], $_[1]), 0) == 0 }

sub now {
    my $time = "\0" x 16;
    syscall($CALL{clock_gettime}[$column], 1, $time);
    my ($seconds, $nanoseconds) = unpack 'q q', $time;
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

sub start {
    my ($id, $request, $input) = @_;
    my ($in, $feed, $out, $out_end, $err, $err_end, $pid);
    my $has_input = length $input ? pipe($in, $feed) : ($in = $no_input);
    if ($has_input && pipe($out, $out_end) && pipe($err, $err_end)) {
        chmod 0666, $out_end, $err_end, $feed // () if $uid;    # for /dev/stdout and the like
        $pid = fork;
    }
    if (!defined $pid) {
        my $why = "$!";
        kill_all();
        return reply($id, 126, 0, 0, '', "[sandbox: cannot start ($why); killed all processes]\n");
    }
    become_command($request, $in, $out_end, $err_end) if !$pid;
    fcntl($_, $F_SETFL, $O_NONBLOCK) for $out, $err, $feed // ();
    $feeds{fileno $feed} = {file => $feed, data => $input} if length $input;
    my @output = map { $streams{fileno $_} = {file => $_, head => '', tail => '', size => 0} }
        $out, $err;
    $jobs{$pid} = {id => $id, output => \@output, killed => 0, note => ''};
    my $soon = now() + 0.05;
    $watch_at = $soon if !$busy && !$watched_disk_kb || $watch_at > $soon;
    $busy = 1;
}

sub become_command {
    my ($request, @standard) = @_;
    my ($cwd, $variables, @command) = split /\0/, $request, -1;
    call('dup3', fileno $standard[$_], $_, 0) for 0 .. 2;
    call('sigprocmask', 2, pack('Q', 0), 0, 8);
    call('setsid');
    # Orphans now become this command's children, so a time-out finds even those that detach.
    call('prctl', $SET_SUBREAPER, 1);
    call('prctl', $SET_DUMPABLE, 1);
    if (open my $score, '>', '/proc/self/oom_score_adj') { syswrite $score, '1000' }
    if ($uid) {
        call('setgroups', 0, 0) == 0 && call('setgid', $uid) == 0 && call('setuid', $uid) == 0
            or give_up(126, "cannot drop privileges: $!");
    }
    limit($RLIMIT_NPROC, $processes) if $processes;
    for (splice @command, 0, $variables) { my ($name, $value) = split /=/, $_, 2; $ENV{$name} = $value }
    chdir $cwd or give_up(126, "cannot enter $cwd: $!");
    exec {$command[0]} @command or give_up($! == 2 ? 127 : 126, "$command[0]: $!");
}

sub give_up { syswrite STDERR, "$_[1]\n"; call('exit', $_[0]) }

sub reap {
    my ($flags, $pid) = @_;
    while (($pid = waitpid(-1, $flags)) > 0) {
        my $job = delete $jobs{$pid} or next;
        my $code = $? & 127 ? 128 + ($? & 127) : $? >> 8;
        my ($truncated, @texts) = (0);
        for my $stream (@{$job->{output}}) {
            # A background process may hold the pipe, so take what is there and wait for no more.
            for (1 .. 16) { $stream->{file} && collect($stream) or last }
            my $tail = substr $stream->{tail}, -($output_bytes >> 1);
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
    my $size = sysread($stream->{file}, my $chunk, 65536) // return 0;
    delete $streams{fileno delete $stream->{file}} if !$size;
    return $size if !exists $stream->{head};
    my $half = $output_bytes >> 1;
    $stream->{size} += $size;
    $stream->{head} .= substr $chunk, 0, $output_bytes - $half - length $stream->{head}, '';
    $stream->{tail} .= $chunk;
    $stream->{tail} = substr $stream->{tail}, -$half if length $stream->{tail} > 2 * $half;
    $size;
}

sub feed {
    my ($feed) = @_;
    my $size = syswrite $feed->{file}, $feed->{data}, 65536;
    substr($feed->{data}, 0, $size, '') if $size;
    delete $feeds{fileno $feed->{file}} if defined $size ? !length $feed->{data} : $! != 11;
}

# The loop

sub obey {
    sysread(STDIN, $inbox, 1 << 16, length $inbox) // return or exit;
    while (length $inbox >= 13) {
        my ($kind, $id, $first, $second) = unpack 'a N N N', $inbox;
        last if length $inbox < 13 + $first + $second;
        my ($request, $input) = unpack "x13 a$first a$second", substr $inbox, 0, 13 + $first + $second, '';
        if    ($kind eq 'r') { start($id, $request, $input) }
        elsif ($kind eq 'k') { reap($WNOHANG); load_watchdog(); kill_command($id) }
        elsif ($kind eq 'K') { kill_all(); acknowledge($id) }
        elsif ($kind eq 's') { kill $request, -1; acknowledge($id) }
    }
}

$0 = 'init';
umask 022;
limit($RLIMIT_CORE, 0);
limit($RLIMIT_FSIZE, $file_bytes);
open($no_input, '<', '/dev/null') or die "/dev/null: $!\n";
$SIG{$_} = 'DEFAULT' for qw(HUP INT QUIT);
call('prctl', $SET_DUMPABLE, 0);    # commands can neither trace this process nor use its files
my $sigchld = pack 'Q', 1 << 16;
call('sigprocmask', 0, $sigchld, 0, 8);
open(my $exits, '<&=', call('signalfd', -1, $sigchld, 8, 0x80000)) or die "signalfd: $!\n";
fcntl(STDOUT, $F_SETFL, $O_NONBLOCK);
acknowledge(0);

while (1) {
    if (length $outbox) {
        my $size = syswrite STDOUT, $outbox;
        substr($outbox, 0, $size, '') if $size;
    }
    my ($readable, $writable) = ('', '');
    vec($readable, $_, 1) = 1 for 0, fileno $exits, keys %streams;
    vec($writable, $_, 1) = 1 for keys %feeds, length $outbox ? 1 : ();
    my $wait = $busy ? $watch_at - now() : undef;
    if ($busy && $wait <= 0) { load_watchdog(); watch(); $wait = 0 }
    select($readable, $writable, undef, $wait) > 0 or next;
    vec($readable, $_, 1) and collect($streams{$_}) for keys %streams;
    vec($writable, $_, 1) and feed($feeds{$_}) for keys %feeds;
    if (vec $readable, fileno $exits, 1) { sysread($exits, my $signal, 128); reap($WNOHANG) }
    obey() if vec $readable, 0, 1;
}
