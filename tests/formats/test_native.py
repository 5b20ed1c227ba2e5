import dataclasses
import json

import numpy as np
import pytest
from hypothesis import given

import bnstudio as bn
from bnstudio import files
from bnstudio.formats import native, schema
from bnstudio.model.distributions import Table
from tests.formats.models import awkward_networks, farm, furnished
from tests.networks import random_evidence, random_network

# Files of version 1 must open for ever. Never edit this text to make a test pass.
VERSION_1 = """\
{
  "format": "bnstudio",
  "version": 1,
  "name": "Tap",
  "notes": "All of version 1",
  "nodes": [
    {
      "name": "Flow",
      "kind": "chance",
      "label": "Flow in l/s",
      "notes": "Measured",
      "states": ["low", "high"],
      "intervals": [["-Infinity", 2.0], [2.0, "Infinity"]],
      "locked": true,
      "table": [
        [0.1, "NaN"]
      ],
      "review": {"invented": [0]}
    },
    {
      "name": "Full",
      "kind": "deterministic",
      "states": ["yes", "no"],
      "parents": ["Flow"],
      "outcomes": [
        "no",
        "yes"
      ],
      "review": {"unfilled": [0], "no_data": [1]}
    },
    {
      "name": "Empty",
      "kind": "deterministic",
      "states": ["yes", "no"],
      "parents": ["Full"],
      "formula": "not Full"
    },
    {
      "name": "Wet",
      "kind": "noisy-max",
      "states": ["no", "yes"],
      "parents": ["Full"],
      "ranking": ["yes", "no"],
      "links": {
        "Full": [
          [0.25, 0.75],
          [1.0, 0.0]
        ]
      },
      "leak": [0.5, 0.5]
    }
  ],
  "diagram": {
    "positions": {
      "Flow": [1.5, -2.0]
    },
    "colors": {
      "Wet": "#3b7ddd"
    },
    "notes": [
      {"text": "Hello", "position": [0.0, 9.0], "width": 100.0}
    ],
    "groups": [
      {"label": "Sink", "members": ["Full", "Wet"], "color": "#aa5500"}
    ]
  },
  "evidence": {
    "Wet": "yes",
    "Flow": {"one_of": ["high"]},
    "Full": {"likelihood": {"yes": 2.0, "no": 1.0}}
  },
  "muted": {
    "Empty": {"do": "no"}
  },
  "cases": [
    {
      "name": "Flood",
      "notes": "Rare",
      "evidence": {
        "Flow": "high"
      },
      "expectations": [
        {"node": "Wet", "state": "yes", "relation": ">=", "bound": 0.5}
      ]
    }
  ]
}
"""


def test_version_1_opens_and_is_written_the_same():
    net = native.loads(VERSION_1.encode())
    assert net.nodes["Wet"].rows.tolist() == [[0.125, 0.875], [0.5, 0.5]]
    assert net.nodes["Empty"].rows.tolist() == [[0, 1], [1, 0]]
    assert net.nodes["Flow"].state_of_number(-1e9) == "low"
    assert net.muted == {"Empty": bn.do("no")}
    assert native.dumps(net).decode() == VERSION_1


@pytest.mark.parametrize("seed", range(10))
def test_every_field_reads_back(seed):
    net = random_network(seed)
    for each in (net.replace(evidence=random_evidence(net, seed, 4)), furnished(), bn.Network()):
        assert native.loads(native.dumps(each)) == each


@given(awkward_networks())
def test_awkward_names_and_tiny_numbers_read_back(net):
    assert native.loads(native.dumps(net)) == net


def test_an_unfinished_table_is_strict_json():
    soil = dataclasses.replace(farm().nodes["Rain"], distribution=Table([[np.inf, -np.inf, np.nan]]))
    data = native.dumps(farm().with_nodes(soil))
    assert json.loads(data, parse_constant=pytest.fail)["nodes"][1]["table"] == [["Infinity", "-Infinity", "NaN"]]
    assert native.loads(data) == farm().with_nodes(soil)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_opens_the_same_after_an_editor_saved_it(read, encoding, line_end):
    text = json.dumps(json.loads(native.dumps(furnished())), indent=4, sort_keys=True)
    assert read(text.replace("\n", line_end).encode(encoding)).network == furnished()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1,', '"colour": 0, "version": 2,', "newer bnstudio.*version 2"),
        ('"format": "bnstudio",', "", "not a bnstudio model"),
        ('"label": "Flow', '"labels": "Flow', r"nodes\[0\] \(the node 'Flow'\).*'labels' is unknown.*'label'"),
        ("[0.25, 0.75]", "[0.25 0.75]", "Line 46: the JSON is damaged"),
        ("[0.25, 0.75]", "[0.25]", "Row 1 of the link from 'Full' to 'Wet' has 1 number, but needs 2"),
        ('[0.1, "NaN"]', "[0.1, null]", r"nodes\[0\].table\[0\]\[1\].*null"),
        ('"parents": ["Flow"]', '"parents": ["flow"]', "parent 'flow' of 'Full'.*Did you mean 'Flow'"),
        ('{"do": "no"}', "{}", "exactly one of"),
        ('"invented": [0]', '"invented": [7]', "no row 7"),
        ("  ]\n}\n", "", "cut short"),
    ],
)
def test_a_damaged_file_says_where_and_why(read, old, new, message):
    with pytest.raises(bn.FileError, match=message):
        read(VERSION_1.replace(old, new))


def test_the_published_schema_is_current():
    """`python -m bnstudio.formats.schema` rewrites it."""
    assert json.loads(files.bundled("resources/bnstudio.schema.json").read_bytes()) == json.loads(schema.json_schema())
