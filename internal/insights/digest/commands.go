package digest

import (
	"strings"

	"sessionhealth/internal/event"
	"sessionhealth/internal/wording"
)

// commandReach is for how many calls the agent is taken to follow the text of a slash command.
const commandReach = 40

// following tracks the slash command or skill whose steps the agent is working through.
type following struct {
	// Invoked was called just now. It becomes Command once its text arrives, which that of a
	// built-in such as /clear never does.
	Invoked, Command string
	Calls            int
}

func (f *following) fold(e *event.Event) {
	switch e.Kind {
	case event.KindCommand:
		*f = following{Invoked: strings.Clone(quotable(commandName(e)))}
	case event.KindCall:
		if f.Invoked, f.Calls = "", f.Calls+1; e.Call.Traits&event.TraitSkill != 0 {
			f.Invoked = strings.Clone(quotable(e.Call.Label))
		} else if f.Calls > commandReach {
			f.Command = ""
		}
	case event.KindInjected:
		if e.Source == event.SourceSkill && f.Invoked != "" {
			*f = following{Command: f.Invoked}
		}
	case event.KindPrompt:
		if f.Invoked = ""; f.Command != "" && !wording.IsGoAhead(e.Text) {
			f.Command = ""
		}
	}
}

func commandName(e *event.Event) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(e.Text, "/"), " ")
	return name
}
