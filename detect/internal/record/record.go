package record

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sessionhealth/config"
	"sessionhealth/detect/internal/track"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/shell"
	"sessionhealth/internal/untrusted"
)

// maxOpen bounds the commands that wait for a result, and the results that wait for a call.
const maxOpen = 64

// Kept is what a Record found. All its text is masked.
type Kept struct {
	// Sayings and Failed have the oldest first. Worked and Identifiers have the most useful first.
	Sayings     []Saying
	Worked      []Command
	Failed      []Attempt
	Identifiers []Identifier
	// Start is the folder in which the session started, and Folder the one that it is in now.
	Start, Folder string
	// Summary is the host's latest, if it can be read. SummaryIsNew is set until the agent replies to it.
	Summary      string
	SummaryIsNew bool

	removed, failedCommands []string
}

// IsOnlyFailedCommand reports whether an entry of the saved state's unresolved work is only a command that
// failed. That leaves nothing broken, and is among the attempts if it teaches anything.
func (k *Kept) IsOnlyFailedCommand(unresolved string) bool {
	name, bare := strings.CutSuffix(unresolved, " failed")
	return bare && slices.Contains(k.failedCommands, name)
}

// IsSlip is the name under which IsOnlyFailedCommand was released.
func (k *Kept) IsSlip(unresolved string) bool { return k.IsOnlyFailedCommand(unresolved) }

// Gone reports whether a file was in a worktree that has been removed.
func (k *Kept) Gone(file string) bool {
	return k != nil && slices.ContainsFunc(k.removed, func(name string) bool { return inFolder(file, name) })
}

// Record folds a transcript's events into what is Kept.
type Record struct {
	tracker     track.Tracker
	secrets     event.Secrets
	words       words
	attempts    attempts
	identifiers identifiers
	// open holds a call's command, or its plan, until the result comes.
	open          []openCall
	start, folder string
	summary       string
	summaryIsNew  bool
	// removed names the worktrees that are gone.
	removed []string
}

type openCall struct {
	id           uint32
	text, folder string
}

// New returns the record of a session in which nothing has happened.
func New(t *config.Thresholds) *Record {
	r := &Record{}
	r.tracker = track.New(&track.History{}, t, observer{r})
	return r
}

// Conceal has the Record mask secrets from its first event on, even before the one that gives them away.
func (r *Record) Conceal(secrets *untrusted.Known) { r.secrets.Known = secrets.Clone() }

// Fold takes in one event of the transcript, and the folder that the session was in.
func (r *Record) Fold(e *event.Event, folder string) {
	r.start, r.folder = cmp.Or(r.start, folder), folder
	switch e = r.secrets.Fold(e); e.Kind {
	case event.KindPrompt:
		r.words.notePrompt(e)
		r.identifiers.notePrompt(e.Text)
		r.attempts.unexplained = nil
	case event.KindCommand:
		r.words.noteCommand(e)
	case event.KindNotification:
		if e.Lead {
			r.words.noteLead(e.Text)
			r.identifiers.noteLinks(e.Text, LeadsLink)
		}
	case event.KindText:
		r.summaryIsNew = false
		r.words.noteReply(e.Text)
		r.identifiers.noteReply(e.Text)
		r.attempts.noteReply(e.Text)
	case event.KindCall:
		r.summaryIsNew = false
		r.words.noteReply("")
		r.tracker.FoldCall(e)
	case event.KindResult:
		r.tracker.FoldResult(e)
	case event.KindCompaction:
		r.tracker.FoldCompaction()
		r.summary, r.summaryIsNew = "", false
	case event.KindInjected:
		if e.Source == event.SourceSummary {
			r.summary, r.summaryIsNew = strings.Clone(e.Text), true
		} else {
			r.words.noteInjected(e)
		}
	}
}

// Kept returns what has been found so far.
func (r *Record) Kept() *Kept {
	return &Kept{
		Sayings: r.words.sayings(), Worked: r.attempts.worked(), Failed: r.attempts.failed(), Identifiers: r.identifiers.list(),
		Start: r.start, Folder: r.folder, Summary: r.summary, SummaryIsNew: r.summaryIsNew, removed: r.removed, failedCommands: r.attempts.failedCommands,
	}
}

// observer keeps the tracker's callbacks out of the Record's own methods.
type observer struct{ *Record }

func (r observer) CallStarted(c *track.Call, e *event.Event) {
	text := e.Call.Command
	if c.Action == event.ActionSubmitPlan {
		text = e.Text
	}
	if text != "" {
		r.open = bounded.Push(r.open, openCall{c.ID, clip(text), r.folder}, maxOpen)
	}
}

func (r observer) CallEnded(c *track.Call, _ []string, e *event.Event) {
	var input, folder, output string
	if i := slices.IndexFunc(r.open, func(o openCall) bool { return o.id == c.ID }); i >= 0 {
		input, folder = r.open[i].text, r.open[i].folder
		r.open = slices.Delete(r.open, i, i+1)
	}
	result := e.Result
	if result == nil { // the result came before its call, and only its outcome was kept
		result = &event.Result{}
	} else {
		output = e.Text
	}
	r.words.noteResult(c, result, input)
	if c.Action == event.ActionSubmitPlan || c.Action == event.ActionQuestion {
		return
	}
	r.attempts.note(run{c, input, folder, output, result.Refuser, result.Words != nil && result.Words.Reason != ""})
	if c.Succeeded() && input != "" {
		r.identifiers.noteCommand(c, input, output)
		for _, change := range shell.BranchChanges(input) {
			r.identifiers.noteBranch(change)
			if name := path.Base(change.Name); change.Removed && change.Worktree {
				r.attempts.forgetFolder(name)
				r.removed = bounded.Push(r.removed, strings.Clone(name), maxOpen)
			}
		}
	}
}

// clip copies a text, or both ends of a huge one, since a request often ends in its order.
func clip(text string) string {
	const end = 24 << 10
	if len(text) <= 2*end {
		return strings.Clone(text)
	}
	// The cuts fall between words, so that neither leaves part of a secret unmasked.
	head, tail := text[:end], text[len(text)-end:]
	if i := strings.LastIndexAny(head, " \n"); i >= 0 {
		head = head[:i]
	}
	return strings.ToValidUTF8(head+"\n…\n"+tail[strings.IndexAny(tail, " \n")+1:], "")
}
