# Installs the repository, with no network. It leaves it in the workspace, and /tmp/venv.tar.
mv wheels source /tmp
find /tmp/source -mindepth 1 -maxdepth 1 -exec mv --target-directory . {} +
"$PYTHON" -m venv /tmp/venv
PATH=/tmp/venv/bin:$PATH
export PIP_NO_INDEX=1 PIP_FIND_LINKS=/tmp/wheels
{
    python -m pip install --quiet --no-deps /tmp/wheels/*.whl
    bash -e -c "$INSTALL"
    commit_setup
} >&2
# It was made where the sandbox can write, and is shown elsewhere.
grep -lIr /tmp/venv /tmp/venv/bin | xargs sed -i "s,/tmp/venv,$VENV,g"
tar --create --hard-dereference --file /tmp/venv.tar --directory /tmp/venv .
print_copies /tmp/venv | sed "s,^/tmp/venv,$VENV,"
