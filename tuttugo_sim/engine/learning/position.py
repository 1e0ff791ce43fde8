"""Completes the position that a view has written, so that it reads alike from every seat."""

from ...base.arrays import Array
from ...base.limits import MOST_PLAYERS
from ...jit.compiling import inlined
from ...plugins.window.position import (
    FACT_COUNT,
    FACTS,
    OPTION_SIZE,
    OPTIONS,
    PLAYERS,
    SEAT,
    SEAT_FACT_COUNT,
    SEAT_FACTS,
)


@inlined
def add_memory(position: Array, places: Array, singles: int, memory: Array, stride: int) -> None:
    """Adds the house rules' memory. The first `singles` places are single numbers, and place 0 reads as 0."""
    for number in range(len(places)):
        place = places[number]
        if number < singles:
            position[FACTS + position[FACT_COUNT]] = memory[place * stride] if place else 0
            position[FACT_COUNT] += 1
        else:
            start = SEAT_FACTS + position[SEAT_FACT_COUNT] * MOST_PLAYERS
            for seat in range(position[PLAYERS]):
                position[start + seat] = memory[(place + seat) * stride] if place else 0
            position[SEAT_FACT_COUNT] += 1


@inlined
def add_seats(position: Array) -> None:
    """Adds each fact of the seats, going round from the one that decides, and then the most that a rival has."""
    players, end = position[PLAYERS], FACTS + position[FACT_COUNT]
    for fact in range(position[SEAT_FACT_COUNT]):
        seat, most = position[SEAT], 0
        for step in range(players):
            value = position[SEAT_FACTS + fact * MOST_PLAYERS + seat]
            position[end + step] = value
            most = value if step <= 1 else max(most, value)
            seat = 0 if seat + 1 == players else seat + 1
        position[end + players] = most if players > 2 else 0
        end += players + 1
    position[FACT_COUNT] = end - FACTS


@inlined
def describe_option(position: Array, place: int, is_seat: bool, facts: Array) -> None:
    """Writes an option's facts. A seat is counted from the one that decides, and has that seat's facts too."""
    for fact in range(OPTION_SIZE):
        facts[fact] = position[OPTIONS + OPTION_SIZE * place + fact]
    if is_seat:
        seat = facts[0] - 1
        facts[0] = (seat - position[SEAT] + position[PLAYERS]) % position[PLAYERS]
        for fact in range(position[SEAT_FACT_COUNT]):
            facts[OPTION_SIZE + fact] = position[SEAT_FACTS + fact * MOST_PLAYERS + seat]
