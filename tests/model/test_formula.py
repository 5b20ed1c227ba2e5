import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnstudio import FormulaError
from bnstudio.model.formula import evaluate, ready_made

YES_NO, LEVELS, DIGITS = ("yes", "no"), ("low", "medium", "high"), tuple("01234")
PARENTS = {
    "A": YES_NO,
    "B": ("absent", "present"),
    "Blood pressure": ("high", "low", "medium"),
    "N": ("0", "1", "2"),
    "बुखार": ("true", "false"),
}


def expected(rule, states):
    for a, b, level, n, fever in itertools.product(*PARENTS.values()):
        value = rule(a == "yes", b == "present", LEVELS.index(level), int(n), fever == "true")
        yield int(not value) if states is YES_NO else int(value)


@pytest.mark.parametrize(
    ("text", "states", "rule"),
    [
        ("A and not B", YES_NO, lambda a, b, p, n, f: a and not b),
        ("=A AND (B Or बुखार)", YES_NO, lambda a, b, p, n, f: a and (b or f)),
        ("A or B xor बुखार and N", YES_NO, lambda a, b, p, n, f: a or (b != (f and n > 0))),
        ("xor(A, B, N = 2)", YES_NO, lambda a, b, p, n, f: a ^ b ^ (n == 2)),
        ("A = B", YES_NO, lambda a, b, p, n, f: a == b),
        ("B = true && !A", YES_NO, lambda a, b, p, n, f: b and not a),
        ("Blood pressure >= medium", YES_NO, lambda a, b, p, n, f: p >= 1),
        ("`Blood pressure` not in ('low', “high”)", YES_NO, lambda a, b, p, n, f: p == 1),
        ("0 < N ≤ 1.5", YES_NO, lambda a, b, p, n, f: n == 1),
        ("N > 0 and 2 / N == 1", YES_NO, lambda a, b, p, n, f: n == 2),
        ("count(A, B, Blood pressure = high) >= 2", YES_NO, lambda a, b, p, n, f: a + b + (p == 2) >= 2),
        ("high if A else medium if B else low", LEVELS, lambda a, b, p, n, f: 2 if a else int(b)),
        ("if A then high else if (B) then Blood pressure else low", LEVELS, lambda a, b, p, n, f: 2 if a else p * b),
        ('IF(A; "high"; "low")', LEVELS, lambda a, b, p, n, f: 2 * a),
        ("max(Blood pressure, medium)", LEVELS, lambda a, b, p, n, f: max(p, 1)),
        ("sum(A, B, N)", DIGITS, lambda a, b, p, n, f: a + b + n),
        ("min(N * 3, 4) - abs(-A) * (N > 0)", DIGITS, lambda a, b, p, n, f: min(n * 3, 4) - a * (n > 0)),
        ("N + A", ("0", "1", "2+"), lambda a, b, p, n, f: min(n + a, 2)),
        ("AND", YES_NO, lambda a, b, p, n, f: a and b and p and n and f),
    ],
)
def test_formulas_agree_with_plain_python(text, states, rule):
    assert evaluate(text, PARENTS, states).tolist() == list(expected(rule, states))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A and Bb", "character 7, 'Bb' is not a parent. Did you mean 'B'"),
        ("Blood pressure = hihg", "character 18.*Did you mean 'high'"),
        ("Blood presure", "'Blood presure' is not a parent"),
        ("Blood pressure > 120", "'120' is not a parent or a state"),
        ("(A or B", "character 1, this bracket is never closed"),
        ("A or", "ends too early"),
        ("A and or B", "character 7, 'or' is out of place"),
        ("yes if A", "needs its 'else'"),
        ("1 / N > 0", "when A = yes, B = absent, Blood pressure = high, N = 0.*division by zero"),
        ("N + 0", "N = 2.*gives 2, which is not one of yes, no"),
        ("9 ** 9 ** 9 ** 9", "out of range"),
        ("open('x')", "'open' is not a function"),
        ("A.real", "no meaning"),
        ("(" * 500 + "A" + ")" * 500, "nested"),
        ("-" * 9000 + "1", "nested"),
        ("A or " * 9000 + "A", "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_the_place_or_the_row(text, message):
    with pytest.raises(FormulaError, match=message):
        evaluate(text, PARENTS, YES_NO)


def test_ambiguous_names_must_be_quoted():
    parents = dict.fromkeys(["A", "B", "A or B", "X-ray"], YES_NO)
    with pytest.raises(FormulaError, match="one name or a calculation"):
        evaluate("A or B", parents, YES_NO)
    assert evaluate("`A or B` and X-ray", parents, YES_NO).tolist() == [0, 1, 1, 1] * 4
    with pytest.raises(FormulaError, match="a parent and a state"):
        evaluate("Flu if Flu else none", {"Flu": YES_NO}, ["Flu", "none"])
    assert evaluate('"Flu" if Flu else none', {"Flu": YES_NO}, ["Flu", "none"]).tolist() == [0, 1]


def test_ready_made_formulas_take_any_names():
    parents = {"or": LEVELS, "a `b`": LEVELS[::-1], "1": LEVELS}
    rows = list(itertools.product([0, 1, 2], [2, 1, 0], [0, 1, 2]))
    for name, rule in (("MIN", min), ("MAX", max)):
        assert evaluate(ready_made(name, parents), parents, LEVELS).tolist() == list(map(rule, rows))


def test_too_much_work_is_refused():
    with pytest.raises(FormulaError, match="limits"):
        evaluate("OR", {f"p{index}": YES_NO for index in range(40)}, YES_NO)


@given(
    st.lists(
        st.sampled_from(
            [
                "A",
                "N",
                "1",
                "low",
                "yes",
                "(",
                ")",
                "(",
                ")",
                ",",
                "if",
                "then",
                "else",
                "not",
                "in",
                "is",
                "xor",
                "max",
                "count",
                "*",
                "**",
                "-",
                "=",
                "<",
                "'",
            ]
        )
    )
)
def test_any_text_gives_outcomes_or_a_formula_error(words):
    try:
        assert set(evaluate(" ".join(words), PARENTS, YES_NO).tolist()) <= {0, 1}
    except FormulaError as error:
        assert str(error)


def test_the_false_state_may_stand_in_the_middle():
    assert evaluate("not A", {"A": ("yes", "no", "unknown")}, YES_NO).tolist() == [1, 0, 1]
