"""Student's t distribution, which numpy lacks and which alone does not justify scipy."""

from functools import lru_cache
from math import atan, cos, erf, pi, sin, sqrt

_LONGEST_SERIES = 200  # beyond this many degrees, the approximation errs by under 1e-5


def probability_below(t: float, degrees: int) -> float:
    """The distribution function (Abramowitz and Stegun, 26.7.3, 26.7.4 and 26.7.8)."""
    if degrees > _LONGEST_SERIES:
        normal = t * (1 - 1 / (4 * degrees)) / sqrt(1 + t * t / (2 * degrees))
        return (1 + erf(normal / sqrt(2))) / 2
    angle = atan(t / sqrt(degrees))
    odd = degrees % 2
    series, term = 0.0, sin(angle) * cos(angle) ** odd
    for power in range(odd, degrees - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    central = (angle + series) * 2 / pi if odd else series
    return min(max((1 + central) / 2, 0.0), 1.0)


@lru_cache(maxsize=1024)
def critical_value(degrees: int) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    low, high = 1.9, 12.8
    while high - low > 1e-9:
        middle = (low + high) / 2
        if probability_below(middle, degrees) < 0.975:
            low = middle
        else:
            high = middle
    return high
