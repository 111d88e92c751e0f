package digest

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/bounded"
	"sessionhealth/internal/plumbing/packed"
	"sessionhealth/internal/untrusted"
	"sessionhealth/internal/wording"
)

const (
	// maxNotes bounds the notes of each kind but Trouble, which is counted in the totals.
	maxNotes = 300
	maxOpen  = 64
	maxNames = 300
	maxFiles = 40
)

// Builder builds a Digest from a transcript's events.
type Builder struct {
	d        Digest
	at       position
	settings *config.Settings
	watched  detect.Session
	bill     cost.Bill
	// NoTrouble spares a transcript the detectors. It is set before the first event, and again after Resume.
	NoTrouble bool
	// lastWords is the agent's latest message, and closingWords the one that ended the turn before.
	// They are read only once it matters what they claim.
	lastWords, closingWords string
}

// position is what a Builder needs, beside the digest, to go on from where it stopped.
type position struct {
	Counts [kinds]int
	// Prompt identifies the text that started the turn, TurnID the turn and FirstCall its first call.
	Prompt, TurnID, FirstCall uint64
	Open                      []call
	Failures                  []failure
	Checks                    checks
	Following                 following
	Models                    models
	Secrets                   event.Secrets
	// Asked is set if the agent's latest message ends in a question.
	Asked bool
	// Written identifies the names of the latest files that the session changed.
	Written []uint32
	// Stopped is set from an API error, such as a usage limit, until the next reply.
	Stopped bool
	Reply   reply
	// Episodes holds the keys of the latest trouble, and Unwatched counts the calls since the
	// last look for more.
	Episodes  []uint32
	Unwatched int
}

// call is a tool call that has no result yet.
type call struct {
	ID                   uint64
	Line                 int
	Action               event.Action
	Traits               event.Trait
	Check                event.Check
	Tool, Label, Command string
	// Files identifies the files that it changes, Names their names, and Read the file that it reads.
	Files, Names []uint32
	Read         uint32
	// Below identifies the top subfolder of the session's folder in which a command ran, or is 0.
	Below uint64
}

// NewBuilder starts a digest.
func NewBuilder(settings *config.Settings) *Builder {
	return &Builder{
		d: Digest{Turns: []Turn{{Line: 1}}}, settings: settings, bill: cost.Bill{Prices: settings.Prices},
		watched: detect.Session{State: detect.NewTroubleState(&settings.Thresholds), Settings: settings},
	}
}

// Fold takes in the next event. It clones the texts that it keeps, as each would hold on to a whole block of the file.
func (b *Builder) Fold(e *event.Event) {
	if e.Kind == event.KindRestart {
		fresh := NewBuilder(b.settings)
		fresh.NoTrouble = b.NoTrouble
		*b = *fresh
		return
	}
	e = b.at.Secrets.Fold(e)
	if cost.StartsTurn(e) && e.Source != event.SourceQueued {
		b.startTurn(e)
	}
	b.foldCost(e)
	b.at.Following.fold(e)
	t := b.turn()
	if t.At == 0 && !e.Time.IsZero() {
		t.At = e.Time.Unix()
	}
	switch e.Kind {
	case event.KindPrompt:
		b.foldPrompt(e)
	case event.KindCommand:
		remember(&b.d.Used, commandName(e))
	case event.KindTurnStart:
		if b.at.TurnID = 0; e.ID != "" {
			b.at.TurnID = event.Hash(e.ID)
		}
	case event.KindText:
		b.lastWords, b.at.Checks.Claimed = strings.Clone(e.Text[:min(len(e.Text), wording.ProseLimit)]), false
		b.at.Asked = wantsAnswer(e.Text)
	case event.KindCall:
		b.foldCall(e)
	case event.KindResult:
		b.foldResult(e)
	case event.KindInjected:
		b.foldOwnCommand(e)
	case event.KindFailure:
		b.at.Stopped = true
	case event.KindAttachment:
		b.foldHook(e)
	case event.KindCompaction:
		t.Compactions++
		b.d.Compactions = append(b.d.Compactions, b.d.Rent)
	}
	b.foldLoaded(e)
	if !b.NoTrouble {
		b.watch(e)
	}
}

func (b *Builder) turn() *Turn { return &b.d.Turns[len(b.d.Turns)-1] }

func (b *Builder) startTurn(e *event.Event) {
	b.endTurn()
	// A prompt that got no reply belongs with the next, and so does what was loaded before the first.
	if b.turn().Key != 0 {
		b.d.Turns = append(b.d.Turns, Turn{})
	}
	t := b.turn()
	t.Line, t.At, t.OpensTask = e.Line, 0, e.Kind == event.KindPrompt && wording.OpensTask(e.Text)
	t.Prompt = b.promptOf(e)
	b.at.Prompt, b.at.FirstCall = event.Hash(e.Text), 0
}

func (b *Builder) foldPrompt(e *event.Event) {
	if e.Plan {
		return
	}
	b.noteDirections(e.Text, cmp.Or(e.TextLine, e.Line))
	b.foldReport(e)
}

func (b *Builder) noteDirections(text string, line int) {
	for _, said := range wording.Directions(text) {
		words := strings.Clone(untrusted.Line(said.Text, wording.DirectionLimit))
		b.note(Note{Kind: Said, Line: line, Text: words, Quote: words, InPassing: said.InPassing, Cost: b.at.Reply.Cost})
	}
}

