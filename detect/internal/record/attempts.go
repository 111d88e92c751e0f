package record

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	// commandLimit leaves out scripts and commit messages, which are written once and not run again.
	commandLimit = 400
	// An attempt's command may be cut, as it is shown to be avoided and not to be run.
	attemptLimit = 200
	reasonLimit  = 160

	maxCommands = 200
	maxWorked   = 12
	maxFailed   = 12
)

// A Command is a shell command that worked the last time that it ran.
type Command struct {
	// Text is the command as it was run. Essence is the same without what only filters its output.
	Text, Essence string
	// Folder is where the shell stood.
	Folder string
}

// An Attempt is a call that failed or was refused, and has not worked since.
type Attempt struct {
	// Call is the command, or else the tool and what it was used on.
	Call string
	// Name is how the saved state's unresolved work refers to it.
	Name string
	// Folder is where the shell stood, if the call was a command.
	Folder  string
	Shell   bool
	Check   bool
	Refuser event.Refuser
	// Output is the line of the tool's output that says why, and Remark what the agent made of it.
	Output, Remark string
	// Stopped is set for a subagent, which may have done some of its work before it was turned down.
	Stopped bool
	// Bypassed is set if another call of the same kind worked later.
	Bypassed bool
}

// How says how the attempt ended.
func (a *Attempt) How() string {
	how := "failed"
	switch a.Refuser {
	case event.RefusedByPerson:
		how = "was refused by the user"
	case event.RefusedByRule:
		how = "was denied by a rule"
	}
	if a.Stopped {
		how = "was stopped by the user, perhaps part of the way"
	}
	if a.Bypassed {
		how += "; a variant worked later"
	}
	return how
}

type command struct {
	text, folder string
	key, family  uint32
	runs, seq    int
	check        bool
	// found is set if it worked after a call of its kind had failed, and service if it keeps running.
	found, service bool
}

type attempt struct {
	Attempt
	key, family uint32
	traits      event.Trait
	seq         int
}

type attempts struct {
	commands []command
	failures []*attempt
	// failedCommands names the latest calls that failed and were no checks.
	failedCommands []string
	// lastChange is the last call that changed a file by any means, and lastEdit by an edit.
	lastChange, lastEdit int
	// unexplained is the failure that the agent's next message is about.
	unexplained *attempt
}

// A run is a call that has ended.
type run struct {
	*track.Call
	// command is empty unless the call was to the shell.
	command, folder, output string
	refuser                 event.Refuser
	// explained is set if the person said why they refused, which puts the call among their words.
	explained bool
}

func (a *attempts) note(r run) {
	c, text := r.Call, shell.WithoutComments(r.command)
	key, family := c.Input, c.Family
	if text != "" {
		key = event.Digest(shell.WithoutFilters(text))
	} else if !c.Edits() && !c.Reads() {
		family = event.Digest(c.Tool)
	}
	doubtful, misused := shell.HidesFailure(text, r.output)
	started := c.Outcome == event.OutcomeRunning && !c.Is(event.TraitPoll)
	// A wrong guess at a path, or an edit that missed, teaches nothing that lasts.
	failed := (c.Outcome == event.OutcomeError || c.Succeeded() && misused) && !c.Reads() && !c.Edits()
	if failed && !c.Is(event.TraitCheck) {
		a.failedCommands = bounded.Push(a.failedCommands, c.Name(), track.EpisodeGap)
	}
	switch {
	case r.explained:
		a.unexplained = nil
	case failed || r.refuser != 0:
		f := &attempt{key: key, family: family, traits: c.Traits, seq: c.Seq}
		f.Attempt = Attempt{
			Call: cmp.Or(text, c.Name()), Name: c.Name(), Folder: r.folder, Shell: text != "",
			Check: c.Is(event.TraitCheck) && r.refuser == 0, Refuser: r.refuser,
		}
		if r.refuser != event.RefusedByPerson {
			f.Output = strings.Clone(shell.Reason(r.output))
		}
		if c.Action == event.ActionSubagent && r.refuser == event.RefusedByPerson {
			f.Stopped = true
		}
		if !strings.HasPrefix(f.Output, "ls: ") { // that only says what is not there
			a.addFailure(f)
		}
	case c.Succeeded() && doubtful: // so neither what it did before nor what it did now can be relied on
		a.failures = slices.DeleteFunc(a.failures, func(f *attempt) bool { return f.key == key })
		a.commands = slices.DeleteFunc(a.commands, func(old command) bool { return old.key == key })
	case c.Succeeded() || started:
		found := c.Succeeded() && a.noteSuccess(c, key, family, strs.ContainsAny(text, "| head", "| grep", "||"))
		if text != "" && len(text) <= commandLimit && !c.Reads() {
			service := started || strings.Contains(text+"\n", " &\n") || strings.Contains(text, " & ")
			a.addCommand(command{text: text, folder: r.folder, key: key, family: family, seq: c.Seq, check: c.Is(event.TraitCheck), found: found, service: service})
		}
		a.unexplained = nil
	}
	if c.ChangedFiles() && !c.Is(event.TraitCheck) {
		a.lastChange = c.Seq
		if c.Edits() {
			a.lastEdit = c.Seq
		}
	}
}

