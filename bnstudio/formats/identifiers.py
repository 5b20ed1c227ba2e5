"""Turns any names into the legal, unique identifiers that another tool demands."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

# Spelled out, because "<5" and ">5" must not both become "5".
_SIGNS = {"<=": "le", "≤": "le", ">=": "ge", "≥": "ge", "<": "lt", ">": "gt", "+": "plus", "%": "pct", "-": "minus"}
_SIGN = re.compile(r"[<>]=?|[≤≥+%]|(?<!\w)-(?=\d)")


@dataclass(frozen=True)
class Naming:
    """A format's rule. By default: an ASCII letter, then letters, digits or underscores."""

    pattern: str = r"[A-Za-z][A-Za-z0-9_]*"
    reserved: frozenset[str] = frozenset()
    longest: int = 1000
    mend: Callable[[str], str] | None = None  # for a format that takes nearly any text

    def allows(self, name: str) -> bool:
        if self.mend:
            return self.mend(name) == name
        return len(name) <= self.longest and name not in self.reserved and bool(re.fullmatch(self.pattern, name))

    def legalise(self, names: Iterable[str], prefix: str) -> list[str]:
        """An identifier for each of the distinct names. One that is legal already stays as it is."""
        names = list(names)
        legal = set(filter(self.allows, names))
        if len(legal) == len(names):
            return names
        taken, repeats, result = set(legal), dict[str, int](), []
        for index, name in enumerate(names):
            if name not in legal:
                name = stem = self._nearest(name, prefix) or f"{prefix}{index + 1}"
                while name in taken:
                    repeats[stem] = repeats.get(stem, 1) + 1
                    suffix = f"_{repeats[stem]}"
                    name = stem[: self.longest - len(suffix)] + suffix
                taken.add(name)
            result.append(name)
        return result

    def _nearest(self, name: str, prefix: str) -> str:
        if self.mend:
            return self.mend(name)
        spelled = unicodedata.normalize("NFKD", _SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", name).replace("ß", "ss"))
        stem = "_".join(re.findall("[A-Za-z0-9]+", "".join(c for c in spelled if not unicodedata.combining(c))))
        if stem[:1].isdigit() or stem in self.reserved:
            stem = f"{prefix}_{stem}"
        return stem[: self.longest]


PLAIN = Naming()
