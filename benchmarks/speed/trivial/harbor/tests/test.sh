#!/bin/sh
grep -q done answer && echo 1 > /logs/verifier/reward.txt
