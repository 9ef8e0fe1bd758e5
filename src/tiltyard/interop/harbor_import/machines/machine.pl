# The hooks of supervisor.pl in a machine: commands run as any of the image's users, and files are
# moved by this script, so that an image needs no tool for it and the agent can replace none.
# A request is a user, a verb and the verb's arguments.

our (%hooks, %CALL);
my $is_first = $$ == 1;    # on bubblewrap, and not on Docker, whose first process is the task's
%ENV = ();

# Docker's default capabilities. The agent lacks CAP_MKNOD, which does nothing on bubblewrap, so
# that the kernel keeps its processes from looking into the verifier's through /proc.
my ($USUAL, $MKNOD, $veiled, $open_view) = (0xa80425fb, 1 << 27);
my ($NEW_MOUNTS, $READ, $WRITE, $CREATE, $NO_WAIT) = (0x20000, 0, 1, 0x40, 0x800);

sub fail { give_up(1, $_[0]) }
sub text_of { open(my $file, '<', $_[0]) or return ''; local $/; <$file> // '' }
sub names_in { opendir(my $folder, $_[0]) or return; sort grep { !/^\.\.?\z/ } readdir $folder }
sub rows_of { -f $_[0] ? map { [split /:/] } split /\n/, text_of($_[0]) : () }

sub send_all {
    my ($to, $sent) = ($_[0], 0);
    $sent += syswrite($to, $_[1], 1 << 20, $sent) // fail($!) while $sent < length $_[1];
}

sub take_all { my $data = ''; 1 while sysread $_[0], $data, 1 << 20, length $data; $data }

sub become {
    my ($user, $group) = split /:/, $_[0];
    my ($row) = $user eq '-' ? () : grep { $_->[$user =~ /\D/ ? 0 : 2] eq $user } rows_of('/etc/passwd');
    $row //= $user =~ /^(-|root)\z/ ? ['root', '', 0, 0, '', '/root']
        : $user !~ /\D/ ? ['', '', $user, 0, '', '/'] : give_up(126, "there is no user $user");
    my ($name, undef, $uid, $gid, undef, $home) = @$row;
    my @groups = $user eq '-' ? () : rows_of('/etc/group');
    my @more = map { $_->[2] } grep { grep { $_ eq $name } split /,/, $_->[3] } @groups;
    if (length $group) {
        ($gid, @more) = $group =~ /\D/ ? (map { $_->[2] } grep { $_->[0] eq $group } @groups)[0] : $group;
        defined $gid or give_up(126, "there is no group $group");
    }
    $ENV{HOME} //= $home;
    if ($is_first) {
        my $kept = $veiled ? $USUAL : $USUAL & ~$MKNOD;
        $kept & 1 << $_ or syscall($CALL{prctl}, 24, $_, 0, 0, 0) for 0 .. 40;
        my ($header, $sets) = (pack('L L', 0x20080522, 0), pack 'L6', $kept, $kept, 0, 0, 0, 0);
        syscall($CALL{capset}, $header, $sets) and give_up(126, "cannot drop privileges: $!");
    }
    my $list = pack 'L*', $gid, @more;
    return if $user eq '-';
    syscall($CALL{setgroups}, 1 + @more, $list) || syscall($CALL{setgid}, $gid + 0)
        || syscall($CALL{setuid}, $uid + 0) and give_up(126, "cannot become $_[0]: $!");
}

# Files

sub remove {
    my ($path) = @_;
    lstat $path or return;
    return unlink $path if !-d _;
    remove("$path/$_") for names_in($path);
    rmdir $path;
}

# Whatever else stands in the way of the folder is removed.
sub make_folder {
    my $path = '';
    for my $name (grep { length } split m{/}, $_[0]) {
        next if -d ($path .= "/$name");
        unlink $path;
        mkdir $path or fail("$path: $!");
    }
}

# With O_NOATIME: a task may tell by a file's time of access whether the agent read it.
sub unnoticed {
    my $file;
    sysopen($file, $_[0], $NO_WAIT | 0x40000) || sysopen($file, $_[0], $NO_WAIT) or return '';
    take_all($file);
}

sub put_entry {
    my ($path, $kind, $mode, $time, $data) = @_;
    if ($kind eq 'd') { -d $path or make_folder($path), chmod $mode, $path; return }
    remove($path);
    if ($kind eq 'l') { symlink $data, $path or fail("$path: $!"); return }
    sysopen(my $file, $path, $WRITE | $CREATE | 0x80, 0600) or fail("$path: $!");
    send_all($file, $data);
    chmod $mode, $file;
    utime $time, $time, $file;
}

my %VERBS = (
    exec => sub { exec {$_[0]} @_ or give_up($! == 2 ? 127 : 126, "$_[0]: $!") },
    read => sub {
        my ($path, $most) = @_;
        sysopen(my $file, $path, $READ | $NO_WAIT) or give_up($! == 2 ? 2 : 1, $!);
        -f $file or fail('it is not a regular file');
        my $data = '';
        1 while length $data <= $most && sysread $file, $data, 1 << 20, length $data;
        length $data <= $most or fail("it is over the limit of $most bytes");
        send_all(\*STDOUT, $data);
    },
    write => sub {
        my ($path, $executable) = @_;
        mkdir substr $path, 0, pos $path while $path =~ m{/}g;
        sysopen(my $file, $path, $WRITE | $CREATE | $NO_WAIT | 0x200, 0666) or fail($!);
        -f $file or fail('it is not a regular file');
        send_all($file, take_all(\*STDIN));
        chmod 0755, $file if $executable;
    },
    tail => sub {
        sysopen(my $file, $_[0], $READ | $NO_WAIT) or return;
        sysseek $file, -$_[1], 2;
        sysread $file, my $data, $_[1];
        send_all(\*STDOUT, $data);
    },
    executable => sub { chmod +(stat)[2] & 07777 | 0111, $_ for @_ },
    remove => sub { remove($_), lstat $_ and fail("cannot remove $_") for @_ },
    folder => sub { my $mode = shift; make_folder($_), $mode && chmod oct $mode, $_ for @_ },
    empty  => sub {
        my $mode = shift;
        for my $path (@_) {
            unlink $path;
            make_folder($path);
            remove("$path/$_") for names_in($path);
            chmod oct $mode, $path;
        }
    },
    pack => sub {
        my ($root, $room, $entries, @pending) = (@_, '');
        while (defined(my $name = pop @pending)) {
            my $path = length $name ? "$root/$name" : -d $root ? "$root/." : $root;
            my @status = lstat $path or next;
            my $kind = -l _ ? 'l' : -d _ ? 'd' : -f _ ? 'f' : next;
            ($room -= $status[7]) >= 0 && $entries-- or give_up(3, 'it is too large');
            my $data = $kind eq 'l' ? readlink $path : $kind eq 'f' ? unnoticed($path) : '';
            push @pending, map { length $name ? "$name/$_" : $_ } reverse names_in($path) if $kind eq 'd';
            my @head = ($kind, $status[2] & 0777, $status[9], length $name, length $data);
            send_all(\*STDOUT, pack('a N q> N N', @head) . $name . $data);
        }
    },
    unpack => sub {
        my ($root, $input, $at) = ($_[0], take_all(\*STDIN), 0);
        make_folder($root);
        while ($at < length $input) {
            my ($kind, $mode, $time, $name, $data) = unpack 'a N q> N N', substr $input, $at, 21;
            my $path = "$root/" . substr $input, $at + 21, $name;
            put_entry($path, $kind, $mode, $time, substr $input, $at + 21 + $name, $data);
            $at += 21 + $name + $data;
        }
    },
    attach  => sub { attach(@_) },
    forward => sub { forward(@_) },
);

# The supervisor's own view. While it is veiled, new commands see fresh folders in place of these,
# and the processes that were there before see nothing of them.
sub veil {
    sysopen($open_view, '/proc/self/ns/mnt', $READ) && !syscall($CALL{unshare}, $NEW_MOUNTS)
        or return "$!";
    my ($type, $options) = ('tmpfs', 'mode=0755,size=' . shift);
    syscall($CALL{mount}, $type, $_, $type, 6, $options) and return "$_: $!" for @_;
    $veiled = 1;
    '';
}

sub unveil { $veiled = 0; syscall($CALL{setns}, fileno $open_view, $NEW_MOUNTS) ? "$!" : '' }

%hooks = (
    begin => sub {
        my %more = (capset => [126, 91], mount => [165, 40], setns => [308, 268], unshare => [272, 97]);
        $CALL{$_} = $more{$_}[$_[0]] for keys %more;
        syscall($CALL{prctl}, 36, 1);    # orphans stay this process's descendants
    },
    keeps_whole => sub { $_[1] eq 'read' || $_[1] eq 'pack' },
    answer      => sub {
        my $verb = shift;
        +{veil => \&veil, unveil => \&unveil, census => \&census, cull => \&cull}->{$verb}->(@_);
    },
    run => sub {
        my ($cwd, $user, $verb, @arguments) = @_;
        # Only an exec would close the supervisor's descriptors.
        $_ > 2 and syscall($CALL{close}, $_ + 0) for $verb eq 'exec' ? () : names_in('/proc/self/fd');
        chdir $cwd or chdir '/';
        become($user);
        eval { $VERBS{$verb}->(@arguments); 1 } or fail($@);
        syscall($CALL{exit}, 0);
    },
);
