package shell

import (
	"slices"
	"strconv"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell/runners"
	"sessionhealth/internal/untrusted"
)

// Exit is what is known of an exit status.
type Exit uint8

// The exits.
const (
	ExitUnknown Exit = iota
	ExitZero
	ExitNonZero
)

// Output is what a command's output says of its checks, commit and push. It holds none of its text.
type Output struct {
	runners.Report
	// Lines counts its lines, less the host's own.
	Lines int
	// Exit is the status that it states, as in "exit code: 1".
	Exit Exit
	// Tasks digests the tasks that a task runner says it started, in order. Ran holds the kinds of
	// check among the commands that it echoed.
	Tasks []uint32
	Ran   event.Trait
	// NoFolder is set if a cd failed, and NoScript if there is no task or package of the name that was given.
	NoFolder, NoScript bool
	// What git says. HookFailed is set if a hook of the repository's turned it down.
	Committed, NothingToCommit, Pushed, PushRejected, HookFailed bool
}

// ReadOutput reads the start and the end of an output, span bytes of each.
func ReadOutput(text string, span int) (o Output) {
	if len(text) > 2*span {
		text = text[:span] + "\n" + text[len(text)-span:]
	}
	text = untrusted.StripEscapes(text)
	if o.Report = runners.Read(text); len(text) > span { // its middle may be missing, here or at the host
		o.EmptyInPart, o.Languages = false, 0
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); isHostRemark(line) {
			continue
		}
		if o.Lines++; line != "" && len(line) < 300 {
			o.readExit(line)
			o.readTask(line)
			o.readGit(line)
			o.NoScript = o.NoScript || saysNoScript(line)
			o.NoFolder = o.NoFolder || strings.Contains(line, "cd:") && strings.Contains(line, "o such file or directory")
		}
	}
	return o
}

func saysNoScript(line string) bool {
	return strs.ContainsAny(line, "issing script: ", "error: Script not found", "error Command \"", "No rule to make target", "ustfile does not contain recipe",
		"did not match any packages", "ERROR: file or directory not found") &&
		!strings.Contains(line, "needed by")
}

func isHostRemark(line string) bool {
	return strings.HasPrefix(line, "(") && strings.HasSuffix(line, "no output)") || strings.HasPrefix(line, "Shell cwd was reset")
}

func (o *Output) readExit(line string) {
	const longest = 40
	if len(line) > longest {
		return
	}
	line = strings.TrimRight(strings.TrimSuffix(strings.ToLower(line), "</exit_code>"), ")]>-= ")
	label := strings.TrimRight(line, "0123456789")
	if status, err := strconv.Atoi(line[len(label):]); err == nil && strs.ContainsAny(label, "exit", "rc=", "rc:") {
		if o.Exit = ExitZero; status != 0 {
			o.Exit = ExitNonZero
		}
	}
}

// readTask reads a line such as "> shop@1.0.0 lint", "> eslint ." or "[lint] $ ruff check".
func (o *Output) readTask(line string) {
	const most = 8
	if label, command, found := strings.Cut(line, "] $ "); found && strings.HasPrefix(label, "[") {
		o.Tasks, line = bounded.Push(o.Tasks, event.Digest(label[1:]), most), "$ "+command
	}
	if !strs.HasAnyPrefix(line, "> ", "$ ") {
		return
	}
	if words := strings.Fields(line); len(words) == 3 || len(words) == 4 && strings.Contains(words[1], "@") {
		o.Tasks = bounded.Push(o.Tasks, event.Digest(words[2]), most)
	}
	for _, s := range parseSteps(line[2:]) {
		if c := s.check(); c.name != s.program || !c.script {
			o.Ran |= c.kind
		}
	}
}

func (o *Output) readGit(line string) {
	switch {
	case strs.HasAnyPrefix(line, "! [rejected]", "! [remote rejected]", "error: failed to push", "hint: Updates were rejected", "hint: See the 'Note about fast-forwards'"),
		strings.HasPrefix(line, "fatal: ") && strs.ContainsAny(line, "remote repository", "unable to access", "Authentication failed", "no upstream branch"):
		o.PushRejected = true
	case strs.HasAnyPrefix(line, "nothing to commit", "no changes added to commit", "nothing added to commit"):
		o.NothingToCommit = true
	case line == "Everything up-to-date", strings.Contains(line, " -> ") && strs.ContainsAny(line, "..", "[new branch]", "[new tag]") && !strings.Contains(line, "-> origin/"):
		o.Pushed, o.PushRejected = true, false // git closes a push that failed with an error, so this is a later one
	case line[0] == '[':
		head, _, _ := strings.Cut(line, "] ")
		hash := head[strings.LastIndexByte(head, ' ')+1:]
		o.Committed = o.Committed || len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == ""
	default:
		o.HookFailed = o.HookFailed || strs.ContainsAny(line, "husky", "pre-commit", "pre-push", "commit-msg", "lefthook", "lint-staged", "- hook id:")
	}
}

var unfinished = []string{"running", "pending", "queued", "processing", "progress", "inprogress", "building", "deploying", "waiting", "starting", "creating", "provisioning"}

// unfinishedHints spare nearly every output a closer look.
var unfinishedHints = append([]string{" yet"}, unfinished...)

// SaysRunning reports whether a short answer says that a job has not finished.
func SaysRunning(text string) bool {
	const longest = 2000
	if len(text) > longest || !strs.ContainsAnyFold(text, unfinishedHints...) {
		return false
	}
	// A table or a record often gives a job's state in capitals.
	if strs.ContainsAny(text, " RUNNING ", " PENDING ", " QUEUED ") && !strs.ContainsAny(text, "NOT ", "FAIL", "ERROR") {
		return true
	}
	if text = strings.ToLower(text); strs.ContainsAny(text, "not finished yet", "not ready yet", "not done yet", "not yet finished", "not yet ready") {
		return true
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
	// An answer of a few words, with no error among them, is itself a status.
	const few = 8
	isStatus := len(words) <= few && !slices.ContainsFunc(words, wordSet(" not no already ").has) && !strs.ContainsAny(text, errorWords...)
	for i, word := range words {
		if !slices.Contains(unfinished, word) {
			continue
		}
		if word == "progress" && i > 0 && words[i-1] == "in" {
			i--
		}
		if isStatus || i > 0 && wordSet(" status state phase still is ").has(words[i-1]) {
			return true
		}
	}
	return false
}

// SaysPassed reports whether an output could be that of tests which passed, by any runner at all.
func SaysPassed(output string) bool {
	const end = 2000
	return strs.ContainsAny(strings.ToLower(output[max(len(output)-end, 0):]), "pass", "ok\n", "ok ", "success")
}

// ShowsPass reports whether a text holds the closing line of tests that passed.
func ShowsPass(text string) bool {
	r := runners.Read(text)
	return (r.Passed|r.PassedInPart)&event.TraitTest != 0
}
