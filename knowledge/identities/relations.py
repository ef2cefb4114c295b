"""Says how two names of one identity differ."""

from ...text.normalize import strip_diacritics
from ..names import folded, may_be_acronym, spelling_of, split_unit


def how_related(label: str, name: str, other: str, share_an_id: bool | None = None) -> str:
    """The values of `entities.merge_rule`. `share_an_id` is true if a gazetteer lists both."""
    keys = [folded(spelling_of(label, each).key) for each in (name, other)]
    bare = {(split_unit(key) or ("", key))[1] for key in keys}
    if len(set(keys)) == 1:
        return "abbreviation"
    if len(bare) == 1:
        return "prefix"
    if len(set(map(strip_diacritics, bare))) == 1:
        return "diacritics"
    if share_an_id:
        return "gazetteer"
    shorter, longer = sorted((set(key.split()) for key in keys), key=len)
    if shorter < longer:
        return "short_name"
    return "acronym" if may_be_acronym(name) or may_be_acronym(other) else "alias"
