"""Only the server's own user, on its own pages, gets anything."""

import pytest

from tests.browsing.news import TOKEN, named
from tests.helpers import every_byte

ROW = {"action": "drop", "name": "Orla Venn"}


def test_a_request_without_the_token_changes_and_reveals_nothing(client_of, out, index):
    before, client = every_byte(out), client_of(out, token=None)
    own = named(index, "venn").identity_id
    for address in ("/", f"/identity/{own}", "/identity/nobody", "/api/search?q=venn", "/?token=x"):
        answer = client.get(address, headers={"Authorization": "Bearer "})
        assert (answer.status_code, "Venn" in answer.text) == (401, False)
    assert client.post("/edit", data=ROW).status_code == 401
    assert every_byte(out) == before


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://news.example"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_gets_nothing_with_the_users_cookie(client_of, out, headers):
    before, client = every_byte(out), client_of(out, token=None)
    entry = client.get(f"/search?q=venn&token={TOKEN}")
    assert entry.location == "/search?q=venn"
    assert {"HttpOnly", "SameSite=Strict"} <= {*entry.headers["Set-Cookie"].split("; ")}
    assert "Orla Venn" in client.get(entry.location).text
    assert client.get(entry.location, headers=headers).status_code == 403
    assert [client.post("/edit", data=ROW, headers=own).status_code for own in (headers, {})] == [
        403
    ] * 2
    assert every_byte(out) == before


def test_read_only(client_of, out, index):
    client = client_of(out, may_edit=False)
    assert 'method="post"' not in client.get(f"/identity/{named(index, 'venn').identity_id}").text
    assert client.post("/edit", data=ROW).status_code == 403


def test_json_is_paged(client_of, archive):
    client, address, names = client_of(archive), "/api/search?q=l&limit=2", []
    while address:
        page = client.get(address).json
        names, address = names + [each["identity_id"] for each in page["items"]], page["next"]
    assert len({*names}) == page["total"] > 2
    (event,) = client.get("/api/events?name=ruth+kiprel&type=met&from=2026-03-05").json["items"]
    assert event["evidence"]["text"] == "Orla Venn met Ruth Kiprel in Hanoi."
    assert (
        client.get(f"/api/identities/{event['subject']['identity_id']}").json["totals"]["events"]
        == 1
    )
    (held,) = client.get("/api/tenures?status=current&on=2026-02-20").json["items"]
    assert held["person"]["name"] == "Nguyễn Thị Mận"
    hits = client.post("/api/screen", json={"names": ["KIPREL, Ruth", {"name": "Nobody"}]}).json
    assert [each["match"] for each in hits["items"]] == ["name in another order", "none"]
    for address in (
        "/api/events?type=x",
        "/api/search?limit=0",
        "/api/screen",
        "/api/tenures?on=x",
    ):
        assert (client.get(address).status_code, [*client.get(address).json]) == (400, ["error"])
