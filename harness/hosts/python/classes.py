"""Which of the classes in a bot's code are entries."""

import inspect
from pathlib import Path

from mk_tourney.bots.bot import Bot
from mk_tourney.harness.hosts.python.tracebacks import Mistake


def without_helpers(bots: list[type[Bot]]) -> list[type[Bot]]:
    """Of classes without a name of their own, leave out those that the others only use."""
    unnamed = [bot for bot in bots if "name" not in vars(bot)]
    if len(unnamed) < 2:
        return [bot for bot in bots if not inspect.isabstract(bot) and not _arguments(bot)] or bots
    helpers = [
        bot for bot in unnamed if _arguments(bot) or any(_uses(other, bot) for other in bots)
    ]
    return [bot for bot in bots if bot not in helpers] or bots


def _uses(user: type[Bot], bot: type[Bot]) -> bool:
    codes = [method.__code__ for method in vars(user).values() if inspect.isfunction(method)]
    return user is not bot and (
        issubclass(user, bot) or any(bot.__name__ in code.co_names for code in codes)
    )


def _arguments(bot: type[Bot]) -> list[str]:
    if bot.__init__ is object.__init__:  # whose signature is slow to read, in every new host
        return []
    parameters = list(inspect.signature(bot.__init__).parameters.values())[1:]
    return [
        p.name
        for p in parameters
        if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def require_no_arguments(bot: type[Bot]) -> None:
    if wanted := _arguments(bot):
        code = inspect.unwrap(bot.__init__).__code__
        file, line = code.co_filename, code.co_firstlineno
        if file.startswith("<"):  # a dataclass
            file, line = inspect.getfile(bot), inspect.getsourcelines(bot)[1]
        raise Mistake(
            f"{Path(file).name}, line {line}: {bot.__name__}.__init__ wants {', '.join(wanted)}, "
            "but a bot is made without arguments. Give each a default"
        )
