#!/usr/bin/env python3
"""Fit the token estimator and print assets/tokens.toml.

    tests/tools/fit_tokens.py COUNTS.jsonl.gz > assets/tokens.toml

Each line of COUNTS has `kind` (entry or body), `from` (the skill's file, starting with its
pack), `text`, `tokens_to_4_6` and `tokens_from_4_7`. Errors on skills left out of the fit go
to stderr. `features` mirrors `Counts::of` in src/skill/tokens.rs. Needs numpy and scipy.
"""

import gzip
import json
import re
import sys
import zlib

import numpy as np
from scipy.optimize import nnls

PATTERNS: dict[str, re.Pattern[str]] = {name: re.compile(pattern) for name, pattern in {
    "words": r"[A-Za-z]+",
    "letters": r"[a-z]",
    "capitals": r"[A-Z]",
    "numbers": r"[0-9]+",
    "symbol runs": r"[!-/:-@\[-`{-~]+",
    "line ends": r"\n",
    "wide": "[\u2e80-\ud7ff\uf900-\uffef]",
    "wide runs": "[\u2e80-\ud7ff\uf900-\uffef]+",
    "other": "[\x80-\u2e7f\ue000-\uf8ff\ufff0-\U0010ffff]",
}.items()}
FOLDS: int = 5


def features(text: str) -> list[int]:
    return [len(pattern.findall(text)) for pattern in PATTERNS.values()]


def fit(counts: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Non-negative weights with the least squared relative error."""
    return nnls(counts / tokens[:, None], np.ones(len(tokens)))[0]


def held_out(counts: np.ndarray, tokens: np.ndarray, groups: np.ndarray) -> np.ndarray:
    errors = np.zeros(len(tokens))
    for group in set(groups):
        out = groups == group
        errors[out] = abs(counts[out] @ fit(counts[~out], tokens[~out]) / tokens[out] - 1)
    return errors


def main() -> None:
    with gzip.open(sys.argv[1], "rt") as lines:
        rows = [row for row in map(json.loads, lines) if row["text"].strip()]
    counts = np.array([features(row["text"]) for row in rows], dtype=float)
    folds = np.array([zlib.crc32(row["from"].encode()) % FOLDS for row in rows])
    kinds = np.array([row["kind"] for row in rows])
    cjk = counts[:, list(PATTERNS).index("wide")] > 10
    print(f"# Tokens per: {', '.join(PATTERNS)}.\n# Written by tests/tools/fit_tokens.py.")
    for tokenizer in ("to_4_6", "from_4_7"):
        tokens = np.array([row[f"tokens_{tokenizer}"] for row in rows], dtype=float)
        print(f"{tokenizer} = {[round(float(weight), 4) for weight in fit(counts, tokens)]}")
        errors = held_out(counts, tokens, folds)
        for label, chosen in {"entries": kinds == "entry", "bodies": kinds == "body", "CJK": cjk}.items():
            median, high = np.percentile(errors[chosen], [50, 90])
            print(f"{tokenizer} {label} ({chosen.sum()}): median {median:.1%}, 90th {high:.1%}", file=sys.stderr)


if __name__ == "__main__":
    main()
