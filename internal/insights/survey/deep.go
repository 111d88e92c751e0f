package survey

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"sessionhealth/internal/insights"
	"sessionhealth/internal/insights/habits"
	"sessionhealth/internal/opinion"
	"sessionhealth/internal/opinion/ask"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/store"
	"sessionhealth/internal/untrusted"
)

// answerTokens is about what five habits take, with their quotes and the thought before them.
const answerTokens = 3000

// Deep says what a model was asked, and what that came to.
type Deep struct {
	// Spent counts the requests of this run. Kept more had an answer from an earlier one, and Unanswered have none.
	store.Spent
	Kept       int `json:"kept"`
	Unanswered int `json:"unanswered"`
	// WrongQuotes counts those that the person did not type at the line given.
	WrongQuotes int `json:"wrong_quotes"`
	// LeftOut counts the sessions of projects that turned the second opinion off.
	LeftOut int `json:"left_out"`
}

// Request is one question, with where it would go.
type Request struct {
	Project string `json:"project"`
	// Via names the client or the command. Model is empty if only that knows it.
	Via    string             `json:"via"`
	Model  string             `json:"model"`
	System string             `json:"system"`
	Prompt untrusted.Sendable `json:"prompt"`
	Schema json.RawMessage    `json:"schema"`
	// Kept is set if it has an answer already, and so would not be sent. EstimatedUSD is nil if the model has no price.
	Kept         bool     `json:"kept"`
	EstimatedUSD *float64 `json:"estimated_usd"`

	batch *batch
}

func (r *Request) question() ask.Question {
	return ask.Question{System: r.System, Schema: habits.Schema, Text: r.Prompt, Long: true}
}

// Plan is a history that has been read, and the requests that a model would be sent about it.
type Plan struct {
	Requests []Request

	look    *look
	batches []*batch
	deep    Deep
}

// Troubles returns what went wrong without stopping the plan.
func (p *Plan) Troubles() []string { return p.look.warnings }

// Plan prepares the requests, and sends nothing. With a reader, they are for that host's own agent to
// answer, and hold only that host's sessions.
func (v *Survey) Plan(ctx context.Context, scope insights.Scope, reader string) (*Plan, error) {
	l, err := v.look(ctx, scope)
	if err != nil {
		return nil, err
	}
	p := &Plan{look: l}
	if err := p.gather(ctx, reader); err != nil {
		return nil, err
	}
	for _, b := range p.batches {
		desk := v.desk(b.project)
		for _, text := range b.Requests() {
			r := Request{
				Project: b.project, Via: desk.Via(b.subject()), Model: untrusted.Identifier(desk.Model(b.subject()), 100),
				System: habits.System, Prompt: text, Schema: json.RawMessage(habits.Schema), batch: b,
			}
			r.EstimatedUSD = desk.Estimate(b.subject(), answerTokens, r.question())
			_, r.Kept = p.kept(&r)
			p.Requests = append(p.Requests, r)
		}
	}
	return p, nil
}

// desk looks at a project's own settings for its provider, also when the command runs elsewhere.
func (v *Survey) desk(project string) opinion.Desk {
	env := v.Env
	if project != "" && project != env.Project {
		env.Project, env.Folder = project, project
	}
	return opinion.Desk{Settings: v.Settings, Env: env, Tab: v.Store.Tab()}
}

// key leaves out the session's own model, so that a new session on another costs no more than its own request.
func (p *Plan) key(r *Request) string {
	o := &p.look.Settings.SecondOpinion
	return fmt.Sprintf("%q %q %s%s", o.Model, o.Command, r.System, r.Prompt)
}

func (p *Plan) kept(r *Request) (habits.Answer, bool) {
	var answer habits.Answer
	text, found := p.look.Store.Habits().Answer(p.key(r))
	return answer, found && json.Unmarshal(text, &answer) == nil
}

// Due lists the requests that Ask would send: those that have no answer yet, and a way to a model.
func (p *Plan) Due() []Request {
	return slices.DeleteFunc(slices.Clone(p.Requests), func(r Request) bool { return r.Kept || r.batch.unreachable != nil })
}

// Ask sends the requests that are due, and calls progress before each. Once one has failed, no more
// go the same way. The result then has what could be found without them, beside the error.
func (p *Plan) Ask(ctx context.Context, progress func(done int)) (*Result, error) {
	var failure error
	failed, done := map[string]bool{}, 0
	for i := range p.Requests {
		r := &p.Requests[i]
		answer, answered := p.kept(r)
		switch {
		case answered:
			p.deep.Kept++
		case r.batch.unreachable != nil:
			failure = cmp.Or(failure, r.batch.unreachable)
		case !failed[r.Via]:
			progress(done)
			done++
			charge, err := p.look.desk(r.Project).Ask(ctx, r.batch.subject(), r.question(), func(text []byte) (err error) {
				answer, err = habits.Read(text)
				return err
			})
			p.deep.Add(charge)
			answered, failed[r.Via], failure = err == nil, err != nil, cmp.Or(failure, err)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !answered {
			p.deep.Unanswered++
			continue
		}
		r.batch.answers = append(r.batch.answers, answer)
		// An answer that was kept is written again, since a cache that is not written for a month is deleted.
		text, _ := json.Marshal(answer)
		p.look.warn(p.look.Store.Habits().SetAnswer(p.key(r), r.batch.own.Transcript, text))
	}
	if failure != nil {
		cause, hint := problem.Split(failure)
		failure = problem.New("%d of %d requests have no answer: %s", p.deep.Unanswered, len(p.Requests), cause).
			WithHint("%s; the answers so far are kept, and the same command goes on from there", cmp.Or(hint, "try again"))
	}
	return p.result(), failure
}

// Take checks answers that were got some other way, as by the session's own agent.
func (p *Plan) Take(answers []habits.Answer) *Result {
	all := &batch{answers: answers}
	for _, b := range p.batches {
		all.Conversations, all.Instructions = slices.Concat(all.Conversations, b.Conversations), slices.Concat(all.Instructions, b.Instructions)
	}
	p.batches = []*batch{all}
	return p.result()
}

func (p *Plan) result() *Result {
	// Two hosts' models may have seen the same habit, so a project's answers are checked together.
	var projects []*batch
	for _, b := range p.batches {
		i := slices.IndexFunc(projects, func(other *batch) bool { return other.project == b.project })
		if i < 0 {
			i, projects = len(projects), append(projects, &batch{project: b.project})
		}
		whole := projects[i]
		whole.Conversations, whole.Instructions = append(whole.Conversations, b.Conversations...), append(whole.Instructions, b.Instructions...)
		whole.answers = append(whole.answers, b.answers...)
	}
	for _, b := range projects {
		found, wrong := b.Check(b.answers)
		p.look.scope.Habits, p.deep.WrongQuotes = append(p.look.scope.Habits, found...), p.deep.WrongQuotes+wrong
	}
	r := p.look.result()
	if r.Deep = &p.deep; p.deep.Unanswered > 0 && len(r.Suggestions) == 0 {
		r.Note = "The rules found nothing to change, and a model has not read all of these sessions."
	}
	return r
}
