"""Zero-shot classifiers, run on one thread by an interpreter that has them.

Each argument is a JSON request, whose answer is written to the file that it names. Loading a
model is not timed.
"""

import json
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
import torch

TEMPLATE = "This sentence is {}"


@cache
def sentence_encoder(model: str, tokens: int):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model, device="cpu")
    encoder.max_seq_length = tokens
    return encoder


@cache
def nli_pipeline(model: str, tokens: int):
    from transformers import pipeline

    classify = pipeline("zero-shot-classification", model, device="cpu")
    classify.tokenizer.model_max_length = tokens
    return classify


def vectors(texts, model, tokens, prefix):
    encoder = sentence_encoder(model, tokens)
    return lambda: encoder.encode([prefix + text for text in texts]).tolist()


def similarity(texts, words, model, tokens, prefix):
    """The class whose name and keywords are nearest by cosine, with both sides centred."""
    encoder = sentence_encoder(model, tokens)

    def centred(texts):
        raw = encoder.encode([prefix + text for text in texts])
        raw -= raw.mean(axis=0)
        return raw / np.linalg.norm(raw, axis=1, keepdims=True)

    classes = [f"{name}: {', '.join(own)}" if own else name for name, own in words.items()]
    return lambda: (centred(texts) @ centred(classes).T).argmax(axis=1).tolist()


def setfit(texts, words, model, tokens, prefix, steps):
    """SetFit's zero-shot recipe, with templated examples of the keywords as well as the names."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    classifier = SetFitModel.from_pretrained(model)
    classifier.model_body.max_seq_length = tokens
    examples = [
        {"text": prefix + TEMPLATE.format(phrase), "label": label}
        for label, (name, own) in enumerate(words.items())
        for phrase in [*[name] * max(1, 8 - len(own)), *own]
    ]

    def classify():
        with tempfile.TemporaryDirectory() as folder:
            arguments = TrainingArguments(
                folder, max_steps=steps, save_strategy="no", report_to="none", seed=0
            )
            Trainer(classifier, arguments, Dataset.from_list(examples)).train()
        return classifier.predict([prefix + text for text in texts]).tolist()

    return classify


def nli(texts, words, model, tokens):
    """The pipeline reads each document once for each class's name."""
    classify, names = nli_pipeline(model, tokens), list(words)
    batch_size = min(len(names), 20)
    return lambda: [
        names.index(classify(text, names, batch_size=batch_size)["labels"][0]) for text in texts
    ]


def main() -> None:
    torch.set_num_threads(1)
    peers = {"vectors": vectors, "similarity": similarity, "SetFit": setfit, "NLI": nli}
    for path in sys.argv[1:]:
        request = json.loads(Path(path).read_text())
        answer = Path(request.pop("answer"))
        work = peers[request.pop("peer")](**request)
        wall, cpu = time.perf_counter(), time.process_time()
        output = work()
        answer.write_text(
            json.dumps([time.perf_counter() - wall, time.process_time() - cpu, output])
        )


if __name__ == "__main__":
    main()
