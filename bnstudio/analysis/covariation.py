"""The kernel of `sensitivity`: from gradients in which each entry varies alone, to slopes in which its row follows."""

import numpy as np

from bnstudio.jit import kernel


@kernel
def covary(
    values: np.ndarray,
    starts: np.ndarray,
    widths: np.ndarray,
    of_evidence: np.ndarray,
    of_side: np.ndarray,
    probability: float,
    spread: float,
    rounding: float,
    out: np.ndarray,
) -> None:
    """Fill three rows of zeros in `out`: each entry's derivative of the belief, its slope of ln P(e), and its swing.

    The tables lie end to end in `values`. The gradients are of ln P(e) and ln P(side, e), and `probability` is
    P(side | e), negated if the side is the complement of the state.
    """
    for table in range(len(widths)):
        width = widths[table]
        for start in range(starts[table], starts[table + 1], width):
            top, matters = start, False
            for cell in range(start, start + width):
                top = cell if values[cell] > values[top] else top
                matters |= of_evidence[cell] != 0
            if not matters:
                continue
            # The largest entry is kept out of the sums: taking it off afterwards would lose a tiny rest.
            minor = minor_evidence = minor_side = even_evidence = even_side = 0.0
            for cell in range(start, start + width):
                if cell != top:
                    even_evidence += of_evidence[cell]
                    even_side += of_side[cell]
                    if values[cell] > 0:  # the gradient of a zero can be infinite
                        minor += values[cell]
                        minor_evidence += values[cell] * of_evidence[cell]
                        minor_side += values[cell] * of_side[cell]
            for cell in range(start, start + width):
                value, rest, evidence, side = values[cell], minor, minor_evidence, minor_side
                if cell != top:
                    rest += values[top] - value
                    evidence += values[top] * of_evidence[top] - (value * of_evidence[cell] if value else 0.0)
                    side += values[top] * of_side[top] - (value * of_side[cell] if value else 0.0)
                elif not rest:
                    rest, evidence, side = width - 1.0, even_evidence, even_side
                evidence, side = evidence / rest, side / rest
                slope = of_evidence[cell] - evidence
                difference = of_side[cell] - side - slope
                if abs(difference) > rounding * (of_evidence[cell] + evidence + of_side[cell] + side):
                    down, up = value if value < spread else spread, 1 - value if 1 - value < spread else spread
                    below, above = 1 - slope * down, 1 + slope * up  # P(e) at either end, as a share of P(e) now
                    reach = down / (below if below > rounding else rounding) + up / (
                        above if above > rounding else rounding
                    )
                    out[0, cell], out[1, cell] = probability * difference, slope
                    out[2, cell] = abs(probability * difference) * reach
