#!/bin/sh
echo done > answer
