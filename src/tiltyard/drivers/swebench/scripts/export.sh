# Copies an image's /testbed to the workspace, and prints where else the package is installed.
if ! git -C /testbed merge-base --is-ancestor "$COMMIT" HEAD ||
    [ "$(git -C /testbed rev-list --count "$COMMIT..HEAD")" -gt 1 ]; then
    echo "Its /testbed is not a git repository at the instance's base_commit, $COMMIT." >&2
    exit 1
fi
copy_files /testbed
new_repository
fetch_history /testbed "$COMMIT"
commit_setup >&2
print_copies /
