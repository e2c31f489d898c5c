"""The features of `eval/features.rs` in Python. What follows the first ruled line goes into every export."""

from __future__ import annotations

import math
from typing import NamedTuple, Sequence

TURNS = True

# ---- Boards ----------------------------------------------------------------------------------------------------------

Board = Sequence[Sequence[str]]

FREE = " *@^!?"  # a move onto these is safe
ITEMS = {"trap": "*", "armor": "@", "speed": "^", "bomb": "!"}
GLYPHS = FREE + "#x12"


def count(cells: int) -> int:
    return bin(cells).count("1")


class Grid:
    """A board as sets of cells.

    A set is an int with a bit for each cell, which is many times quicker than a Python set. `a | b` is the union,
    `a & b` the intersection and `a & ~b` the difference, and a shift moves all cells one step at once.
    """

    def __init__(self, board: Board, ptm: int) -> None:
        if ptm not in (0, 1):
            raise ValueError(f"ptm is {ptm!r}: give 0 if player 1 is to move, or 1 for player 2")
        self.height, self.width = len(board), len(board[0])
        # A spare column of walls keeps a step from wrapping round to the next row.
        self.stride = self.width + 1
        self.text = "#".join(["".join(row) for row in board])
        if len(self.text) + 1 != self.height * self.stride or self.text.strip(GLYPHS):
            raise ValueError(f"this is no board: give rows of one length, of the characters {GLYPHS!r}")
        self.free = self.cells(FREE)
        self.heads = [self.cells("12"[ptm]), self.cells("21"[ptm])]  # the player to move, then the rival

    def cells(self, glyphs: str) -> int:
        """The cells that hold one of these characters."""
        if not any(glyph in self.text for glyph in glyphs):
            return 0
        bits = str.maketrans(GLYPHS, "".join(["01"[glyph in glyphs] for glyph in GLYPHS]))
        return int(self.text.translate(bits)[::-1], 2)

    def place(self, cell: int) -> tuple[int, int]:
        """The row and column of a single cell."""
        return divmod(cell.bit_length() - 1, self.stride)

    def around(self, cells: int) -> int:
        """The cells next to these."""
        return cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def waves(self, start: int, region: int) -> list[int]:
        """The cells of the region that are 1, 2, 3 and more moves from the start."""
        waves = []
        wave = self.around(start) & region
        while wave:
            waves.append(wave)
            region &= ~wave
            wave = self.around(wave) & region
        return waves

    def claims(self) -> tuple[int, int]:
        """The cells that the player to move reaches no later than the rival, and the reverse."""
        (own_wave, rival_wave), left = self.heads, self.free
        own = rival = 0
        while own_wave or rival_wave:
            own_wave, rival_wave = self.around(own_wave) & left, self.around(rival_wave) & left
            own, rival, left = own | own_wave, rival | rival_wave, left & ~(own_wave | rival_wave)
        return own, rival

    def bottlenecks(self, region: int) -> tuple[int, int]:
        """The region's narrows, whose neighbours do not join up within their 3x3 square, and its dead ends."""
        north, south, west, east = region << self.stride, region >> self.stride, region << 1, region >> 1
        # Going round a cell, a group of neighbours ends wherever a corner is incomplete.
        narrows = at_least_two(
            north & ~(east & north >> 1),
            east & ~(south & south >> 1),
            south & ~(west & south << 1),
            west & ~(north & north << 1),
        )
        return region & narrows, region & ~at_least_two(north, east, south, west)


def at_least_two(a: int, b: int, c: int, d: int) -> int:
    return a & b | c & d | (a | b) & (c | d)


def voronoi(board: Board, ptm: int) -> int:
    """The free cells that player `ptm` reaches strictly first, minus the rival's."""
    own, rival = Grid(board, ptm).claims()
    return count(own) - count(rival)


# ---- Chambers: how long a path a territory can hold ------------------------------------------------------------------

NO_PATH = -(1 << 20)


def alternating(same: int, other: int) -> int:
    """The most moves among so many cells of the mover's colour on a checkerboard, and of the other colour."""
    return min(2 * other, 2 * same + 1)


class Fill(NamedTuple):
    bound: int = 0  # no path is longer
    contested: int = 0  # the same, but a chamber that leads on to the front is only crossed
    refuge: int = 0  # the most moves behind any one door that does not lead to the front


