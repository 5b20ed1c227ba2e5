"""Which spellings of a name or a value count as the same."""

import re
import unicodedata

# What statistics programs and spreadsheets write for a missing value, as `value_key` gives it.
BLANK_WORDS = frozenset({"na", "n/a", "n.a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", "*", ".", "\\n"})
BLANK_WORDS |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}  # as in a workbook itself


def name_key(name: str) -> str:
    """The same for "Blood pressure", "BloodPressure" and "blood_pressure", but not for "CD4+" and "CD4-"."""
    return re.sub(r"[\s_()\[\]]+|(?<=\w)[-.](?=[^\W\d])", "", value_key(name))


def value_key(text: str) -> str:
    """Drops letter case, stray spaces, a closing full stop, and the apostrophe that guards a spreadsheet cell."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    return re.sub(r"^'(?=[-=+@])|(?<=[^\W\d])\.$", "", " ".join(folded.replace("_", " ").split()))
