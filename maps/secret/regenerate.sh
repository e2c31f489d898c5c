#!/bin/sh
# Makes this set again, here or in the folder given.
lab maps generate --family secret --count 20 --seed 141 --size 13 --balance 0.4-0.6 --balance-bot ta2 --balance-games 400 --balance-starts random --out "${1:-$(dirname "$0")}"
