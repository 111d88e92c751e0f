package consult

import (
	"context"
	"strings"

	"sessionhealth/detect"
	"sessionhealth/internal/event"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/watch"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/untrusted"
)

// ModStep tells the plugin's mod, plugin/hooks/register.js, what to do next. The plugin and the
// binary are upgraded apart, so these keys and those of ModAnswer stay as they are.
type ModStep struct {
	// Call is to be put to the model, and Pending handed back with the result.
	Call    *ModCall `json:"call,omitempty"`
	Pending *Pending `json:"pending,omitempty"`
	// Show holds lines for the person.
	Show []string `json:"show,omitempty"`
}

// ModCall is the argument of Claude Code's $.model.complete. It has no schema: some clients ignore
// one, and others pass it to an API that refuses a number's bounds.
type ModCall struct {
	// Model is empty for the session's own, which only the client can name to every provider.
	Model     string             `json:"model,omitempty"`
	System    string             `json:"system"`
	Prompt    untrusted.Sendable `json:"prompt"`
	Effort    string             `json:"effort"`
	MaxTokens int                `json:"maxTokens"`
	TimeoutMs int64              `json:"timeoutMs"`
}

// ModAnswer is how a call ended.
type ModAnswer struct {
	Pending *Pending  `json:"pending"`
	Result  modResult `json:"result"`
}

// modResult is what $.model.complete returned.
type modResult struct {
	IsAnswered  bool
	Text, Model string
	// Reason is "refused" if the client would not make the call, and Error is then its message.
	Reason, Error string
	Status        int
	Usage         struct {
		Input         int `json:"input_tokens"`
		Output        int `json:"output_tokens"`
		CacheRead     int `json:"cache_read_input_tokens"`
		CacheCreation int `json:"cache_creation_input_tokens"`
	}
}

// BeginForMod claims the turn that a Stop has ended, if the hook left it to the mod.
func BeginForMod(ctx context.Context, m *monitor.Monitor, stop *event.HookInput) (ModStep, error) {
	job, due := JobOf(m, stop)
	if !due || !ModServes(&m.Settings) {
		return ModStep{}, nil
	}
	p, q, err := job.Begin(ctx, m)
	switch {
	case err != nil, p != nil && p.Taken():
		return ModStep{}, err
	case p == nil: // a cap may be the reason
		return job.tell(ctx, m, false)
	}
	return ModStep{Pending: p, Call: &ModCall{
		Model: m.Settings.SecondOpinion.Model, System: q.System, Prompt: q.Text,
		Effort: "low", MaxTokens: 2000, TimeoutMs: ask.Timeout.Milliseconds(),
	}}, nil
}

// Finish stores the answer, and returns what the person should hear of it now.
func (a *ModAnswer) Finish(ctx context.Context, m *monitor.Monitor) (ModStep, error) {
	p, r := a.Pending, &a.Result
	reply := ask.Reply{JSON: []byte(r.Text), Usage: event.Usage{
		Host: p.Job.Host, Model: r.Model,
		Input: r.Usage.Input, Output: r.Usage.Output, CacheRead: r.Usage.CacheRead, CacheCreation: r.Usage.CacheCreation,
	}}
	if err := p.Finish(ctx, m, reply, r.failure()); err != nil {
		return ModStep{}, err
	}
	now, err := read(ctx, m, p.Job.ref())
	if err != nil {
		return ModStep{}, err
	}
	latest, _ := now.request()
	return p.Job.tell(ctx, m, latest.ID == p.ID)
}

func (r *modResult) failure() error {
	said := untrusted.Line(r.Error, 160)
	switch {
	case r.IsAnswered:
		return nil
	case r.Reason == "aborted":
		return problem.New("%w", ask.ErrTimeout).WithHint("check the connection, or choose a faster second_opinion.model")
	case r.Reason == "empty-reply":
		return problem.New("%w: it was empty", ask.ErrNonsense).WithHint("use a larger model")
	case r.Reason == "refused", r.Error == "model_not_found", r.Status == 404:
		return problem.New("%w: %s", ask.ErrModel, said).WithHint(ask.HintModel)
	case r.Error == "rate_limit", r.Error == "billing_error", r.Status == 429:
		return problem.New("%w: %s", ask.ErrLimit, said).WithHint(ask.HintLimit)
	case r.Error == "authentication_failed", r.Status == 401, r.Status == 403:
		return problem.New("%w: %s", ask.ErrNoLogin, said).WithHint("run /login")
	}
	return problem.New("%w: %s", ask.ErrFailed, said).WithHint("check the connection; it is tried again at a later turn")
}

// tell runs the policy as the Stop hook would have after its wait. Once the agent has gone on, the
// turn has not ended any more, and all but a failure is left to the hooks.
func (job *Job) tell(ctx context.Context, m *monitor.Monitor, atStop bool) (step ModStep, err error) {
	w, err := watch.Start(ctx, m, &event.HookInput{
		Host: job.Host, Event: "Stop", Occasion: event.TurnEnds, Cwd: job.Cwd,
		SessionID: job.Session.ID, TranscriptPath: job.Session.TranscriptPath,
		PromptID: "mod", // with the hook's own, the policy would take this Stop for answered
	})
	if err != nil {
		return ModStep{}, err
	}
	show := func(line string) {
		if line != "" { // the client puts the plugin's name before it
			step.Show = append(step.Show, strings.TrimPrefix(line, "[session-health] "))
		}
	}
	if atStop {
		for _, a := range w.Alerts(detect.AtStop) {
			show(a.Person)
		}
	}
	show(w.OpinionNotice())
	return step, w.Close()
}
