import random

import pytest
import sample_reports as samples

from mk_tourney.engine import Action, State
from mk_tourney.harness.analysis.moves import describe_move
from mk_tourney.harness.publish.frames import frames

NAMES = ["ada", "bob"]


def town(coins=3, landmarks=(), **cards):
    cards = {"wheat_field": 1, "bakery": 1, **cards}
    return {"coins": coins, "cards": cards, "landmarks": list(landmarks)}


@pytest.mark.parametrize(
    ("ada", "bob", "moves", "told"),
    [
        (town(1), town(cafe=2), "roll 1, dice 3",
         "ada rolls 3. ada owes bob 2 coins but can pay only 1 (Café). ada gets 1 coin (Bakery)."),
        (town(0), town(), "roll 1, dice 5, build loan_office",
         "ada rolls 5. ada gets 1 coin (City Hall). ada builds a Loan Office and gets 5 coins."),
        (town(loan_office=1), town(), "roll 1, dice 5, build none",
         "ada rolls 5. ada pays the bank 2 coins (Loan Office). ada builds nothing."),
        (town(tv_station=1), town(9), "roll 1, dice 6, tv 1, build train_station",
         "ada rolls 6. bob pays ada 5 coins (TV Station). "
         "ada builds the Train Station for 4 coins."),
        (town(business_center=1), town(mine=1), "roll 1, dice 6, swap bakery 1 mine",
         "ada rolls 6. ada swaps a Bakery for bob's Mine (Business Center)."),
        (town(3, ["harbor", "train_station"], tuna_boat=1), town(),
         "roll 2, dice 4 6, plus 2, dice 1 2",
         "ada rolls 4 + 6 = 10. ada adds 2, making 12 (Harbor). "
         "ada rolls 1 + 2 = 3 for the Tuna Boats. ada gets 3 coins (Tuna Boat)."),
        (town(3, ["radio_tower"]), town(), "roll 1, dice 1, reroll 1, dice 5",
         "ada rolls 1. ada rolls again (Radio Tower). ada rolls 5."),
    ],
)  # fmt: skip
def test_what_a_turn_says(ada, bob, moves, told):
    rules = {"expansions": ["harbor", "millionaires_row"]}
    state = State.from_dict({"rules": rules, "players": [ada, bob]})
    lines = []
    for action in map(Action.parse, moves.split(", ")):
        lines += describe_move(state, action, NAMES)
        state.apply(action)
    assert " ".join(lines) == told


def test_no_change_to_the_table_goes_untold():
    rng, verbs = random.Random(1), set()
    for _ in range(25):
        state = State(5, samples.EVERYTHING)
        while not state.is_over and state.turn < 200:
            action, before = rng.choice(state.legal_actions()), state.to_dict()
            lines = describe_move(state, action, "abcde")
            state.apply(action)
            after = state.to_dict()
            # Closed cards reopen unremarked, as part of the roll that was told.
            for seat in (*before["players"], *after["players"]):
                del seat["closed"]
            if (before["players"], before["market"]) != (after["players"], after["market"]):
                assert lines, (before, action)
                verbs.add(action.verb)
    assert verbs >= {"build", "demolish", "draw", "exhibit", "give", "invest", "swap", "tv"}


def test_frames_add_up_to_the_engines_last_position():
    for game in samples.five_seat_swiss().details.games:
        state = State(5, samples.EVERYTHING)
        for move in game.moves:
            state.apply(Action.parse(move))
        towns = {}
        for frame in frames(game, samples.EVERYTHING):
            towns |= frame.get("towns", {})
            if "market" in frame:
                market = frame["market"]
        shown = [{**towns[seat], "coins": coins} for seat, coins in enumerate(frame["coins"])]
        assert (shown, market) == (state.to_dict()["players"], state.to_dict()["market"])
        assert frame["result"].startswith(f"{game.seating[state.winner]} wins")
