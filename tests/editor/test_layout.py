import subprocess

import numpy as np
import pytest

from bnstudio import Cancelled, Monitor, Network, Node
from bnstudio.editor import alignment
from bnstudio.editor.layout import arrange, with_positions
from bnstudio.model import edits
from bnstudio.model.diagram import node_size
from tests.networks import random_network, restaurant


def boxes(net, names=None):
    centres = np.array([net.diagram.positions[name] for name in names or net.nodes])
    halves = np.array([node_size(net.nodes[name]) for name in names or net.nodes]) / 2
    return centres - halves, centres + halves


def overlaps(net):
    low, high = boxes(net)
    return ((low[:, None] < high) & (low < high[:, None])).all(axis=2).sum() - len(low)


def shaped(count, parents):
    return Network(Node.chance(str(index), ["a", "b"], map(str, parents(index))) for index in range(count))


@pytest.mark.parametrize(
    "make",
    [
        lambda: random_network(1, size=20),
        lambda: random_network(2, size=120),
        lambda: random_network(3, size=900),
        lambda: shaped(300, lambda index: [index - 1] if index else []),
        lambda: shaped(300, lambda index: [0] if index else []),
        lambda: shaped(300, lambda index: []),
    ],
    ids=["small", "medium", "large", "chain", "star", "unconnected"],
)
def test_layouts_have_no_overlaps_and_are_no_ribbons(make):
    net = with_positions(make())
    low, high = boxes(net)
    width, height = high.max(axis=0) - low.min(axis=0)
    assert not overlaps(net) and 1 / 3.5 < width / height < 3.5


def test_parents_lie_above_and_groups_hold_only_their_members():
    net = arrange(random_network(4, size=12))
    assert all(net.diagram.positions[parent][1] < net.diagram.positions[child][1] for parent, child in net.arcs)
    members = ["n0", "n7", "n15", "n24"]
    net = arrange(edits.add_group(random_network(4, size=25), "Group", members))
    (low, high), (inner_low, inner_high) = boxes(net), boxes(net, members)
    assert ((low < inner_high.max(axis=0)) & (inner_low.min(axis=0) < high)).all(axis=1).sum() == len(members)
    assert not overlaps(net)


@pytest.mark.parametrize("parents", [lambda i: [i // 3], lambda i: [max(i - 3, 0)]], ids=["wide", "deep"])
def test_a_network_of_middling_size_fits_a_small_screen_and_its_arcs_avoid_the_nodes(parents):
    net = with_positions(shaped(45, lambda index: parents(index) if index else []))
    (low, high), place = boxes(net), net.diagram.positions
    assert (high.max(axis=0) - low.min(axis=0) < (2_400, 1_000)).all() and not overlaps(net)
    lines = (np.linspace(place[parent], place[child], 100)[:, None] for parent, child in net.arcs)
    touched = [((low < points) & (points < high)).all(axis=2).any(axis=0).sum() for points in lines]
    assert touched.count(2) >= 0.9 * len(net.arcs)
    assert sum(place[parent][1] > place[child][1] for parent, child in net.arcs) <= 0.2 * len(net.arcs)
    assert arrange(net).diagram.positions == place


def test_only_nodes_without_a_position_are_placed():
    net = with_positions(edits.move_nodes(restaurant(), {"L": (50, 50)}))
    assert net.diagram.positions["L"] == (50, 50) and not overlaps(net)
    assert with_positions(net) is net and arrange(Network()) == Network()


def test_cancelling_ends_the_child_process(monkeypatch):
    monitor, children, start = Monitor(), [], subprocess.Popen

    def start_and_cancel(*arguments, **options):
        children.append(start(*arguments, **options))
        monitor.cancel()
        return children[-1]

    monkeypatch.setattr(subprocess, "Popen", start_and_cancel)
    with monitor, pytest.raises(Cancelled):
        arrange(random_network(5, size=300))
    assert children[0].returncode is not None


def test_align_distribute_snap_and_nudge():
    net = edits.move_nodes(restaurant(), {"L": (3, 0), "Q": (48, 130), "C": (500, 200), "N": (900, 700)})
    assert set(boxes(alignment.align(net, net.nodes, "top"))[0][:, 1]) == {boxes(net)[0][:, 1].min()}
    assert set(boxes(alignment.align(net, net.nodes, "right"))[1][:, 0]) == {boxes(net)[1][:, 0].max()}
    low, high = boxes(spread := alignment.distribute(net, net.nodes, "vertical"))
    assert np.ptp(low[1:, 1] - high[:-1, 1]) < 1e-5 and spread.diagram.positions["N"] == (900, 700)
    on_grid = edits.move_nodes(net, {"Q": alignment.snapped(net.diagram.positions["Q"])})
    assert alignment.nudge(on_grid, ["Q"], 1, -1).diagram.positions["Q"] == (41, 119)
