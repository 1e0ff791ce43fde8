"""Tells a game for `replay`, beside the rules."""

from ....engine.kernel.narrating import Narrator, Story
from ....engine.kernel.recording import write_outcome
from ....measure.wording import counted, winners_text
from ..cards import VENGEANCE, Card
from ..scoring import dice_text, faces_of
from . import play
from .deck import draw_card
from .game import Game, Keep, toss_dice

NARRATOR = Narrator()


def _card_of(game: Game) -> Card:
    return game.rules.card_table[game.kind_of_card]


@NARRATOR.after(play.start)
def _(story: Story, game: Game) -> None:
    story.say(f"Scores: {', '.join(map(str, game.scores))}.")
    story.close_turn(game.scores)


@NARRATOR.after(play.begin_turn)
def _(story: Story, game: Game) -> None:
    story.say(f"Turn {game.length + 1}. Seat {game.seat + 1} has {game.score}.")


@NARRATOR.after(draw_card)
def _(story: Story, game: Game) -> None:
    if game.rules.has_cards:
        at_risk = f", with {game.turn_points} at risk" if game.turn_points else ""
        story.say(f"  Draws {_card_of(game).title}{at_risk}.")
        if game.rules.draw == "deck" and game.cards_left == game.tables.cards_in_deck:
            story.say("  That was the last card, so the deck is shuffled.")


@NARRATOR.after(play.pass_card_up)
def _(story: Story, game: Game, barred: bool) -> None:
    story.say("  The sole leader must draw again." if barred else "  Declines it.")


@NARRATOR.after(toss_dice)
def _(story: Story, game: Game, toss: int) -> None:
    story.say(f"  Tosses {' '.join(map(str, faces_of(toss, game.dice)))}.")


@NARRATOR.after(play.toss_for_keep)
def _(story: Story, game: Game, keep: Keep) -> None:
    if not keep and story.last_step is toss_dice:
        story.lines[-1] = story.lines[-1].removesuffix(".") + ": BUST."
    elif not keep:
        story.say("    BUST.")


@NARRATOR.before(play.set_aside)
def _(story: Story, game: Game, points: int, dice_left: int) -> None:
    if game.card.has_tosses:
        kept, fill = dice_text(game.dice - dice_left), "" if dice_left else ", a FILL"
        story.say(f"    Keeps {kept} for {points}: {game.turn_points + points} turn points{fill}.")
    if game.card.task == "straight":
        faces = [str(face + 1) for face in range(6) if game.straight.bits >> face & 1]
        story.say(f"    The straight has {' '.join(faces)}.")


@NARRATOR.after(play.add_reward)
def _(story: Story, game: Game) -> None:
    card = _card_of(game)
    if card.multiplier > 1 or card.bonus:
        story.say(f"  {card.title} makes that {game.turn_points} turn points.")


@NARRATOR.after(play.dock)
def _(story: Story, game: Game, seat: int, points: int) -> None:
    card, score = _card_of(game), game.scores[seat]
    if points:
        gain = f" The turn points gain {points}." if card.steals else ""
        story.say(f"  {card.title} takes {points} from seat {seat + 1}, leaving {score}.{gain}")
    elif card.leader_loses or game.kind_of_card == VENGEANCE:
        story.say(f"  {card.title} takes nothing from seat {seat + 1}, who stays at {score}.")


@NARRATOR.after(play.bank)
def _(story: Story, game: Game, points: int) -> None:
    if points > 0:
        story.say(f"  Banks {points}, for a score of {game.score}.")
    elif points < 0:
        story.say(f"  Forfeits {-points}, leaving {game.score}.")
    else:
        story.say(f"  Nothing {'more ' if game.has_banked else ''}is banked, so the score stays at {game.score}.")


@NARRATOR.before(play.lose_turn_points)
def _(story: Story, game: Game) -> None:
    if game.turn_points:
        story.say(f"  Loses {game.turn_points} turn points.")


@NARRATOR.after(play.pay_for_streak)
def _(story: Story, game: Game, points: int) -> None:
    price = f"pays {points}, leaving {game.score}" if points else "has nothing to pay with"
    story.say(f"  {counted(game.rules.bust_streak, 'blank turn')} in a row: {price}.")


@NARRATOR.after(play.win_at_once)
def _(story: Story, game: Game) -> None:
    story.say(f"  {_card_of(game).title} wins the game.")


@NARRATOR.before(play.has_ended)
def _(story: Story, game: Game) -> None:
    story.say(f"  Scores: {', '.join(map(str, game.scores))}.")
    story.close_turn(game.scores, game.winners.bits)


@NARRATOR.after(play.set_last_turn)
def _(story: Story, game: Game, turn: int) -> None:
    if not game.winners and not game.is_finished:
        story.say(
            f"The goal is reached: turn {turn} is the last." if turn else "Nobody is at the goal, so play goes on."
        )


@NARRATOR.after(write_outcome)
def _(story: Story, game: Game) -> None:
    if game.cut_off:
        story.say(f"  Cut off {play.CUT_OFFS[game.cut_off - 1]}.")
    story.say(f"{winners_text(game.winners.bits)} after {counted(game.length, 'turn')}.")
