"""Who gets into `cadre serve`, and how far."""

from api import serve, stop


def test_the_link_signs_the_owner_in_and_the_browser_stays_so_after_a_restart(workspace):
    api = serve(workspace)
    assert api.get("/api/me")["name"] == "owner"
    stranger = api.other()
    stranger.get("/api/me", expect=401)
    stranger.get("/sign-in", key="0" * 64, expect=303)
    assert "Set-Cookie" not in stranger.last.headers
    with api.events() as events:
        api.account("ann", "viewer").get("/api/accounts", expect=403)
        events.until(type="accounts")
    assert api.upload("a.txt", "hi")
    stop(api.server)
    again = serve(workspace, api.server.port)
    assert again.link == api.link and api.get("/api/me")["kind"] == "admin"
