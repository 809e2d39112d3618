"""What the rules for English and Chinese have in common: how they match, and the words for numbers and dates."""
