package files

import (
	"encoding/json"
	"fmt"
	"strings"

	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/untrusted"
)

// refreshSeconds keeps the cache's countdown moving while the person is away.
const refreshSeconds = 30

// A pair is a command that runs the person's status line and then ours, on the same input. The
// shell joins them, so theirs works even if our binary is gone. Theirs stands in it word for word,
// on lines of its own, so `uninstall` needs no other record of it.
//
// The dot keeps the input's last line ends, which $(...) would drop. The colon gives the brackets a
// command even if theirs is only a comment.
const (
	pairInPlace = "# session-health runs beside your status line. `session-health uninstall` restores yours.\n"
	pairCopied  = "# session-health runs beside a copy of your status line. `session-health uninstall` removes this.\n"
	pairOpen    = "health_input=$(cat; echo .); printf %s \"${health_input%.}\" | (\n"
	pairJoin    = "); echo; printf %s \"${health_input%.}\" | "
	pairClose   = "\n\n:" + pairJoin
	pairEnd     = " statusline || true"
)

func pairTail(program string) string { return pairClose + Quote(program) + pairEnd }

// splitPair returns what stands before and after the person's command. Both are empty if the
// command is no pair.
func splitPair(command string) (head, tail string) {
	// A pair that an earlier release wrote has no colon.
	end := max(strings.LastIndex(command, pairClose), strings.LastIndex(command, "\n\n"+pairJoin))
	for _, title := range []string{pairInPlace, pairCopied} {
		if strings.HasPrefix(command, title+pairOpen) && end >= len(title+pairOpen) {
			return title + pairOpen, command[end:]
		}
	}
	return "", ""
}

func isOurStatusLine(m *Machine, line jsonfile.Node) bool {
	program, ours := m.OurProgram(line.Get("command").Text(), "statusline")
	return ours && !strings.ContainsAny(program, "|;&")
}

func isCopy(line jsonfile.Node) bool {
	return strings.HasPrefix(line.Get("command").Text(), pairCopied)
}

// HasOtherStatusLine reports whether a file holds a status line of the person's own, alone or paired with ours.
func (m *Machine) HasOtherStatusLine(e *JSONEdit) bool {
	line := e.Get("statusLine")
	return line.Exists() && !isOurStatusLine(m, line) && !isCopy(line)
}

// HasCopiedStatusLine reports whether a file holds a pair with a copy of the person's status line.
func HasCopiedStatusLine(e *JSONEdit) bool { return isCopy(e.Get("statusLine")) }

// SetStatusLine makes ours the status line, and keeps what the person set on it, such as `padding`.
func (e *JSONEdit) SetStatusLine(program string) {
	e.Set("command", "statusLine", "type")
	e.Set(Quote(program)+" statusline", "statusLine", "command")
	if !e.Get("statusLine", "refreshInterval").Exists() {
		e.Set(refreshSeconds, "statusLine", "refreshInterval")
	}
}

// RefreshStatusLine gives a status line that runs ours the binary's present place.
func (m *Machine) RefreshStatusLine(e *JSONEdit, program string) {
	line := e.Get("statusLine")
	command := line.Get("command").Text()
	if head, tail := splitPair(command); head != "" {
		line.Get("command").Rewrap(head, tail, head, pairTail(program))
	} else if isOurStatusLine(m, line) && !strings.Contains(command, "=") { // the person may have set a variable for it
		e.Set(Quote(program)+" statusline", "statusLine", "command")
	}
}

// PairStatusLine shows ours below the person's status line, which is in theirs, if they agree. The pair
// goes in target, as a copy if that is another file. obstacle, if set, says why no pair would run.
func (j *Job) PairStatusLine(theirs, target *JSONEdit, program, obstacle string, agreed bool) (paired bool) {
	line, path := theirs.Get("statusLine"), theirs.path
	command, kind := line.Get("command").Text(), line.Get("type")
	switch head, _ := splitPair(command); {
	case head != "" && theirs == target:
		j.RefreshStatusLine(theirs, program)
	case strings.Contains(command, Name) && strings.Contains(command, " statusline"):
		j.Note("The status line in %s already runs ours.", path)
	case kind.Exists() && kind.Text() != "command" || strings.TrimSpace(command) == "" || !line.Get("command").IsString():
		j.Note("The status line in %s is not a command, so ours cannot run beside it. It was kept.", path)
	case obstacle != "":
		j.Note("You already have a status line in %s, and it was kept. %s", path, obstacle)
	case !j.Beside && !agreed && !j.Confirm(fmt.Sprintf(
		"You already have a status line in %s:\n  %s\nShow session-health's on a line below it?", untrusted.Path(path, 200), untrusted.Line(command, 200))):
		j.Note("You already have a status line in %s, and it was kept. To show ours on a line below it, run this again with --beside.", path)
	case theirs == target:
		line.Get("command").Rewrap("", "", pairInPlace+pairOpen, pairTail(program))
		j.Note("Your status line now has ours on a line below it.")
		return true
	default:
		members := map[string]json.RawMessage{}
		_ = json.Unmarshal([]byte(line.Text()), &members) // it is an object of a file that has parsed
		members["command"] = jsonfile.Quote(pairCopied + pairOpen + command + pairTail(program))
		target.Set(members, "statusLine")
		j.Note("Your status line from %s was copied to %s, with ours on a line below it. If you change yours, run this again.", path, target.path)
		return true
	}
	return false
}

// RemoveStatusLine takes ours out of a file, and leaves the person's as it was before.
func (m *Machine) RemoveStatusLine(e *JSONEdit) {
	line := e.Get("statusLine")
	if isOurStatusLine(m, line) || isCopy(line) {
		e.Remove("statusLine")
	} else if head, tail := splitPair(line.Get("command").Text()); head != "" {
		line.Get("command").Rewrap(head, tail, "", "")
	}
}
