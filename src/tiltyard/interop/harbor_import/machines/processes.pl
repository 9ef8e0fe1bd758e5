# The part of machine.pl that tells the agent's processes from the task's, and that joins a
# program or a port inside the machine to a socket of the host.

# Each living process, as its id and start time, with its parent's id.
sub processes {
    my %found;
    for my $pid (grep { !/\D/ } names_in('/proc')) {
        my ($state, $parent, $threads, $began) =
            text_of("/proc/$pid/stat") =~ /.*\) (\S) (\d+)(?: \S+){15} (\d+) \S+ (\d+)/s or next;
        $found{$pid} = ["$pid\@$began", $parent] if $state ne 'Z' || $threads > 1;
    }
    %found;
}

sub listeners {
    my $rows = sub { map { [split ' '] } map { split /\n/, text_of("/proc/net/$_") } @_ };
    (map({ "socket$_->[9]" } grep { $_->[3] eq '0A' } $rows->(qw(tcp tcp6))),
        map({ "socket$_->[9]" } grep { $_->[3] eq '07' } $rows->(qw(udp udp6))),
        map { "socket$_->[6]" } grep { $_->[3] eq '00010000' } $rows->('unix'));
}

sub census { my %all = processes(); join ' ', listeners(), map { $_->[0] } values %all }

# Kills what this process has started since a census. With $orphans, the first process's new
# children go too: they are a killed supervisor's. With $title, only those of that name go.
sub cull {
    my ($orphans, $title, %known) = (shift, shift, map { $_ => 1 } @_);
    for (1 .. 1000) {
        my %all = processes();
        my @new = grep {
            my $pid = $_;
            $pid = $all{$pid}[1] while $pid != $$ && $pid != 1 && $all{$pid} && !$known{$all{$pid}[0]};
            $pid != $_ && ($pid == $$ || $orphans && $pid == 1)
                && (!$title || text_of("/proc/$_/cmdline") =~ /^\Q$title\E[\0 ]*\z/);
        } keys %all or return '';
        kill 'KILL', @new;
        select undef, undef, undef, 0.001;
    }
    'they would not die';
}

sub call_host {
    my ($path, $token) = @_;
    my $host;
    socket($host, 1, 1, 0) && connect($host, pack 'S Z*', 1, $path) or fail("$path: $!");
    send_all($host, $token);
    $host;
}

sub attach {
    my $host = call_host(shift, shift);
    syscall($CALL{dup3}, fileno $host, $_, 0) for 0, 1;
    exec {$_[0]} @_ or give_up(127, "$_[0]: $!");
}

sub forward {
    my ($path, $token, $name, $port) = @_;
    my $address = gethostbyname($name) // fail("the name $name is unknown");
    my $server;
    socket($server, 2, 1, 0) && connect($server, pack 'S n a4 x8', 2, $port, $address)
        or fail("$name:$port: $!");
    setsockopt($server, 6, 1, 1);    # TCP_NODELAY
    my @ends = ($server, call_host($path, $token));
    while (1) {
        my $ready = '';
        vec($ready, fileno $_, 1) = 1 for @ends;
        select($ready, undef, undef, undef) > 0 or next;
        for my $from (grep { vec $ready, fileno $ends[$_], 1 } 0, 1) {
            sysread($ends[$from], my $data, 1 << 16) or return;
            send_all($ends[1 - $from], $data);
        }
    }
}
