"""Says in words what a move lost, where the engine's lines make that plain."""

from collections import Counter

from plywise.games.chess.engine.root import PrincipalVariation
from plywise.games.chess.engine.scores import moves_to_mate
from plywise.games.chess.rules import Position
from plywise.games.chess.rules.material import CENTIPAWNS
from plywise.games.chess.rules.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, promotion_of

PLAIN_PLIES = 7
"""What happens later in a line than this is not plain."""
LEAST_MATERIAL = 90
EXPLAINED_SHARE = 0.4
"""Material is named only if it is at least this much of the loss, and the loss this much of it."""
DECISIVE_MATERIAL = 250
"""So much explains a loss of any size: in an ending, a piece may be scored as seven pawns."""

_NAMES = {QUEEN: "queen", ROOK: "rook", BISHOP: "bishop", KNIGHT: "knight", PAWN: "pawn"}
_COUNTS = {2: "two", 3: "three", 4: "four"}


def on_mates(best: PrincipalVariation, played: PrincipalVariation) -> str:
    """Both lines start from the same position."""
    could, now = moves_to_mate(best.score) or 0, moves_to_mate(played.score) or 0
    if now < 0 <= could:
        return f"allows mate in {-now}"
    return f"misses mate in {could}" if now <= 0 < could else ""


def on_draw(position: Position, played: PrincipalVariation) -> str:
    """A line that ends at once, and level, has met a rule that draws."""
    if played.score or len(played.moves) > 1:
        return ""
    after = position.play(played.moves[0])
    if after.count_moves() == 0:
        return "gives stalemate"
    return "allows a draw" if after.halfmoves > 3 or after.insufficient_material() else ""


def material_swing(
    position: Position, best: PrincipalVariation, played: PrincipalVariation
) -> tuple[int, int] | None:
    """What each line nets in material, if the difference explains the loss."""
    trades = (_trade(position, line.moves) for line in (best, played))
    best_net, net = (_worth(won) - _worth(lost) for lost, won in trades)
    difference, loss = best_net - net, best.score - played.score
    least = max(LEAST_MATERIAL, min(EXPLAINED_SHARE * loss, DECISIVE_MATERIAL))
    return (best_net, net) if least <= difference <= loss / EXPLAINED_SHARE else None


def on_material(position: Position, best: PrincipalVariation, played: PrincipalVariation) -> str:
    best_net, net = material_swing(position, best, played) or (0, 0)
    if net <= -LEAST_MATERIAL:
        return f"loses {_exchanged(*_trade(position, played.moves))}"
    given, missed = _trade(position, best.moves)
    return f"misses the win of {_exchanged(missed, given)}" if best_net >= LEAST_MATERIAL else ""


def _trade(position: Position, line: list[int]) -> tuple[Counter[int], Counter[int]]:
    """What the mover loses and wins in a line, once its captures pause. Equal trades cancel."""
    taken: tuple[Counter[int], Counter[int]] = Counter(), Counter()
    for ply, move in enumerate(line):
        if ply >= PLAIN_PLIES and not position.is_noisy(move) and not position.checkers():
            break
        if victim := position.victim(move):
            taken[ply % 2][victim] += 1
        if promotion_of(move):
            taken[ply % 2][promotion_of(move)] += 1
            taken[1 - ply % 2][PAWN] += 1
        position = position.play(move)
    lost, won = taken[1] - taken[0], taken[0] - taken[1]
    for ours, theirs in ((KNIGHT, BISHOP), (BISHOP, KNIGHT)):
        swapped = min(lost[ours], won[theirs])
        lost[ours] -= swapped
        won[theirs] -= swapped
    return +lost, +won


def _worth(pieces: Counter[int]) -> int:
    return sum(int(CENTIPAWNS[piece]) * count for piece, count in pieces.items())


def _exchanged(more: Counter[int], less: Counter[int]) -> str:
    return f"{_listed(more)} for {_listed(less)}" if less else _listed(more)


def _listed(pieces: Counter[int]) -> str:
    return " and ".join(
        f"a {name}"
        if pieces[piece] == 1
        else f"{_COUNTS.get(pieces[piece], pieces[piece])} {name}s"
        for piece, name in _NAMES.items()
        if pieces[piece]
    )
