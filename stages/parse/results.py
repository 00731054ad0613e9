"""What a front end returns for a file: for each shader, its program or its error."""

from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Program

MOST_SHADERS: Final = 100_000


def check_count(so_far: int, line: int) -> None:
    """Before another shader, which starts at that line, is read."""
    if so_far >= MOST_SHADERS:
        raise ShaderError(f"the file holds more than {MOST_SHADERS} shaders", line)


def all_parsed(results: list[Program | ShaderError]) -> list[Program]:
    """Raises the first error, if there is one."""
    programs: list[Program] = []
    for result in results:
        if isinstance(result, ShaderError):
            raise result
        programs.append(result)
    return programs
