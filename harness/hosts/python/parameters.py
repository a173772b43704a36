"""A Python bot's parameters: describing them to the harness, and setting them."""

from mk_tourney.bots import Bot, ShoppingList
from mk_tourney.bots.parameters import Declared, declared_in
from mk_tourney.harness.hosts.python.tracebacks import Mistake
from mk_tourney.harness.records.parameter import Parameter, Values


def described(bot: type[Bot]) -> list[Parameter]:
    return [_described(name, declared) for name, declared in declared_in(bot).items()]


def with_values(bot: type[Bot], values: Values) -> type[Bot]:
    """Return a subclass, because other variants may share the class itself."""
    declared = declared_in(bot)
    members = {name: declared[name].set_to(text) for name, text in values.items()}
    return type(bot.__name__, (bot,), members | {"__module__": bot.__module__}) if values else bot


def require_settable(bot: type[Bot]) -> None:
    """A dataclass would copy the default into each instance, where no variant reaches it."""
    for name in getattr(bot, "__dataclass_fields__", {}).keys() & declared_in(bot):
        raise Mistake(f"the parameter {name} is a dataclass field: take its type annotation off")


def _described(name: str, declared: Declared) -> Parameter:
    items = {text: getattr(item, "__name__", repr(item)) for text, item in declared.items.items()}
    if declared.kind == "ordering":
        arguments = "ShoppingList({})" if isinstance(declared.default, ShoppingList) else "[{}]"
    elif declared.kind != "choice":
        arguments = f"{{}}, {declared.low}, {declared.high}"
    else:
        is_switch = list(items) == ["false", "true"]
        arguments = "{}" if is_switch else f"{{}}, choices=[{', '.join(items.values())}]"
    return Parameter.of(name, declared, items, f"{name} = parameter({arguments})")
