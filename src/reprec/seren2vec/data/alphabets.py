"""What finding the words of a title must know of writing systems."""

import re

LETTER = r"[\w\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3]"
"""A word's character, or a vowel sign of Hebrew, Arabic or the scripts of India."""
UNSPACED = re.compile("[\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u9fff]+")
"""A run of Thai, kana or Han, which put no spaces between words."""
