"""The names that course bots use for map characters and powerups."""

from typing import ClassVar, List


class CellType:
    SPACE, WALL, BARRIER = " ", "#", "x"
    TRAP, SPEED, BOMB, ARMOR = "*", "^", "!", "@"
    powerup_list: ClassVar[List[str]] = [TRAP, SPEED, BOMB, ARMOR]

    @classmethod
    def is_powerup(cls, cell: str) -> bool:
        return cell in cls.powerup_list


class PowerupType:
    ARMOR, SPEED = "ARMOR", "SPEED"
