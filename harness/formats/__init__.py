"""Who meets whom, and for how long: `round_robin`, `swiss` and `duel`. Nothing here plays."""

Table = tuple[str, ...]  # names, sorted

__all__ = ["Table"]
