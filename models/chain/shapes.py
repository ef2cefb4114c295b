"""What a token looks like, which is all that a model knows of one that it has never seen."""

from functools import lru_cache

SHAPES = ("lower", "Title", "UPPER", "Initial", "miXed", "number", "code", "caseless", "mark")


@lru_cache(maxsize=1 << 16)
def shape_of(token: str) -> str:
    if any(map(str.isdigit, token)):
        return "code" if any(map(str.isalpha, token)) else "number"
    if token.islower():
        return "lower"
    if token.isupper():
        return "UPPER" if len(token) > 1 else "Initial"
    if token.istitle():
        return "Title"
    if token != token.lower():
        return "miXed"
    return "caseless" if token.isalpha() else "mark"
