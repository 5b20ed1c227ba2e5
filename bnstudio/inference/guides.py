"""A rough likelihood of the findings below each node, by loopy belief propagation, to steer sampling towards them.

It need not be right: the samples' weights correct for it (Yuan and Druzdzel, "An importance sampling algorithm based on
evidence pre-propagation", UAI 2003).
"""

import numpy as np

from bnstudio import progress
from bnstudio.inference.question import Situation, pose_on

_SWEEPS = 3  # each goes down the network and up again
_SMALLEST = 1e-200  # keeps logarithms finite, so that a message can be taken out of a sum again


def guides(situation: Situation) -> dict[str, np.ndarray]:
    """A weight for each state of the findings' unobserved ancestors."""
    question = pose_on(situation, situation.ancestors())
    parts, scopes, arrays = question.parts, question.scopes, question.arrays()
    owners = [name for name, family in parts.scopes.items() for _ in family] + question.weighted
    depth = {name: at for at, name in enumerate(situation.net.dag.order)}
    downwards = sorted(range(len(scopes)), key=lambda factor: depth[owners[factor]])
    # In logarithms: what each factor last told each of its variables, and all that a variable has been told.
    told = [[np.zeros(question.sizes[variable]) for variable in scope] for scope in scopes]
    heard = {variable: np.zeros(size) for variable, size in question.sizes.items()}
    for factor in (downwards + downwards[::-1]) * _SWEEPS:
        progress.check()
        scope, axes = scopes[factor], list(range(len(scopes[factor])))
        from_others = [_weights(heard[variable] - own) for variable, own in zip(scope, told[factor], strict=True)]
        for axis, variable in enumerate(scope):
            operands = [item for other in axes if other != axis for item in (from_others[other], [other])]
            message = np.log(np.maximum(np.einsum(arrays[factor], axes, *operands, [axis]), _SMALLEST))
            heard[variable] += message - told[factor][axis]
            told[factor][axis] = message

    for owner, scope, messages in zip(owners, scopes, told, strict=True):
        if parts.index[owner] in scope:
            heard[parts.index[owner]] -= messages[-1]  # the sampler applies a node's own table and likelihood itself
    return {name: _weights(heard[variable]) for name, variable in parts.index.items() if variable in heard}


def _weights(logs: np.ndarray) -> np.ndarray:
    return np.exp(logs - logs.max())
