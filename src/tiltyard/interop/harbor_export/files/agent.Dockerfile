FROM $base
USER root
COPY . /opt/setup
RUN chmod -R a+rX /opt/setup && sh /opt/setup/agent.sh$packages
WORKDIR /workspace
