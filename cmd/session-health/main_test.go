package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sessionhealth/internal/dev/story"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"session-health": main}) }

// sample is the project's one session in every script, at $SESSION.
func sample() *story.Story {
	s := story.New().Prompt("Fix the \x1b[31mtotal. Never change the schema.").Say("I chose cents because floats drift.").
		Read("big.json").Returns(strings.Repeat("x", 20<<10)).Edit("total.go", "sum")
	for range 3 {
		s.Bash("make \x1b]0;owned\a").Fails("error: no rule")
	}
	return s.Tokens(82_000).Say("The build is stuck.")
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home, s := filepath.Join(env.WorkDir, "home"), sample()
			dir := filepath.Join(home, ".claude", "projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(env.WorkDir, "-"))
			programs, _, _ := strings.Cut(env.Getenv("PATH"), string(filepath.ListSeparator))
			env.Setenv("PATH", programs) // only ours, so that no real client is asked for its version
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("SESSION", filepath.Join(dir, s.ID+".jsonl"))
			if err := os.MkdirAll(dir, 0o700); err != nil {
				return err
			}
			return os.WriteFile(env.Getenv("SESSION"), s.Transcript(), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// `host EVENT [MEMBERS]` writes a host's input for the sample session to input.json.
			"host": func(ts *testscript.TestScript, _ bool, args []string) {
				input := story.Step{Event: args[0]}.Input(sample().ID, ts.Getenv("SESSION"), ts.Getenv("WORK"))
				members := strings.Join(append([]string{strings.TrimSuffix(string(input), "}")}, args[1:]...), ",")
				ts.Check(os.WriteFile(ts.MkAbs("input.json"), []byte(members+"}"), 0o600))
			},
		},
	})
}
