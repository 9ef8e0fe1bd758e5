FROM $base
USER root
ENV PYTHONPATH=/opt/tiltyard/lib TILTYARD_CACHE=/opt/tiltyard/cache HF_HOME=/opt/tiltyard/models \
    HF_HUB_DISABLE_TELEMETRY=1 LANG=C.UTF-8
COPY setup /opt/tiltyard/setup
RUN sh /opt/tiltyard/setup/world.sh$packages
ADD tiltyard.tar.gz /
RUN /opt/tiltyard/venv/bin/python -m tiltyard.interop.harbor_export.world.warm_up$warm
COPY test.sh /tests/test.sh
ADD world.tar.gz /
