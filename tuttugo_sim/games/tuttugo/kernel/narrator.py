"""Tells a game for `replay`, beside the rules."""

from ....engine.kernel.narrating import Narrator, Story
from ....engine.kernel.recording import write_outcome
from ....engine.kernel.seats import NOBODY
from ....measure.wording import counted, winners_text
from ..rules import BLUE, FACES, GREEN, YELLOW
from . import choices, house, play
from .game import Chips, Game

NARRATOR = Narrator()


@NARRATOR.before(play.start)
def _(story: Story, game: Game) -> None:
    story.say(f"Stacks: {', '.join(map(str, game.rules.stacks))} DD.")
    story.close_turn(game.rules.stacks)
    story.before_action = "Before round 1, "


@NARRATOR.after(house.before_round)
def _(story: Story, game: Game) -> None:
    story.before_action = "  "
    if not game.heads_up:
        role = "has red" if game.roller in game.holders else "is broke and rolls to steal"
        story.say(f"Round {game.length + 1}. Seat {game.roller + 1} {role}.")


@NARRATOR.after(play.call_price)
def _(story: Story, game: Game, price: int) -> None:
    if game.heads_up:
        ante = f"The ante is {game.ante_called} and both pay {price}."
        story.say(f"Round {game.length + 1}. Seat {game.roller + 1} has red. {ante}")


@NARRATOR.after(choices.pick_chip)
def _(story: Story, game: Game, seat: int, gone: int, colour: int) -> None:
    _say_pick(story, seat, colour)


def _say_pick(story: Story, seat: int, colour: int) -> None:
    if seat != NOBODY:
        story.say(f"  Seat {seat + 1} picks {FACES[colour]}.")


@NARRATOR.after(play.pick_chips)
def _(story: Story, game: Game, chips: Chips) -> None:
    if not game.heads_up:
        _say_pick(story, chips.pickers.third, BLUE + GREEN + YELLOW - chips.first - chips.second)


@NARRATOR.after(play.roll)
def _(story: Story, game: Game, face: int) -> None:
    story.say(f"  Seat {game.roller + 1} rolls {FACES[face]}.")


@NARRATOR.before(play.give_pot)
def _(story: Story, game: Game, taker: int) -> None:
    if taker == NOBODY:
        story.say(f"  The pot of {game.pot} DD stays.")
    else:
        story.say(f"  Seat {taker + 1} takes the pot of {game.pot} DD.")


@NARRATOR.after(play.rob_every_holder)
def _(story: Story, game: Game, stolen: int) -> None:
    story.say(f"  Seat {game.roller + 1} steals {stolen} DD.")


@NARRATOR.after(play.flip)
def _(story: Story, game: Game, double: bool, changes: bool) -> None:
    sentences = ["A double!"] if double else []
    if changes:
        sentences.append(f"Play turns towards {'lower' if game.backwards else 'higher'} seats.")
    story.say(f"  {' '.join(sentences)}")


@NARRATOR.after(play.roll_for_rescue)
def _(story: Story, game: Game, seat: int, attempt: int, face: int) -> None:
    story.say(f"  Seat {seat + 1} tries a rescue and rolls {FACES[face]}.")


@NARRATOR.before(play.end_round)
def _(story: Story, game: Game) -> None:
    story.say(f"  Stacks: {', '.join(map(str, game.dd))}. Pot: {game.pot}.")
    story.close_turn(game.dd)
    story.before_action = f"Before round {game.length + 2}, "


@NARRATOR.after(play.begin_heads_up)
def _(story: Story, game: Game, roller: int, rival: int) -> None:
    if game.length < game.rules.max_length:
        story.say(f"Heads-up: seat {roller + 1} against seat {rival + 1}, with {game.pot} DD in the pot.")


@NARRATOR.after(write_outcome)
def _(story: Story, game: Game) -> None:
    story.say(f"{winners_text(game.winners.bits)} after {counted(game.length, 'round')}.")