// noteSuccess forgets the failures that a call shows to be over, and reports whether it found a
// way round one that stays. unsure is set if the command would hide a failure.
func (a *attempts) noteSuccess(c *track.Call, key, family uint32, unsure bool) (found bool) {
	const soon = 3
	a.failures = slices.DeleteFunc(a.failures, func(f *attempt) bool {
		umbrella := f.traits&c.Traits&event.TraitCheck != 0 && (f.traits|c.Traits)&event.TraitUmbrella != 0
		built := f.traits&event.TraitCheck == event.TraitBuild && c.Is(event.TraitTest)
		// A check that passes after an edit was failing for the code's sake, not for how it was run.
		fixed := f.Check && a.lastChange > f.seq && (f.family == family || umbrella || built)
		// So was any other command that works again just after an edit.
		fixed = fixed || f.Refuser == 0 && f.family == family && !f.Bypassed && a.lastEdit > f.seq && c.Seq-f.seq <= track.EpisodeGap
		// A commit shows that an earlier one is no longer stuck, and that a merge's conflicts are resolved.
		committed := c.Is(event.TraitCommit) && (f.traits&event.TraitCommit != 0 || strings.Contains(strings.ToLower(f.Output), "conflict"))
		if f.key == key || fixed || committed && f.Refuser == 0 || f.family == family && c.Edits() {
			return true
		}
		if f.family == family && !f.Bypassed && !unsure {
			f.Bypassed, found = true, found || c.Seq-f.seq <= soon && f.Refuser != event.RefusedByPerson
		}
		return false
	})
	return found
}

func (a *attempts) addCommand(c command) {
	if i := slices.IndexFunc(a.commands, func(old command) bool { return old.key == c.key }); i >= 0 {
		old := a.commands[i]
		c.runs, c.found = old.runs, c.found || old.found
		a.commands = slices.Delete(a.commands, i, i+1)
	}
	c.runs++
	if len(a.commands) == maxCommands {
		least := slices.MinFunc(a.commands, func(x, y command) int { return x.worth() - y.worth() })
		a.commands = slices.DeleteFunc(a.commands, func(old command) bool { return old.key == least.key })
	}
	a.commands = append(a.commands, c)
}

func (a *attempts) addFailure(f *attempt) {
	if f.Refuser == 0 {
		a.commands = slices.DeleteFunc(a.commands, func(c command) bool {
			program, _, _ := strings.Cut(c.text, " ")
			return c.key == f.key || strs.ContainsAny(f.Output+"\n", "not found: "+program+"\n", " "+program+": command not found")
		})
	}
	a.failures = slices.DeleteFunc(a.failures, func(old *attempt) bool {
		sameCause := old.family == f.family && old.Output == f.Output && old.Refuser == f.Refuser
		return old.key == f.key || sameCause
	})
	a.failures, a.unexplained = bounded.Push(a.failures, f, 4*maxFailed), f
}

