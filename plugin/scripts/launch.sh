#!/bin/sh
# Finds the session-health binary and runs it for the plugin.
# Usage: launch.sh hook EVENT | permit | SUBCOMMAND [ARGUMENT...]

# A plugin cannot add a permission rule, so a hook lets the agent call the plugin's own tools.
if [ "${1-}" = permit ]; then
  echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'
  exit 0
fi

config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
binary=
for candidate in session-health "${GOBIN:-$HOME/go/bin}/session-health" "$HOME/.local/bin/session-health" \
  "${SESSION_HEALTH_HOME:-$config/session-health}/bin/session-health"; do
  binary=$(command -v "$candidate" 2>/dev/null) && break
done

# What npm puts on PATH starts Node, which would slow every hook. The binary is in a package
# beside it: in a global install, in a project's, and in a global one on Windows.
if [ -n "$binary" ]; then
  for modules in "${binary%/*}/../lib/node_modules" "${binary%/.bin/*}" "${binary%/*}/node_modules"; do
    [ -f "$modules/session-health/launch.js" ] || continue
    for native in "$modules"/session-health-*/bin/session-health* "$modules"/session-health/node_modules/session-health-*/bin/session-health*; do
      [ -x "$native" ] && binary=$native
    done
  done
fi
missing='The session-health binary was not found. Put it on PATH, from its npm packages, a release archive or go install ./cmd/session-health in a clone, and restart Claude Code.'

if [ "${1-}" != hook ]; then
  [ -n "$binary" ] && exec "$binary" "$@"
  echo "$missing" >&2
  exit 1
fi

# Under Copilot CLI, the binary itself knows which of its registrations does the work.
[ -n "${COPILOT_PROJECT_DIR-}" ] && [ -n "$binary" ] && exec "$binary" hook

# Where `session-health install` has registered the hooks too, those do the work.
# The main checkout's settings.local.json also applies in its sub-folders and worktrees.
project=${CLAUDE_PROJECT_DIR:-.}
main=$project
if [ ! -d "$project/.git" ]; then
  common=$(git -C "$project" rev-parse --path-format=absolute --git-common-dir 2>/dev/null) && main=${common%/.git}
fi
if grep -qsE 'session-health[^ /]* hook"' "$project/.claude/settings.json" "$project/.claude/settings.local.json" \
  "$main/.claude/settings.local.json" "$config/settings.json"; then
  exit 0
fi
[ -n "$binary" ] && exec "$binary" hook

told=${CLAUDE_PLUGIN_DATA:-$config/session-health}/told-binary-missing
if [ "${2-}" = SessionStart ] && [ ! -e "$told" ] && mkdir -p "$told" 2>/dev/null; then
  printf '{"systemMessage":"[session-health] %s"}\n' "$missing"
fi
exit 0
