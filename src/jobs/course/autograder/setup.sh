#!/bin/sh
# Gradescope runs this once, as it builds the image. Add the packages that your students may import.
set -e
if ! python3 -c 'import numpy' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3 python3-numpy
fi
source=$(dirname "$0")
[ -e "$source/lab" ] || source=/autograder/source
chmod -R u+x "$source/program"
sh "$source/lab" --version
