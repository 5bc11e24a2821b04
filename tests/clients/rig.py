"""A real client in a scratch home and a network namespace whose only resident is the scripted model."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.clients import downloads
from tests.support.machine import eventually, missing, program

PORT = 8765
URL = f"http://127.0.0.1:{PORT}"
KEY = "made-up-key-for-the-mock-0000"
PATIENCE_S = 40
ENVIRONMENTS = {
    "claude": {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    },
    "codex": {"MOCK_API_KEY": KEY},
    "gemini": {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": URL},
    "opencode": {
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "npm_config_offline": "true",
    },
}
HEADLESS = {"claude": "-p", "codex": "exec", "gemini": "-p", "opencode": "run"}
READY = {"claude": "❯", "codex": "mock-model", "gemini": "Type your message", "opencode": "Ask anything"}
CODEX_CONFIG = f"""
model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


def settings_of(agent, project):
    """What a user who has logged in and trusted the project would have. No hooks."""
    return {
        "claude": {
            ".claude.json": {
                "hasCompletedOnboarding": True,
                "theme": "dark",
                "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
                "projects": {project: {"hasTrustDialogAccepted": True}},
            },
            ".claude/settings.json": {"permissions": {"defaultMode": "default"}},
        },
        "codex": {".codex/config.toml": f'{CODEX_CONFIG}[projects."{project}"]\ntrust_level = "trusted"\n'},
        "gemini": {
            ".gemini/settings.json": {
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "model": {"name": "gemini-2.5-flash"},
                "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                "privacy": {"usageStatisticsEnabled": False},
            },
            ".gemini/trustedFolders.json": {project: "TRUST_FOLDER"},
        },
        "opencode": {
            ".config/opencode/opencode.json": {
                "model": "mock/mock-model",
                "small_model": "mock/mock-model",
                "share": "disabled",
                "enabled_providers": ["mock"],
                "permission": {"bash": "ask"},
                "provider": {
                    "mock": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
                        "models": {"mock-model": {}},
                    }
                },
            }
        },
    }[agent]


class RealClient:
    def __init__(self, agent, home, version=None):
        self.agent, self.home, self.project = agent, home, home / "shop"
        for folder in (self.project, home / "bin", home / "tmp"):
            folder.mkdir()
        (home / "bin" / agent).symlink_to(downloads.fetch(agent, version))
        for tool in ("node", "git"):
            (home / "bin" / tool).symlink_to(program(tool))
        # narrator is neither on this PATH nor named in this environment: the installed hooks have to find it.
        self.env = {
            **{
                name: os.environ[name]
                for name in ("HOME", "LANG", "PULSE_SERVER", "ALSA_CONFIG_PATH")
                if name in os.environ
            },
            "PATH": f"{home}/bin:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "TMPDIR": f"{home}/tmp",
            **ENVIRONMENTS[agent],
        }
        subprocess.run([program("git"), "init", "-q", self.project], env=self.env, check=True)
        for name, content in settings_of(agent, str(self.project)).items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        self._log = home / "requests.jsonl"
        self._log.touch()
        self._start_model()

    def _start_model(self):
        is_root = os.geteuid() == 0
        serve = [sys.executable, Path(__file__).with_name("model.py"), str(PORT), self._log]
        script = f'{program("ip")} link set lo up && exec "$@"'
        command = [program("unshare"), "-n" if is_root else "-rn", "sh", "-c", script, "sh", *serve]
        self._model = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE)
        with self._model.stdout:
            if not self._model.stdout.readline():
                self._model.wait()
                missing("permission to make a network namespace")
        self._namespace = os.readlink(f"/proc/{self._model.pid}/ns/net")
        assert self._namespace != os.readlink("/proc/self/ns/net")
        as_mapped_user = [] if is_root else ["-U", "--preserve-credentials"]
        self._pin = os.open(f"/proc/{self._model.pid}/ns/net", os.O_RDONLY)  # So that its number is not reused
        self._enter = [program("nsenter"), "-t", str(self._model.pid), "-n", *as_mapped_user]

    def run(self, *command, **variables):
        options = {"cwd": self.project, "env": self.env | variables, "capture_output": True, "text": True}
        return subprocess.run([*self._enter, *command], stdin=subprocess.DEVNULL, timeout=PATIENCE_S, **options)

    def install(self, narrator=None):
        folders = {name: os.environ[name] for name in ("NARRATOR_HOME", "NARRATOR_MODELS")}
        done = self.run(narrator or program("narrator"), "install", self.agent, "--yes", **folders)
        assert done.returncode == 0, done.stderr

    def headless(self, prompt, *options):
        return self.run(self.agent, *options, HEADLESS[self.agent], prompt)

    def requests(self):
        """The conversation that each of the turns' model requests carried."""
        return self._log.read_text().splitlines()

    def open(self, *options, has_hooks=True):
        """Start the terminal interface, and answer its opening questions as a user would."""
        self._tmux("new-session", "-d", "-x", "140", "-y", "50", "env", self.agent, *options)
        if self.agent == "codex" and has_hooks:
            self.choose("Hooks need review", "Trust all and continue")
        self.see(READY[self.agent])

    def choose(self, dialog, option):
        """Move to an option of a dialog, and take it."""
        self.see(dialog)
        self._press_until("Down", lambda screen: any("›" in line and option in line for line in screen.splitlines()))
        self.answer(dialog)

    def answer(self, dialog):
        """Take a dialog's selected option."""
        self.see(dialog)
        self._press_until("Enter", lambda screen: dialog not in screen)

    def dismiss(self, dialog):
        self.see(dialog)
        self._press_until("Escape", lambda screen: dialog not in screen)

    def _press_until(self, key, has_worked):
        """Clients ignore keys for a moment after a dialog opens."""

        def attempt():
            self._tmux("send-keys", key)
            with contextlib.suppress(AssertionError):
                return eventually(lambda: has_worked(self.screen()), 3)

        self.wait(attempt)

    def submit(self, text):
        # The space closes the list of completions, which would take the Enter.
        before = self.screen().count(text)
        self._tmux("send-keys", "-l", f"{text} ")
        self.wait(lambda: self.screen().count(text) > before)
        time.sleep(0.5)  # An Enter right after the text counts as part of a paste
        self._tmux("send-keys", "Enter")

    def screen(self):
        return self._tmux("capture-pane", "-p")

    def see(self, text):
        self.wait(lambda: text in self.screen())

    def wait(self, check):
        try:
            return eventually(check, PATIENCE_S)
        except AssertionError as error:
            raise AssertionError(f"{error}; the screen shows:\n{self.screen()}") from None

    def hang_up(self):
        self._tmux("kill-server")

    def _tmux(self, *arguments):
        time.sleep(0.1)  # Polling the screen must leave the client some processor
        return self.run(program("tmux"), "-u", "-f", os.devnull, "-S", self.home / "tmux.sock", *arguments).stdout

    def close(self):
        """Whatever is in the namespace was started here, detached servers included."""
        while residents := [process for process in psutil.process_iter() if self._holds(process)]:
            for process in residents:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        self._model.wait()
        os.close(self._pin)

    def _holds(self, process):
        with contextlib.suppress(OSError):
            return os.readlink(f"/proc/{process.pid}/ns/net") == self._namespace
