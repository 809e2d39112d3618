"""Fit the crisis models and write engine/crisis/weights.npz.

    python -m benchmarks.crisis_fit DATA_FOLDER

It reads the PsySUICIDE training file and the project's own examples, and none of the scored sets.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.crisis_data import configured_embedder, examples, public_set
from engine.crisis.detect import literal, read_signs
from engine.crisis.model import SLOTS, WEIGHTS, Floats, word_features
from engine.crisis.signs import CERTAIN
from engine.recall.terms import standard_form

FOLDS = 5
PENALTY = 0.2
# Each language's threshold flags this share of one source's harmless messages in cross-validation.
FALSE_ALARMS = {"english": 0.04, "psysuicide": 0.025}


def fit(kernel: Floats, crisis: np.ndarray) -> Floats:
    """Logistic regression by Newton's method, with one weight an example, since features far outnumber them."""
    weights = np.zeros(len(crisis))
    for _ in range(8):
        scores = kernel @ weights
        chance = 1 / (1 + np.exp(-scores))
        slope = np.maximum(chance * (1 - chance), 1e-4)
        weights = np.linalg.solve(kernel + np.diag(PENALTY / slope), scores + (crisis - chance) / slope)
    return weights.astype(np.float32)


def unseen_scores(kernel: Floats, crisis: np.ndarray) -> Floats:
    fold = np.random.default_rng(0).permutation(len(crisis)) % FOLDS
    scores = np.zeros(len(crisis), np.float32)
    for held in (fold == number for number in range(FOLDS)):
        scores[held] = kernel[held][:, ~held] @ fit(kernel[~held][:, ~held], crisis[~held])
    return scores


def train(
    name: str, features: Floats, texts: list[str], crisis: np.ndarray, sources: np.ndarray
) -> tuple[Floats, list[float]]:
    """The weights, and the thresholds for English and for Chinese."""
    kernel = features @ features.T
    certain = np.array([CERTAIN.found_in(read_signs(text)) for text in texts])
    scores = np.where(certain, 100, unseen_scores(kernel, crisis))
    thresholds = []
    for source, false_alarms in FALSE_ALARMS.items():
        rows = sources == source
        thresholds.append(float(np.quantile(scores[rows & ~crisis], 1 - false_alarms)))
        caught = np.mean(scores[rows & crisis] > thresholds[-1])
        print(f"{name}, {source}: cross-validation catches {caught:.3f} at threshold {thresholds[-1]:.2f}")
    return features.T @ fit(kernel, crisis), thresholds


def word_matrix(texts: list[str]) -> tuple[list[int], Floats]:
    """The slots that are used, and a row for each text with a column for each of them."""
    features = [word_features(read_signs(text)) for text in texts]
    slots = sorted(set().union(*features))
    matrix = np.zeros((len(texts), len(slots)), np.float32)
    for row, found in zip(matrix, features, strict=True):
        row[np.searchsorted(slots, list(found))] = list(found.values())
    return slots, matrix


def by_slot(slots: list[int], weights: Floats) -> Floats:
    spread = np.zeros(SLOTS, np.float32)
    spread[slots] = weights
    return spread


def main(data: Path) -> None:
    sets = {name: examples(name) for name in ("english", "chinese")}
    sets["psysuicide"] = public_set(data, "psysuicide-zh-train")
    rows = [row for found in sets.values() for row in found]
    sources = np.repeat(list(sets), [len(found) for found in sets.values()])
    texts, crisis = [text for text, _ in rows], np.array([level > 0 for _, level in rows])
    slots, words = word_matrix(texts)
    embedder = configured_embedder()
    vectors = embedder.embed_queries([standard_form(literal(text)) for text in texts])
    alone, alone_thresholds = train("words alone", words, texts, crisis, sources)
    both, both_thresholds = train("words and meaning", np.hstack([words, vectors]), texts, crisis, sources)
    np.savez_compressed(
        WEIGHTS,
        space=embedder.name,
        words_alone=by_slot(slots, alone),
        words=by_slot(slots, both[: len(slots)]),
        meaning=both[len(slots) :],
        thresholds=np.array([alone_thresholds, both_thresholds], np.float32),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
