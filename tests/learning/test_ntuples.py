import numpy as np
import pytest

from plywise import jit
from plywise.jit.frontend import canonical
from plywise.learning import features, ntuples, stages
from plywise.learning.evaluation import LearnedEvaluation, _value, evaluator_of
from plywise.learning.features import Vocabulary
from plywise.learning.network import END
from plywise.learning.stages import SELF_PLAY, TRIAL, WARM_UP
from plywise.learning.survey import Survey
from plywise.learning.value_model import ValueModel
from plywise.search.engine.table import new_table

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
RANDOM = np.random.RandomState()


@pytest.fixture(autouse=True)
def seeded():
    RANDOM.seed(0)


def fields(board):
    return np.array(list(canonical.fields((board, int(RANDOM.randint(2))))))


def marks(count):
    return "".join(RANDOM.choice(list(".XO"), count))


@pytest.mark.parametrize(
    ("board", "lengths"),
    [
        (lambda: marks(64), [8] * 16),
        (lambda: [list(marks(7)) for _ in range(6)], [7] * 6 + [6] * 7),
        (lambda: [marks(9) for _ in range(4)], [9] * 4 + [4] * 9),
        (lambda: [marks(15) for _ in range(15)], []),
        (lambda: RANDOM.randint(40, size=(2, 6)).tolist(), []),
        (lambda: {int(cell): "X" for cell in RANDOM.randint(64, size=9)}, []),
    ],
)
def test_rows_and_columns_are_found_if_their_patterns_can_recur(board, lengths):
    groups = Vocabulary([fields(board()) for _ in range(200)], axes=2).groups
    assert np.count_nonzero(groups[:, 1:], axis=1).tolist() == lengths


def test_lines_on_small_boards_are_learned_and_a_search_reads_them_as_the_fit_did():
    def won(cells):
        return any(all(cells[at] == "X" for at in line) for line in LINES)

    boards = [[marks(9) for _ in range(3)] for _ in range(6000)]
    positions = [fields(one) for one in boards]
    targets = np.array([sum(map(won, one)) for one in boards], np.float32)
    game = Survey(solo=True, chance=False, moves=9, unit=1, bounded=False, uniform=False)
    model = ValueModel(game, Vocabulary(positions[:100], axes=1), np.random.default_rng(1))
    encoder = features.encoder_of(model.export())
    rows, cells = np.full((len(boards), 3), END), np.empty((len(boards), 28), np.int16)
    for index, position in enumerate(positions):
        encoder.fields[: len(position)] = position
        features.encode(encoder, len(position), 0)
        rows[index, : encoder.active] = encoder.rows[: encoder.active]
        cells[index] = encoder.cells[:28]
    for step in range(400):
        chosen = RANDOM.randint(5000, size=128)
        samples = [rows[chosen], np.empty(0), cells[chosen], targets[chosen]]
        model.step(samples, 0.01 * (1 - step / 400))

    evaluator, values = evaluator_of(model.export()), []
    for position in positions[5000:] * 2:  # The second time from the cache.
        evaluator.encoder.fields[: len(position)] = position
        values.append(_value(evaluator, len(position), 0))
    assert values[:1000] == values[1000:]
    assert np.std(values[:1000] - targets[5000:]) < 0.2 * np.std(targets)


def random_network(positions):
    game = Survey(solo=False, chance=False, moves=9, unit=1, bounded=False, uniform=False)
    return ValueModel(game, Vocabulary(positions, axes=1), np.random.default_rng(1)).export()


def test_a_value_does_not_depend_on_what_was_valued_before():
    pool = [marks(9) for _ in range(4)]
    positions = [fields([pool[at] for at in RANDOM.randint(4, size=3)]) for _ in range(150)]
    arrays = random_network(positions)

    def value(evaluator, position, player):
        evaluator.encoder.fields[: len(position)] = position
        return _value(evaluator, len(position), player)

    used = evaluator_of(arrays)
    assert len(used.encoder.groups) == 3
    for position, player in zip(positions, RANDOM.randint(2, size=150).tolist(), strict=True):
        assert value(used, position, player) == value(evaluator_of(arrays), position, player)


def test_threads_never_share_an_evaluator_and_the_next_search_keeps_them():
    arrays = random_network([fields([marks(9), marks(9)]) for _ in range(50)])
    new_worker = LearnedEvaluation(arrays).engine().learned
    first, second = (
        [new_worker(halt=halt, table=new_table(1)).evaluator for _ in range(3)]
        for halt in (jit.Flag(), jit.Flag())
    )
    assert len(set(map(id, first))) == 3
    assert list(map(id, first)) == list(map(id, second))


def test_a_group_has_an_input_for_each_of_its_lines():
    group = np.array([[0, *range(1, 10), 0]])
    empty = ntuples.inputs(group, np.zeros((1, 10), np.int16)).indexes
    for line in LINES:
        each = np.zeros((3, 10), np.int16)
        each[range(3), np.add(line, 1)] = 1
        assert (ntuples.inputs(group, each).indexes != empty).all(axis=0).sum() == 1


def schedule(errors, affordable=10**6):
    curve = []
    for generation in range(200):
        stage = stages.next_stage(curve, len(errors), generation / 200, affordable)
        curve.append(stage._asdict() | {"error": errors[stage.model]})
    return list(dict.fromkeys((row["stage"], row["model"]) for row in curve))


def test_the_model_that_best_foretells_random_games_goes_on():
    trial = [(TRIAL, model) for model in range(3)]
    assert schedule([0.8, 0.7, 0.75]) == [*trial, (WARM_UP, 1), (SELF_PLAY, 1)]
    assert schedule([0.8, 0.795, 0.9]) == [*trial, (SELF_PLAY, 0)]
    assert schedule([0.8, 0.1], affordable=1000) == schedule([0.8]) == [(SELF_PLAY, 0)]
