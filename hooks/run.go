package hooks

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"sessionhealth/internal/event"
	"sessionhealth/internal/host"
	hosts "sessionhealth/internal/host/all"
	"sessionhealth/internal/monitor"
	"sessionhealth/internal/monitor/watch"
	"sessionhealth/internal/plumbing/jsonl"
)

const (
	maxInput = 64 << 20
	// timeLimit leaves the process room to start and to exit within two seconds.
	timeLimit = 1850 * time.Millisecond
	// readLimit leaves room to save the progress of a first read.
	readLimit = 1400 * time.Millisecond
)

// A handler is how one occasion is answered.
type handler struct {
	answer func(context.Context, *monitor.Monitor, *event.HookInput) (host.Answer, error)
	// limit replaces readLimit, and moves timeLimit by as much.
	limit time.Duration
}

var handlers = map[event.Occasion]handler{
	event.SessionStarts:    sessionStart,
	event.PromptSent:       userPromptSubmit,
	event.ToolsDone:        postToolBatch,
	event.TurnEnds:         stop,
	event.SubagentEnds:     subagentStop,
	event.CompactionStarts: preCompact,
	event.CompactionDone:   postCompact,
	event.SessionEnds:      sessionEnd,
}

// Run reads one event from stdin and writes the answer, if there is one, to stdout. It
// never panics and gives up after two seconds, besides any wait for a second opinion. Its faults are recorded for `doctor`.
func Run(stdin io.Reader, stdout io.Writer, getenv func(string) string) {
	r := &run{getenv: getenv, start: time.Now()}
	r.timer = time.NewTimer(timeLimit)
	defer r.timer.Stop()
	done := make(chan []byte, 1)
	go func() {
		var text []byte
		defer func() { done <- text }()
		defer r.survive()
		text = r.answer(stdin)
	}()
	select {
	case text := <-done:
		if len(text) > 0 {
			_, _ = stdout.Write(text)
		}
	case <-r.timer.C:
		r.fault(errors.New("gave up after two seconds, waiting for its input or for a file"))
	}
}

// Fail records a fault that kept a hook from running at all.
func Fail(fault error, getenv func(string) string) { (&run{getenv: getenv}).fault(fault) }

type run struct {
	getenv func(string) string
	start  time.Time
	timer  *time.Timer
	input  atomic.Pointer[event.HookInput]
}

func (r *run) answer(stdin io.Reader) []byte {
	in, err := ReadInput(stdin)
	if err != nil {
		r.fault(err)
		return nil
	}
	r.input.Store(&in)
	e, known := handlers[in.Occasion]
	if !known {
		watch.Ignore(monitor.New(in.Cwd, r.getenv), &in)
		return nil
	}
	m := monitor.New(in.Cwd, r.getenv)
	if h, ok := hosts.Named(in.Host).(host.Completer); ok && !h.CompleteHook(m.Env(), &in) {
		return nil
	}
	if in.Occasion == event.TurnEnds {
		r.awaitOpinion(m, &in)
	}
	if e.limit == 0 {
		e.limit = readLimit
	}
	deadline := r.start.Add(e.limit)
	r.timer.Reset(time.Until(deadline) + timeLimit - readLimit)
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()

	out, err := e.answer(ctx, m, &in)
	// A first read that ran out of time is no fault: the next hook goes on from there.
	if err == nil || errors.Is(err, context.DeadlineExceeded) && in.Occasion != event.CompactionDone {
		m.Store.Diagnostics().NoteRun(in.Host, in.Event, time.Now())
	} else {
		r.fault(err)
	}
	return hosts.Named(in.Host).EncodeAnswer(in.Event, out)
}

// ReadInput reads what a host gives to a hook or to a status line. It returns at the end of
// the JSON value, whether or not the host closes the stream.
func ReadInput(stdin io.Reader) (event.HookInput, error) {
	buffered := bufio.NewReader(io.LimitReader(stdin, maxInput+1))
	if c, _, err := buffered.ReadRune(); err == nil && c != '\ufeff' { // PowerShell adds a byte-order mark
		_ = buffered.UnreadRune()
	}
	text, err := jsonl.ReadObject(buffered)
	if err != nil {
		return event.HookInput{}, fmt.Errorf("the input is not JSON of at most 64 MiB: %w", err)
	}
	return hosts.DecodeHook(text)
}

func (r *run) survive() {
	if cause := recover(); cause != nil {
		r.fault(fmt.Errorf("internal error: %v", cause))
	}
}

// fault is itself guarded, as the cause may be a disk that hangs or a panic on the way there.
func (r *run) fault(err error) {
	in := r.input.Load()
	if in == nil {
		in = &event.HookInput{}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }()
		monitor.New(in.Cwd, r.getenv).Store.Diagnostics().NoteFault(in.Host, in.Event, err, time.Now())
	}()
	select {
	case <-done:
	case <-time.After(100 * time.Millisecond):
	}
}

// watching makes an answer out of one that needs the session caught up and locked.
func watching(answer func(*watch.Watch, *event.HookInput) host.Answer) func(context.Context, *monitor.Monitor, *event.HookInput) (host.Answer, error) {
	return func(ctx context.Context, m *monitor.Monitor, in *event.HookInput) (out host.Answer, err error) {
		w, err := watch.Start(ctx, m, in)
		if err != nil {
			return host.Answer{}, err
		}
		defer func() { err = w.Close() }()
		return answer(w, in), nil
	}
}
