"""The classes' true shares in each group of documents, and how they differ between groups.

Each group is corrected from its own answers alone, since a model need not err alike in all.
"""

from itertools import pairwise
from typing import NamedTuple

from scipy.special import ndtri

from gefl.evaluation.audit import Answers, Auditor
from gefl.evaluation.grouping import BLANK, Grouping
from gefl.evaluation.intervals import Estimate, difference

MIN_FOR_A_GROUP = 10
"""A group with fewer answers is not compared with others, unless that is all its documents."""


class GroupAudit(NamedTuple):
    """What an audit says about one group."""

    documents: int
    audited: int
    too_few_answers: bool
    shares: dict[str, Estimate]
    predicted_shares: dict[str, float]


class GroupChange(NamedTuple):
    """Each class's share in the second group, less its share in the first."""

    first: str
    second: str
    shares: dict[str, Estimate]
    clear: list[str]
    """The classes whose change is beyond chance, allowing for the number of comparisons."""


def audit_groups(auditor: Auditor, answers: Answers, grouping: Grouping) -> dict[str, GroupAudit]:
    """Estimate the classes' shares in each group."""
    groups = {}
    for name, members in grouping.members():
        domain = answers.domain(members)
        is_too_few = domain.sampled < min(MIN_FOR_A_GROUP, domain.size)
        shares = auditor.shares(answers, members), auditor.predicted_shares(members)
        groups[name] = GroupAudit(domain.size, domain.sampled, is_too_few, *shares)
    return groups


def group_changes(groups: dict[str, GroupAudit], is_over_time: bool) -> list[GroupChange]:
    """Compare the groups that have enough answers.

    Periods are compared with the one before, and the last with the first. Other groups are compared
    with the largest.
    """
    names = [name for name, own in groups.items() if not own.too_few_answers and name != BLANK]
    if is_over_time:
        pairs = [*pairwise(names), *([(names[0], names[-1])] if len(names) > 2 else [])]
    else:
        largest = max(names, key=lambda name: groups[name].documents, default=None)
        pairs = [(a, b) for at, a in enumerate(names) for b in names[at + 1 :] if largest in (a, b)]

    changes = []
    for first, second in pairs:
        before, after = groups[first].shares, groups[second].shares
        shares = {name: difference(before[name], after[name]) for name in before}
        clear = [name for name, own in shares.items() if _is_clear(own, len(pairs) * len(shares))]
        changes.append(GroupChange(first, second, shares, clear))
    return changes


def _is_clear(change: Estimate, comparisons: int) -> bool:
    """Whether the interval still leaves out 0 when it is widened by Bonferroni's correction."""
    widening = ndtri(0.025 / comparisons) / ndtri(0.025)
    low, high = (change.estimate + widening * (end - change.estimate) for end in change[1:])
    return bool(low > 0 or high < 0)
