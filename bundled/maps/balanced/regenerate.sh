#!/bin/sh
# Makes this set again, here or in the folder given.
lab maps generate --family secret --count 8 --seed 142 --size 13 --powerups 4 --exclude 'maps/secret/*.txt' --min-distance 12 --max-mirror-rate 0.65 --balance 0.4-0.6 --balance-bot 'best_first:eval=learned,endgame=true,mirror=true,outwit=5' --balance-starts random --out "${1:-$(dirname "$0")}"
