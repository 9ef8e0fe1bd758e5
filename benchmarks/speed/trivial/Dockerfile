FROM localhost/tiltyard-test:1
RUN mkdir -p /etc /tmp /app && echo root:x:0:0::/tmp:/bin/sh > /etc/passwd
WORKDIR /app
