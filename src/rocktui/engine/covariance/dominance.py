"""Two-dimensional dominance counts in O(n log n)."""

import numpy as np

from rocktui.engine.arrays import Floats, Ints


def _below_in_prefix(sequence: Ints, ends: Ints, values: Ints) -> Floats:
    """For each query, the sum of ψ(element, value) over `sequence[:end]`.

    A wavelet matrix, walked as it is built: from the top bit down, the sequence is split stably by
    that bit, and each query follows the range of elements that agree with its value so far.
    """
    sequence, values = sequence.astype(np.int32), values.astype(np.int32)
    low, high, less = np.zeros_like(ends), ends, np.zeros_like(ends)
    zeros = np.zeros(len(sequence) + 1, ends.dtype)
    for bit in reversed(range(int(max(sequence.max(), values.max())).bit_length())):
        clear = sequence & (1 << bit) == 0
        np.cumsum(clear, out=zeros[1:])
        at_low, at_high = zeros.take(low), zeros.take(high)
        one = (values >> bit) & 1
        less += one * (at_high - at_low)
        low = at_low + one * (zeros[-1] + low - 2 * at_low)
        high = at_high + one * (zeros[-1] + high - 2 * at_high)
        sequence = np.concatenate([sequence.compress(clear), sequence.compress(~clear)])
    return less + (high - low) / 2


def dominance(sources: tuple[Ints, Ints], targets: tuple[Ints, Ints]) -> Floats:
    """For each target (x, y), the sum over sources of ψ(x′, x)·ψ(y′, y), on category numbers."""
    (source_x, source_y), (x, y) = sources, targets
    if not len(source_x) or not len(x):
        return np.zeros(len(x))
    counts = np.bincount(source_x, minlength=x.max() + 1)
    through = np.cumsum(counts)[x]
    tied = np.flatnonzero(counts[x])
    sums = _below_in_prefix(
        source_y[np.argsort(source_x)],
        np.append(through, (through - counts[x])[tied]),
        np.append(y, y[tied]),
    )
    sums[tied] = (sums[tied] + sums[len(x) :]) / 2
    return sums[: len(x)]
