package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/textfile"
)

// variables must be named, or Codex starts a server without them.
var variables = []string{"CODEX_HOME", "CLAUDE_CONFIG_DIR", "SESSION_HEALTH_HOME", "SHOULD_COMPACT_HOME"}

// serverProgram returns the program that a config.toml runs as our server.
func serverProgram(path, text string) (string, error) {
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

// setServer registers a program, or with none removes the server. It edits lines, since
// decoding and encoding the file would lose its comments, and then parses the result.
func setServer(j *files.Job, path, program string) {
	text, encoding := j.Text(path)
	current, err := serverProgram(path, text)
	if j.Fail(err); err != nil || current == program {
		return
	}
	newline := textfile.Newline([]byte(text))
	// A last line with no line end gets one while we work, and the file ends as it did.
	unended := text != "" && !strings.HasSuffix(text, "\n")
	if unended {
		text += newline
	}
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
		lines = append(lines, "[mcp_servers."+name+"]"+newline, command, `args = ["serve"]`+newline, "env_vars = "+tomlValue(variables)+newline)
	}
	if text = strings.Join(lines, ""); unended {
		text = strings.TrimSuffix(text, newline)
	}
	if now, err := serverProgram(path, text); err != nil || now != program {
		j.Fail(fmt.Errorf("%s: mcp_servers is written in a form that cannot be edited safely; write each server as a [mcp_servers.NAME] table", path))
	} else if text == "" {
		j.Put(path, nil)
	} else {
		j.Put(path, encoding.Encode([]byte(text)))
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
