package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/host/files"
)

// theirs has escapes that an encoder would write another way, quotes, and a last comment.
const theirs = "{\n\t\"statusLine\": {\"padding\": 2, \"type\": \"command\",\n\t\t\"command\": \"cat > \\\"$HOME\\/theirs\\\" && printf \\u0027it <is>\\u0027 # mine\"}\n}\n"

const statusInput = "{\"cwd\": \"a\\\\n 100%s $HOME `x`\"}\n\n"

// statusLine runs a file's status line as the host does.
func (m *machine) statusLine(file string) string {
	m.Helper()
	cmd := exec.Command("sh", "-c", gjson.Get(m.read(file), "statusLine.command").Str)
	cmd.Stdin, cmd.Env = strings.NewReader(statusInput), []string{"HOME=" + m.root, "PATH=/usr/bin:/bin"}
	out, err := cmd.Output()
	m.must(err)
	return string(out)
}

func TestOurStatusLineRunsBesideThePersonsAndUninstallRestoresIt(t *testing.T) {
	for _, c := range []struct{ scope, theirs, pair string }{
		{"user", "home/.claude/settings.json", "home/.claude/settings.json"},
		{"project", "home/.claude/settings.json", localSettings},
		{"project", projectSettings, projectSettings},
		{"project", localSettings, localSettings},
		{"local", projectSettings, localSettings},
		{"local", localSettings, localSettings},
	} {
		t.Run(c.scope+" "+c.theirs, func(t *testing.T) {
			m, o := newMachine(t), Options{Scope: c.scope, Beside: true}
			m.write("my tools/session-health", "#!/bin/sh\ncat > \"$HOME/ours\"; echo \"our $1\"\n")
			m.write(c.theirs, theirs)
			m.write("theirs", statusInput)
			m.write("ours", statusInput)
			before := m.files()
			m.install(o)
			m.want(m.install(Options{Scope: c.scope, Statusline: true}).Changes, []files.Change(nil))
			m.want(gjson.Get(m.read(c.pair), "statusLine.padding").Int(), int64(2))
			m.want(m.statusLine(c.pair), "it <is>\nour statusline\n")
			m.uninstall(o)
			m.want(m.files(), before) // so both were given the input byte for byte
		})
	}
}

func TestTheirStatusLineOutlivesOurs(t *testing.T) {
	const file = "home/.claude/settings.json"
	m := newMachine(t)
	m.write(file, theirs)
	m.install(Options{Scope: files.ScopeUser, Beside: true})
	m.write("my tools/session-health", "#!/bin/sh\nkill -9 $$\n")
	m.want(m.statusLine(file), "it <is>\n")
	m.must(os.Remove(m.executable))
	m.want(m.statusLine(file), "it <is>\n")
	m.want(m.read("theirs"), statusInput)

	m.executable = m.write("moved/session-health", "#!/bin/sh\necho moved\n")
	m.install(Options{Scope: files.ScopeUser, Statusline: true})
	m.want(m.statusLine(file), "it <is>\nmoved\n")
}

func TestTheirStatusLineIsRestoredAfterAnotherProgramHasSavedTheFile(t *testing.T) {
	m := newMachine(t)
	m.write(projectSettings, theirs)
	m.install(Options{Beside: true})
	saved, err := json.Marshal(gjson.Parse(m.read(projectSettings)).Value())
	m.must(err)
	m.write(projectSettings, strings.ReplaceAll(string(saved), "`", `\u0060`))
	m.uninstall(Options{})
	m.want(gjson.Parse(m.read(projectSettings)).Value(), gjson.Parse(theirs).Value())
}

func TestACopyFollowsItsOriginalAtTheNextInstall(t *testing.T) {
	const file = "home/.claude/settings.json"
	m := newMachine(t)
	m.write(file, theirs)
	m.install(Options{Beside: true})
	m.change(file, "it <is>", "changed")
	m.install(Options{Statusline: true})
	m.want(m.statusLine(localSettings), "changed\n")
	m.write(file, "{}")
	m.install(Options{Statusline: true})
	m.want(gjson.Get(m.read(localSettings), "statusLine").Exists(), false)
	m.want(gjson.Get(m.read(projectSettings), "statusLine.command").Str, "'"+m.executable+"' statusline")
}

func TestTheirStatusLineChangesOnlyIfTheyAgree(t *testing.T) {
	m := newMachine(t)
	m.write(projectSettings, theirs)
	command := func() string { return gjson.Get(m.read(projectSettings), "statusLine.command").Str }
	before := command()
	for _, ask := range []func(string) bool{nil, func(string) bool { return false }} {
		m.wantIn(strings.Join(m.install(Options{Statusline: true, Ask: ask}).Notes, "\n"), "run this again with --beside")
		m.want(command(), before)
	}
	m.install(Options{Statusline: true, Ask: func(question string) bool { return strings.Contains(question, "# mine") }})
	m.wantIn(command(), " statusline")
}

func TestWhatThePersonSetOnOurStatusLineStays(t *testing.T) {
	m := newMachine(t)
	m.install(Options{Statusline: true})
	m.change(projectSettings, `"refreshInterval": 30`, `"refreshInterval": 5, "padding": 1`)
	m.want(m.install(Options{Statusline: true}).Changes, []files.Change(nil))
	m.want(gjson.Get(m.read(projectSettings), "statusLine.refreshInterval").Int(), int64(5))
}

func TestAStatusLineThatCannotBePairedIsKept(t *testing.T) {
	for line, note := range map[string]string{
		`{"type": "command", "command": "tee x | session-health statusline --color"}`: "already runs ours",
		`{"type": "command", "command": 7}`:                                           "not a command",
		`"text"`:                                                                      "not a command",
	} {
		m := newMachine(t)
		m.write(projectSettings, `{"statusLine": `+line+`}`)
		m.wantIn(strings.Join(m.install(Options{Beside: true}).Notes, "\n"), note)
		m.want(gjson.Get(m.read(projectSettings), "statusLine").Raw, line)
	}
}
