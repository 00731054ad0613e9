"""The text form and the validator of a binary."""

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.stages.assembly import listing
from slotwise.stages.assembly.decode import decode
from slotwise.stages.target.chips import Chip
from slotwise.workflows.runner.legality import legal_assembly


def show(binary: Binary, chip: Chip) -> str:
    binding = binary.binding
    title = (
        f"; {binding['stage']} for {chip.name}: {binding['gprs']} gprs, {binding['stack']} stack"
    )
    return f"{title}\n{listing.show(decode(binary.code, chip))}"


def validate(binary: Binary, chip: Chip) -> None:
    import json

    legal_assembly(binary, chip)
    try:
        json.dumps(binary.binding)
    except (TypeError, ValueError) as error:
        raise InvalidArtifactError(f"the binding is not JSON: {error}") from None
