"""Plays the cases of fixtures/released-games.json, through the public interface alone."""

import hashlib
import json
import random
import re

import numpy as np

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust, tuttugo


@tuttugo.policy
def moody(view):
    """Every field of the view sways the pick."""
    mood = view.pot + 3 * view.ante + 5 * view.roller + 7 * view.seat + view.direction + view.stack + view.die[1]
    for seat in range(len(view.stacks)):
        mood += (seat + 1) * view.stacks[seat]
    return view.free[(mood + view.heads_up + 2 * view.streak + int(view.random() * 1.3)) % len(view.free)]


@tuttugo.policy
def last_free(view):
    return view.free[-1]


@tuttugo.policy
def numpy_picks(view):
    return view.free[np.random.randint(len(view.free))]


def mood_of(view):
    points = view.turn_points + view.bonus + view.score + 2 * view.best_rival + view.goal + view.undrawn_bonus_points
    mood = points + view.filled + 3 * view.dice_left + view.card + view.seat + view.turn + view.cards_left
    for place in range(6):
        mood += (place + 1) * view.undrawn[place]
    for place in range(len(view.scores)):
        mood += (place + 1) * view.scores[place]
    for place in range(len(view.toss)):
        mood += (place + 1) * view.toss[place]
    return mood + view.would_win + 2 * view.must_chase + view.keep_points.sum() + view.keep_dice.sum()


@fill_or_bust.policy
def fickle(view):
    """Every field of the view sways every decision."""
    return mood_of(view) % 7 < 3


@fickle.keep
def _fickle_keep(view):
    return mood_of(view) % 11 % len(view.keep_points)


@fickle.vengeance
def _fickle_vengeance(view):
    return mood_of(view) % 3 > 0


@fill_or_bust.policy
def greedy(view):
    """It would play past a win in mid-turn, if it were asked."""
    return not view.filled and view.turn_points >= 400


@fill_or_bust.policy
def numpy_stops(view):
    return random.random() + np.random.random() + view.random() < 1.5


OWN = {policy.name: policy for policy in (moody, last_free, numpy_picks, fickle, greedy, numpy_stops)}


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _in_the_fixtures_words(story):
    """The fixture's replays give an amount of nothing as 0."""
    story = re.sub(r"Nothing (more )?is banked, so the score stays at", "Banks 0, for a score of", story)
    return re.sub(r"takes nothing (from seat \d+), who stays at", r"takes 0 \1, leaving", story)


def digests(case):
    """Of the outcomes of 300 games, of the whole-number figures behind the tables, and of two replays."""
    keys = {"rules": case["rules"], "seed": case["seed"], "policies": [OWN.get(p, p) for p in case["policies"]]}
    run, core = (ts.run(case["game"], games=300, metrics=metrics, **keys) for metrics in ("all", "core"))
    tables = {name: [[row["at"], row["value"]] for row in rows] for name, rows in run.to_json()["tables"].items()}
    stories = [ts.replay(case["game"], game=game, **keys) for game in (0, 2**24 - 1)]
    stories = [_in_the_fixtures_words(story) for story in stories]
    released = run.outcomes().filter(regex=r"^(?!minutes$|from_box$|score_\d+$)")
    texts = released.to_csv(), core.outcomes().to_csv(), json.dumps(tables), "".join(stories)
    return dict(zip(("outcomes", "core", "tables", "replays"), map(_digest, texts), strict=True))
