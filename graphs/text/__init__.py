"""Plain text: sentences, words, terms and languages."""

from reread.graphs.text.language import NAMES, detect_language, joint_language, language_name
from reread.graphs.text.parsers import shareable
from reread.graphs.text.safety import destination, fence_for, one_line, printable, storable
from reread.graphs.text.sentences import CODE, TEX, URL, line_bounds, sentence_bounds, split_sentences
from reread.graphs.text.terms import STOPWORDS, Index, similarity, terms
from reread.graphs.text.words import ORDINALS, clip, count_words, estimate_tokens

__all__ = [
    "CODE", "NAMES", "ORDINALS", "STOPWORDS", "TEX", "URL", "Index", "clip", "count_words", "destination",
    "detect_language", "estimate_tokens", "fence_for", "joint_language", "language_name", "line_bounds",
    "one_line", "printable", "sentence_bounds", "shareable", "similarity", "split_sentences", "storable",
    "terms",
]  # fmt: skip
