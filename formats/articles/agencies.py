"""NewsML-G2, NewsML 1 and NITF, in which news agencies deliver."""

import re
from collections.abc import Iterator
from typing import Any

from .raw import ReadOptions, Record
from .roles import record_of

_ITEMS = ("{*}newsItem", "{*}NewsItem")
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_BLOCKS = frozenset("p div br li tr td th dt dd pre bq blockquote hl2 h1 h2 h3 h4 h5 h6".split())
_IN_PARTS = ("body.content", "DataContent")
_UNTAGGED = frozenset("head body.head body.end media media-caption script style".split())

# Where each part may be, best first, whatever its namespace. `@` names an attribute.
_PLACES = {
    "id": "@guid NewsItemId doc-id@id-string",
    "title": "contentMeta/headline HeadLine hedline/hl1 head/title itemMeta/title",
    "lead": "contentMeta/description body.head/abstract SubHeadLine hedline/hl2",
    "text": "body.content inlineXML/html/body inlineXML inlineData DataContent",
    "date": "itemMeta/firstCreated contentMeta/contentCreated itemMeta/versionCreated FirstCreated "
    "pubdata@date.publication date.issue@norm date.release@norm story.date@norm",
    "lang": f"contentMeta/language@tag Language@FormalName @{_LANG} body@{_LANG}",
    "url": "pubdata@ex-ref",
    "domain": "contentMeta/subject/name tobject.subject@tobject.subject.type",
}
_OTHER_PLACES = {
    "author": "contentMeta/by ByLine body.head/byline contentMeta/creator/name",
    "dateline": "contentMeta/dateline DateLine body.head/dateline",
    "version": "@version",
    "status": "itemMeta/pubStatus@qcode",
}


def items_in(root: Any) -> list[Any]:
    """The stories, under whatever element they were bundled."""
    return [*root.iter(*_ITEMS)] or [*root.iter("{*}nitf")]


def agency_records(root: Any, options: ReadOptions) -> Iterator[Record]:
    for position, item in enumerate(items_in(root), 1):
        parts: dict[str, Any] = {role: _first(item, places) for role, places in _PLACES.items()}
        parts["text"] = [parts["text"] or ""]  # present, even when a headline is all there is
        others = {name: _first(item, places) for name, places in _OTHER_PLACES.items()}
        if item.tag.endswith("nitf"):
            del others["version"]  # of the format, not of the story
        yield Record(position, record_of(options, **parts) | others)


def _first(item: Any, places: str) -> str | None:
    for place in places.split():
        path, _, attribute = place.partition("@")
        steps = "/".join(f"{{*}}{step}" for step in path.split("/"))
        elements = sorted(item.findall(f".//{steps}"), key=_rank) if path else [item]
        values = [each.get(attribute) if attribute else element_text(each) for each in elements]
        if values := [each for each in values if each]:
            return "\n".join(values) if path in _IN_PARTS else str(values[0])
    return None


def _rank(element: Any) -> bool:
    """Sort a short headline or a caption after the main one."""
    return bool(re.search("short|caption|kicker|sub", element.get("role", ""), re.IGNORECASE))


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def element_text(element: Any) -> str:
    """A line for each paragraph. The line breaks within one only lay out the XML."""
    if element.tag.endswith("inlineData"):
        return "" if element.get("encoding") else str(element.text or "").strip()  # a picture
    lines = "".join(_pieces(element)).split("\0")
    return "\n".join(filter(None, (re.sub(r"[ \t\r\n]+", " ", line).strip() for line in lines)))


def _pieces(element: Any) -> Iterator[str]:
    """The element's text, with a NUL, which XML never holds, at each edge of a block."""
    yield element.text or ""
    for child in element:
        if not isinstance(child.tag, str):  # a comment, or an entity such as `&nbsp;`
            yield child.text if hasattr(child, "name") else ""
        elif (name := local_name(child)) not in _UNTAGGED and not _is_repeated(child):
            edge = "\0" * (name in _BLOCKS)
            yield from (edge, *_pieces(child), edge)
        yield child.tail or ""


def _is_repeated(block: Any) -> bool:
    """Some NITF gives the first paragraph in a block of its own, and again in the full text."""
    is_lead = block.get("class") in ("lead_paragraph", "online_lead_paragraph")
    return is_lead and block.getparent().find("*[@class='full_text']") is not None
