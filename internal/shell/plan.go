package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/memo"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/shell/runners"
	"sessionhealth/internal/untrusted"
)

const maxChecks = 6

// Plan is what a command sets out to check, commit and push. Judge says how each part went.
type Plan struct {
	Checks []Check
	// Unnamed is the step that counts as a check if its output is that of one. It is set only if
	// there are no Checks.
	Unnamed *Check
	// Commit and Push are set if it does that.
	Commit, Push *GitStep
}

// GitStep is a commit or a push.
type GitStep struct {
	// Last is set if the command's exit status is this step's, or that of a step before it.
	Last bool
	// SkipsHooks is set for --no-verify and its like.
	SkipsHooks bool
}

// Check is a step that runs tests, a build or a linter.
type Check struct {
	// Name is the program with its task, made safe to quote. Family is equal for its runs, and
	// Signature for those with the same operands.
	Name              string
	Kind              event.Trait
	Family, Signature uint32
	// Script is set if the project decides what it runs, and Wide if its name promises every check.
	Script, Wide bool
	// Filtered is set if it picks some tests, Excludes if it does so by leaving others out, and
	// ExcludesAll if that leaves none.
	Filtered, Excludes, ExcludesAll bool
	// Reruns is set if it picks the tests that failed last time.
	Reruns bool
	// Workspaces is set if npm runs it in each of them, and Solution if it names one of .NET's.
	Workspaces, Solution bool
	// Folders digests the folders or packages that it is confined to.
	Folders []uint32
	// Targets digests the files of tests or Go's packages that it names, as runners.Report.Files does.
	Targets []uint32
	// Dir digests the subfolder that the command goes into first, if it does.
	Dir uint32
	// Parent and Base digest the two parts of that path, however it is written.
	Parent, Base uint32
	// OfFormat is set if it only asks whether the files are formatted.
	OfFormat bool
	// Forgiven is set if `|| true` or the like follows it.
	Forgiven bool
	// Trial is set if the command changes files after it, so that it says little of the code as it stands.
	Trial bool
	// Log is the name of the file that takes its output. Background is set if it is not waited for.
	Log        string
	Background bool
	View
}

// View is how much a command shows of a step's outcome.
type View struct {
	// Masked is set if the command can exit with 0 though the step fails, and Echoed if the step's
	// own status is printed.
	Masked, Echoed bool
	// Shared is set if the command can also fail through a step that is no check.
	Shared bool
	// Followed is set if a later step does any work.
	Followed bool
	// AfterSetUp is set if it runs only once an install, a pull or the like has succeeded.
	AfterSetUp bool
	// Gates is set if the next check runs only once this one has passed.
	Gates bool
	// Silent is set if the tool prints nothing when it passes.
	Silent bool
	// Cut is set if only part of the output is shown: at most Lines lines, if that is not 0. HidesEnd
	// is set if its last lines may be missing, and Sifted if any may be.
	Cut, HidesEnd, Sifted bool
	Lines                 int
}

var plans memo.Table[*Plan]

// ReadPlan reads a command. The caller must not change the result.
func ReadPlan(command string) *Plan { return plans.Get(command, readPlan) }

func readPlan(command string) *Plan {
	p, steps := &Plan{}, unwrapped(parseSteps(command))
	for i, s := range steps {
		if c := s.check(); c.kind != 0 && len(p.Checks) < maxChecks {
			p.Checks = append(p.Checks, planCheck(c, steps, i))
		} else if s.program == "git" && s.verb == "commit" {
			p.Commit = planGit(steps, i)
		} else if s.program == "git" && s.verb == "push" && !slices.Contains(s.args, "--dry-run") {
			p.Push = planGit(steps, i)
		}
	}
	if i := slices.IndexFunc(steps, step.mayCheck); i >= 0 && len(p.Checks) == 0 {
		s := steps[i]
		c := check{name: s.program, task: s.verb, script: true}
		if s.verb != "" && len(s.verb) < 40 && (projectTasks.has(s.program) || taskRunners.has(s.program) || scriptRunners.has(s.program)) {
			c.name = strings.Join(append([]string{s.program}, s.args[:slices.Index(s.args, s.verb)+1]...), " ")
		}
		p.Unnamed = new(planCheck(c, steps, i))
	}
	return p
}

// mayCheck is false for a step that can only show what some other run printed.
func (s step) mayCheck() bool {
	return !s.isChore() && !probePrograms.has(s.program) && !s.polls() && !s.installs() && !s.heredoc && !s.isInlineScript()
}

