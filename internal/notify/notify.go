package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"time"

	"sessionhealth/config"
	"sessionhealth/internal/plumbing/problem"
	"sessionhealth/internal/plumbing/strs"
	"sessionhealth/internal/untrusted"
)

// timeLimit ends a program that hangs.
const timeLimit = 30 * time.Second

// Notice is what the person's command gets on its input.
type Notice struct {
	SessionID string `json:"session_id"`
	// Name is the session's, or else its goal.
	Name    string `json:"name"`
	Project string `json:"project"`
	Pattern string `json:"pattern"`
	Text    string `json:"text"`
}

// Channels are the ways to reach the person.
type Channels struct {
	Desktop bool
	Command []string
	// Dir is where the programs run. It is not the project, so that a relative path never names a
	// project's file.
	Dir string
}

// From returns the channels that the settings turn on.
func From(s *config.Settings) Channels { return Channels{s.Notify, s.NotifyCommand, s.Dirs.Home} }

// Any reports whether there is a channel.
func (c Channels) Any() bool { return c.Desktop || len(c.Command) > 0 }

// Send gives a notice to each channel, and waits for them.
func (c Channels) Send(ctx context.Context, n Notice) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	shown := make(chan error, 1)
	go func() { shown <- c.show(ctx, n) }()
	return errors.Join(c.pass(ctx, n), <-shown)
}

func (c Channels) show(ctx context.Context, n Notice) error {
	if !c.Desktop {
		return nil
	}
	title := cmp.Or(strs.BaseName(n.Project), "session-health")
	if n.Name != "" {
		title += ": " + n.Name
	}
	p := desktopProgram(runtime.GOOS, untrusted.Line(title, 80), untrusted.Identifier(n.Text, 500))
	if err := c.run(ctx, p, nil); err != nil {
		return problem.New("the desktop notice failed: %w", err).WithHint("%s", p.hint)
	}
	return nil
}

func (c Channels) pass(ctx context.Context, n Notice) error {
	if len(c.Command) == 0 {
		return nil
	}
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(n), c.run(ctx, program{argv: c.Command}, input.Bytes())); err != nil {
		return problem.New("notify_command failed: %w", err).WithHint("mend it, and try it with `session-health notify`")
	}
	return nil
}

// A program is a command line, with the variables to add to its environment.
type program struct {
	argv, env []string
	// hint says what it needs in order to work.
	hint string
}

func (c Channels) run(ctx context.Context, p program, input []byte) error {
	cmd := exec.CommandContext(ctx, p.argv[0], p.argv[1:]...)
	var said firstBytes
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = c.Dir, append(os.Environ(), p.env...), bytes.NewReader(input), &said
	cmd.WaitDelay = time.Second // a child of the program may hold its pipes
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return errors.New("it was still running after " + timeLimit.String())
	case len(said) > 0:
		return errors.New(err.Error() + ": " + untrusted.Line(string(said), 200))
	default:
		return err
	}
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	const most = 4096
	*b = append(*b, p[:min(len(p), most-len(*b))]...)
	return len(p), nil
}
