"""Invented text that compresses as English does, which a few repeated sentences would not.

Words and stock phrases are drawn by Zipf's law. The constants are set so that Zstandard at level 1
packs it about 2.6 to 1, as it does real business news.
"""

import numpy

ONSETS = ["", *"bcdfghlmnprstvw", "ch", "cr", "gr", "pl", "pr", "sh", "st", "th", "tr"]
VOWELS = [*"aaeeeiioou", "ea", "ou"]
ENDINGS = ["", "", "", *"dlnnrrsstt", "nd", "ng", "nt"]
WORDS, PHRASES = 12_000, 60_000
WORD_EXPONENT, PHRASE_EXPONENT = 1.05, 0.55


def zipf(count: int, exponent: float) -> numpy.ndarray:
    """The cumulative share of each rank."""
    weights = numpy.arange(3, count + 3) ** -exponent
    return numpy.cumsum(weights) / weights.sum()


class Prose:
    def __init__(self, seed: int = 0) -> None:
        self.dice = dice = numpy.random.default_rng(seed)
        syllables = [a + b + c for a in ONSETS for b in VOWELS for c in ENDINGS]
        # The commonest words are the shortest.
        lengths = [1 if rank < 100 else 2 + rank % 4 // 3 for rank in range(WORDS)]
        words = [
            "".join(syllables[it] for it in dice.integers(len(syllables), size=length))
            for length in lengths
        ]
        ranks = zipf(WORDS, WORD_EXPONENT).searchsorted(dice.random((PHRASES, 3)))
        marks = dice.choice([" ", ", ", ". ", ".\n\n"], PHRASES, p=[0.8, 0.1, 0.08, 0.02])
        phrases = [
            " ".join(words[it] for it in ranks[place, : 1 + place % 3]) + mark
            for place, mark in enumerate(marks)
        ]
        self.phrases = numpy.array(phrases, dtype=object)
        self.shares = zipf(PHRASES, PHRASE_EXPONENT)

    def text(self, length: int) -> str:
        """So many bytes of it."""
        drawn = self.phrases[self.shares.searchsorted(self.dice.random(length // 6 + 1))]
        return "".join(drawn)[: length - 1] + "."
