FROM $base
USER root
COPY test.sh /tests/test.sh
