"""Each page: reads the request, asks the index, and fills a template."""

from collections import Counter
from datetime import date
from typing import Any

from flask import Response, abort, render_template, request

from ...knowledge.facts.events import EVENT_TYPES
from ...pipeline.running.attempts import attempt_ids, read_attempt
from ...pipeline.running.correcting import stored_corrections
from ...pipeline.running.history import earlier_runs, run_folder, run_ids
from ...queries import news as rankings
from ...queries import profile as profiles
from ...queries.articles import article_by_key
from ...queries.career import Happening, Term, happenings, terms
from ...queries.index import Index
from ...queries.news import Extent, Selection
from ...queries.passages import paragraphs, quotation
from ...queries.search import identities_by_hash, identities_named, search
from ...queries.stories import Narrowing, example_passages, lead_stories, stories_of
from ...store import ids
from ...text.records import FIELDS
from . import parameters
from .chart import chart_of
from .doubts import as_doubts, suggestions_by_kind

_PERIODS = {"Day": 1, "Week": 7, "Month": 30, "Year": 365}
# The front page opens on the shortest period, from a week up, that has this many stories.
_ENOUGH_STORIES = 100
_LONG_PAGE, _DOUBTS_ON_A_PAGE = 50, 8
_LISTS: dict[str, Any] = {
    "posts": profiles.posts_of,
    "quotes": profiles.quotes_of,
    "beside": profiles.neighbours_of,
}
# A run's report has its style and script inline, and is kept apart from our pages.
_REPORT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; frame-ancestors 'none'"
)


def news(index: Index) -> str:
    extent, label, selection = rankings.extent(index), parameters.label(), parameters.selection()
    periods = _periods(extent, selection.lang)
    if request.args.get("period") in periods:
        selection = periods[request.args["period"]]
    elif "from" not in request.args and "to" not in request.args:
        longer = [each for name, each in periods.items() if name != "Day"]
        enough = (each for each in longer if rankings.count_stories(index, each) >= _ENOUGH_STORIES)
        selection = next(enough, selection)
    most_named = rankings.most_named(index, selection, label)
    earlier = rankings.earlier_period(selection, extent)
    rising = rankings.rising(index, selection, earlier, label)
    return render_template(
        "news.html",
        extent=extent,
        selection=selection,
        periods=periods,
        label=label,
        stories=rankings.count_stories(index, selection),
        leads=lead_stories(index, [*(rising or []), *most_named], selection),
        most_named=most_named,
        rising=rising,
        earlier=earlier,
        zone=index.zone,
    )


def results(index: Index) -> str:
    typed, label = request.args.get("q", ""), parameters.label()
    matches = search(index, typed, label)
    return render_template(
        "search.html",
        typed=typed,
        label=label,
        matches=matches,
        posts=profiles.usual_posts(index, matches.identities),
        elsewhere=label and not matches.identities and search(index, typed).identities,
    )


def identity(index: Index, identity_id: str) -> str:
    found = profiles.profile(index, parameters.identity(index, identity_id), every_post=False)
    career: list[Term | Happening] = [*found.terms, *found.events]
    return render_template(
        "profile.html",
        profile=found,
        career=sorted(career, key=lambda each: each.day or date.min, reverse=True),
        namesake_posts=profiles.usual_posts(index, found.namesakes.items),
        chart=chart_of(found.weeks),
        recent=profiles.RECENT_ARTICLES,
    )


def listing(index: Index, identity_id: str, kind: str) -> str:
    own = parameters.identity(index, identity_id)
    found = _LISTS[kind](index, own, parameters.window(*[_LONG_PAGE] * (kind == "beside")))
    return render_template("listing.html", own=own, kind=kind, found=found)


def same(index: Index, identity_id: str) -> str:
    """Its namesakes, or the matches of a search, each to be compared with it."""
    own, window = parameters.identity(index, identity_id), parameters.window(_DOUBTS_ON_A_PAGE)
    if typed := parameters.text("q"):
        found = window.of([each for each in search(index, typed).identities if each != own])
    else:
        found = profiles.namesakes_of(index, own, window)
    return render_template(
        "same.html",
        own=own,
        wanted=typed or "",
        found=found,
        posts=profiles.usual_posts(index, [own, *found]),
        passages=example_passages(index, [own, *found]),
    )


