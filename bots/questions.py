"""Which `Bot` method answers each kind of decision, and how its answer becomes an action."""

from typing import TYPE_CHECKING, Any

from mk_tourney.engine import CARDS, LANDMARKS, Action, Card, IllegalAction, Landmark, State, Town
from mk_tourney.engine.errors import did_you_mean

if TYPE_CHECKING:
    from mk_tourney.bots.bot import Bot


class WrongAnswer(IllegalAction):
    """A bot's method returned something that names no action."""


class Question:
    """A decision whose answer is the words after the verb: an id, a number, a tuple or None."""

    def __init__(self, verb: str, method: str, expected: str) -> None:
        self.verb = verb
        self.method = method
        self.expected = expected
        self._by_id: dict[str | None, Action] = {}

    def ask(self, bot: "Bot", state: State) -> Action:
        answer = getattr(bot, self.method)(state)
        if answer is not None and type(answer) is not str:
            return self._read(answer)
        if answer not in self._by_id:
            self._by_id[answer] = self._read(answer)
        return self._by_id[answer]

    def _read(self, answer: Any) -> Action:
        if isinstance(answer, Action):
            return answer
        if answer is None:
            answer = "none"
        words = " ".join(map(str, answer)) if isinstance(answer, tuple | list) else str(answer)
        try:
            return Action.parse(f"{self.verb} {words}")
        except IllegalAction:
            raise self._wrong(None if answer == "none" else answer, _hint(answer)) from None

    def _wrong(self, answer: object, detail: str = "") -> WrongAnswer:
        shown = repr(answer) if len(repr(answer)) <= 60 else f"a {type(answer).__name__}"
        return WrongAnswer(f"{self.method} must return {self.expected}, not {shown}{detail}")


class YesOrNo(Question):
    def __init__(self, method: str, yes: str, no: str) -> None:
        super().__init__(yes.split()[0], method, "True or False")
        self._yes, self._no = Action.parse(yes), Action.parse(no)

    def ask(self, bot: "Bot", state: State) -> Action:
        return self._read(getattr(bot, self.method)(state))

    def _read(self, answer: Any) -> Action:
        if isinstance(answer, Action):
            return answer
        if answer not in (True, False):
            raise self._wrong(answer)
        return self._yes if answer else self._no


class Reroll(YesOrNo):
    """Where the rules let the number of dice change, `choose_dice` is asked for it."""

    def ask(self, bot: "Bot", state: State) -> Action:
        # The bot may change the state that it is given.
        choices = state.legal_actions()
        before = state.copy() if len(choices) > 2 else state
        answer = getattr(bot, self.method)(state)
        action = self._read(answer)
        if action is answer or action is self._no:
            return action
        if len(choices) == 2:
            return choices[1]
        dice = QUESTIONS["roll"].ask(bot, before).arguments[0]
        return Action.parse(f"reroll {dice}")


def _hint(answer: object) -> str:
    if isinstance(answer, Card | Landmark | Town):
        return f": return its .{'seat' if isinstance(answer, Town) else 'id'}"
    ids = [*CARDS, *LANDMARKS]
    parts = answer if isinstance(answer, tuple | list) else [answer]
    unknown = [part for part in parts if isinstance(part, str) and part not in ids]
    return did_you_mean(unknown[0].removeprefix("build "), ids) if unknown else ""


QUESTIONS: dict[str | None, Question] = {
    question.verb: question
    for question in (
        Question("build", "choose_build", "a card or landmark id, or None"),
        Question("roll", "choose_dice", "1 or 2"),
        Reroll("choose_reroll", "reroll 1", "keep"),
        Question("tv", "choose_target", "an opponent's seat number"),
        Question("swap", "choose_swap", "(my card, their seat, their card), or None"),
        YesOrNo("choose_plus_two", "plus 2", "plus 0"),
        Question("demolish", "choose_demolition", "a landmark id"),
        Question("give", "choose_gift", "(my card, their seat)"),
        Question("renovate", "choose_renovation", "a card id"),
        Question("exhibit", "choose_exhibit", "a card id, or None"),
        YesOrNo("choose_invest", "invest 1", "invest 0"),
    )
}
