# Brings the gateway's socket to a port on the sandbox's loopback, and prints the port.
# With a second argument it only tries. It loads no module, so the bare interpreter is enough.

my ($path, $only_try) = @ARGV;
my ($AF_UNIX, $AF_INET, $STREAM) = (1, 2, 1);

sub dial {
    socket(my $far, $AF_UNIX, $STREAM, 0) or die "socket: $!\n";
    connect($far, pack 'S Z108', $AF_UNIX, $path) or die "cannot reach $path: $!\n";
    $far;
}

sub carry {
    my ($near, $far) = @_;
    my @open = ([$near, $far], [$far, $near]);
    while (1) {
        my $ready = '';
        vec($ready, fileno $_->[0], 1) = 1 for @open;
        select($ready, undef, undef, undef) > 0 or next;
        for my $pair (grep { vec $ready, fileno $_->[0], 1 } @open) {
            my ($from, $to) = @$pair;
            if (!sysread($from, my $data, 65536)) {
                return if $from == $far;
                shutdown $far, 1;
                @open = ([$far, $near]);
            } else {
                substr($data, 0, syswrite($to, $data) || length $data, '') while length $data;
            }
        }
    }
}

socket(my $listener, $AF_INET, $STREAM, 0) or die "socket: $!\n";
bind($listener, pack 'S n C4 x8', $AF_INET, 0, 127, 0, 0, 1) or die "bind: $!\n";
listen($listener, 128) or die "listen: $!\n";
close dial();
syswrite STDOUT, unpack('x2 n', getsockname $listener) . "\n";
exit if $only_try or fork() // die "fork: $!\n";

open STDIN, '<', '/dev/null';
open STDOUT, '>', '/dev/null';
open STDERR, '>', '/dev/null';
$0 = 'gateway';
$SIG{$_} = 'IGNORE' for qw(CHLD PIPE);
while (1) {
    accept(my $near, $listener) or next;
    next if fork() // 1;
    carry($near, dial());
    exit;
}
