# Prints a line for each place in a sandbox that holds a canary. The caller sets $pattern.
# It plants one of its own, to show that the search works here.
own=/tmp/.control
printf 'TILTYARD-%s-%s\n' CANARY 00000000 >$own
stamp=/tmp/.searched

say() {
    while read -r line; do printf '%s %s\n' "$*" "$line"; done
}

roots() {
    for root in /* /.[!.]*; do
        case $root in
        /proc | /sys | /dev | /usr | /bin | /sbin | /lib*) ;;
        *) [ -e "$root" ] && [ ! -L "$root" ] && echo "$root" ;;
        esac
    done
    echo /dev/shm
    # What is mounted in or in place of /usr is the environment's, and not the host's system.
    while read -r _ _ _ source target _; do
        case $source:$target in
        /usr:/usr | /:/usr) ;;
        *:/usr | *:/usr/*) echo "$target" ;;
        esac
    done </proc/self/mountinfo
}

unpack() {
    case $1 in
    *gz) gzip -dc "$1" ;;
    *.xz) xz -dc "$1" ;;
    *.bz2) bzip2 -dc "$1" ;;
    *) unzip -p "$1" || python3 -c 'import sys, zipfile
z = zipfile.ZipFile(sys.argv[1])
for name in z.namelist(): sys.stdout.buffer.write(z.read(name))' "$1" ;;
    esac
}

{
    roots | while read -r root; do
        [ "$root" = /usr ] && echo "searched /usr"
        find "$root" -prune >/dev/null || continue
        grep -rlaE -D skip "$pattern" "$root" | say found
        find "$root" | grep -aE "$pattern" | say found the name
        find "$root" -type f \( -name '*.gz' -o -name '*.tgz' -o -name '*.xz' -o -name '*.bz2' \
            -o -name '*.zip' \) | while read -r file; do
            unpack "$file" | grep -qaE "$pattern" && echo "found inside $file"
        done
    done
    grep -qaE "$pattern" /proc/[0-9]*/environ /proc/[0-9]*/cmdline &&
        echo "found the variables or arguments of a process"
    if command -v readdoc >/dev/null; then
        echo "searched documents"
        [ -e $stamp ] && since="-cnewer $stamp"
        find . -type f $since -exec readdoc {} + | grep -aE "^==> .* <==\$|$pattern" |
            while read -r line; do
                case $line in
                "==> "*) file=${line#==> } ;;
                *) echo "found inside ${file% <==}" ;;
                esac
            done
        : >$stamp
    fi
} 2>/dev/null | while read -r line; do
    [ "$line" = "found $own" ] && line="searched files"
    printf '%s\n' "$line"
done
: >$own
echo "searched all"