// forgetFolder drops the commands that need a folder that is gone.
func (a *attempts) forgetFolder(name string) {
	a.commands = slices.DeleteFunc(a.commands, func(c command) bool { return inFolder(c.folder, name) || inFolder(c.text, name) })
}

// inFolder reports whether a path, or a path in a command, leads through a folder of that name.
func inFolder(text, name string) bool { return strs.ContainsAny(text+" ", "/"+name+"/", "/"+name+" ") }

// noteReply keeps the start of what the agent says just after a failure, which is often the cause.
func (a *attempts) noteReply(text string) {
	f := a.unexplained
	if a.unexplained = nil; f == nil || f.Refuser == event.RefusedByPerson {
		return
	}
	const fewestWords = 6 // fewer are only an exclamation
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	for _, sentence := range wording.Sentences(line) {
		if words := wording.WordsOf(sentence); words.Has("let me", "let's", "i'll") {
			return
		} else if words.Count() >= fewestWords && !strings.HasSuffix(sentence, ":") {
			f.Remark = clip(wording.Plain(sentence))
			return
		}
	}
}

// worth is higher for a command that would take longer to work out again.
func (c *command) worth() int {
	return 3*count(c.check) + 3*count(c.service) + 2*count(c.found) + count(c.runs > 1) + count(c.runs > 3)
}

func count(present bool) int {
	if present {
		return 1
	}
	return 0
}

// worked picks the commands by their worth, and takes a second of one kind only after other kinds.
func (a *attempts) worked() (list []Command) {
	const repeatCost, mostOfAKind, mostProbes, mostOthers = 2, 2, 2, 4
	left := slices.DeleteFunc(slices.Clone(a.commands), func(c command) bool {
		// With an "or", the exit status says nothing of the command before it.
		unproven := !c.check && !c.service && strings.Contains(c.text, "||")
		return unproven || strings.Contains(c.text, "<<") || !c.found && shell.IsChore(c.text) || a.outgrown(&c)
	})
	taken, probes, others := map[uint32]int{}, 0, 0
	for len(left) > 0 && len(list) < maxWorked {
		best := slices.MaxFunc(left, func(x, y command) int {
			return cmp.Or(x.worth()-repeatCost*taken[x.family]-y.worth()+repeatCost*taken[y.family], x.seq-y.seq)
		})
		left = slices.DeleteFunc(left, func(c command) bool { return c.key == best.key })
		isProbe, isOther := !best.found && shell.IsProbe(best.text), best.worth() == 0
		if isProbe && (best.runs == 1 || probes == mostProbes) || isOther && others == mostOthers {
			continue
		}
		text := untrusted.Text(best.text)
		essence := shell.WithoutFilters(text)
		repeats := slices.ContainsFunc(list, func(c Command) bool { return strings.Contains(c.Essence+" ", essence+" ") })
		if !repeats && taken[best.family] < mostOfAKind+count(best.check) {
			taken[best.family]++
			probes, others = probes+count(isProbe), others+count(isOther)
			list = append(list, Command{text, essence, best.folder})
		}
	}
	return list
}

// outgrown reports whether a command was later run with something in front of it, such as a
// variable or a change of folder, which suggests that it was not right without.
func (a *attempts) outgrown(c *command) bool {
	essence := " " + shell.WithoutFilters(c.text)
	return slices.ContainsFunc(a.commands, func(later command) bool {
		return later.seq > c.seq && later.family == c.family && strings.HasSuffix(shell.WithoutFilters(later.text), essence)
	})
}

func (a *attempts) failed() (list []Attempt) {
	const mostOfAKind = 3
	taken := map[uint32]int{}
	for _, f := range slices.Backward(a.failures) {
		unexplained := f.Output == "" && f.Refuser == 0 && (f.Remark == "" || !f.Check)
		if unexplained || taken[f.family] == mostOfAKind || len(list) == maxFailed {
			continue
		}
		taken[f.family]++
		shown := f.Attempt
		shown.Call = untrusted.Line(f.Call, attemptLimit)
		shown.Output, shown.Remark = untrusted.Line(f.Output, reasonLimit), untrusted.Line(f.Remark, reasonLimit)
		list = append(list, shown)
	}
	slices.Reverse(list)
	return list
}
