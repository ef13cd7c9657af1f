"""The subjects that two people share, in phrases taken from their titles."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from reprec.seren2vec.ranker.papers import Papers, idf
from reprec.seren2vec.ranker.terms import BREAK, stem, word_numbers, word_spans

_LONGEST = 4
"""Words in a phrase."""
# A name of a subject stands alone in titles: "sensor networks" ends a phrase, and "wireless sensor"
# does not; "support vector" begins one, and "vector machines" does not.
_ENDS = 0.35
_BEGINS = 0.15
_WORD_ENDS = 0.45
"""A single word must end phrases more often, as a noun does."""
_IN_USE = 3
"""Papers that make a phrase a term of the field, and not one author's wording."""
_COMMON_WORD = 0.003
"""A single word in a greater share of the papers, such as "generation", says too little."""
_TOO_COMMON = 0.03
"""Beyond this share, a word does not even relate two phrases."""
_FEW_PAPERS = 10
"""No word with fewer uses is common, however small the corpus."""

_FILLER_WORDS = (
    "abstract accurate adaptive algorithm analysis application approach art aspect automated "
    "automatic aware based benefit better case challenge comparative comparison complex "
    "comprehensive computational context demo demonstration design different driven effect "
    "effective efficient empirical enabling environment evaluating evaluation example experience "
    "experiment experimental exploiting exploring extended fast first framework future general "
    "good high impact implementation improved improving insight introduction investigation issue "
    "large lesson like look making many measure method methodology multiple need new novel "
    "objective one outcome overview paper part performance perspective poster potential practical "
    "practice preliminary presence problem property report research result review revisited "
    "robust role scalable scale scheme setting simple solution state strategy study support "
    "survey technique three tool track two understanding unified view way wild work workshop "
    "world"
)
FILLERS = frozenset(map(stem, _FILLER_WORDS.split()))
"""Words of any field's titles. They are matched like others, but are no subject by themselves."""
_LEAD_INS = "aware based driven effective efficient improved improving new novel scale"
_NEVER_FIRST = frozenset(map(stem, _LEAD_INS.split()))


Subject = tuple[int, ...]
"""The words of a phrase."""


@dataclass(frozen=True)
class Title:
    """What one title is about."""

    words: frozenset[int]
    subjects: dict[Subject, str]
    """Each as it is written."""
    heads: frozenset[Subject]
    """The subjects that end a phrase here, and so stand as in a sentence: "social networks"."""


def read_title(title: str, papers: Papers) -> Title:
    """Every run of words in `title` that the corpus uses as the name of a subject."""
    numbers, spans = word_numbers(title, papers.words), word_spans(title)
    pairs, words = papers.pair_terms(numbers).tolist(), [*numbers.tolist(), BREAK]
    subjects, heads = {}, set()
    for first, word in enumerate(words):
        for last in range(first, min(first + _LONGEST, len(numbers))):
            if word < 0 or (last > first and pairs[last - 1] < 0):
                break
            subject, start, stop = tuple(words[first : last + 1]), spans[first][0], spans[last][1]
            hyphenated = title[start - 1 : start] == "-" or title[stop : stop + 1] == "-"
            if not hyphenated and _is_subject(papers, list(subject), pairs[first:last]):
                subjects[subject] = _in_a_sentence(title, start, stop)
                if words[last + 1] == BREAK:
                    heads.add(subject)
    return Title(frozenset(word for word in words if word >= 0), subjects, frozenset(heads))


def shared_subjects(
    ours: Counter[Subject], theirs: Counter[Subject], papers: Papers, count: int
) -> list[Subject]:
    """Up to `count` subjects of both sides, the most telling first, with no word in common.

    Single words count only if no phrase is shared, and if several titles of each side have them.
    """
    both = theirs & ours
    shared = [x for x in both if len(x) > 1] or [x for x, uses in both.items() if uses > 1]

    def worth(subject: Subject) -> float:
        # Rare words matter most; length and repeated use by both help, but less.
        uses = ours[subject] * theirs[subject]
        return _idf(subject, papers) / len(subject) ** (1 / 2) * uses ** (1 / 4)

    chosen: list[Subject] = []
    for subject in sorted(shared, key=worth, reverse=True):
        if not any(set(subject) & set(other) for other in chosen):
            chosen.append(subject)
    return chosen[:count]


def related_subjects(
    ours: Counter[Subject], theirs: Counter[Subject], papers: Papers
) -> tuple[Subject, Subject] | None:
    """A phrase of each side that has the word which best links the two; None if none does."""
    sides = []
    for subjects in ours, theirs:
        by_word = defaultdict(list)
        for subject in subjects:
            if len(subject) > 1 and _uses(subject, papers) >= _IN_USE:
                for word in subject:
                    by_word[word].append(subject)
        sides.append(by_word)
    words = [x for x in sides[0] if x in sides[1] and papers.words.names[x] not in FILLERS]
    words = [x for x in words if papers.ends[x] >= _ENDS and not _is_common(x, papers, _TOO_COMMON)]
    if not words:
        return None
    word = max(
        words, key=lambda x: _idf((x,), papers) * (len(sides[0][x]) * len(sides[1][x])) ** 0.5
    )

    def best_known(phrases: list[Subject]) -> Subject:
        return max(phrases, key=lambda x: _uses(x, papers))

    return best_known(sides[0][word]), best_known(sides[1][word])


def _uses(phrase: Subject, papers: Papers) -> int:
    """At most so many papers have `phrase`."""
    return int(papers.uses(papers.pair_terms(np.array(phrase))).min())


def _idf(subject: Subject, papers: Papers) -> float:
    return float(idf(papers.uses(np.array(subject)), len(papers)).sum())


def _is_common(word: int, papers: Papers, share: float) -> bool:
    return bool(papers.uses(np.array(word)) > max(share * len(papers), _FEW_PAPERS))


def _is_subject(papers: Papers, words: list[int], pairs: list[int]) -> bool:
    stems = papers.words.names[words]
    if all(word in FILLERS or word.isdigit() for word in stems) or stems[0] in _NEVER_FIRST:
        return False
    if pairs and stems[0].endswith("ing") and papers.uses(np.array(pairs[0])) < _IN_USE:
        return False  # a verb and its object, as a rule: "achieving eye contact"
    if pairs:
        return bool(papers.begins[pairs[0]] >= _BEGINS and papers.ends[pairs[-1]] >= _ENDS)
    common = _is_common(words[0], papers, _COMMON_WORD)
    return len(stems[0]) > 1 and not common and bool(papers.ends[words[0]] >= _WORD_ENDS)


def _in_a_sentence(title: str, start: int, stop: int) -> str:
    """A part of `title`, without the capitals that only its place in a title gave it."""
    long_words = [word for word in title.split()[1:] if len(word) > len("with")]
    in_title_case = 2 * sum(word[0].isupper() for word in long_words) >= len(long_words)
    opens = start == 0 or title[:start].rstrip().endswith((":", "?", ".", "-"))
    words = []
    for place, word in enumerate(title[start:stop].split()):
        parts = word.split("-")
        if in_title_case or (opens and place == 0):
            parts = [x.lower() if x.istitle() or title.isupper() else x for x in parts]
        words.append("-".join(parts))
    return " ".join(words)
