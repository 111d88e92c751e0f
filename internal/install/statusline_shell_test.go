package install

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"
)

func statusLineOf(command string) string {
	quoted, _ := json.Marshal(command)
	return `{"statusLine": {"type": "command", "command": ` + string(quoted) + `}}`
}

func TestOursShowsBesideAStatusLineThatRunsNothingOrEndsOddly(t *testing.T) {
	for command, want := range map[string]string{
		"# off for now":         "\nours\n",
		"  # one\n\n#!/bin/sh ": "\nours\n",
		"printf a # (":          "a\nours\n",
		"printf a \\":           "a\nours\n",
		"printf a;":             "a\nours\n",
		"printf a; exit 3":      "a\nours\n",
		"cat <<END\na\nEND":     "a\n\nours\n",
	} {
		t.Run(command, func(t *testing.T) {
			m := newMachine(t)
			m.write("my tools/session-health", "#!/bin/sh\necho ours\n")
			m.write(projectSettings, statusLineOf(command))
			m.install(Options{Beside: true})
			m.want(m.statusLine(projectSettings), want)
			m.uninstall(Options{})
			m.want(m.read(projectSettings), statusLineOf(command))
		})
	}
}

func TestAPairFromAnEarlierReleaseIsMendedOrUndone(t *testing.T) {
	const released = "# session-health runs beside your status line. `session-health uninstall` restores yours.\n" +
		"health_input=$(cat; echo .); printf %s \"${health_input%.}\" | (\n# off for now\n\n" +
		"); echo; printf %s \"${health_input%.}\" | /old/session-health statusline || true"
	m := newMachine(t)
	m.write("my tools/session-health", "#!/bin/sh\necho ours\n")
	m.write(projectSettings, statusLineOf(released))
	m.install(Options{Statusline: true})
	m.want(m.statusLine(projectSettings), "\nours\n")

	m.write(projectSettings, statusLineOf(released))
	m.uninstall(Options{})
	m.want(gjson.Get(m.read(projectSettings), "statusLine.command").Str, "# off for now")
}
