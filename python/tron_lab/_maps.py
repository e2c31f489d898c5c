"""Generated maps."""

from _tron_lab import native

from ._errors import whole_number
from ._spec import toml


def generate_maps(family: str = "secret", count: int = 20, seed: int = 0, **options: object) -> list[str]:
    """The text of the maps that `lab maps generate` writes. `options` are a generator's keys in a spec, as `size`."""
    generator = {"generate": family, "count": whole_number("count", count, 1, 100_000), "seed": seed, **options}
    return native.read_maps("generate_maps", toml({"maps": [generator]}) + '\n\nplayers = ["random", "wall"]\n')
