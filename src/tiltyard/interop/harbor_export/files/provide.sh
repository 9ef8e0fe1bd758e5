# Installs what the base image lacks, so one that has it all builds without a network.

# packages PROGRAM:PACKAGE...
packages() {
    missing=
    for pair; do command -v "${pair%%:*}" > /dev/null || missing="$missing ${pair#*:}"; done
    [ -z "$missing" ] || install $missing
}

install() {
    if ! command -v apt-get > /dev/null; then
        echo "The base image lacks $*, and has no apt-get to install that with." >&2
        exit 1
    fi
    apt-get update --quiet
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "$@"
    rm -rf /var/lib/apt/lists/*
}

# venv FOLDER
venv() {
    [ ! -x "$1/bin/pip" ] || return 0
    python3 -c 'import ensurepip' 2> /dev/null || install python3-venv
    python3 -m venv "$1"
}

# libraries PIP ARGUMENTS...: the versions of the export, or else those that this Python can have.
libraries() {
    pip="$1 install --quiet --no-cache-dir --disable-pip-version-check"
    shift
    $pip --constraint versions.txt "$@" || $pip "$@"
}

user() {
    id agent > /dev/null 2>&1 || useradd --non-unique --uid 1000 --create-home --shell /bin/bash agent
}
