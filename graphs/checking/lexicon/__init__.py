"""What the rules know of language: words, numbers, units and Korean names."""
