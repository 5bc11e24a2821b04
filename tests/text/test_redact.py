"""Every key here is made up, and is put together at run time so that scanners leave this file alone."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.summary.offline.summarize import summarize
from narrator.text.redact import MARGIN_CHARS, REDACTED, redact, redacted_ends


def noise(length, alphabet=string.ascii_letters + string.digits, seed=1):
    return "".join(random.Random(seed).choices(alphabet, k=length))


HEX = "0123456789abcdef"
KEYS = [
    *(
        prefix + noise(24)
        for prefix in ("sk-ant-api03-", "sk-proj-", "sk-", "sk_live_", "ghp_", "github_pat_", "glpat-")
    ),
    *(prefix + noise(30, HEX) for prefix in ("xoxb-12-", "AIza", "hf_", "npm_", "gsk_", "whsec_", "ya29.", "key-")),
    "AKIA" + noise(16, string.ascii_uppercase),
    "ghp_" + "a" * 36,
    f"eyJ{noise(20)}.eyJ{noise(30)}.{noise(12)}",
    f"SG.{noise(22)}.{noise(20)}",
    f"123456789:AA{noise(33)}",
    f"{noise(13)}/{noise(7, seed=2)}/{noise(18, seed=3)}",
]
PASSWORD_PLACES = [
    "DB_PASSWORD={}",
    "export PGPASSWORD='{}' && psql",
    "DB_PASS={} npm start",
    'password = "{}"',
    "password := {}",
    '{{"user": "app", "password": "{}"}}',
    '{{\\"password\\": \\"{}\\"}}',
    "db:\n  password: {}\n  port: 5432",
    "**Password:** {}",
    "**Password**: `{}`",
    "| password | {} |",
    "The password is {}.",
    "The password is **{}**",
    "The password for the admin user is `{}` for now.",
    "I reset the password to “{}” today.",
    "Log in with the password '{}' instead.",
    "<password>{}</password>",
    "postgres://app:{}@db.internal:5432/app",
    "redis://:{}@localhost",
    "Server=db;Pwd={};Database=app",
    "curl -s -u admin:{} https://example.com",
    "mysql -u root -p{} shop",
    "sshpass -p {} ssh host",
    "docker login -u me -p {}",
    "redis-cli -h cache -a {} ping",
    "tool --password {} --verbose",
    "tool --db-password={}",
    "JWT_SECRET={}",
    "client_secret: {}",
    "CREATE USER app IDENTIFIED BY '{}';",
]
TOKEN_PLACES = [
    "API_KEY={}",
    "apiKey: '{}'",
    "X-Api-Key: {}",
    "Authorization: Bearer {}",
    '-H "Authorization: Basic {}"',
    "Your API key is {}.",
    "The token is `{}`, so keep it safe.",
    "Use token {} for now.",
    "Here is the token:\n```\n{}\n```",
    "https://example.com/a?access_token={}&page=2",
    "https://example.com/a?key={}",
    "https://{}@example.com/repo.git",
    "https://hooks.slack.com/services/T01/B02/{}",
    "Cookie: theme=dark; sid={}",
    "aws_secret_access_key = {}",
    "STRIPE_KEY={}",
    "//registry.example.com/:_authToken={}",
]
# The wording alone does not settle these, so only a value with letters and digits goes.
LOOSE_PLACES = [
    "The temporary password, {}, expires today.",
    "Your new password ({}) is set.",
    "The password — {} — works.",
    "I changed the password from `{0}` to `{0}`.",
    "I used `{}` as the password.",
    "`{}` is the new password.",
    'setPassword("{}")',
    "user: bob, pass: {}",
    "Credentials: admin:{}",
    "The login is admin / {} for now.",
    'auth=("bob", "{}")',
    "- name: DB_PASSWORD\n  value: {}",
    "gh secret set DEPLOY --body {}",
    "password\u00a0=\u00a0{}",
    "密码：{}。",
    "La contraseña es {}.",
]
HARMLESS = [
    "I moved the password to Vault, and passed the token to `fetchUser2`.",
    "The token `user_id_v2` is parsed, and the secret `prod-db-creds-2024` is mounted.",
    "Reset password: works.",
    "It checks the password (sha256), the password, username and email, and hashPassword(input).",
    "`passwordHash` is the stored password.",
    "The password is wrong.",
    "The password is hashed with bcrypt, and the token is expired.",
    "The password is required, and the password is too short.",
    "Password: must be 8+ characters.",
    "The password reset flow uses password sha256 hashing.",
    "The password is in `DB_PASSWORD`; the token is `GITHUB_TOKEN`.",
    "def login(password: str, token: Optional[str] = None):",
    "password = os.environ['DB_PASSWORD']",
    "token = get_token()",
    "API_KEY=${API_KEY} and TOKEN=$TOKEN and PASSWORD=<your password>",
    "Set max_tokens=4096, and token_count=123456.",
    "All tests pass: 1423 in total. PASS: test_login2",
    "The key is `user_id`, and the primary key is order_line_item_2024.",
    "Commit a3f9c2e81b7d4f6a9c0b1d2e3f4a5b6c7d8e9f01 fixed the token refresh.",
    "See https://github.com/Example/SomeRepo/commit/a3f9c2e81b7d4f6a9c0b1d2e3f4a5b6c7d8e9f01 for it.",
    "Request 550e8400-e29b-41d4-a716-446655440000 failed.",
    "TestHandleOAuth2CallbackWithExpiredTokenReturns401 passes.",
    "src/components/UserProfile/V2/AvatarUploadDialog.tsx changed.",
    "Use sk-learn-compatible-estimators, hf_hub_download and npm_config_registry_override.",
    "The task-management-dashboard-v2 uses Bearer authentication.",
    "Open http://localhost:3000/users/@me or ssh://git@example.com:22/repo.",
    "Run docker run -u 1000:1000 and mysql -u root -p shop, or use the --password flag.",
    "PWD=/home/app/src",
    "It looks for the -----BEGIN PRIVATE KEY----- header in the file.",
]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("place", ["{}", "Use `{}` now.", "(**{}**)", "密钥是{}。"])
def test_a_key_goes_and_its_surroundings_stay(key, place):
    assert redact(place.format(key)) == place.format(REDACTED)


@pytest.mark.parametrize("place", PASSWORD_PLACES)
def test_a_password_goes_wherever_it_stands(place):
    for password in ("hunter2", "swordfish", "Tr0ub4dor&3", "p@ss/w0rd!x", "correct-horse-battery"):
        assert redact(place.format(password)) == place.format(REDACTED)


@pytest.mark.parametrize("place", TOKEN_PLACES)
def test_a_token_with_no_prefix_goes(place):
    for token in (noise(20), noise(32, HEX)):
        assert token[:8] not in redact(place.format(token))
        assert token[-8:] not in redact(place.format(token))


@pytest.mark.parametrize("place", LOOSE_PLACES)
def test_a_password_goes_where_the_wording_is_loose(place):
    assert redact(place.format("Sup3rS3cret")) == place.format(REDACTED)


def test_a_colour_code_does_not_hide_a_key():
    assert redact(f"\x1b[32m{KEYS[0]}\x1b[0m") == REDACTED


def test_a_key_that_a_cut_goes_through_is_in_neither_end():
    key = KEYS[0]
    for offset in range(-len(key), 1, 5):
        for distance in (100, 100 + MARGIN_CHARS):
            half = " " * (distance + offset) + key + " " * 2 * MARGIN_CHARS
            ends = redacted_ends(half + half[::-1].replace(key[::-1], key), 100)
            assert not "".join(ends).strip(" " + REDACTED)


@given(st.sampled_from(KEYS), st.lists(st.sampled_from(HARMLESS), max_size=6), st.lists(st.text(), max_size=3))
def test_no_planted_key_reaches_a_briefing(key, prose, noises):
    briefing = summarize(" ".join([*noises, f"The deploy failed with `{key}`.", *prose])).summary
    assert key[-8:] not in briefing


def test_a_quoted_passphrase_goes_whole():
    assert redact('passphrase: "open the pod bay"') == f'passphrase: "{REDACTED}"'


@pytest.mark.parametrize("split", ["sk-ant-**{}**{}", "**ghp**_{}{}", "ghp\\_{}{}", "`sk-proj-{}`{}", "ghp_{}\u200b{}"])
def test_markup_does_not_hide_a_key(split):
    first, second = noise(10, HEX), noise(14, HEX, seed=2)
    cleaned = redact(split.format(first, second))
    assert first not in cleaned and second not in cleaned


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\\n", " ", "\n> "])
@pytest.mark.parametrize("ending", ["-----END RSA PRIVATE KEY-----", ""])
def test_a_private_key_goes_even_when_cut_off(line_break, ending):
    lines = [noise(64, HEX), noise(64, HEX, seed=2), "c2hvcnQ="]
    cleaned = redact(
        line_break.join(["-----BEGIN RSA " + "PRIVATE KEY-----", *lines, ending]) + "\n\nThe deploy failed."
    )
    assert not any(line in cleaned for line in lines)
    assert cleaned.endswith("The deploy failed.")


@pytest.mark.parametrize("text", HARMLESS)
def test_talk_about_secrets_stays(text):
    assert redact(text) == text


@given(st.text(), st.sampled_from(KEYS), st.text())
def test_no_planted_key_survives(before, key, after):
    assert key[-12:] not in redact(f"{before} {key} {after}")


FRAGMENTS = [
    "password",
    "token",
    "key",
    " is ",
    "=",
    ": ",
    '"',
    "`",
    " ",
    "\n",
    "**",
    "hunter2",
    "://",
    "@",
    "a",
    REDACTED,
]


@given(st.lists(st.sampled_from(FRAGMENTS + KEYS[:3]), max_size=12).map("".join))
def test_redacting_twice_changes_nothing(text):
    assert redact(redact(text)) == redact(text)
