"""Evaluates a formula's tree over rows of a table. Only the constructs named here have a meaning; nothing is run.

Each part is read as what its place calls for: a truth, a number or a state. It is evaluated only on the rows that
reach it, so `A / B if B > 0 else 0` divides by no zero.
"""

import ast
import functools
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from bnstudio.display import listed
from bnstudio.errors import FormulaError, did_you_mean
from bnstudio.model.formula_scale import Scale
from bnstudio.model.formula_syntax import Syntax, Token

Rows = np.ndarray
_ARITHMETIC: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
}
_COMPARISONS: dict[type, np.ufunc] = {
    **dict.fromkeys((ast.Eq, ast.Is), np.equal),
    **dict.fromkeys((ast.NotEq, ast.IsNot), np.not_equal),
    **{ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal},
}
_LOGIC: dict[str, np.ufunc] = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}
_FOLDS: dict[str, np.ufunc] = {"min": np.minimum, "max": np.maximum, "sum": np.add, "count": np.add}
_OF_ONE_NUMBER: dict[str, Callable[[np.ndarray], np.ndarray]] = {"abs": np.abs, "round": lambda x: np.floor(x + 0.5)}
_FUNCTIONS = (*_FOLDS, *_OF_ONE_NUMBER, *_LOGIC, "if")
_TRUTH_WORDS = {"true": True, "yes": True, "false": False, "no": False}


