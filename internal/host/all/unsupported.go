package all

import (
	"strings"

	"sessionhealth/internal/host"
	"sessionhealth/internal/host/copilot"
)

// unsupported lists clients that load a host's MCP settings, or are often given the same ones, but
// write no transcript that we read. Each is known by a word in the name that it gives to an MCP server.
var unsupported = []struct{ title, word string }{
	{"GitHub Copilot in an editor", "copilot"},
	{"Visual Studio Code", "visual studio code"},
	{"Cursor", "cursor"},
	{"Gemini CLI", "gemini"},
	{"OpenCode", "opencode"},
	{"Windsurf", "windsurf"},
	{"Cline", "cline"},
}

// OfClient returns the host of an MCP client, if the client's name is the only sure sign of it. The
// variables of another host may have been inherited.
func OfClient(clientName string) (h host.Host, found bool) {
	return copilot.Host{}, clientName == copilot.ClientName
}

// Unsupported names the client that is asking, if it is known not to be a host.
func Unsupported(clientName string) (title string, found bool) {
	for _, c := range unsupported {
		if strings.Contains(strings.ToLower(clientName), c.word) {
			return c.title, true
		}
	}
	return "", false
}