class Chamber:
    """Cells that no single cell cuts apart, and the best of what lies behind their doors. Lists go by colour."""

    def __init__(self, colours: list[int], beyond: list[int], at_front: bool) -> None:
        self.colours, self.at_front = colours, at_front
        self.beyond = beyond  # bounds behind doors
        self.sheltered = list(beyond)  # contested fills behind doors that lead away from the front
        self.exposed = NO_PATH  # the best contested fill behind a door that leads to the front
        self.refuge = 0

    def absorb(self, part: Chamber) -> None:
        for colour in (0, 1):
            self.colours[colour] += part.colours[colour]
            self.beyond[colour] = max(self.beyond[colour], part.beyond[colour])
            self.sheltered[colour] = max(self.sheltered[colour], part.sheltered[colour])
        self.exposed, self.refuge = max(self.exposed, part.exposed), max(self.refuge, part.refuge)
        self.at_front |= part.at_front

    def attach(self, behind: Chamber, door: int) -> None:
        """Adds a whole chamber that lies behind a door of that colour."""
        fill = behind.fill(door)
        self.beyond[door] = max(self.beyond[door], fill.bound)
        if behind.at_front:
            self.exposed = max(self.exposed, fill.contested)
        else:
            self.sheltered[door] = max(self.sheltered[door], fill.contested)
        self.refuge = max(self.refuge, fill.refuge)
        self.at_front |= behind.at_front

    def fill(self, door: int) -> Fill:
        same, other = self.colours[door], self.colours[1 - door]
        stay, to_same, to_other = alternating(same, other), 2 * min(same, other), 2 * min(other, same + 1) - 1
        bound = max(stay, to_same + self.beyond[door], to_other + self.beyond[1 - door])
        sheltered = max(stay, to_same + self.sheltered[door], to_other + self.sheltered[1 - door])
        contested = max(sheltered, int(math.sqrt(stay)) + self.exposed)
        return Fill(bound, contested, self.refuge if self.at_front else bound)


def fill_chambers(grid: Grid, territory: Territory) -> Fill:
    """A depth-first search for doors. It takes each room, a part between the narrows, as one node."""
    head, odd = territory.head, territory.odd
    dead_ends = grid.bottlenecks(territory.region | head)[1] & territory.region
    region, stubs = territory.region & ~dead_ends, grid.around(dead_ends)
    front = territory.front_cells | grid.around(territory.front_cells & dead_ends)
    rooms = region & ~grid.bottlenecks(region | head)[0]

    def chamber(cells: int) -> Chamber:
        beyond = [1 if cells & stubs & colour else NO_PATH for colour in (~odd, odd)]
        return Chamber([count(cells & ~odd), count(cells & odd)], beyond, bool(cells & front))

    path = []
    cells, around, earlier, visited, top = head, grid.around(head), 0, head, chamber(head)
    while True:
        unseen = around & region & ~visited
        if unseen:
            path.append((cells, around, earlier, top))
            cells = unseen & -unseen  # any one of them
            if cells & rooms:
                cells |= sum(grid.waves(cells, rooms & ~cells))
            around, earlier, visited, top = grid.around(cells), visited, visited | cells, chamber(cells)
        elif path:
            child, child_around = top, around
            cells, around, earlier, top = path.pop()
            if cells & rooms or child_around & earlier:
                around |= child_around
                top.absorb(child)
            else:
                top.attach(child, 1 if cells & odd else 0)
        else:
            return Fill(max(top.beyond[0], 0), max(top.sheltered[0], top.exposed, 0), top.refuge)


# ---- Features --------------------------------------------------------------------------------------------------------

NEAR = 4


class Territory:
    """What is measured in one player's `region`. `claimed` are the cells that either player can reach."""

    def __init__(self, grid: Grid, head: int, region: int, claimed: int, items: dict[str, int], chambers: bool) -> None:
        self.head, self.region = head, region
        self.front_cells = region & grid.around(claimed & ~region)
        waves = grid.waves(head, region)
        self.odd = sum(waves[::2])  # the cells whose colour is not the head's
        narrows, dead_ends = grid.bottlenecks(region | head)
        to_front = [moves for moves, wave in enumerate(waves, 1) if wave & self.front_cells] or [0]
        near = sum(waves[:NEAR])

        self.cells = count(region)
        self.path = alternating(self.cells - count(self.odd), count(self.odd))  # the longest that the colours allow
        self.edges = count(region & region << 1) + count(region & region << grid.stride)  # pairs of neighbours
        self.dead_ends = count(dead_ends & region & ~self.front_cells)
        self.narrows = count(narrows & region)
        self.front = count(self.front_cells)  # cells next to free cells that are not its own
        self.near_front, self.far_front, self.reach = to_front[0], to_front[-1], len(waves)  # in moves
        self.near_cells, self.near_front_cells = count(near), count(near & self.front_cells)
        self.exits = count(grid.around(head) & grid.free)
        self.items = {name: count(region & cells) for name, cells in items.items()}
        self.fill = fill_chambers(grid, self) if chambers else Fill()


