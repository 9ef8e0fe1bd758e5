# Sets up the image of the agent, from its build context. The arguments are for `packages`.
set -eu
cd /opt/setup
. ./provide.sh
packages python3:python3 perl:perl-base bash:bash "$@"
user
mkdir -p /workspace /usr/local/bin
chown agent /workspace
[ ! -d root ] || cp -R root/. /
ln -sf /run/world/tools.sock /opt/tools.sock
chmod 755 /usr/local/bin/tool
if [ -d /opt/office/lib/readdoc ]; then
    chmod 755 /usr/local/bin/readdoc /opt/office/bin/*
    if ! PYTHONPATH=/opt/office/lib python3 -S -c 'import openpyxl, pypdf, pypdfium2' 2> /dev/null; then
        venv /tmp/pip
        libraries /tmp/pip/bin/pip --target /opt/office/lib --requirement requirements.txt
        rm -rf /tmp/pip
    fi
    python3 -m compileall -qq /opt/office/lib/readdoc
    site=$(python3 -c 'import site; print(site.getsitepackages()[0])')
    mkdir -p "$site"
    echo /opt/office/lib > "$site/office.pth"
fi
