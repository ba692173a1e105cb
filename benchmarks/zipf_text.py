"""Invented text that is no easier to index than a filing's.

A real 8-K of 30 KB has some 4,600 words, of which 1,100 are distinct. As much of this text has more
distinct words, since each is drawn by Zipf's law with no regard to the others.
"""

import itertools
import random

SYLLABLES = [first + second for first in "bcdfglmnprstv" for second in "aeiou"]
VOCABULARY, STOCK_WORDS, PARAGRAPH_WORDS = 200_000, 6_000_000, 60
SHARE_OF_FIGURES = 0.07


def word(rank: int) -> str:
    """The word of this rank, from 0. Common words are short, and no two are alike."""
    rest, last = divmod(rank, len(SYLLABLES))
    return (word(rest - 1) if rest else "") + SYLLABLES[last] + "nrs"[rank % 3]


class Prose:
    """Makes texts of paragraphs from a stock that is larger than a segment of the index."""

    def __init__(self, words: int = STOCK_WORDS) -> None:
        self.dice = dice = random.Random(1)
        vocabulary = [word(rank) for rank in range(VOCABULARY)]
        weights = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
        self.paragraphs = []
        for _ in range(words // PARAGRAPH_WORDS):
            drawn = dice.choices(vocabulary, cum_weights=weights, k=PARAGRAPH_WORDS)
            for place in dice.sample(range(PARAGRAPH_WORDS), round(SHARE_OF_FIGURES * len(drawn))):
                drawn[place] = f"${dice.lognormvariate(8, 3):,.1f}"
            half = PARAGRAPH_WORDS // 2
            first, second = " ".join(drawn[:half]), " ".join(drawn[half:])
            self.paragraphs.append(f"{first.capitalize()}\u2019s. {second.capitalize()}.")
        self.paragraph_bytes = sum(map(len, self.paragraphs)) // len(self.paragraphs)

    def text(self, size: int) -> str:
        """A text of about `size` bytes."""
        return "\n\n".join(self.dice.choices(self.paragraphs, k=1 + size // self.paragraph_bytes))
