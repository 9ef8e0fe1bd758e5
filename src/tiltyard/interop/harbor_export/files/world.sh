# Sets up the image of the world and the verifier, up to Tiltyard itself.
# The arguments are for `packages`.
set -eu
cd /opt/tiltyard/setup
. ./provide.sh
packages python3:python3 bash:bash "$@"
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11) and "The base image needs Python 3.11 or newer.")'
user
venv ../venv
../venv/bin/pip install --quiet --no-index --requirement requirements.txt 2> /dev/null ||
    libraries ../venv/bin/pip --requirement requirements.txt
mkdir -p /handover /opt/tiltyard/cache
chown agent /handover /opt/tiltyard/cache
