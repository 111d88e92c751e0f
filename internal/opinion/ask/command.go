package ask

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"sessionhealth/internal/plumbing/problem"
)

// Command is the person's own program, with its arguments. It reads {system, prompt, schema} and
// prints the answer, to which it may add `usd`.
type Command []string

// Provider implements Asker.
func (Command) Provider() string { return "" }

// Ask implements Asker.
func (c Command) Ask(ctx context.Context, q Question) (Reply, error) {
	if c[0] == "" {
		return Reply{}, problem.New("%w: second_opinion.command names none", ErrNoProgram).WithHint(`write it as ["program", "argument"]`)
	}
	input, err := json.Marshal(struct {
		System string          `json:"system"`
		Prompt string          `json:"prompt"`
		Schema json.RawMessage `json:"schema"`
	}{q.System, q.Text.String(), json.RawMessage(q.Schema)})
	if err != nil {
		return Reply{}, err
	}
	child, err := NewChild()
	if err != nil {
		return Reply{}, err
	}
	defer child.Close()
	out, err := child.Run(ctx, q, string(input)+"\n", c[0], c[1:]...)
	if err != nil {
		return Reply{}, err
	}
	if out.Failed {
		return Reply{}, problem.New("%w: second_opinion.command said: %s", ErrFailed, out.Complaint()).
			WithHint("check what it said, and that any server that it needs is running; it starts in an empty folder, so its files need full paths")
	}
	reply := Reply{JSON: []byte(out.Stdout)}
	if usd := gjson.Get(out.Stdout, "usd"); usd.Type == gjson.Number && usd.Num >= 0 && usd.Num < 1e6 {
		reply.USD = &usd.Num
	}
	return reply, nil
}
