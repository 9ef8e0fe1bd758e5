# The workspace has the untouched .git and the files that changed. The removed ones are on stdin.
git read-tree HEAD
git update-index --force-remove -z --stdin
git add --ignore-removal --ignore-errors . || true
write() { git diff --cached --binary --no-renames HEAD > .git/patch; }
write
# A prediction is JSON, which cannot hold the lines of a file in another encoding.
if LC_ALL=C.UTF-8 grep -qaxv '.*' .git/patch; then
    echo '* -diff' > .git/info/attributes
    write
fi
