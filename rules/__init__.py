"""The rule catalogue, the vocabulary of labels and the wording of every message, as data."""
