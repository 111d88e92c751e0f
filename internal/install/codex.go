package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sessionhealth/internal/textfile"
)

// Codex has no PostToolBatch, and no hooks that run in the background.
var codexEvents = []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact", "PostCompact", "SessionEnd"}

// codexVariables must be named, or Codex starts a server without them.
var codexVariables = []string{"CODEX_HOME", "CLAUDE_CONFIG_DIR", "SESSION_HEALTH_HOME", "SHOULD_COMPACT_HOME"}

func (i *Installer) codexDir(scope string) string {
	if scope == ScopeProject {
		return filepath.Join(i.Settings.Dirs.Project, ".codex")
	}
	return i.Settings.Dirs.Codex
}

func (j *job) installCodex() {
	dir, program := j.codexDir(j.Scope), j.program(j.Scope == ScopeProject)
	var events []hookEvent
	for _, event := range codexEvents {
		events = append(events, hookEvent{event, hookHandler{Type: "command", Command: quote(program) + " hook", Timeout: 3}})
	}
	j.setHooks(j.open(filepath.Join(dir, "hooks.json")), events)
	j.setCodexServer(filepath.Join(dir, "config.toml"), program)
	if j.Scope == ScopeProject {
		j.ignoreOurFiles()
		j.note("Codex reads a project's .codex folder only once you have trusted the project.")
	}
	if j.Statusline {
		j.note("Codex cannot run a command for its status line, so --statusline did nothing.")
	}
	j.note("Start Codex and trust the new hooks with /hooks; it does not run them before that.")
}

func (j *job) uninstallCodex() {
	dir := j.codexDir(j.Scope)
	j.setHooks(j.open(filepath.Join(dir, "hooks.json")), nil)
	j.setCodexServer(filepath.Join(dir, "config.toml"), "")
	if j.Scope == ScopeProject {
		j.unignoreOurFiles()
	}
}

// codexServer returns the program that a config.toml runs as our server.
func codexServer(path, text string) (string, error) {
	var config struct {
		Servers map[string]struct {
			Command string `toml:"command"`
		} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &config)
	if bad := (*toml.DecodeError)(nil); errors.As(err, &bad) {
		line, _ := bad.Position()
		path += fmt.Sprintf(":%d", line)
	}
	if err != nil {
		return "", fmt.Errorf("%s: not valid TOML: %w", path, err)
	}
	return config.Servers[name].Command, nil
}

// setCodexServer registers a program, or with none removes the server. It edits lines, since
// decoding and encoding the file would lose its comments, and then parses the result.
func (j *job) setCodexServer(path, program string) {
	text, encoding := j.text(path)
	current, err := codexServer(path, text)
	if j.fail(err); err != nil || current == program {
		return
	}
	newline := textfile.Newline([]byte(text))
	lines := slices.Collect(strings.Lines(text))
	command := "command = " + tomlValue(program) + newline
	switch own := ownLines(lines); {
	case program == "":
		for _, i := range slices.Backward(own) {
			lines = slices.Delete(lines, i, i+1)
		}
	case current != "": // the binary has moved, and the person's own keys stay
		if k := slices.IndexFunc(own, func(i int) bool { return strings.HasPrefix(strings.TrimSpace(lines[i]), "command") }); k >= 0 {
			lines[own[k]] = command
		}
	default:
		if text != "" {
			lines = append(lines, newline)
		}
		lines = append(lines, "[mcp_servers."+name+"]"+newline, command, `args = ["serve"]`+newline, "env_vars = "+tomlValue(codexVariables)+newline)
	}
	text = strings.Join(lines, "")
	if now, err := codexServer(path, text); err != nil || now != program {
		j.fail(fmt.Errorf("%s: mcp_servers is written in a form that cannot be edited safely; write each server as a [mcp_servers.NAME] table", path))
	} else if text == "" {
		j.put(path, nil)
	} else {
		j.put(path, encoding.Encode([]byte(text)))
	}
}

// ownLines returns the indexes of our table's lines and its sub-tables', with the blank line
// before each. Comments are the person's.
func ownLines(lines []string) (own []int) {
	inside := false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			header := strings.NewReplacer(`"`, "", "'", "", " ", "").Replace(line)
			inside = strings.HasPrefix(header, "[mcp_servers."+name+"]") || strings.HasPrefix(header, "[mcp_servers."+name+".")
			if inside && i > 0 && strings.TrimSpace(lines[i-1]) == "" {
				own = append(own, i-1)
			}
		}
		if inside && line != "" && line[0] != '#' {
			own = append(own, i)
		}
	}
	return own
}

// A JSON string, or a list of them, is also one in TOML.
func tomlValue[T string | []string](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}
