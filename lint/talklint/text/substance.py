"""An old name."""

from talklint.text.speech import classified_words as classified_words