func planCheck(c check, steps []step, i int) Check {
	s, later := steps[i], steps[i+1:]
	p := Check{
		Name: c.label(), Kind: c.kind, Family: event.Digest(s.program, c.task), Signature: event.Narrow(s.signature()),
		Script: c.script, Wide: c.isWide(), OfFormat: s.formats(), Background: s.background, View: view(steps, i),
	}
	if p.Silent = c.silent; c.kind == event.TraitTest {
		p.Filtered, p.Excludes, p.ExcludesAll, p.Folders = s.picksTests(), s.excludesTests(), s.excludesAll(), s.folders()
		p.Reruns, p.Targets = slices.ContainsFunc(s.args, rerunFlags.has), s.targets()
		p.Workspaces = s.program == "npm" && slices.ContainsFunc(s.args, wordSet(" --workspaces --ws -ws ").has)
		p.Solution = slices.ContainsFunc(s.operands, func(file string) bool { return strings.HasPrefix(path.Ext(file), ".sln") })
	}
	for _, earlier := range steps[:i] {
		if earlier.program == "cd" {
			if p.Dir = 0; !strings.ContainsAny(earlier.verb, `./\$~`) {
				p.Dir = event.Digest(earlier.verb)
			}
			// To go to "api" and then to "../web" is to go to two folders side by side.
			p.Parent, p.Base = 0, 0
			if to := strings.TrimPrefix(path.Clean(earlier.verb), "../"); !strings.HasSuffix(to, ".") {
				p.Parent, p.Base = event.Digest(path.Dir(to)), event.Digest(path.Base(to))
			}
		}
	}
	if s.log != "" && !strings.HasPrefix(s.log, "/dev/") {
		p.Log = untrusted.Line(strs.BaseName(s.log), 60)
	}
	if next := slices.IndexFunc(later, func(s step) bool { return s.joint != piped }); next >= 0 {
		p.Forgiven = later[next].joint == orElse && wordSet(" true : echo ").has(later[next].program)
	}
	p.Trial = slices.ContainsFunc(later, func(s step) bool { return s.discards() || s.changedFile() != "" && s.joint != piped && !s.checks() })
	return p
}

// targets returns nothing if a step may run more than the files or packages that it names.
func (s step) targets() (digests []uint32) {
	for _, operand := range s.operands {
		name, _, _ := strings.Cut(strs.BaseName(strings.TrimSuffix(operand, "/")), ":")
		switch {
		case strings.ContainsAny(operand, "*$") || strings.HasSuffix(name, "."):
			return nil
		case s.program == "go" && strings.HasPrefix(operand, "./"), s.picksTests() && path.Ext(name) != "" && runners.IsTestFile(name):
			digests = append(digests, runners.FileDigest(name))
		case operand != s.verb || strings.Contains(operand, "/"):
			return nil
		}
	}
	if len(digests) > maxChecks {
		return nil
	}
	return digests
}

// folders returns nothing if a step may cover the whole project.
func (s step) folders() (digests []uint32) {
	for _, operand := range s.operands {
		top, _, nested := strings.Cut(strings.TrimPrefix(operand, "./"), "/")
		switch {
		case s.program == "cargo" && slices.Index(s.args, "-p")+1 == slices.Index(s.args, operand) && operand != s.verb:
			digests = append(digests, event.Digest(operand))
		case operand == s.verb && (taskRunners.has(s.program) || projectTasks.has(s.program)), !nested && top == operand:
		case top == "" || strings.HasPrefix(top, ".") || strings.Contains(operand, "..."):
			return nil
		case s.program == "go": // one of its packages does not take in those below it
			digests = append(digests, event.Digest(strings.Trim(operand, "./")))
		default:
			digests = append(digests, event.Digest(top))
		}
	}
	return digests[:min(len(digests), maxChecks)]
}

func view(steps []step, i int) (v View) {
	later := steps[i+1:]
	strict := slices.ContainsFunc(steps[:i], func(s step) bool {
		return s.program == "set" && slices.Contains(s.args, "pipefail")
	})
	hidden := false
	if steps[i].log != "" { // whatever shows the file later may show only a part
		v.Cut, v.Sifted = true, true
	}
	for ; len(later) > 0 && later[0].joint == piped; later = later[1:] {
		hidden = !strict
		v.noteFilter(later[0])
	}
	if len(later) > 0 && later[0].program == "echo" {
		text := strings.Join(later[0].args, " ")
		v.Echoed = strings.HasSuffix(text, "$?") && !hidden || strs.ContainsAny(text, "PIPESTATUS[0]", "pipestatus[1]")
	}
	v.Masked = hidden || steps[i].background || slices.ContainsFunc(later, func(s step) bool { return s.joint == then || s.joint == orElse })
	if next := slices.IndexFunc(later, step.checks); next >= 0 && !hidden {
		v.Gates = !slices.ContainsFunc(later[:next+1], func(s step) bool { return s.joint == then || s.joint == orElse })
	}
	works := func(s step) bool { return s.joint != piped && !neutralPrograms.has(s.program) && !s.checks() }
	v.Shared = slices.ContainsFunc(later, works)
	v.Followed = slices.ContainsFunc(later, func(s step) bool { return !s.isChore() })
	for j := i; j > 0 && (steps[j].joint == andThen || steps[j].joint == piped); j-- {
		v.Shared, v.AfterSetUp = v.Shared || works(steps[j-1]), v.AfterSetUp || steps[j-1].infra()
	}
	return v
}

