# Read by the first bash of each command in an official image.
unset BASH_ENV
# The package is installed from /testbed, and pytest refuses a module that it finds under two paths.
if [ "$PWD" = /workspace ]; then cd /testbed; fi
if [ -d /opt/miniconda3/envs/testbed ]; then
    export CONDA_PREFIX=/opt/miniconda3/envs/testbed CONDA_DEFAULT_ENV=testbed
    export PATH=$CONDA_PREFIX/bin:$PATH
fi
