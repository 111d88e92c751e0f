package shell

import (
	"path"
	"slices"
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// wordSet is a list of words with a blank on both sides of each.
type wordSet string

func (w wordSet) has(word string) bool { return strs.HasWord(string(w), word) }

const (
	neutralPrograms wordSet = " cd echo printf export set source true done fi for if else pushd popd "
	searchPrograms  wordSet = " grep egrep rg ag find fd ls tree cat head tail sed nl wc awk jq stat file less bat diff which pwd test [ lsof Get-Content Select-String Get-ChildItem "
	gitSearches     wordSet = " grep log show diff blame ls-files status "
	infraPrograms   wordSet = " systemctl service journalctl docker docker-compose podman kubectl helm terraform ansible-playbook brew apt apt-get yum dnf pacman apk "
	gitInfra        wordSet = " push pull merge rebase cherry-pick tag "
	gitChanges      wordSet = " add apply checkout switch restore reset revert stash pull merge rebase cherry-pick rm mv clean commit "
	packagers       wordSet = " npm pnpm yarn bun pip pip3 uv poetry cargo gem go composer bundle "
	packageVerbs    wordSet = " install add update upgrade get i ci "
	changePrograms  wordSet = " mv cp rm unlink del Remove-Item mkdir touch chmod patch tee apply_patch "
	scriptRunners   wordSet = " sh bash node python python3 ruby "
	waitPrograms    wordSet = " sleep wait watch until while ps pgrep jobs squeue qstat Get-Job Start-Sleep "
)

// Describe says what a shell command does. Current clients read and search through
// the shell, so a command can stand for the tools that did that.
func Describe(c *event.Call, command string) {
	all := unwrapped(parseSteps(command))
	steps := make([]step, 0, 4)
	for _, s := range all {
		if !neutralPrograms.has(s.program) || s.target != "" {
			steps = append(steps, s)
		}
	}
	c.Action, c.Command, c.Scratch = event.ActionShell, command, slices.ContainsFunc(all, step.entersScratch)
	if len(steps) == 0 {
		return
	}
	main, searches := steps[0], true
	for _, s := range steps {
		traits := s.traits()
		// A line is about its first test, or else about its first check or commit.
		if traits&^c.Traits&event.TraitTest != 0 || traits&(event.TraitCheck|event.TraitCommit) != 0 && c.Traits&(event.TraitCheck|event.TraitCommit) == 0 {
			main = s
		}
		c.Traits |= traits
		c.OpensPR = c.OpensPR || s.opensPR()
		if s.infra() {
			c.Action = event.ActionInfra
		}
		searches = searches && traits&event.TraitChange == 0 && (s.joint == piped || s.searches())
	}
	c.Paths = append(c.Paths, changedFiles(all)...)
	if c.Traits&event.TraitCheck != 0 {
		c.Traits &^= event.TraitPoll // `sleep 2 && go test` is a test
		c.Family, c.Check = event.Hash(main.program, main.check().task), describeCheck(main, all)
	} else {
		c.Family = event.Hash(main.program, main.verb)
	}
	c.Signature = main.signature()
	switch {
	case len(steps) == 1 && main.program == "session-health":
		c.Action = event.ActionOwn
	case searches && main.readFile() != "" && !slices.ContainsFunc(steps[1:], func(s step) bool { return s.joint != piped }):
		c.Action, c.Paths = event.ActionRead, []string{main.readFile()}
	case searches:
		c.Action = event.ActionSearch
	}
}

// InProject returns a call with its command read again, if that names the session's own folder and
// the folder is under /tmp. Describe does not know the folder, and takes whatever is there for scratch.
func InProject(c *event.Call) *event.Call {
	if !strings.Contains(c.Dir, "/tmp/") || !strings.Contains(c.Command, c.Dir) {
		return c
	}
	var local event.Call
	Describe(&local, strings.NewReplacer(c.Dir+"/", "./", c.Dir+" ", ". ").Replace(c.Command))
	local.ResolvePaths(c.Dir)
	again := *c
	again.Action, again.Traits, again.Paths, again.Scratch = local.Action, local.Traits, local.Paths, local.Scratch
	return &again
}

// describeCheck says how the step main, which is one of all, runs its check.
func describeCheck(main step, all []step) *event.Check {
	c := &event.Check{Name: main.check().label(), Filtered: main.check().kind == event.TraitTest && main.picksTests()}
	for i, s := range all {
		if s.checks() {
			v := view(all, i)
			c.Masked, c.Cut = c.Masked || v.Masked, c.Cut || v.Cut
		}
	}
	return c
}

func (s step) traits() event.Trait {
	t := s.check().kind
	if t != 0 && wordSet(" make just mise task turbo nx rake ").has(s.program) {
		t |= event.TraitUmbrella
	}
	if s.polls() {
		t |= event.TraitPoll
	}
	if s.program == "git" && s.verb == "commit" {
		t |= event.TraitCommit
	}
	if s.changedFile() != "" || changePrograms.has(s.program) || s.installs() ||
		s.program == "git" && gitChanges.has(s.verb) || s.heredoc && scriptRunners.has(s.program) {
		t |= event.TraitChange
	}
	return t
}

func (s step) polls() bool {
	rest := func() string { return " " + strings.Join(s.args, " ") + " " }
	switch s.program {
	case "gh":
		return strs.ContainsAny(rest(), " checks ", " run view ", " run watch ", " run list ", " pr view ", " status", "check-runs")
	case "docker", "podman", "kubectl", "systemctl":
		return strs.ContainsAny(rest(), " ps ", " logs ", " get ", " status ", " wait ", " is-active ")
	case "curl":
		return strs.ContainsAny(rest(), "health", "/status", "/ready", "/ping")
	case "tail", "cat":
		return s.joint != piped && strs.ContainsAny(rest(), " -f ", ".log ", ".output ", ".out ")
	case "git": // git status watches nothing that runs
		return false
	}
	return waitPrograms.has(s.program) || s.verb == "status" || s.verb == "wait"
}

func (s step) opensPR() bool {
	return (s.program == "gh" || s.program == "glab") && len(s.args) > 1 && (s.args[0] == "pr" || s.args[0] == "mr") && s.args[1] == "create"
}

func (s step) entersScratch() bool {
	return s.program == "git" && s.verb == "init" || s.program == "cd" && len(s.args) > 0 && strs.ContainsAny(strings.ToLower(s.args[0]), "/tmp", "$tmp", "mktemp")
}

// installs tells `npm ci` from `npm run ci`.
func (s step) installs() bool {
	return packagers.has(s.program) && packageVerbs.has(s.verb) && s.args[0] != "run"
}

func (s step) infra() bool {
	return infraPrograms.has(s.program) || s.installs() || s.program == "git" && gitInfra.has(s.verb)
}

func (s step) searches() bool {
	return searchPrograms.has(s.program) || s.program == "git" && gitSearches.has(s.verb)
}

// changedFiles lists the files that a line writes, each from where the line has gone with cd.
func changedFiles(steps []step) (files []string) {
	dir := ""
	from := func(name string) string {
		if dir == "" || strs.HasAnyPrefix(name, "/", "~", "$") {
			return name
		}
		return path.Join(dir, name)
	}
	for _, s := range steps {
		if operands := s.operands; s.program == "cd" && len(operands) > 0 {
			dir = from(operands[0])
		} else if file := s.changedFile(); file != "" && plainFile(from(file)) != "" {
			files = append(files, from(file))
		}
	}
	return files
}

func (s step) changedFile() string {
	inPlace := (s.program == "sed" || s.program == "perl") &&
		slices.ContainsFunc(s.args, func(a string) bool { return strs.HasAnyPrefix(a, "-i", "-pi") })
	if operands := s.operands; inPlace && len(operands) > 1 {
		return plainFile(operands[len(operands)-1])
	}
	return plainFile(s.target)
}

// readFile returns the one file that a step prints.
func (s step) readFile() string {
	switch operands := s.operands; {
	case len(operands) == 1 && wordSet(" cat nl bat head Get-Content ").has(s.program),
		len(operands) == 2 && (s.program == "sed" || s.program == "head" && strs.IsNumber(operands[0])):
		return plainFile(operands[len(operands)-1])
	}
	return ""
}

func plainFile(word string) string {
	if word == "" || strings.ContainsAny(word, "*$`{|&;\n") {
		return ""
	}
	return word
}
