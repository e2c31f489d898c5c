import os
import pickle
import re
from pathlib import Path

import pytest

import tron_lab


def files(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def test_generated_maps_are_those_of_the_command_and_can_be_played(lab):
    maps = tron_lab.generate_maps("secret", count=3, seed=1, size="11-15")
    assert not os.listdir()
    lab("maps", "generate", "--count", "3", "--seed", "1", "--size", "11-15", "--out", "set")
    assert maps == [file.read_text() for file in sorted(Path("set").glob("secret_*.txt"))]
    duel = {"players": ["ta1"], "opponents": ["wall"], "games": 6, "maps": maps}
    assert tron_lab.run(duel).summary["map"] == ["map_0", "map_1", "map_2", "all"]
    assert "Maps: 3." in maps._repr_html_() and "data:image/svg+xml" in maps._repr_html_()


def test_a_folder_has_the_bytes_of_the_commands(lab):
    options = {"size": 9, "density": 0.2, "powerups": 2, "kinds": ["trap", "bomb"], "mirror_wins": False}
    maps = tron_lab.generate_maps("scatter", 2, **options, mirror_games=1e1, balance=(0.2, 0.8), out=Path("function"))
    flags = "--size 9 --density 0.2 --powerups 2 --kinds trap,bomb --no-mirror-wins --mirror-games 10 --balance 0.2-0.8"
    lab("maps", "generate", "--family", "scatter", "--count", "2", *flags.split(), "--out", "command")
    assert files("function") == files("command")
    assert maps.manifest["powerups"] == [2, 2]
    assert all(0.2 <= rate <= 0.8 for rate in maps.manifest["first_mover_rate"])


def test_an_earlier_set_can_be_excluded():
    maps = tron_lab.generate_maps(count=4)
    assert tron_lab.generate_maps(count=2, exclude=maps[:2]) == maps[2:]


def test_a_hunt_is_that_of_the_command(lab):
    hunted = tron_lab.hunt_maps("ta1", "wall", rounds=1, games=4, size=9, count=2, out="function")
    flags = "--bot ta1 --against wall --rounds 1 --games 4 --size 9 --count 2"
    printed = lab("maps", "hunt", *flags.split(), "--out", "command")
    assert files("function") == files("command") and hunted[0] == Path("command/secret_0000.txt").read_text()
    twin = pickle.loads(pickle.dumps(hunted))
    assert (twin, twin.win_rate, twin.manifest["hash"]) == (hunted, hunted.win_rate, hunted.manifest["hash"])
    percents = [float(text) for text in re.findall(r"^  ([\d.]+)%", printed, re.MULTILINE)]
    assert percents == [100 * hunted.win_rate.value, 100 * hunted.family_win_rate.value]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "secert"}, 'did you mean "secret"'),
        ({"separatd": False}, 'did you mean "separated"'),
        ({"count": 0}, "from 1 to 100000"),
        ({"count": 2.5}, "invalid value '2.5' for '--count"),
        ({"seed": -1}, "invalid value '-1' for '--seed"),
        ({"size": [9, 11]}, "cannot be used multiple times"),
        ({"balance": (0.6, 0.4)}, "the lower first"),
        ({"balance_games": 10}, "--balance"),
        ({"exclude": "####\n#12#\n####\n", "out": "set"}, "give its file or folder"),
    ],
)
def test_a_bad_option_raises_the_commands_message(options, message):
    with pytest.raises(tron_lab.InputError, match=re.escape(message)):
        tron_lab.generate_maps(**options)
