# The one step with a network. It leaves wheels/ and source/ in the workspace.
cat > /tmp/requirements.txt
mkdir wheels source
"$PYTHON" -m venv /tmp/venv
PATH=/tmp/venv/bin:$PATH
python -m pip wheel --quiet --wheel-dir wheels --requirement /tmp/requirements.txt setuptools wheel
cd source
if [ -n "$SDIST" ]; then
    # pip runs an sdist's setup.py even to download it, though not before the hash is checked.
    python -m pip install --quiet --no-index --find-links ../wheels --upgrade setuptools wheel
    echo "$SDIST ${SHA256:+--hash sha256:$SHA256}" > /tmp/sdist.txt
    python -m pip download --quiet --no-deps --no-build-isolation --no-binary "${SDIST%%=*}" \
        --dest /tmp/sdist --requirement /tmp/sdist.txt
    archive=$(echo /tmp/sdist/*)
elif [ -n "$GIT" ]; then
    new_repository
    fetch_history "$GIT" "$COMMIT"
    git checkout-index --all
    exit
else
    archive=/opt/source
fi
if [ -d "$archive" ]; then
    copy_files "$archive"
else
    mkdir /tmp/unpacked
    tar --extract --no-same-owner --file "$archive" --directory /tmp/unpacked 2> /dev/null ||
        python -m zipfile -e "$archive" /tmp/unpacked
    top=(/tmp/unpacked/*)
    if [ ${#top[@]} = 1 ] && [ -d "$top" ]; then copy_files "$top"; else copy_files /tmp/unpacked; fi
fi
new_repository
git add --all --force
