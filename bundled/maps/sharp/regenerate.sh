#!/bin/sh
# Makes this set again, here or in the folder given.
lab maps generate --family secret --count 20 --seed 2 --size 13 --max-mirror-rate 0.65 --sharp --out "${1:-$(dirname "$0")}"
