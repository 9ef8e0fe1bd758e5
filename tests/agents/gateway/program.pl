# A small command-line agent: it runs each reply of its model, and sends back the output.
# At an error it prints it and gives up. The argument is more JSON for each request.

sub quoted { '"' . $_[0] =~ s/([\0-\x1f"\\])/sprintf '\\u%04x', ord $1/ger . '"' }

sub post {
    my ($port) = $ENV{OPENAI_BASE_URL} =~ m{^http://127.0.0.1:(\d+)/v1$} or die "no address\n";
    socket(my $line, 2, 1, 0);
    connect($line, pack 'S n C4 x8', 2, $port, 127, 0, 0, 1) or die "connect: $!\n";
    syswrite $line, "POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\n"
        . "Authorization: Bearer $ENV{OPENAI_API_KEY}\r\nContent-Length: ${\length $_[0]}\r\n\r\n$_[0]";
    join '', <$line>;
}

my @said = ('{"role": "user", "content": ' . quoted(join '', <STDIN>) . '}');
while (1) {
    my $reply = post(qq({$ARGV[0] "model": "$ENV{MODEL}", "messages": [${\join ',', @said}]}));
    my ($command) = $reply =~ /"content": "([^"]*)"/ or die "$reply\n";
    last if $command eq 'Done.';
    push @said, qq({"role": "assistant", "content": "$command"});
    push @said, '{"role": "user", "content": ' . quoted('Output: ' . `($command) 2>&1`) . '}';
}
print "Done.\n";
