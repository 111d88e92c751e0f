package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sessionhealth/internal/host/files"
)

type noReceipts struct{}

func (noReceipts) Load(string) []string        { return nil }
func (noReceipts) Save(string, []string) error { return nil }

func TestOnlyOurLinesOfAConfigChange(t *testing.T) {
	const table = "[mcp_servers.session-health]\n"
	for _, c := range []struct{ why, before, program, after, fault string }{
		{
			why:    "a binary that moved keeps the person's keys",
			before: table + "# slow disk\nstartup_timeout_sec = 30\ncommand = '/old'\n", program: `C:\new`,
			after: table + "# slow disk\nstartup_timeout_sec = 30\ncommand = \"C:\\\\new\"\n",
		},
		{
			why:    "sub-tables go with ours, and a server with a longer name stays",
			before: "a = 1\n\n[ mcp_servers.\"session-health\" ]\ncommand = 'x'\n\n[mcp_servers.session-health.env]\nA = 'b'\n\n[mcp_servers.session-health-2]\ncommand = 'y'",
			after:  "a = 1\n\n[mcp_servers.session-health-2]\ncommand = 'y'",
		},
		{why: "an inline table", before: "mcp_servers = { session-health = { command = 'x' } }\n", program: "/new", fault: "cannot be edited safely"},
		{why: "a broken file", before: "a = 1\nb =\n", program: "/new", fault: "config.toml:2: not valid TOML"},
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := new(files.Machine).Run(files.About{}, files.Options{}, noReceipts{}, func(j *files.Job) { setServer(j, path, c.program) })
		if c.fault != "" {
			c.after = c.before
		}
		got, _ := os.ReadFile(path)
		if string(got) != c.after || (err != nil) != (c.fault != "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s: got %q and %v, want %q and %q", c.why, got, err, c.after, c.fault)
		}
	}
}
