"""Snorkel's usual recipe, run by an interpreter that has Snorkel.

It makes one rule for each keyword, fits a LabelModel, then logistic regression on tf-idf. It reads
texts and words as JSON, and prints JSON.
"""

import json
import re
import sys
import time
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from snorkel.labeling import LabelingFunction, LFApplier
from snorkel.labeling.model import LabelModel

ABSTAIN = -1


def main() -> None:
    texts, words = json.loads(Path(sys.argv[1]).read_text())
    started = time.perf_counter()
    is_chinese = not all(word.isascii() for listed in words.values() for word in listed)
    documents = texts if is_chinese else [set(re.findall(r"\w+", text.lower())) for text in texts]
    rules = [
        LabelingFunction(f"{c}-{word}", lambda d, w=word, c=c: c if w.lower() in d else ABSTAIN)
        for c, listed in enumerate(words.values())
        for word in listed
    ]
    votes = LFApplier(rules).apply(documents, progress_bar=False)
    label_model = LabelModel(len(words), verbose=False)
    label_model.fit(votes, seed=0, progress_bar=False)
    labels, covered = (
        label_model.predict_proba(votes).argmax(axis=1),
        (votes != ABSTAIN).any(axis=1),
    )

    tokens = (
        {"analyzer": "char", "ngram_range": (1, 3)} if is_chinese else {"stop_words": "english"}
    )
    features = TfidfVectorizer(sublinear_tf=True, min_df=2, **tokens).fit_transform(texts)
    model = LogisticRegression(class_weight="balanced", max_iter=1000)
    model.fit(features[covered], labels[covered])
    predicted = [list(words)[c] for c in model.predict(features)]
    print(json.dumps([time.perf_counter() - started, predicted]))


if __name__ == "__main__":
    main()
