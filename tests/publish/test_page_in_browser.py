"""The pages in real Chromium. Every test also fails on a console error or an outside request."""

import os
import shutil
from dataclasses import replace

import pytest
import sample_reports as samples
from playwright.sync_api import expect, sync_playwright

from mk_tourney.engine import CARDS, Action, State
from mk_tourney.harness.publish.folder import write_folder
from mk_tourney.harness.publish.site import write_index

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        required = os.environ.get("MK_TOURNEY_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, tmp_path):
    page = browser.new_page()
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert not problems
    assert requests
    assert all(url.startswith(tmp_path.as_uri()) for url in requests)


@pytest.fixture
def visit(page, tmp_path):
    def visit(report, fragment=""):
        write_folder(report, tmp_path)
        page.goto((tmp_path / "index.html").as_uri() + fragment)

    return visit


def listed(page):
    return page.locator("#standings tbody tr:visible .link").all_text_contents()


def test_the_ranking_sorts_by_mouse_and_keyboard(page, visit):
    report = samples.ordinary()
    visit(report)
    names = [entry.name for entry in report.board.entries]
    assert listed(page) == names
    ties = sum(not entry.estimate.separable_from_next for entry in report.board.entries)
    assert page.locator(".in-order .tied-above").count() == ties > 0
    page.get_by_role("button", name="Bot", exact=True).click()
    assert listed(page) == sorted(names)
    assert page.locator(".in-order").count() == 0
    page.keyboard.press("Enter")
    assert listed(page) == sorted(names, reverse=True)
    page.get_by_role("button", name="Rating").click()
    assert listed(page) == names


def test_the_heat_map_and_a_profile_show_the_record(page, visit):
    report = samples.ordinary()
    visit(report)
    best, second = report.board.entries[:2]
    wins = samples.wins(samples.house(), best.name, second.name, games=20)
    expect(page.locator("#matrix td").nth(1)).to_have_text(str(5 * wins))
    page.locator("#standings .link").first.press("Enter")
    for text in best.description, f"{best.mean_turns:.1f} turns", "0.4 ms", "Ranch":
        expect(page.locator("#profile")).to_contain_text(text)
    page.keyboard.press("Escape")
    expect(page.locator("#profile")).to_be_hidden()


def test_luck_is_shown_only_where_it_is_known(page, visit):
    visit(samples.ordinary())
    assert page.locator("#standings .luck").count() == 0
    visit(samples.with_rows(samples.ordinary(), lambda row: replace(row, luck=row.rank / 100)))
    page.get_by_role("button", name="Luck").click()
    expect(page.locator("td.luck").first).to_have_text("+7.0")
    page.locator("#standings .link").first.click()
    expect(page.locator("#profile")).to_contain_text("+7.0 points")


def test_a_five_seat_replay_steps_to_the_engines_last_position(page, visit):
    report = samples.five_seat_swiss()
    visit(report, "#replay-2")
    expect(page.locator("#viewer")).to_be_focused()
    assert page.locator(".coins").all_text_contents() == ["3"] * 5
    page.keyboard.press("ArrowRight")
    game = report.details.games[1]
    face = next(move for move in game.moves if move.startswith("dice")).split()[1]
    expect(page.locator("#log .now").first).to_have_text(f"{game.seating[0]} rolls {face}.")
    assert page.locator(".die circle").count() == int(face)
    page.keyboard.press("Space")
    expect(page.locator("#turn")).not_to_contain_text("Turn 1 ")
    page.keyboard.press("End")
    expect(page.locator("#play")).to_have_text("Play")

    state = State(5, samples.EVERYTHING)
    for move in game.moves:
        state.apply(Action.parse(move))
    assert page.locator(".coins").all_text_contents() == [str(town.coins) for town in state.towns]
    assert page.locator(".built").count() == sum(len(town.landmarks) for town in state.towns)
    market = page.locator("#market .card-name").all_text_contents()
    assert sorted(market) == sorted(CARDS[card].name for card in state.market)
    expect(page.locator("#log .result")).to_contain_text(f"{game.seating[game.winner]} wins")

    page.get_by_role("button", name="Round 2").click()
    pairings = page.locator("#pairings .link").all_text_contents()
    assert sorted(pairings) == sorted(report.details.rounds[1].tables[0])


def test_closed_cards_look_closed(page, visit):
    bots = dict.fromkeys("abcde", samples.house_bot("random"))
    report = samples.report_of(bots, 5, samples.EVERYTHING, games=5)
    number, closed = next(
        (number, closed)
        for number, game in enumerate(report.details.games, start=1)
        for state in [samples.play(bots, game.seating, game.game, samples.EVERYTHING)[1]]
        if (closed := [copies for town in state.towns for copies in town.closed.values()])
    )
    visit(report, f"#replay-{number}")
    expect(page.locator("#viewer")).to_be_focused()
    page.keyboard.press("End")
    shown = page.locator(".card.closed small").all_text_contents()
    assert sorted(shown) == sorted(f"{copies} closed" for copies in closed)


def test_hostile_text_stays_text_and_a_fault_opens_at_the_fault(page, visit):
    visit(samples.hostile())
    markup = "</script><img src=x onerror=alert(1)> <!--"
    expect(page.locator("#standings")).to_contain_text(markup)
    expect(page.locator(".unranked")).to_contain_text(markup)
    page.locator("#standings").get_by_role("button", name="-rude_").click()
    expect(page.locator("#profile pre")).to_contain_text(markup)
    assert page.locator("img").count() == 0
    page.get_by_role("link", name="Game 3", exact=True).click()
    expect(page.locator("#log .now.forfeit")).to_contain_text(markup)
    expect(page.locator("#turn")).to_contain_text("Turn 7")
    expect(page.locator("#traceback")).to_contain_text("in choose_build")
    assert page.locator("img").count() == 0


def test_long_names_fit_a_small_phone(page, visit):
    page.set_viewport_size({"width": 320, "height": 640})
    bots = {name.ljust(32, "W"): bot for name, bot in samples.house(3).items()}
    visit(samples.report_of(bots, games=2, rounds=2, failures=[(samples.HOSTILE, samples.HOSTILE)]))
    expect(page.locator(".town")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator("td.plot").first.bounding_box()["width"] > 60


def test_500_bots_are_searchable_and_the_heat_map_pages(page, visit):
    bots = {f"bot{at:03}": samples.house_bot("cheese") for at in range(500)}
    report = samples.report_of(bots, games=2, rounds=1)
    visit(report)
    assert len(listed(page)) == 50
    assert page.locator("#matrix td").count() == 400
    page.locator("#matrix-ranges select").first.select_option(label="Ranks 481\u2013500")
    expect(page.locator("#matrix tbody th").last).to_have_text(report.board.entries[-1].name)
    page.locator("#find").fill("BOT49")
    assert sorted(listed(page)) == [f"bot49{digit}" for digit in range(10)]


def test_the_index_leads_to_each_tournament_even_an_empty_one(page, tmp_path):
    write_folder(samples.hostile(), tmp_path / "a #1")
    write_folder(samples.not_started("swiss"), tmp_path / "b")
    write_index(tmp_path)
    for title, text in ("Two-player round-robin", "leads"), ("Two-player Swiss", "still to play"):
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_role("link", name=title).click()
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator("body")).to_contain_text(text)