func (b *Builder) foldCall(e *event.Event) {
	c := e.Call
	b.lastWords, b.at.Checks.Claimed, b.at.Asked = "", false, false
	b.noteUse(c)
	open := call{ID: event.Hash(e.ID), Line: e.Line, Action: c.Action, Traits: c.Traits, Tool: c.Tool, Label: c.Label, Command: strings.Clone(c.Command)}
	b.at.FirstCall = cmp.Or(b.at.FirstCall, open.ID)
	if b.d.Home == "" {
		b.d.Home = untrusted.Path(c.Dir, 1024)
	}
	if below, found := strings.CutPrefix(c.Dir, b.d.Home); found && strings.HasPrefix(below, "/") {
		open.Below = topFolder(below[1:])
	}
	if c.Check != nil {
		open.Check = *c.Check
	}
	if edits := c.Action == event.ActionEdit || c.Action == event.ActionWrite || c.Traits&event.TraitChange != 0; edits && !c.PlanFile {
		for _, path := range c.Paths {
			open.Files, open.Names = append(open.Files, event.Digest(path)), append(open.Names, nameOf(path))
		}
	} else if len(c.Paths) > 0 {
		open.Read = event.Digest(c.Paths[0])
	}
	if len(b.at.Open) == maxOpen {
		b.at.Open = slices.Delete(b.at.Open, 0, 1)
	}
	b.at.Open = append(b.at.Open, open)
}

func (b *Builder) foldResult(e *event.Event) {
	if words := e.Result.Words; words != nil {
		b.noteDirections(words.Reason, e.Line)
	}
	id := event.Hash(e.ID)
	i := slices.IndexFunc(b.at.Open, func(c call) bool { return c.ID == id })
	if i < 0 {
		return
	}
	c := b.at.Open[i]
	b.at.Open = slices.Delete(b.at.Open, i, i+1)
	if e.Result.Outcome == event.OutcomeBlocked {
		return
	}
	b.noteSize(&c, e)
	if c.Command != "" && e.Result.Outcome != event.OutcomeRunning {
		b.foldCommand(&c, e)
		b.foldCheck(&c, e)
	}
	if !e.Result.Outcome.Failed() {
		b.noteWork(&c)
	}
}

func (b *Builder) noteWork(c *call) {
	t := b.turn()
	for _, file := range c.Files {
		if len(t.Edited) < maxFiles && !slices.Contains(t.Edited, file) {
			t.Edited = append(t.Edited, file)
		}
	}
	for _, name := range c.Names {
		if !slices.Contains(b.at.Written, name) {
			b.at.Written = bounded.Push(b.at.Written, name, maxNames)
		}
	}
	if len(c.Files) > 0 {
		t.Committed = false
		b.forgetFailures()
		b.noteEdit(c)
	}
	t.Committed = t.Committed || c.Traits&event.TraitCommit != 0
}

// note adds a note to the current turn, and reports whether there was room for it.
func (b *Builder) note(n Note) bool {
	if b.at.Counts[n.Kind] >= maxNotes && n.Kind != Trouble {
		return false
	}
	b.at.Counts[n.Kind]++
	n.Turn, n.Stretch = len(b.d.Turns)-1, len(b.d.Compactions)
	n.Key, n.Text = strings.Clone(n.Key), strings.Clone(n.Text)
	b.d.Notes = append(b.d.Notes, n)
	return true
}

// remember adds a name to a bounded set.
func remember(names *[]string, name string) {
	const longest = 100
	if name == "" || len(name) > longest || len(*names) >= maxNames || slices.Contains(*names, name) {
		return
	}
	if name = untrusted.Identifier(name, longest); !slices.Contains(*names, name) {
		*names = append(*names, strings.Clone(name))
	}
}

// suspended is a Builder without its digest. Notes is how many of the digest's notes are settled.
type suspended struct {
	At      position
	Meter   cost.Meter
	Watched []byte
	Notes   int
}

// Finish returns the digest of the events so far, and what Resume needs to take in more. The
// Builder must not be used afterwards.
func (b *Builder) Finish() (d Digest, rest []byte, err error) {
	b.readClosingWords()
	b.at.Checks.Claimed = b.at.Checks.Claimed || claims(b.lastWords)
	for i := range b.at.Open {
		b.at.Open[i].Command = untrusted.Text(untrusted.Cut(b.at.Open[i].Command, maxCommand))
	}
	s := suspended{At: b.at, Meter: b.bill.Meter, Notes: len(b.d.Notes)}
	if s.Watched, err = b.watched.State.Encode(); err != nil {
		return d, nil, err
	}
	rest, err = packed.Marshal(&s)
	// What holds at the end may not once the turn goes on, so Resume drops these notes again.
	b.noteTrouble()
	return b.d, rest, err
}

// Resume returns a Builder that goes on from what Finish returned, or nil if that cannot be read.
func Resume(settings *config.Settings, d Digest, rest []byte) *Builder {
	b := NewBuilder(settings)
	var s suspended
	if packed.Unmarshal(rest, &s) != nil || b.watched.State.Decode(s.Watched) != nil || s.Notes > len(d.Notes) || len(d.Turns) == 0 {
		return nil
	}
	b.d, b.at, b.bill.Meter = d, s.At, s.Meter
	b.d.Notes = d.Notes[:s.Notes]
	return b
}
