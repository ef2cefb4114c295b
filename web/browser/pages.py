"""Each page: reads the request, asks the index, and fills a template."""

from collections import Counter
from datetime import date
from typing import Any

from flask import Response, abort, render_template, request

from ...pipeline.running.history import earlier_runs, run_folder, run_ids
from ...queries import news as rankings
from ...queries.articles import article_by_key
from ...queries.index import Index
from ...queries.news import Extent, Selection
from ...queries.passages import paragraphs, quotation
from ...queries.profile import (
    PAGE_SIZE,
    RECENT_ARTICLES,
    lead_stories,
    profile,
    stories_of,
    usual_posts,
)
from ...queries.search import Identity, identities_by_hash, identity_by_id, search
from ...store import ids
from ...text.records import FIELDS
from .chart import chart_of
from .doubts import COLUMNS, doubts_by_action

_PERIODS = {"Day": 1, "Week": 7, "Month": 30, "Year": 365}
# The front page opens on the shortest period, from a week up, that has this many stories.
_ENOUGH_STORIES = 100
_RUNS_ON_A_PAGE = 50
# A run's report has its style and script inline, and is kept apart from our pages.
_REPORT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; frame-ancestors 'none'"
)


def news(index: Index) -> str:
    extent, label = rankings.extent(index), request.args.get("label") or None
    selection = _selection()
    periods = _periods(extent, selection.lang)
    if "from" not in request.args and "to" not in request.args:
        longer = [each for name, each in periods.items() if name != "Day"]
        enough = (each for each in longer if rankings.count_stories(index, each) >= _ENOUGH_STORIES)
        selection = next(enough, selection)
    most_named = rankings.most_named(index, selection, label)
    rising = rankings.rising(index, selection, label)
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
        earlier_periods=rankings.EARLIER_PERIODS,
    )


def results(index: Index) -> str:
    typed, label = request.args.get("q", ""), request.args.get("label") or None
    matches = search(index, typed, label)
    posts = usual_posts(index, matches.identities)
    return render_template("search.html", typed=typed, label=label, matches=matches, posts=posts)


def identity(index: Index, identity_id: str) -> str:
    found = profile(index, _identity(index, identity_id))
    chart = chart_of(found.weeks)
    return render_template("profile.html", profile=found, chart=chart, recent=RECENT_ARTICLES)


def stories(index: Index, identity_id: str) -> str:
    own, selection, page = _identity(index, identity_id), _selection(), _page()
    beside = _identity(index, request.args["with"]) if request.args.get("with") else None
    total, passages = stories_of(index, own, selection, beside=beside, page=page)
    return render_template(
        "stories.html",
        own=own,
        beside=beside,
        selection=selection,
        total=total,
        passages=passages,
        page=page,
        has_more=page * PAGE_SIZE < total,
    )


def article(index: Index, doc_key: str) -> str:
    found = article_by_key(index, doc_key)
    if not found:
        abort(404, "This article is not in the folder. It may have been replaced or taken down.")
    about = request.args.get("about", "")
    subject = index.hashes([about])[about] if about else None
    counts = Counter(name.identity for name in found.names if name.identity)
    known = identities_by_hash(index, counts)
    speakers = {name.mention_id: known.get(name.identity or 0) for name in found.names}
    # A lead that the body repeats has no sentences of its own.
    has_lead = any(each.field == "lead" for each in found.sentences)
    fields = {
        field: paragraphs(found, field, subject) if has_lead or field != "lead" else []
        for field in FIELDS
    }
    return render_template(
        "article.html",
        source=found.source,
        fields=fields,
        about=about,
        known=known,
        names=[(known[each], number) for each, number in counts.most_common() if each in known],
        quotes=[
            (speakers.get(each.speaker_mention_id or ""), quotation(found, each).text)
            for each in found.quotes
        ],
    )


def doubts(index: Index) -> str:
    return render_template(
        "doubts.html",
        doubts=doubts_by_action(index),
        header=",".join(COLUMNS),
        corrections=index.snapshot.manifest.corrections,
    )


def runs(index: Index) -> str:
    snapshot, page = index.snapshot, _page()
    latest_first = run_ids(snapshot)[::-1][(page - 1) * _RUNS_ON_A_PAGE :]
    summaries: list[dict[str, Any]] = [
        summary | {"started": ids.run_time(summary["run_id"])}
        for summary in earlier_runs(snapshot, latest_first[:_RUNS_ON_A_PAGE][::-1])
    ]
    return render_template(
        "runs.html",
        summaries=summaries,
        may_quote=not snapshot.manifest.reports_stale,
        root=snapshot.root,
        page=page,
        has_more=len(latest_first) > _RUNS_ON_A_PAGE,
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


def _identity(index: Index, identity_id: str) -> Identity:
    return identity_by_id(index, identity_id) or abort(
        404, "No article in the folder names this identity. Try a search for the name."
    )


def _selection() -> Selection:
    first, last = _day("from"), _day("to")
    if first and last and first > last:
        first, last = last, first
    return Selection(first, last, request.args.get("lang") or None)


def _day(parameter: str) -> date | None:
    text = request.args.get(parameter, "").strip()
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        abort(400, f"{text!r} is not a date such as 2026-03-02.")


def _page() -> int:
    return max(1, request.args.get("page", 1, type=int))


def _periods(extent: Extent, lang: str | None) -> dict[str, Selection]:
    """They end on the day of the latest article, so an old archive has a front page too."""
    last = extent.last_day
    periods = {
        name: Selection(date.fromordinal(max(1, last.toordinal() - days + 1)), last, lang)
        for name, days in _PERIODS.items()
        if last
    }
    return periods | {"All": Selection(lang=lang)}
