#!/usr/bin/env python3
"""A bot for every game, over the JSON-lines protocol: it makes a random safe move."""

import json
import random
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "move":
        move = random.choice(message["safe"] or message["legal"])
        print(json.dumps({"id": message["id"], "move": move}), flush=True)
