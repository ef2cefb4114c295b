"""XML: tells feeds from agencies' formats by the root element. A position is an item's number."""

import codecs
import re
from collections.abc import Iterator
from typing import IO, Any

from ...text.records import FIELDS
from .agencies import agency_records, element_text, items_in, local_name
from .feeds import feed_records
from .raw import MAX_RECORD_CHARS, DamagedFile, ReadOptions, Record, marked_encoding
from .roles import find_field

_FEEDS = ("rss", "feed", "entry", "RDF")
# .NET declares UTF-16 whatever it saves. In real UTF-16, these bytes would not match.
_FALSE_UTF_16 = re.compile(rb"<\?xml[^>]*utf-16", re.IGNORECASE)


def read_xml(stream: IO[bytes], options: ReadOptions) -> Iterator[Record]:
    from lxml import etree

    content = stream.read(MAX_RECORD_CHARS + 1)
    if len(content) > MAX_RECORD_CHARS:
        raise DamagedFile(f"the XML is longer than {MAX_RECORD_CHARS:,} bytes; export it in parts")
    if marked_encoding(content) in (None, "utf-8-sig"):  # servers often send a blank line first
        content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    if not content:
        return
    if b"<!ENTITY" in content.replace(b"\0", b""):
        raise DamagedFile("the XML declares entities, which are never expanded")
    encoding = None if options.encoding == "utf-8" else options.encoding
    if _FALSE_UTF_16.match(content):
        encoding = options.encoding

    def parse(*, recover: bool) -> Any:
        parser = etree.XMLParser(
            encoding=encoding, recover=recover, resolve_entities=False, no_network=True
        )
        return etree.fromstring(content, parser)

    root = parse(recover=True)
    name = "" if root is None else str(root.tag).rpartition("}")[2].rpartition(":")[2]
    if name in _FEEDS:
        encoding = marked_encoding(content) or encoding or root.getroottree().docinfo.encoding
        yield from feed_records(content.decode(encoding or "utf-8", "replace"), name, options)
    elif name and items_in(root):
        yield from agency_records(parse(recover=False), options)
    elif name and next(root.iter("{*}packageItem"), None) is not None:
        reason = "the NewsML is a package, which only lists other items and has no text"
        yield Record(1, error=reason)
    elif name and _articles_in(root, options):
        articles = _articles_in(parse(recover=False), options)
        yield from (Record(*each) for each in enumerate(articles, 1))
    else:
        reason = (
            "the file is not RSS, Atom, NewsML or NITF, and no element has a text, title or lead "
            "by a usual name; name the text's element with --text-field"
        )
        yield Record(1, error=reason)


def _articles_in(element: Any, options: ReadOptions) -> list[dict[str, Any]]:
    """In a site's own XML, the elements whose children have the usual names of fields."""
    children = [each for each in element if isinstance(each.tag, str)]
    fields = {local_name(each): each for each in reversed(children)}
    roles = {role: find_field(role, dict.fromkeys(fields, "?"), options).name for role in FIELDS}
    # `<article>` may hold the text, or a whole article. An export may have a title of its own.
    inner = [each for child in children if len(child) for each in _articles_in(child, options)]
    text = fields.get(roles["text"] or "")
    if (inner and (text is None or _articles_in(text, options))) or not any(roles.values()):
        return inner
    return [dict(element.attrib) | {name: element_text(each) for name, each in fields.items()}]
