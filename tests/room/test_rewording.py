import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.room.rewording import reword


@pytest.mark.parametrize(
    ("text", "worded"),
    [
        ("I wrote to first.last+ci@mail.acme.co.uk.", "I wrote to an address."),
        ("Claude wants to run ssh deploy@gateway.", "Claude wants to run ssh an address."),
        ("Clone git@git.acme.com:team/plans.git first.", "Clone an address first."),
        ("See https://wiki.acme.com/plans?id=4, then decide.", "See a link, then decide."),
        ("It uses postgres://db:5432/shop.", "It uses a link."),
        ("api.acme.com is down.", "A server is down."),
        ("The API.ACME.COM check failed.", "A server check failed."),
        ("I pointed it at cache.internal:6379.", "I pointed it at a server."),
        ("It calls orders.default.svc.cluster.local/health.", "It calls a server."),
        ("It moved to shop.acme.de and *.acme.io.", "It moved to a server and a server."),
        ("I can't reach 10.0.3.17:5432.", "I can't reach a server."),
        ("I can't reach [2001:db8::7]:443 or fe80::1.", "I can't reach a server or a server."),
        ("It runs on localhost:3000/admin and redis:6379.", "It runs on a server and a server."),
        ("I restarted prod-db-01.", "I restarted a server."),
        ("I changed /home/dev/clients/acme/login.py:42.", "I changed login.py:42."),
        ("I changed the src/auth/login.ts file.", "I changed the login.ts file."),
        ("I emptied /srv/data/exports.", "I emptied a path."),
        ("I emptied ~/contracts and ../drafts/old.", "I emptied a path and a path."),
        (r"I emptied C:\Users\dev\contracts and \\files\legal.", "I emptied a path and a path."),
        ("It is in clients/acme/contracts, beside src/auth.", "It is in a path, beside a path."),
        ("I added /orders/{id}/refund.", "I added a path."),
    ],
)
def test_what_goes(text, worded):
    assert reword(text) == worded == reword(worded)


@pytest.mark.parametrize(
    "text",
    [
        "I fixed login.py, README.md, setup.sh and next.config.js.",
        "12/14 tests pass in CI/CD, and/or at 3.5 MB/s, since 2026/03/04 at 10:30:15.",
        "It handles GET/PUT/POST and added/changed/removed files.",
        "I moved to Node.js 22, ASP.NET, Socket.IO, react@18.2.0, vite@latest, gpt-4, utf-8 and node:20.",
        "user.id is null in os.path.join, logger.info and config.load(), e.g. for Face::add.",
        "It is version 1.2.3.4, up from v1.2.3. Run /clear, or edit .env.local.",
        "Should I merge feature/login?",
    ],
)
def test_what_stays(text):
    assert reword(text) == text


def test_a_known_machine_goes_but_not_the_word_that_it_is_named_after():
    assert reword("The build failed on build.", ["build.acme.com"]) == "The build failed on a server."
    assert reword("gpu7 is out of memory.", ["", "GPU7"]) == "A server is out of memory."


name = st.from_regex(r"zq[a-z]{2,6}", fullmatch=True)
host = st.builds("{}.{}".format, name, st.sampled_from(["com", "acme.io", "internal", "co.uk", "acme.net:8443"]))
private = st.one_of(
    host,
    st.builds("{}@{}".format, name, host.filter(lambda each: ":" not in each)),
    st.builds("https://{}/{}".format, host, name),
    st.builds("{}{}/{}".format, st.sampled_from(["/", "~/", "./", "/home/", "src/"]), name, name),
    st.builds("/{}/{}/main.py".format, name, name),
)


@given(private, st.sampled_from(["{}", "I used {}.", "({})", 'See "{}", twice', "Is {} up?", "Host: {}; done"]))
def test_none_survives_in_any_sentence(place, sentence):
    assert "zq" not in reword(sentence.format(place))
