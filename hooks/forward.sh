# The Claude Code plugin's hook. It stands down once `narrator install` has added its own, so nothing is done twice.
grep -qs 'NARRATOR_CLIENT_PID=' "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" && exit 0
# pipx and uv install here, and an editor may start Claude Code without it on the PATH.
PATH="$PATH:$HOME/.local/bin"
NARRATOR_CLIENT_PID=$CLAUDE_PID exec narrator-hook claude