func (v *View) noteFilter(s step) {
	switch s.program {
	case "tee", "cat":
	case "head", "tail":
		v.Cut, v.HidesEnd, v.Lines = true, v.HidesEnd || s.program == "head", 10
		if len(s.args) > 0 {
			v.Lines, _ = strconv.Atoi(strings.TrimLeft(s.args[len(s.args)-1], "-n"))
		}
	default:
		// A search that looks for failures, or only leaves noise out, hides no failure.
		keepsFailures := slices.ContainsFunc(s.args, func(arg string) bool {
			return strings.HasPrefix(arg, "-v") || strings.Contains(strings.ToLower(arg), "fail")
		})
		v.Cut, v.Sifted, v.HidesEnd = true, true, v.HidesEnd || !keepsFailures
	}
}

func planGit(steps []step, i int) *GitStep {
	s, v := steps[i], view(steps, i)
	last := !v.Masked && !slices.ContainsFunc(steps[i+1:], func(s step) bool { return !neutralPrograms.has(s.program) })
	skips := slices.ContainsFunc(s.args, func(arg string) bool {
		short := s.verb == "commit" && wordSet(" -n -nm -an -anm -nam ").has(arg)
		return short || arg == "--no-verify" || strings.HasPrefix(arg, "core.hooksPath=")
	})
	return &GitStep{last, skips || s.hooksOff || hookIsOff(steps[:i], "git "+s.verb, false)}
}

// discards reports whether a step removes files, or takes changes to them back.
func (s step) discards() bool {
	if s.program == "git" {
		branches := slices.Contains(s.args, "-b") || slices.Contains(s.args, "-c")
		return wordSet(" rm checkout switch restore reset revert stash clean ").has(s.verb) && !branches || s.putsAside() != ""
	}
	return wordSet(" rm mv unlink del Remove-Item ").has(s.program)
}

// Discards reports whether a command removes files or takes changes back, and names the files that
// it removes. They are not safe to quote.
func Discards(command string) (removed []string, discards bool) {
	for _, s := range parseSteps(command) {
		if !s.discards() {
			continue
		}
		if discards = true; s.program == "git" && s.verb == "rm" {
			removed = append(removed, s.operands[1:]...)
		} else if s.program != "git" && s.program != "mv" {
			removed = append(removed, s.operands...)
		} else if file := s.putsAside(); file != "" {
			removed = append(removed, file)
		}
	}
	return removed, discards
}

// Restores reports whether a command puts a copy back that was made to be safe, or removes a checkout
// that was made to try something in.
func Restores(command string) bool {
	return slices.ContainsFunc(parseSteps(command), func(s step) bool {
		if (s.program == "cp" || s.program == "mv") && len(s.operands) == 2 {
			return strings.HasPrefix(s.operands[0], "/tmp/") || wordSet(" .bak .orig .backup ").has(path.Ext(s.operands[0]))
		}
		return s.program == "git" && s.verb == "worktree" && slices.Contains(s.args, "remove")
	})
}

// putsAside returns the file that a step moves to a name by which nothing runs it: one with an ending
// such as .bak, or one that is no longer a test's.
func (s step) putsAside() string {
	files := s.operands
	if s.program == "git" && s.verb == "mv" && runners.IsTestFile(strs.BaseName(files[min(1, len(files)-1)])) {
		files = files[1:]
	} else if s.program != "mv" {
		return ""
	}
	if len(files) != 2 || path.Ext(files[1]) == "" {
		return ""
	}
	to, ending := files[1], path.Ext(files[1])
	if ending == ".py" || ending == ".go" { // their runners go by the name alone, in any folder
		to = strs.BaseName(to)
	}
	ported := wordSet(" .js .jsx .cjs .mjs .ts .tsx .mts .kt ").has(ending)
	if ending != path.Ext(files[0]) && !ported || runners.IsTestFile(strs.BaseName(files[0])) && !runners.IsTestFile(to) {
		return files[0]
	}
	return ""
}
