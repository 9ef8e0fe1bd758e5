# Comes before each of the other scripts.
set -euo pipefail
export GIT_AUTHOR_NAME=SWE-bench GIT_AUTHOR_EMAIL=setup@localhost
export GIT_COMMITTER_NAME=SWE-bench GIT_COMMITTER_EMAIL=setup@localhost
git config --global safe.directory '*'
git config --global core.logAllRefUpdates false
git config --global uploadpack.allowAnySHA1InWant true

new_repository() {
    git init --quiet --template= .
    git symbolic-ref HEAD refs/heads/main
    mkdir .git/info
    printf '%s\n' __pycache__/ '*.pyc' .pytest_cache/ .tox/ '*.egg-info/' > .git/info/exclude
    # Each sandbox gets a copy of the files, so their inodes say nothing.
    git config core.checkStat minimal
    git config core.trustctime false
    git config gc.auto 0
    git config user.name agent
    git config user.email agent@localhost
}

# A fetch copies only what the commit leads to, so nothing later comes along in any form.
# Some packages take their version from the nearest tag, so its name is kept.
fetch_history() {
    local origin=$1 commit=$2 tag tagged
    git fetch --quiet --no-tags --depth 50 "$origin" "$commit"
    git update-ref HEAD FETCH_HEAD
    rm .git/FETCH_HEAD
    git read-tree HEAD
    tag=$(git -C "$origin" describe --tags --abbrev=0 "$commit" 2> /dev/null) || return 0
    tagged=$(git -C "$origin" rev-parse "$tag^{commit}")
    git cat-file -e "$tagged" 2> /dev/null || tagged=$(git rev-list --first-parent HEAD | tail -1)
    git tag --annotate --message "$tag" "$tag" "$tagged"
}

copy_files() {
    tar --create --directory "$1" --exclude .git --hard-dereference --format posix . |
        tar --extract --no-same-owner --no-overwrite-dir
}

# What the installation changed is committed, so that the agent's diff begins empty.
commit_setup() {
    git add --all
    git diff --cached --quiet || git commit --quiet --no-verify --message "Set up the repository"
    git repack -a -d -q -n --window=0
    git prune
}

print_copies() {
    find "$@" -type d \( -path "*-packages/$PACKAGE" -o -path "*/_vendor/$PACKAGE" \
        -o -path "*.egg/$PACKAGE" \) -print -prune \
        -o \( -path /proc -o -path /sys -o -path /testbed -o -path /workspace \) -prune \
        2> /dev/null || true
}
