"""The chips of the family, and what differs between them."""

from typing import Final

R600: Final = 0
R700: Final = 1
EVERGREEN: Final = 2
CAYMAN: Final = 3
GENERATIONS: Final = ("r600", "r700", "evergreen", "cayman")


class Chip:
    """`quirks` has a word for each way in which the chip differs from most of its generation."""

    def __init__(self, name: str, generation: int, quirks: str = "") -> None:
        has = quirks.split()
        self.name = name
        self.generation = generation
        self.has_trans = generation != CAYMAN
        self.group_slots = 5 if self.has_trans else 4
        self.has_doubles = "doubles" in has  # and FMA
        self.stack_row = 8 if "narrow" in has else 4
        self.uses_mova_gpr = "mova_gpr" in has
        self.slow_indexed_write = self.uses_mova_gpr or "slow_index" in has  # J5
        self.push_erratum = generation == EVERGREEN and "sound_push" not in has
        self.fetches_per_clause = 8 if generation == R600 else 16
        self.kcache_sets = 4 if generation >= EVERGREEN else 2


CHIPS: Final = {
    chip.name: chip
    for chip in (
        Chip("r600", R600, "mova_gpr"),
        Chip("rv610", R600, "narrow mova_gpr"),
        Chip("rv620", R600, "narrow mova_gpr"),
        Chip("rv630", R600, "narrow mova_gpr"),
        Chip("rv635", R600, "narrow mova_gpr"),
        Chip("rv670", R600),
        Chip("rs780", R600, "narrow"),
        Chip("rs880", R600, "narrow"),
        Chip("rv710", R700, "narrow"),
        Chip("rv730", R700, "narrow"),
        Chip("rv740", R700),
        Chip("rv770", R700, "slow_index"),
        Chip("cedar", EVERGREEN, "narrow"),
        Chip("palm", EVERGREEN, "narrow"),
        Chip("redwood", EVERGREEN),
        Chip("juniper", EVERGREEN, "sound_push"),
        Chip("cypress", EVERGREEN, "sound_push doubles"),
        Chip("hemlock", EVERGREEN, "sound_push doubles"),
        Chip("sumo", EVERGREEN),
        Chip("sumo2", EVERGREEN),
        Chip("barts", EVERGREEN),
        Chip("turks", EVERGREEN),
        Chip("caicos", EVERGREEN),
        Chip("cayman", CAYMAN, "doubles"),
        Chip("aruba", CAYMAN, "doubles"),
    )
}

# The chip that each `--target` stands for.
TARGETS: Final = {
    "r600": CHIPS["rv670"],
    "r700": CHIPS["rv770"],
    "evergreen": CHIPS["cypress"],
    "cayman": CHIPS["cayman"],
}
