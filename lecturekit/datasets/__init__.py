"""Real tables, and simulators for where the truth must be known. Larger simulators are submodules."""

from lecturekit.datasets.real import ames, crickets, mnist, shakespeare, spambase
from lecturekit.datasets.simulated import simulated_word_counts, wave, wave_truth

__all__ = [
    "ames",
    "crickets",
    "mnist",
    "shakespeare",
    "simulated_word_counts",
    "spambase",
    "wave",
    "wave_truth",
]
