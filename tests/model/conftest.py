import csv

import pytest

from gefl.corpora.sources import EXAMPLES
from gefl.model.training import train
from gefl.supervision.words import read_words


@pytest.fixture(scope="session")
def tickets():
    """The embedded example's texts and labels."""
    with (EXAMPLES / "tickets.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture
def keywords():
    return {
        "account": ["password", "login", "locked"],
        "billing": ["invoice", "refund", "charged"],
        "delivery": ["parcel", "courier", "tracking"],
        "faults": ["crashes", "error", "bug"],
    }


@pytest.fixture(scope="session")
def model(tickets):
    return train(tickets[0], read_words(EXAMPLES / "words.yaml")).model
