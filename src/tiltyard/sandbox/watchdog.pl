# The part of supervisor.pl that enforces time, memory and disk limits. It is compiled on first
# use, which a sandbox whose commands are all quick never reaches.

our (%jobs, $memory_kb, $watched_disk_kb, $watch_at);
my $last_disk_kb = 0;

sub slurp { open(my $file, '<', $_[0]) or return ''; local $/; <$file> // '' }
sub entries { opendir(my $folder, $_[0]) or return; grep { !/^\.\.?\z/ } readdir $folder }
sub pids { grep { /^\d+\z/ && $_ != 1 } entries('/proc') }

# Killing

sub living_descendants {
    my (%children, @found);
    for my $pid (pids()) {
        my ($state, $parent, $threads) = slurp("/proc/$pid/stat") =~ /.*\) (\S) (\d+)(?: \S+){15} (\d+)/s
            or next;
        push @{$children{$parent}}, $pid if $state ne 'Z' || $threads > 1;
    }
    my @pending = @_;
    while (my $pid = shift @pending) {
        my @next = @{delete $children{$pid} // []};
        push @found, @next;
        push @pending, @next;
    }
    @found;
}

sub kill_command {
    my ($id) = @_;
    my ($pid) = grep { $jobs{$_}{id} == $id } keys %jobs or return;
    $jobs{$pid}{killed} = 1;
    kill 'STOP', $pid, -$pid;
    for (1 .. 1000) {
        my @living = living_descendants($pid) or last;
        kill 'KILL', @living;
        select undef, undef, undef, 0.001;
    }
    kill 'KILL', $pid, -$pid;
}

# Limits that the kernel cannot enforce without cgroups

sub memory_kb {
    my ($pid, $file, $total) = (@_, 0);
    my $text = slurp("/proc/$pid/$file");
    if ($text !~ /Anon/) {    # its first thread has ended
        $text = slurp("/proc/$pid/task/" . ((entries("/proc/$pid/task"))[-1] // $pid) . "/$file");
    }
    $total += $_ for $text =~ /^(?:Rss|Pss_)(?:Anon|Shmem):\s+(\d+)/mg;
    $total;
}

sub watch_memory {
    my ($total, %used) = (0, map { $_ => memory_kb($_, 'status') } pids());
    $total += $_ for values %used;
    return $total if $total <= $memory_kb;
    # That counted shared pages once for each process. The exact figure is slower to get.
    $total = 0;
    $total += $used{$_} = memory_kb($_, 'smaps_rollup') || memory_kb($_, 'status') for keys %used;
    for my $victim (sort { $used{$b} <=> $used{$a} } keys %used) {
        last if $total <= $memory_kb;
        for my $pid (keys %jobs) {
            next if !grep { $_ == $victim } $pid, living_descendants($pid);
            $jobs{$pid}{note} = "[sandbox: killed at the memory limit of @{[$memory_kb >> 10]} MB]\n";
        }
        kill 'KILL', $victim;
        $total -= $used{$victim};
    }
    $memory_kb;
}

sub watch_disk {
    my ($total, $device, @pending) = (0, (lstat '/workspace')[0], '/workspace');
    while (my $path = pop @pending) {
        my @status = lstat $path or next;
        next if $status[0] != $device;
        $total += $status[12] / 2 / (-d _ ? 1 : $status[3] || 1);
        push @pending, map { "$path/$_" } entries($path) if -d _;
    }
    if ($total > $watched_disk_kb && $total > $last_disk_kb) {
        $_->{note} = "[sandbox: No space left: the limit is @{[$watched_disk_kb >> 10]} MB]\n"
            for values %jobs;
        kill_all();
    }
    $last_disk_kb = $total;
}

sub watch {
    my $began = now();
    my $pause = ($memory_kb - watch_memory()) / 8e6;    # two cores fill about 8 GB a second
    if ($watched_disk_kb) { watch_disk(); $pause = 0.05 if $pause > 0.05 }
    $pause = $pause < 0.02 ? 0.02 : $pause > 1 ? 1 : $pause;
    $watch_at = now() + $pause + 4 * (now() - $began);
}

1;
