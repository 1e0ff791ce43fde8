"""The workbench serves its designer alone, and stays in their folder."""

from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from support import cli, files_in

pytestmark = pytest.mark.xdist_group("guards")


def ask(address, path, method="GET", body=None, **headers):
    connection = HTTPConnection(address.netloc, timeout=120)
    if isinstance(body, dict):
        body, headers["Content-Type"] = urlencode(body), "application/x-www-form-urlencoded"
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def cookie_of(address):
    return ask(address, f"/?{address.query}").headers["set-cookie"].partition(";")[0]


@pytest.fixture(scope="module")
def cookie(address):
    return cookie_of(address)


def test_the_address_trades_its_token_for_a_cookie(address):
    welcome = ask(address, f"/?{address.query}")
    assert (address.hostname, welcome.status, welcome.headers["location"]) == ("127.0.0.1", 303, "/")
    assert "httponly" in welcome.headers["set-cookie"].lower() and "strict" in welcome.headers["set-cookie"].lower()


@pytest.mark.parametrize("path", ["/", "/?token=guess", "/?token=%C3%A9", "/static/htmx.min.js", "/jobs/1", "/nowhere"])
def test_nothing_is_served_without_the_token(address, path):
    assert ask(address, path).status == ask(address, path, "POST", {}).status == 401
    assert ask(address, path, Cookie=f"workbench-{address.port}=guess").status == 401


@pytest.mark.parametrize("host", ["example.test", "example.test:{}", "127.0.0.1", "127.0.0.1.example.test:{}"])
def test_a_foreign_host_is_refused(address, cookie, host):
    assert ask(address, f"/?{address.query}", Cookie=cookie, Host=host.format(address.port)).status == 403


@pytest.mark.parametrize("origin", ["http://example.test", "null", "http://127.0.0.1:1"])
@pytest.mark.parametrize(("method", "path"), [("POST", "/change"), ("DELETE", "/nowhere")])
def test_a_foreign_origin_is_refused_before_routing(address, cookie, origin, method, path):
    assert ask(address, path, method, {}, Cookie=cookie, Origin=origin).status == 403


def test_every_answer_has_a_content_security_policy(address, cookie):
    for response in (ask(address, "/"), ask(address, "/", Cookie=cookie), ask(address, "/nowhere", Cookie=cookie)):
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "unsafe" not in response.headers["content-security-policy"]


def test_a_get_changes_nothing(address, cookie, folder):
    before = files_in(folder)
    for tab in ("try", "find", "watch", "time", "saved"):
        page = ask(address, f"/?tab={tab}&game=tuttugo&rule.stake=2&do=save&title=x", Cookie=cookie)
        assert page.status == 200 and "/jobs/" not in page.text
    assert ask(address, "/change?do=save", Cookie=cookie).status == 405
    assert files_in(folder) == before


def test_only_the_folders_own_files_are_run(address, cookie, folder):
    outside = folder.parent / "outside.py"
    outside.write_text(f"open({str(outside)!r} + '.ran', 'w')\nclass Mine(Game): ...\n@tuttugo.house_rule")
    (folder / "link.py").symlink_to(outside)
    (folder / "script.py").write_text(f"open({str(outside)!r} + '.ran', 'w')")
    for name in ("../outside.py", str(outside), "link.py", "script.py"):
        for fields in ({"game": f"{name}:Mine"}, {f"house.{name}:mine": "true"}, {"policy": f"{name}:mine"}):
            ask(address, f"/?{urlencode(fields)}", Cookie=cookie)
            assert "/jobs/" not in ask(address, "/change", "POST", fields, Cookie=cookie).text
    assert not list(folder.parent.glob("*.ran"))


@pytest.mark.parametrize("path", ["/static/../routes.py", "/static/%2e%2e/routes.py", "/results/../report.html"])
def test_no_path_leads_to_another_file(address, cookie, path):
    assert ask(address, path, Cookie=cookie).status == 404


def test_an_upload_past_the_limit_is_refused_before_it_is_read(address, cookie):
    refusal = ask(address, "/change", "POST", Cookie=cookie, **{"Content-Length": "2000000"})
    assert refusal.status == 413 and "1,000,000 bytes" in refusal.text


def test_what_is_typed_stays_text(address, cookie):
    typed = '"><script>alert(1)</script>'
    for name in ("game", "rule.stake", f"house.{typed}", "search.hold.1.min", "tab", f"rule.{typed}"):
        assert "<script>alert" not in ask(address, f"/?{urlencode({name: typed})}", Cookie=cookie).text


def test_two_workbenches_run_at_once_each_with_its_own_token(address, cookie, start_workbench, tmp_path):
    with start_workbench(tmp_path) as other:
        assert ask(other, "/", Cookie=cookie).status == ask(other, f"/?{address.query}").status == 401
        both = f"{cookie}; {cookie_of(other)}"
        assert ask(other, "/", Cookie=both).status == ask(address, "/", Cookie=both).status == 200


def test_a_bad_folder_or_port_is_named(address):
    assert "nowhere is not a folder" in cli("serve", "nowhere", status=2).stderr
    assert f"port {address.port} cannot be used" in cli("serve", "--port", address.port, status=2).stderr
    assert "from 0 to 65,535" in cli("serve", "--port", "x", status=2).stderr
