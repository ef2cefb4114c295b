"""English tokens as CoNLL-2003 writes them, where `Young-hoon`, `J.` and `Corp.` are one each."""

import re

from .records import Sentence

# Vietnamese and Chinese tokens are syllables, and a hyphen between two of them parts names.
_VIETNAMESE_OR_CHINESE = re.compile("[ăđơưĂĐƠƯ\u1ea0-\u1ef9\u4e00-\u9fff]")


def compound_ranges(sentence: Sentence) -> list[tuple[int, int]]:
    """Half-open ranges that cover the tokens."""
    tokens = sentence.tokens
    joined: set[int] = set()  # tokens that belong to the one before them

    def touches(index: int) -> bool:
        return 0 < index < len(tokens) and sentence.starts[index] == sentence.ends[index - 1]

    marks = [index for index, token in enumerate(tokens) if token in ("-", ".") and touches(index)]
    if marks and not _VIETNAMESE_OR_CHINESE.search("".join(tokens)):
        last_word = max((i for i, token in enumerate(tokens) if token[0].isalnum()), default=0)
        for mark in marks:
            before = tokens[mark - 1]
            if tokens[mark] == ".":
                # A full stop that did not end its sentence marks an abbreviation.
                if before[0].isupper() and mark < last_word:
                    joined.add(mark)
            elif (
                (before[0].isalnum() or mark - 1 in joined)
                and touches(mark + 1)
                and tokens[mark + 1][0].isalnum()
            ):
                joined.update((mark, mark + 1))
    heads = [index for index in range(len(tokens)) if index not in joined]
    return list(zip(heads, [*heads[1:], len(tokens)], strict=False))
