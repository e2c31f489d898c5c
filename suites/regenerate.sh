#!/bin/sh
# Makes themes.jsonl again: the first ten proven blunders of each theme. A quicker machine proves more games in the
# time, and so may choose others.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat > "$work/themes.toml" <<'SPEC'
games = 60
seed = 1
players = ["four_plies", "two_plies", "ta1"]
opponents = ["strong"]
maps = [
    { generate = "secret", size = 11, powerups = 0, label = "odd" },
    { generate = "blocks", size = 8, powerups = 0, label = "even" },
    { generate = "powerups", size = 9 },
]

[bots]
four_plies = { kind = "alphabeta", depth = 4 }
two_plies = { kind = "alphabeta", depth = 2 }
strong = { kind = "alphabeta", depth = 5, eval = "chambers", endgame = true }
SPEC
"${LAB:-lab}" run "$work/themes.toml" --out "$work/run" > /dev/null
"${LAB:-lab}" review "$work/run" --time 300ms --suite "$work/all.jsonl" > /dev/null
for theme in territory depth fill mirror edges chambers armor speed; do
    grep -m 10 "\"theme\":\"$theme\"" "$work/all.jsonl"
done > "$(dirname "$0")/themes.jsonl"
