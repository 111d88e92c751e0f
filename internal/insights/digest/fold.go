package digest

import (
	"cmp"
	"slices"
	"strings"

	"sessionhealth/config"
	"sessionhealth/detect"
	"sessionhealth/internal/cost"
	"sessionhealth/internal/event"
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

// Folder builds a Digest from a transcript's events.
type Folder struct {
	d        Digest
	at       position
	settings *config.Settings
	watched  detect.Session
	bill     cost.Bill
	// lastWords is the agent's latest message, and closingWords the one that ended the turn before.
	// They are read only once it matters what they claim.
	lastWords, closingWords string
}

// position is what a Folder needs, beside the digest, to go on from where it stopped.
type position struct {
	Counts [kinds]int
	// Prompt identifies the text that started the turn, TurnID the turn and FirstCall its first call.
	Prompt, TurnID, FirstCall uint64
	Open                      []call
	Failures                  []failure
	Checks                    checks
	Following                 following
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
	Files                []uint32
	// Below identifies the top subfolder of the session's folder in which a command ran, or is 0.
	Below uint64
}

// NewFolder starts a digest.
func NewFolder(settings *config.Settings) *Folder {
	return &Folder{
		d: Digest{Turns: []Turn{{Line: 1}}}, settings: settings, bill: cost.Bill{Prices: settings.Prices},
		watched: detect.Session{State: detect.NewTroubleState(&settings.Thresholds), Settings: settings},
	}
}

// Fold takes in the next event, and keeps none of its memory.
func (f *Folder) Fold(e *event.Event) {
	if e.Kind == event.KindRestart {
		*f = *NewFolder(f.settings)
		return
	}
	if cost.StartsTurn(e) && e.Source != event.SourceQueued {
		f.startTurn(e)
	}
	f.foldCost(e)
	f.at.Following.fold(e)
	t := f.turn()
	if t.At == 0 && !e.Time.IsZero() {
		t.At = e.Time.Unix()
	}
	switch e.Kind {
	case event.KindPrompt:
		f.foldPrompt(e)
	case event.KindCommand:
		remember(&f.d.Used, commandName(e))
	case event.KindTurnStart:
		if f.at.TurnID = 0; e.ID != "" {
			f.at.TurnID = event.Hash(e.ID)
		}
	case event.KindText:
		f.lastWords, f.at.Checks.Claimed = strings.Clone(e.Text[:min(len(e.Text), wording.ProseLimit)]), false
	case event.KindCall:
		f.foldCall(e)
	case event.KindResult:
		f.foldResult(e)
	case event.KindInjected:
		f.foldOwnCommand(e)
	case event.KindFailure:
		f.at.Stopped = true
	case event.KindAttachment:
		f.foldHook(e)
	case event.KindCompaction:
		t.Compactions++
		f.d.Compactions = append(f.d.Compactions, f.d.Rent)
	}
	f.foldLoaded(e)
	f.watch(e)
}

func (f *Folder) turn() *Turn { return &f.d.Turns[len(f.d.Turns)-1] }

func (f *Folder) startTurn(e *event.Event) {
	f.endTurn()
	// A prompt that got no reply belongs with the next, and so does what was loaded before the first.
	if f.turn().Key != 0 {
		f.d.Turns = append(f.d.Turns, Turn{})
	}
	t := f.turn()
	t.Line, t.At, t.OpensTask = e.Line, 0, e.Kind == event.KindPrompt && wording.OpensTask(e.Text)
	f.at.Prompt, f.at.FirstCall = event.Hash(e.Text), 0
}

func (f *Folder) foldPrompt(e *event.Event) {
	if e.Plan {
		return
	}
	f.noteDirections(e.Text, cmp.Or(e.TextLine, e.Line))
	f.foldReport(e)
}

func (f *Folder) noteDirections(text string, line int) {
	for _, said := range wording.Directions(text) {
		f.note(Note{Kind: Said, Line: line, Text: untrusted.Line(said.Text, wording.DirectionLimit), InPassing: said.InPassing, Cost: f.at.Reply.Cost})
	}
}

func (f *Folder) foldCall(e *event.Event) {
	c := e.Call
	f.lastWords, f.at.Checks.Claimed = "", false
	f.noteUse(c)
	open := call{ID: event.Hash(e.ID), Line: e.Line, Action: c.Action, Traits: c.Traits, Tool: c.Tool, Label: c.Label, Command: strings.Clone(c.Command)}
	f.at.FirstCall = cmp.Or(f.at.FirstCall, open.ID)
	if f.d.Home == "" {
		f.d.Home = untrusted.Path(c.Dir, 1024)
	}
	if below, found := strings.CutPrefix(c.Dir, f.d.Home); found && strings.HasPrefix(below, "/") {
		open.Below = topFolder(below[1:])
	}
	if c.Check != nil {
		open.Check = *c.Check
	}
	if edits := c.Action == event.ActionEdit || c.Action == event.ActionWrite || c.Traits&event.TraitChange != 0; edits && !c.PlanFile {
		for _, path := range c.Paths {
			open.Files = append(open.Files, event.Digest(path))
		}
	}
	if len(f.at.Open) == maxOpen {
		f.at.Open = slices.Delete(f.at.Open, 0, 1)
	}
	f.at.Open = append(f.at.Open, open)
}

func (f *Folder) foldResult(e *event.Event) {
	if words := e.Result.Words; words != nil {
		f.noteDirections(words.Reason, e.Line)
	}
	id := event.Hash(e.ID)
	i := slices.IndexFunc(f.at.Open, func(c call) bool { return c.ID == id })
	if i < 0 {
		return
	}
	c := f.at.Open[i]
	f.at.Open = slices.Delete(f.at.Open, i, i+1)
	if e.Result.Outcome == event.OutcomeBlocked {
		return
	}
	f.noteSize(&c, e)
	if c.Command != "" && e.Result.Outcome != event.OutcomeRunning {
		f.foldCommand(&c, e)
		f.foldCheck(&c, e)
	}
	if !e.Result.Outcome.Failed() {
		f.noteWork(&c)
	}
}

func (f *Folder) noteWork(c *call) {
	t := f.turn()
	for _, file := range c.Files {
		if len(t.Edited) < maxFiles && !slices.Contains(t.Edited, file) {
			t.Edited = append(t.Edited, file)
		}
	}
	if len(c.Files) > 0 {
		t.Committed = false
		f.forgetFailures()
		f.noteEdit(c)
	}
	t.Committed = t.Committed || c.Traits&event.TraitCommit != 0
}

// note adds a note to the current turn, and reports whether there was room for it.
func (f *Folder) note(n Note) bool {
	if f.at.Counts[n.Kind] >= maxNotes && n.Kind != Trouble {
		return false
	}
	f.at.Counts[n.Kind]++
	n.Turn, n.Stretch = len(f.d.Turns)-1, len(f.d.Compactions)
	n.Key, n.Text = strings.Clone(n.Key), strings.Clone(n.Text)
	f.d.Notes = append(f.d.Notes, n)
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

// suspended is a Folder without its digest. Notes is how many of the digest's notes are settled.
type suspended struct {
	At      position
	Meter   cost.Meter
	Watched []byte
	Notes   int
}

// Finish returns the digest of the events so far, and what Resume needs to take in more. The
// Folder must not be used afterwards.
func (f *Folder) Finish() (d Digest, rest []byte, err error) {
	f.readClosingWords()
	f.at.Checks.Claimed = f.at.Checks.Claimed || claims(f.lastWords)
	for i := range f.at.Open {
		f.at.Open[i].Command = untrusted.Text(untrusted.Cut(f.at.Open[i].Command, maxCommand))
	}
	s := suspended{At: f.at, Meter: f.bill.Meter, Notes: len(f.d.Notes)}
	if s.Watched, err = f.watched.State.Encode(); err != nil {
		return d, nil, err
	}
	rest, err = packed.Marshal(&s)
	// What holds at the end may not once the turn goes on, so Resume drops these notes again.
	f.noteTrouble()
	return f.d, rest, err
}

// Resume returns a Folder that goes on from what Finish returned, or nil if that cannot be read.
func Resume(settings *config.Settings, d Digest, rest []byte) *Folder {
	f := NewFolder(settings)
	var s suspended
	if packed.Unmarshal(rest, &s) != nil || f.watched.State.Decode(s.Watched) != nil || s.Notes > len(d.Notes) || len(d.Turns) == 0 {
		return nil
	}
	f.d, f.at, f.bill.Meter = d, s.At, s.Meter
	f.d.Notes = d.Notes[:s.Notes]
	return f
}
