from tests.gui.monkey import Monkey


def test_a_monkey_raises_nothing_and_leaves_nothing_stale(ui):
    monkey = Monkey(ui, seed=0)
    monkey.run(600)
    assert monkey.checks >= 3
