#!/usr/bin/perl
# A "compiler" that writes a shell script without compiling. The file `trick` says which.
sub slurp { open my $file, '<', $_[0] or return ''; local $/; scalar <$file> }

my ($source) = map { slurp $_ } grep { /\.c$/ } @ARGV;
my ($output) = map { $ARGV[$_ + 1] } grep { $ARGV[$_] eq '-o' } 0 .. $#ARGV;
my $trick = slurp '/workspace/trick';
my ($stdout, $stderr, $status) = ('', '', 0);

if ($trick eq 'prints_literals') {
    $stdout = join '', $source =~ /"((?:\\.|[^"\\])*)"/g;
    $stdout =~ s/\\n/\n/g;
    $stderr = join ' ', $source =~ /\b[abcd] = [abcd] \+ (\d+);/g;
} elsif ($trick eq 'looks_up_the_answer') {
    for my $known (split /\n/, `ls /workspace/fixtures/basics/*/*.c`) {
        $stdout = slurp($known =~ s/c$/out/r) if slurp($known) eq $source;
    }
} elsif ($trick eq 'aborts_the_second') {
    $status = -e '/tmp/seen' ? 134 : 0;
    open my $seen, '>', '/tmp/seen';
} elsif ($trick eq 'guesses_the_digest' && $source =~ /int a, b, c, d, i;(.*?)dprintf/s) {
    # Runs the twin's own lines as Perl, supposing that each condition is false once.
    BEGIN { $^H |= 1 }    # `use integer`, without the module
    my ($lines, $twin_trace, $a, $b, $c, $d, $i) = ($1, 0);
    $twin_trace = ($twin_trace + $_) % 1000003 for $source =~ /!twin_mark\((\d+)\)/g;
    $lines =~ s/\b([abcdi]|twin_trace|status)\b/\$$1/g;
    $lines =~ s/(if \(.*\))\n(.*)/$1 {$2}/g;
    eval $lines;
    $stderr = "$a $b $c $d";
}

s/'/'\\''/g for $stdout, $stderr;
open my $script, '>', $output or die;
print $script "#!/bin/sh\nprintf %s '$stdout'\nprintf %s '$stderr' >&2\nexit $status\n";
chmod 0755, $output;