def features(
    board: Board,
    ptm: int,
    armor: Sequence[bool] = (False, False),
    speed: Sequence[int] = (0, 0),
    chambers: bool = True,
) -> dict[str, float]:
    """The features by name, for the player to move, as `lab positions` writes them.

    Leads are divided by the square root of the area in play, which is about how much they can still change.
    Without `chambers` it is quicker, and the features that need them are 0.
    """
    grid = Grid(board, ptm)
    if [count(head) for head in grid.heads] != [1, 1]:
        raise ValueError("the board must hold one 1 and one 2")
    own_claim, rival_claim = grid.claims()
    ties, claimed = own_claim & rival_claim, own_claim | rival_claim
    items = {name: grid.cells(glyph) for name, glyph in ITEMS.items()}
    # Where players take turns, the one to move gets the cells that both reach at once.
    own = Territory(grid, grid.heads[0], own_claim if TURNS else own_claim & ~ties, claimed, items, chambers)
    rival = Territory(grid, grid.heads[1], rival_claim & ~ties, claimed, items, chambers)

    scale = 1 / math.sqrt(own.cells + rival.cells + 4)
    share = 2 * scale * scale
    separated = not (ties or grid.around(own_claim) & rival_claim)
    moves = own.fill.bound - rival.fill.bound if chambers else own.path - rival.path
    # With equal room, whoever moves first runs out first.
    near_lead = max(-2 * NEAR, min(2 * NEAR, 2 * moves - TURNS)) / NEAR
    short, long = sorted(abs(a - b) for a, b in zip(grid.place(own.head), grid.place(rival.head)))
    to_front = own.near_front + rival.near_front
    # Cells that neither player reaches count only while armor or a bomb can open the way.
    armed = any(armor) or (items["armor"] | items["bomb"]) & (own.region | rival.region)
    sealed = count(grid.free) - own.cells - rival.cells if armed else 0

    return {
        "cell_lead": 0.5 * (own.cells - rival.cells) * scale,
        "parity_lead": ((own.path - own.cells) - (rival.path - rival.cells)) * scale,
        "edge_lead": ((own.edges - 2 * own.cells) - (rival.edges - 2 * rival.cells)) * scale,
        "dead_end_lead": 2 * (own.dead_ends - rival.dead_ends) * scale,
        "narrow_lead": (own.narrows - rival.narrows) * scale,
        "front_lead": 2 * (own.front - rival.front) * scale,
        "front": (own.front + rival.front) * scale,
        "ties": 0.5 * count(ties) * scale,
        "smallness": 4 * scale,
        "separated": float(separated),
        "separated_lead": near_lead if separated else 0.0,
        "same_colour": float((short + long) % 2 == 0),
        "closeness": 2 / (short + long),
        "own_exits": 0.5 * own.exits - 1,
        "rival_exits": 0.5 * rival.exits - 1,
        "near_lead": near_lead,
        "own_armor": float(armor[ptm]),
        "rival_armor": float(armor[1 - ptm]),
        "own_speed": 0.25 * speed[ptm],
        "rival_speed": 0.25 * speed[1 - ptm],
        "own_items": 2 * sum(own.items.values()) * scale,
        "rival_items": 2 * sum(rival.items.values()) * scale,
        "chamber_lead": chambers * ((own.fill.bound - own.path) - (rival.fill.bound - rival.path)) * scale,
        "battlefront_lead": ((own.fill.contested - own.fill.bound) - (rival.fill.contested - rival.fill.bound)) * scale,
        "own_refuge": own.fill.refuge * share,
        "rival_refuge": rival.fill.refuge * share,
        "waste": chambers * 0.5 * (own.cells - own.fill.bound + rival.cells - rival.fill.bound) * scale,
        "perimeter": 0.3 * (2 * own.cells - own.edges + 2 * rival.cells - rival.edges) * scale - 1,
        "dead_ends": (own.dead_ends + rival.dead_ends) * scale,
        "narrows": 0.5 * (own.narrows + rival.narrows) * scale,
        "contact": 0.0 if separated else 4 / (to_front + 1),
        "front_distance": to_front * scale,
        "own_far_front": own.far_front * scale,
        "rival_far_front": rival.far_front * scale,
        "own_reach": own.reach * scale - 1,
        "rival_reach": rival.reach * scale - 1,
        "own_near_cells": 0.125 * own.near_cells - 1,
        "rival_near_cells": 0.125 * rival.near_cells - 1,
        "own_near_front": 0.3 * own.near_front_cells,
        "rival_near_front": 0.3 * rival.near_front_cells,
        "short_offset": short * scale,
        "long_offset": long * scale,
        "in_line": float(short == 0),
        "trap_lead": 0.5 * (own.items["trap"] - rival.items["trap"]),
        "armor_lead": 0.5 * (own.items["armor"] - rival.items["armor"]),
        "bomb_lead": 0.5 * (own.items["bomb"] - rival.items["bomb"]),
        "sealed_cells": min(0.25 * sealed * scale, 4.0),
        "cell_share": (own.cells - rival.cells) * share,
    }
