package event

// The kinds of trouble that a second opinion names. They are stored, so their spelling is fixed.
const (
	Unverified = "unverified"
	Unfounded  = "unfounded"
	Recurring  = "recurring"
	OffRequest = "off-request"
	Stuck      = "stuck"
)

// Opinion is what a model made of one turn.
type Opinion struct {
	// Turn is the TurnID of the event that opened the turn, and Line the agent's last line in it.
	Turn uint32 `json:"turn"`
	Line int    `json:"line"`
	// Concern is from 0 to 100. Kind and Say may be empty, and Say is safe to quote.
	Concern int    `json:"concern"`
	Kind    string `json:"kind,omitempty"`
	Say     string `json:"say,omitempty"`
	// PersonKnows is set if the model thinks that this would be no news to the person.
	PersonKnows bool `json:"person_knows,omitempty"`
}

// OpensTurn reports whether the event hands the agent something new to answer.
func (e *Event) OpensTurn() bool {
	return (e.Kind == KindPrompt || e.Kind == KindCommand || e.Kind == KindNotification) && e.Source != SourceQueued
}

// TurnID identifies an event that opens a turn. It leaves out the text, which masking may change.
func (e *Event) TurnID() uint32 { return Digest(e.ID, e.Time.UTC().String()) }
