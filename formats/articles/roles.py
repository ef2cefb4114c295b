"""Which of a record's fields is its text, its title, its id and so on."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

from ...text.normalize import strip_diacritics
from .raw import ReadOptions
from .values import as_prose, unwrapped

# In order of preference, spelt as `field_key` spells them.
_USUAL_NAMES = {
    "text": "text body content maintext articlebody articletext fulltext bodytext article noidung "
    "postcontent contenttext contenthtml bodyhtml paragraphs contents articlecontent "
    "newscontent noidungbaiviet plaintext contentelements bodies",
    "id": "id docid documentid articleid newsid uuid guid",
    "title": "title headline tieude posttitle articletitle newstitle tieudebaiviet webtitle "
    "headlines",
    "lead": "lead sapo description summary standfirst excerpt postexcerpt abstract tomtat mota "
    "shortdescription articlesummary descriptiontext customexcerpt trailtext "
    "leadparagraph snippet desc",
    "date": "published publishedat publisheddate datepublished publishdate publicationdate pubdate "
    "datepublish publishtime dategmt date datetime timestamp createdat time ngaydang ngay "
    "postdategmt postdate publishedtime postedat webpublicationdate firstcreated versioncreated "
    "created thoigiandang thoigian",
    "url": "url link weburl articleurl canonicalurl permalink shareurl duongdan",
    "lang": "lang language languagecode locale ngonngu",
    "domain": "domain category topic section chuyenmuc theloai articlesection sectionname",
}
ROLES = tuple(_USUAL_NAMES)
# A table made from JSON has columns such as `_source.title` and `title.rendered`.
_FLATTENED = re.compile(r"^_source\.|\.(?:rendered|\$\w+)$")
# What SQL dumps write for no value. WordPress gives its drafts the date of zeros.
_NO_VALUE = (None, "", "NULL", "\\N", "0000-00-00 00:00:00")
# .NET and Go write this for no date.
_UNSET_DATE = "0001-01-01"
# A date under a name of the site's own making, such as `timeCreatePost`.
_DATE_NAME = re.compile(r"(?=.*(?:date|time|ngay|thoigian))(?=.*(?:publi|post|creat|dang|release))")


class Found(NamedTuple):
    name: str | None = None
    value: Any = None
    """None if the field is missing or empty."""


@lru_cache(maxsize=4096)
def field_key(name: str) -> str:
    """`Published At`, `published_at` and `publishedAt` are one field."""
    return re.sub(r"[\W_]+", "", strip_diacritics(_FLATTENED.sub("", name)).casefold())


def names_for(role: str, options: ReadOptions) -> list[str]:
    own = options.fields.get(role)
    if role == "lead" and own and own.lower() == "none":
        return []
    return [field_key(own)] if own else usual_names(role)


def usual_names(role: str) -> list[str]:
    return _USUAL_NAMES[role].split()


def record_of(options: ReadOptions, **by_role: Any) -> dict[str, Any]:
    """Put each part under the field name that its role is looked up by, and drop empty parts."""
    return {
        (names_for(role, options) or [role])[0]: value for role, value in by_role.items() if value
    }


def find_field(
    role: str, fields: dict[str, Any], options: ReadOptions, taken: Collection[str | None] = ()
) -> Found:
    """Find the role's first filled field. If all its fields are empty, give only a name."""
    keys, own = names_for(role, options), options.fields.get(role, "")
    if keys and own in fields:
        present = [own]
    else:
        named = _by_key(tuple(fields))
        present = [named[key] for key in keys if key in named]
    if not present and role == "date" and not own:
        present = [*_date_names(tuple(fields))]
    if not present and own.isdecimal():
        present = list(fields)[int(own) - 1 : int(own)]
    present = [name for name in present if name not in taken]
    for name in present:
        # A `summary` may as well be a count or a flag.
        value = as_prose(fields[name]) if role == "lead" else unwrapped(fields[name])
        is_unset = role == "date" and str(value).startswith(_UNSET_DATE)
        if value not in _NO_VALUE and value == value and not is_unset:  # NaN is empty too
            return Found(name, fields[name])
    if "." in own and not present and own not in taken:
        value = fields
        for step in own.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        return Found() if value is None else Found(own, value)
    return Found(present[0] if present else None)


@lru_cache(maxsize=64)
def _date_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """The one field whose name says that it is the time of publishing, if there is just one."""
    others = re.compile("updat|modif|crawl|scrap|fetch|zone")
    found = [n for n in names if _DATE_NAME.match(key := field_key(n)) and not others.search(key)]
    return tuple(found) if len(found) == 1 else ()


@lru_cache(maxsize=64)
def _by_key(names: tuple[str, ...]) -> dict[str, str]:
    return {field_key(name): name for name in reversed(names)}
