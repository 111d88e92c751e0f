package setup

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"sessionhealth/internal/host/files"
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

func pairTail(program string) string { return pairClose + files.Quote(program) + pairEnd }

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

func isOurStatusLine(m *files.Machine, line jsonfile.Node) bool {
	program, ours := m.OurProgram(line.Get("command").Text(), "statusline")
	return ours && !strings.ContainsAny(program, "|;&")
}

func isCopy(line jsonfile.Node) bool {
	return strings.HasPrefix(line.Get("command").Text(), pairCopied)
}

// theirStatusLine returns the file with the person's status line, or "". One in a narrower scope
// hides that of a wider one.
func theirStatusLine(j *files.Job, scopes ...string) (path string) {
	for _, scope := range scopes {
		path := placesOf(j.Machine, scope).settings
		if line := j.Open(path).Get("statusLine"); line.Exists() && !isOurStatusLine(j.Machine, line) && !isCopy(line) {
			return path
		}
	}
	return ""
}

func setStatusLine(j *files.Job, p places, program string) {
	path := theirStatusLine(j, files.ScopeLocal, files.ScopeProject, files.ScopeUser)
	if j.Scope == files.ScopeUser && path != "" && path != p.settings {
		own := theirStatusLine(j, files.ScopeUser)
		if own == "" && !j.Beside {
			j.Note("You already have a status line in %s, and it was kept. To set ours for your other projects, add --beside.", path)
			return
		}
		j.Note("In this project the status line in %s hides the one for all projects. To show ours here too, run `session-health install --scope local --beside`.", path)
		path = own
	}
	// A copy is made afresh, since the original may have changed or gone.
	private := j.Open(p.private)
	hadCopy := isCopy(private.Get("statusLine"))
	dropCopy := func() {
		if hadCopy {
			private.Remove("statusLine")
		}
	}
	if path == "" {
		dropCopy()
		setOurStatusLine(j.Open(p.settings), program)
		return
	}
	line, isOwnFile := j.Open(path).Get("statusLine"), path == p.settings || path == p.private
	command := line.Get("command").Text()
	head, tail := splitPair(command)
	switch {
	case head != "" && isOwnFile: // the binary may have moved
		line.Get("command").Rewrap(head, tail, head, pairTail(program))
	case strings.Contains(command, name) && strings.Contains(command, " statusline"):
		j.Note("The status line in %s already runs ours.", path)
	case line.Get("type").Text() != "command" || strings.TrimSpace(command) == "" || !line.Get("command").IsString():
		j.Note("The status line in %s is not a command, so ours cannot run beside it. It was kept.", path)
	case !hasShell(j.Machine):
		j.Note("You already have a status line in %s, and it was kept. Ours can run beside it only where Git Bash is installed.", path)
	case !j.Beside && !hadCopy && !j.Confirm(fmt.Sprintf(
		"You already have a status line in %s:\n  %s\nShow session-health's on a line below it?", untrusted.Path(path, 200), untrusted.Line(command, 200))):
		j.Note("You already have a status line in %s, and it was kept. To show ours on a line below it, run this again with --beside.", path)
	case isOwnFile:
		line.Get("command").Rewrap("", "", pairInPlace+pairOpen, pairTail(program))
		dropCopy()
		j.Note("Your status line now has ours on a line below it.")
	default:
		copyStatusLine(j, line, p.private, program)
		j.Note("Your status line from %s was copied to %s, with ours on a line below it. If you change yours, run this again.", path, p.private)
	}
}

// setOurStatusLine keeps what the person set on it, such as `padding`.
func setOurStatusLine(e *files.JSONEdit, program string) {
	e.Set("command", "statusLine", "type")
	e.Set(files.Quote(program)+" statusline", "statusLine", "command")
	if !e.Get("statusLine", "refreshInterval").Exists() {
		e.Set(refreshSeconds, "statusLine", "refreshInterval")
	}
}

// copyStatusLine pairs a status line of a wider scope for this project alone. It goes in the
// private file, as the person's command is not for the project's other people.
func copyStatusLine(j *files.Job, line jsonfile.Node, path, program string) {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(line.Text()), &members) // it is an object of a file that has parsed
	members["command"] = jsonfile.Quote(pairCopied + pairOpen + line.Get("command").Text() + pairTail(program))
	j.Open(path).Set(members, "statusLine")
}

// hasShell reports whether the client runs a status line with sh. On Windows it needs Git Bash.
func hasShell(m *files.Machine) bool {
	_, hasGit := m.LookPath("git")
	return runtime.GOOS != "windows" || hasGit || m.Getenv("CLAUDE_CODE_GIT_BASH_PATH") != ""
}

// removeStatusLine takes ours out of a file, and leaves the person's as it was before.
func removeStatusLine(j *files.Job, e *files.JSONEdit) {
	line := e.Get("statusLine")
	if isOurStatusLine(j.Machine, line) || isCopy(line) {
		e.Remove("statusLine")
	} else if head, tail := splitPair(line.Get("command").Text()); head != "" {
		line.Get("command").Rewrap(head, tail, "", "")
	}
}
