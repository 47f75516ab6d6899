"""The classes' true shares in each group of documents, and how they differ between groups.

Each group is corrected from its own answers alone, since a model need not err alike in all.
"""

from itertools import pairwise
from typing import NamedTuple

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

    def change(first: GroupAudit, second: GroupAudit) -> dict[str, Estimate]:
        return {name: difference(own, second.shares[name]) for name, own in first.shares.items()}

    return [GroupChange(a, b, change(groups[a], groups[b])) for a, b in pairs]
