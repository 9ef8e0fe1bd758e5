#!/bin/sh
# Only the last step is graded. This lets the trial go on, unless the world has failed.
if [ ! -f /handover/state.json ]; then
    echo "No reward: the world failed. The trial's log says why."
    exit 1
fi
echo 0 > /logs/verifier/reward.txt
