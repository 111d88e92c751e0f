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
	// Fresh names the command from when it is called until its first reply. Picked is set likewise
	// if the person chose a model.
	Fresh  string
	Picked bool
}

func (f *following) fold(e *event.Event) {
	switch e.Kind {
	case event.KindCommand:
		name := strings.Clone(quotable(commandName(e)))
		*f = following{Invoked: name, Fresh: name, Picked: f.Picked || name == "model"}
	case event.KindCall:
		if f.Invoked, f.Calls = "", f.Calls+1; e.Call.Traits&event.TraitSkill != 0 {
			f.Invoked = strings.Clone(quotable(e.Call.Label))
		} else if f.Calls > commandReach {
			f.Command = ""
		}
	case event.KindInjected:
		if e.Source == event.SourceSkill && f.Invoked != "" {
			*f = following{Command: f.Invoked, Fresh: f.Invoked, Picked: f.Picked}
		}
	case event.KindPrompt:
		if f.Invoked, f.Fresh = "", ""; f.Command != "" && !wording.IsGoAhead(e.Text) {
			f.Command = ""
		}
	}
}

// models remembers a change of model that a command made, as the change back is its doing too.
type models struct{ Command, Before string }

// foldModel takes in the model of a new reply, and returns the command that changed it, if one did.
func (b *Builder) foldModel(model string) (command string) {
	f, m := &b.at.Following, &b.at.Models
	fresh, picked := f.Fresh, f.Picked
	if f.Fresh, f.Picked = "", false; model == "" || model == b.d.Model {
		return ""
	}
	switch {
	case picked || b.d.Model == "":
		*m = models{}
	case model == m.Before:
		command, *m = m.Command, models{}
	default:
		command, *m = fresh, models{fresh, b.d.Model}
	}
	b.d.Model = strings.Clone(model)
	return command
}

func commandName(e *event.Event) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(e.Text, "/"), " ")
	return name
}