class Walk:
    """Also notes what each name turned out to mean, so that it can be renamed."""

    def __init__(self, text: str, parents: Mapping[str, Sequence[str]], states: Sequence[str]) -> None:
        self.own = Scale("", states)
        self.parents = {name: Scale(name, options) for name, options in parents.items()}
        self.names = {*parents, *states, *(state for options in parents.values() for state in options)}
        self.syntax = Syntax(text, self.names)
        self.meanings: dict[Token, tuple[Scale, int | None]] = {}  # a state, or with None the parent itself
        self.tested: set[Token] = set()  # parents that are read as true or false
        self._strides, self.row_count = {}, 1
        for name in reversed(self.parents):
            self._strides[name] = self.row_count
            self.row_count *= len(parents[name])

    def outcomes(self, rows: Rows) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self._state(self.syntax.tree, rows, self.own)

    def is_truth(self, node: ast.expr) -> bool:
        negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        return negation or isinstance(node, ast.BoolOp | ast.Compare) or self._function(node) in _LOGIC

    def _truth(self, node: ast.expr, rows: Rows) -> np.ndarray:
        if branches := self._branches(node):
            return self._choose(branches, rows, self._truth)
        if isinstance(node, ast.BoolOp):
            return self._connective(node, rows)
        if isinstance(node, ast.Compare):
            steps = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
            return functools.reduce(np.logical_and, (self._compare(*step, rows) for step in steps))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return ~self._truth(node.operand, rows)
        if isinstance(node, ast.Call) and (function := self._function(node)) in _LOGIC:
            return functools.reduce(_LOGIC[function], (self._truth(part, rows) for part in node.args))
        if parent := self._parent(node):
            self.tested.add(self.syntax.token(node))
            return parent.truths[self._codes(parent, rows)]
        if (word := self._literal(node)).lower() in _TRUTH_WORDS:
            return np.full(len(rows), _TRUTH_WORDS[word.lower()])
        return self._number(node, rows) != 0

    def _connective(self, node: ast.BoolOp, rows: Rows) -> np.ndarray:
        """`and` binds tightest, then `xor`, then `or`."""
        terms: list[list[ast.expr]] = []
        for part in node.values:
            if terms and isinstance(node.op, ast.Or) and self.syntax.follows_xor(part):
                terms[-1].append(part)
            else:
                terms.append([part])
        undecided = isinstance(node.op, ast.And)
        result = np.full(len(rows), undecided)
        for term in terms:
            left = np.flatnonzero(result == undecided)
            result[left] = functools.reduce(np.logical_xor, (self._truth(part, rows[left]) for part in term))
        return result

    def _compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr, rows: Rows) -> np.ndarray:
        if isinstance(operator, ast.In | ast.NotIn):
            options = right.elts if isinstance(right, ast.Tuple) else [right]
            matches = (self._compare(left, ast.Eq(), option, rows) for option in options)
            return functools.reduce(np.logical_or, matches, np.zeros(len(rows), bool)) ^ isinstance(operator, ast.NotIn)
        compare, sides = _COMPARISONS[type(operator)], (left, right)
        first, second = self._scale(left), self._scale(right)
        scale, other = (first, right) if first else (second, left)
        if scale and (self._is_state(other, scale) or (first and second)):
            if not (scale.numeric and first and second and second.numeric):
                # Parents whose states only partly agree can be equal or not, but have no common order.
                strict = compare not in (np.equal, np.not_equal)
                ranks = np.append(scale.ranks, -1)
                return compare(*(ranks[self._state(side, rows, scale, strict)] for side in sides))
        elif scale and self._literal(other).lower() in _TRUTH_WORDS:
            return compare(*(self._truth(side, rows) for side in sides))
        elif scale and self._literal(other) and not scale.numeric:
            is_number = self.syntax.token(other).kind == "number"
            if not is_number or scale.has_digits or float(self._literal(other)) not in scale.numbers:
                raise self._no_such_state(other, scale)
        a, b = (self._number(side, rows) for side in sides)
        return compare(np.where(np.isclose(a, b, rtol=1e-12, atol=0), b, a), b)  # so that 0.1 + 0.2 == 0.3

    def _number(self, node: ast.expr, rows: Rows) -> np.ndarray:
        if branches := self._branches(node):
            return self._choose(branches, rows, self._number)
        if self.is_truth(node) or self._literal(node).lower() in _TRUTH_WORDS:
            return self._truth(node, rows).astype(float)
        if parent := self._parent(node):
            if parent.has_digits and not parent.numeric:
                raise self.syntax.error(node, f"the states of '{parent.owner}' are not all numbers.")
            return parent.numbers[self._codes(parent, rows)]
        if isinstance(node, ast.Name):
            if self.syntax.token(node).kind != "number":
                raise self._unknown(node)
            values = np.full(len(rows), float(self._literal(node)))
        elif isinstance(node, ast.UnaryOp):
            values = self._number(node.operand, rows) * (-1 if isinstance(node.op, ast.USub) else 1)
        elif isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
            values = _ARITHMETIC[type(node.op)](self._number(node.left, rows), self._number(node.right, rows))
        elif isinstance(node, ast.Call) and (function := self._function(node)) in _FOLDS:
            read = self._truth if function == "count" else self._number
            values = functools.reduce(_FOLDS[function], (read(part, rows).astype(float) for part in node.args))
        elif isinstance(node, ast.Call):
            values = _OF_ONE_NUMBER[function](self._number(node.args[0], rows))
        else:
            raise self.syntax.error(node, "one value is needed here. Decimals are written with a point.")
        if not (finite := np.isfinite(values)).all():
            raise self._failure(node, rows[finite.argmin()], "a division by zero, or a number out of range")
        return values

    def _state(self, node: ast.expr, rows: Rows, scale: Scale, strict: bool = True) -> np.ndarray:
        """Indices into the scale. A value that is not on it is an error, or -1 if not strict."""
        if branches := self._branches(node):
            return self._choose(branches, rows, lambda part, chosen: self._state(part, chosen, scale, strict))
        word = self._literal(node)
        if word and (index := scale.find(word)) is not None:
            self.meanings[self.syntax.token(node)] = scale, index
            return np.full(len(rows), index)
        if parent := self._parent(node):
            if self.syntax.token(node).kind == "word" and parent.owner in scale.states and parent is not scale:
                name = parent.owner
                raise self.syntax.error(node, f"'{name}' is a parent and a state. Write `{name}` or \"{name}\".")
            values = self._codes(parent, rows)
            result = values if parent is scale else parent.counterparts(scale)[values]
        elif isinstance(node, ast.Call) and self._function(node) in ("min", "max") and not self._is_amount(node, scale):
            ranks = (scale.ranks[self._state(part, rows, scale)] for part in node.args)
            return np.argsort(scale.ranks)[functools.reduce(_FOLDS[self._function(node)], ranks)]
        elif word and word.lower() not in _TRUTH_WORDS and self.syntax.token(node).kind != "number":
            raise self._no_such_state(node, scale)
        elif (word.lower() in _TRUTH_WORDS or self.is_truth(node)) and len(scale.states) > 2 and not scale.numeric:
            advice = f'Choose states, as in: "{scale.states[0]}" if ... else "{scale.states[-1]}".'
            raise self.syntax.error(node, f"this is true or false, but there are {len(scale.states)} states. {advice}")
        elif scale.has_digits and not scale.numeric:
            raise self.syntax.error(node, f"this is a number, but not all states are: {listed(scale.states)}.")
        else:
            values = self._number(node, rows)
            result = scale.of_numbers(values)
        if strict and len(rows) and result.min() < 0:
            value = values[result.argmin()]
            shown = f"'{parent.states[value]}'" if parent else f"{value:g}"
            raise self._failure(node, rows[result.argmin()], f"{shown}, which is not one of {listed(scale.states)}")
        return result

    def _choose(self, branches: Sequence[ast.expr], rows: Rows, read: Callable[..., np.ndarray]) -> np.ndarray:
        holds = self._truth(branches[0], rows)
        chosen = read(branches[1], rows[holds])
        result = np.empty(len(rows), chosen.dtype)
        result[holds], result[~holds] = chosen, read(branches[2], rows[~holds])
        return result

    def _branches(self, node: ast.expr) -> Sequence[ast.expr]:
        """The condition and the two values of an if-else in any of its three forms."""
        if isinstance(node, ast.IfExp):
            if isinstance(node.test, ast.Constant) and isinstance(node.body, ast.BinOp):
                return node.body.left, node.body.right, node.orelse
            return node.test, node.body, node.orelse
        return node.args if isinstance(node, ast.Call) and self._function(node) == "if" else ()

    def _function(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Call):
            return ""
        name = self.syntax.token(node).value
        if not isinstance(node.func, ast.Name) or node.keywords or name not in _FUNCTIONS:
            raise self.syntax.error(node, f"'{name}' is not a function. The functions are {listed(_FUNCTIONS)}.")
        needed = 3 if name == "if" else 1 if name in _OF_ONE_NUMBER else max(len(node.args), 1)
        if len(node.args) != needed:
            raise self.syntax.error(node, f"'{name}' got {len(node.args)} values, but takes {needed}.")
        return name

    def _parts(self, node: ast.expr) -> Sequence[ast.expr]:
        """The parts of which the value is one."""
        picks = isinstance(node, ast.Call) and self._function(node) in ("min", "max")
        return node.args if picks and isinstance(node, ast.Call) else self._branches(node)[1:]

    def _scale(self, node: ast.expr) -> Scale | None:
        """The states among which a value lies, if it is a parent's: the longest list, if it may be one of several."""
        scales = filter(None, map(self._scale, self._parts(node)))
        return self._parent(node) or max(scales, key=lambda scale: len(scale.states), default=None)

    def _is_amount(self, node: ast.expr, scale: Scale) -> bool:
        """Whether a min or max is over numbers rather than over states of the scale."""
        if parts := self._parts(node):
            return any(self._is_amount(part, scale) for part in parts)
        if parent := self._parent(node):
            return parent.numeric or (scale.numeric and parent.counterparts(scale).min() < 0)
        return not isinstance(node, ast.Name) or self.syntax.token(node).kind == "number"

    def _is_state(self, node: ast.expr, scale: Scale) -> bool:
        if parts := self._parts(node):
            return all(self._is_state(part, scale) for part in parts)
        return bool(word := self._literal(node)) and scale.find(word) is not None

    def _parent(self, node: ast.expr) -> Scale | None:
        if not isinstance(node, ast.Name) or (token := self.syntax.token(node)).kind not in ("word", "parent"):
            return None
        if parent := self.parents.get(token.value):
            self.meanings[token] = parent, None
        elif token.kind == "parent":
            raise self._unknown(node)
        return parent

    def _literal(self, node: ast.expr) -> str:
        """The text of a number, a quotation or a word that is no parent; otherwise ""."""
        return self.syntax.token(node).value if isinstance(node, ast.Name) and not self._parent(node) else ""

    def _codes(self, parent: Scale, rows: Rows) -> np.ndarray:
        return rows // self._strides[parent.owner] % len(parent.states)

    def _unknown(self, node: ast.expr) -> FormulaError:
        name = self.syntax.token(node).value
        hint = did_you_mean(name, self.parents) or f" The parents are: {listed(self.parents) or 'none'}."
        return self.syntax.error(node, f"'{name}' is not a parent.{hint}")

    def _no_such_state(self, node: ast.expr, scale: Scale) -> FormulaError:
        name, owner = self._literal(node), f"'{scale.owner}'" if scale.owner else "this node"
        hint = did_you_mean(name, [*self.parents, *scale.states])
        return self.syntax.error(
            node, f"'{name}' is not a parent or a state of {owner} ({listed(scale.states)}).{hint}"
        )

    def _failure(self, node: ast.expr, row: Rows, result: str) -> FormulaError:
        states = (f"{name} = {scale.states[self._codes(scale, row)]}" for name, scale in self.parents.items())
        return self.syntax.error(node, f"{f'when {listed(states, 30)}, ' if self.parents else ''}it gives {result}.")
