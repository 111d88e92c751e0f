package all

import (
	"strings"
)

// unsupported lists clients that load a host's MCP settings, or are often given the same ones, but
// write no transcript that we read. Each is known by a variable that it sets, or by a word in the
// name that it gives to an MCP server.
var unsupported = []struct{ title, variable, word string }{
	{"GitHub Copilot", "COPILOT_AGENT_SESSION_ID", "copilot"},
	{"Visual Studio Code", "", "visual studio code"},
	{"Cursor", "", "cursor"},
	{"Gemini CLI", "", "gemini"},
	{"OpenCode", "", "opencode"},
	{"Windsurf", "", "windsurf"},
	{"Cline", "", "cline"},
}

// Unsupported names the client that is asking, if it is known not to be a host.
func Unsupported(getenv func(string) string, clientName string) (title string, found bool) {
	for _, c := range unsupported {
		if c.variable != "" && getenv(c.variable) != "" || strings.Contains(strings.ToLower(clientName), c.word) {
			return c.title, true
		}
	}
	return "", false
}
