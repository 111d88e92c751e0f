package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/habits"
	"sessionhealth/internal/insights/survey"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/textfile"
	"sessionhealth/internal/render"
	"sessionhealth/internal/untrusted"
)

// deepFlags are those of insights that bring a model in.
type deepFlags struct {
	ask, requests   bool
	reader, answers string
}

func addDeepFlags(cmd *cobra.Command) *deepFlags {
	f := &deepFlags{}
	cmd.Flags().BoolVar(&f.ask, "deep", false, "have a model read your prompts for habits")
	cmd.Flags().BoolVar(&f.requests, "requests", false, "call nothing, and print what --deep would send")
	cmd.Flags().StringVar(&f.reader, "reader", "", "print that as text, for the agent of this `host` to read")
	cmd.Flags().StringVar(&f.answers, "answers", "", "call nothing, and take the answers from this `file`")
	return f
}

func (f *deepFlags) check(output string) error {
	switch prints := f.requests || f.reader != ""; {
	case prints && (f.answers != "" || output != ""):
		return problem.New("--requests and --reader only print requests, so they take no --answers and no -o").WithHint("send them to a file with >")
	case f.reader != "" && hosts.Named(f.reader).Name() != f.reader:
		return problem.New("--reader is %q, which is no host", f.reader).WithHint("give a name such as claude or codex")
	}
	return nil
}

func (f *deepFlags) printRequests(cmd *cobra.Command, scope insights.Scope) error {
	plan, err := surveying(cmd, func(r request) (*survey.Plan, error) { return r.survey().Plan(r.ctx, scope, f.reader) })
	if err != nil {
		return err
	}
	if len(plan.Requests) == 0 {
		fmt.Fprintf(os.Stderr, "session-health: there is nothing to send: a habit needs %d sessions of one project in the period\n", insights.LeastSessions)
		return nil
	}
	if f.reader != "" {
		fmt.Println(habits.System)
	}
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	for _, r := range plan.Requests {
		if f.reader != "" {
			fmt.Println(r.Prompt)
		} else if err := out.Encode(r); err != nil {
			return err
		}
	}
	return nil
}

func (f *deepFlags) takeAnswers(cmd *cobra.Command, scope insights.Scope) (*survey.Result, error) {
	answers, err := readHabits(f.answers)
	if err != nil {
		return nil, err
	}
	return surveying(cmd, func(r request) (*survey.Result, error) {
		plan, err := r.survey().Plan(r.ctx, scope, "")
		if err != nil {
			return nil, err
		}
		return plan.Take(answers), nil
	})
}

// readHabits takes one JSON object or several, with anything such as a code fence around them.
func readHabits(path string) (answers []habits.Answer, err error) {
	const largest, hint = 4 << 20, `give a file that holds {"habits": [{"title", "rule", "evidence": [{"session_id", "line", "quote"}]}]}`
	text, _, err := textfile.Read(path, largest)
	for err == nil && (len(answers) == 0 || bytes.Contains(text, []byte("{"))) {
		text = text[max(bytes.IndexByte(text, '{'), 0):]
		var one json.RawMessage
		var answer habits.Answer
		decoder := json.NewDecoder(bytes.NewReader(text))
		if err = decoder.Decode(&one); err == nil {
			answer, err = habits.Read(one)
		}
		answers, text = append(answers, answer), text[decoder.InputOffset():]
	}
	if err != nil {
		cause, _ := problem.Split(err)
		return nil, problem.New("cannot take the answers from %s: %s", untrusted.Path(path, 300), untrusted.Identifier(cause, 300)).WithHint("%s", hint)
	}
	return answers, nil
}

// askForHabits may return both a result and an error.
func askForHabits(cmd *cobra.Command, scope insights.Scope) (*survey.Result, error) {
	plan, err := surveying(cmd, func(r request) (*survey.Plan, error) { return r.survey().Plan(r.ctx, scope, "") })
	if err != nil {
		return nil, err
	}
	due := plan.Due()
	if len(due) > 0 {
		fmt.Fprintln(os.Stderr, render.Asking(due))
	}
	ctx, stop := untilSignal(cmd)
	defer stop()
	var bar progress
	defer bar.clear()
	return plan.Ask(ctx, func(done int) { bar.show("Asking " + render.Progress(done, len(due))) })
}
