services:
  default:
    image: localhost/tiltyard-trivial:1
    x-local: true
    command: sleep 600
    network_mode: none
    stop_grace_period: 0s