def stories(index: Index, identity_id: str) -> str:
    own, selection = parameters.identity(index, identity_id), parameters.selection()
    only = Narrowing(
        parameters.optional_identity(index, "with"),
        *map(parameters.text, ("tenure", "title", "event", "joined_by")),
    )
    found = stories_of(index, own, selection, only, parameters.window())
    return render_template("stories.html", own=own, only=only, selection=selection, found=found)


def events(index: Index) -> str:
    wanted = parameters.event_filter(index)
    return render_template(
        "events.html",
        own=parameters.optional_identity(index, "identity"),
        selection=wanted.selection,
        types=EVENT_TYPES,
        found=happenings(index, wanted, parameters.window()),
    )


def offices(index: Index, office_id: str | None = None) -> str:
    wanted = parameters.term_filter(index, office_id)
    named = index.run("SELECT office FROM terms WHERE office_id = ? LIMIT 1", [office_id])
    if office_id and not named:
        abort(404, "Nobody in the folder has held this office.")
    found = terms(index, wanted, parameters.window())
    return render_template("offices.html", wanted=wanted, office=named and named[0][0], found=found)


def article(index: Index, doc_key: str) -> str:
    found = article_by_key(index, doc_key)
    if not found:
        abort(404, "This article is not in the folder. It may have been replaced or taken down.")
    about = request.args.get("about", "")
    subject = index.hashes([about])[about] if about else None
    known = identities_by_hash(index, {name.identity for name in found.names if name.identity})
    speakers = {name.mention_id: known.get(name.identity or 0) for name in found.names}
    # A lead that the body repeats has no sentences of its own.
    has_lead = any(each.field == "lead" for each in found.sentences)
    fields = {
        field: paragraphs(found, field, subject) if has_lead or field != "lead" else []
        for field in FIELDS
    }
    marked = (piece.name for lines in fields.values() for line in lines for piece in line)
    counts = Counter(name.identity for name in marked if name and name.identity in known)
    return render_template(
        "article.html",
        source=found.source,
        fields=fields,
        about=about,
        subject=known.get(subject or 0),
        known=known,
        names=[(known[each or 0], number) for each, number in counts.most_common()],
        quotes=[
            (speakers.get(each.speaker_mention_id or ""), quotation(found, each))
            for each in found.quotes
        ],
    )


def doubts(index: Index) -> str:
    kinds = suggestions_by_kind(index)
    kind = request.args["kind"] if request.args.get("kind") in kinds else next(iter(kinds), "")
    found = parameters.window(_DOUBTS_ON_A_PAGE).of(kinds.get(kind, []))
    shown = as_doubts(index, found.items)
    return render_template("doubts.html", kinds=kinds, kind=kind, found=found, doubts=shown)


def edits(index: Index) -> str:
    lines = stored_corrections(index.snapshot).lines
    found = parameters.window(_LONG_PAGE).of([*lines][::-1])
    return render_template(
        "edits.html",
        found=found,
        lines=lines,
        named=identities_named(index, [name for row in found for name in (row.name, row.to)]),
        path=index.snapshot.manifest.corrections,
    )


def runs(index: Index) -> str:
    snapshot = index.snapshot
    attempts = set(attempt_ids(snapshot))
    found = parameters.window(_LONG_PAGE).of(sorted({*run_ids(snapshot), *attempts}, reverse=True))
    rows = (
        read_attempt(snapshot, own)
        if own in attempts
        else next(earlier_runs(snapshot, [own]), None)
        for own in found
    )
    return render_template(
        "runs.html",
        runs=[row | {"started": ids.run_time(row["run_id"])} for row in rows if row],
        may_quote=not snapshot.manifest.reports_stale,
        root=snapshot.root,
        found=found,
    )


def report(index: Index, run_id: str) -> Response:
    snapshot = index.snapshot
    if snapshot.manifest.reports_stale:
        abort(404, "A takedown has yet to rewrite the reports. The next run will.")
    path = f"{run_folder(snapshot, run_id)}/report.html"
    if not ids.is_run_id(run_id) or not snapshot.storage.info(path):
        abort(404, "There is no report of such a run.")
    return Response(
        snapshot.storage.read(path), headers={"Content-Security-Policy": _REPORT_POLICY}
    )


def _periods(extent: Extent, lang: str | None) -> dict[str, Selection]:
    """They end on the day of the latest article, so an old archive has a front page too."""
    last = extent.last_day
    periods = {
        name: Selection(date.fromordinal(max(1, last.toordinal() - days + 1)), last, lang)
        for name, days in _PERIODS.items()
        if last
    }
    return periods | {"All": Selection(lang=lang)}
