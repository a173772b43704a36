"""Reads back the moves that the referee has packed."""

from collections.abc import Iterator

from mk_tourney.engine import Rules, State


def unpack(players: int, rules: Rules, packed: bytes) -> Iterator[str]:
    """Yield the moves' texts. Bytes that are no game raise IndexError."""
    state = State(players, rules)
    rest = int.from_bytes(packed[2:], "little")
    for _ in range(int.from_bytes(packed[:2], "little")):
        actions = state.legal_actions()
        rest, index = divmod(rest, 1 << (len(actions) - 1).bit_length())
        state.apply(action := actions[index])
        yield str(action)
