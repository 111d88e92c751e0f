package files

import (
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/jsonfile"
)

// The hosts lay their hooks out alike: hooks → event → groups → hooks → handler. A file that states
// its version has its handlers in place of the groups.
type hookGroup struct {
	Hooks []Handler `json:"hooks"`
}

// Handler is the command that a hook runs.
type Handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	// PowerShell replaces Command on Windows, and Matcher names the tools that the hook is for.
	PowerShell string `json:"powershell,omitempty"`
	Matcher    string `json:"matcher,omitempty"`
	// Timeout is in seconds. It is only a backstop for the hook's own limit.
	Timeout int  `json:"timeout"`
	Async   bool `json:"async,omitempty"`
	// ContextLimit is how many tokens of the hook's output the host passes to the model.
	ContextLimit int `json:"additionalContextLimit,omitempty"`
}

// A Hook is an event with the handler to register for it.
type Hook struct {
	Event   string
	Handler Handler
	// Ungrouped is set for a file that states its version.
	Ungrouped bool
}

// handlerProgram returns the program of a handler that is ours.
func (m *Machine) handlerProgram(handler jsonfile.Node) (string, bool) {
	words := []string{handler.Get("command").Text()}
	for _, arg := range handler.Get("args").Elements() {
		words = append(words, arg.Text())
	}
	return m.OurProgram(strings.Join(words, " "), "hook")
}

// OurHandlers returns our handlers for an event, from the whole of a file that registers hooks.
func (m *Machine) OurHandlers(file jsonfile.Node, event string) []jsonfile.Node {
	return slices.DeleteFunc(handlersOf(file, event), m.isForeign)
}

func isUngrouped(file jsonfile.Node) bool { return file.Get("version").Exists() }

func handlersOf(file jsonfile.Node, event string) (handlers []jsonfile.Node) {
	for _, group := range file.Get("hooks", event).Elements() {
		if isUngrouped(file) {
			handlers = append(handlers, group)
		}
		handlers = append(handlers, group.Get("hooks").Elements()...)
	}
	return handlers
}

func (m *Machine) isForeign(handler jsonfile.Node) bool {
	_, ours := m.handlerProgram(handler)
	return !ours
}

// SetHooks makes our hooks in a file exactly those given, and reports whether any is new or changed.
func (j *Job) SetHooks(e *JSONEdit, events []Hook) (changed bool) {
	for _, event := range events {
		event = j.withRoomToWait(e, event)
		groups, ok := e.ensure(true, "hooks", event.Event)
		if !ok {
			return false
		}
		if ours := j.OurHandlers(e.Get(), event.Event); len(ours) != 1 || !holds(ours[0], event.Handler) {
			j.dropHandlers(groups)
			if event.Ungrouped {
				groups.Append(event.Handler)
			} else {
				groups.Append(hookGroup{[]Handler{event.Handler}})
			}
			changed = true
		}
	}
	var emptied []string
	for _, m := range e.doc.Root().Get("hooks").Members() {
		if !slices.ContainsFunc(events, func(event Hook) bool { return event.Event == m.Key }) && j.dropHandlers(m.Node) {
			emptied = append(emptied, m.Key)
		}
	}
	for _, event := range emptied {
		e.prune("hooks", event)
	}
	return changed
}

// dropHandlers removes our handlers from an event's groups, and the groups that held nothing else.
func (j *Job) dropHandlers(groups jsonfile.Node) (dropped bool) {
	groups.DeleteElements(func(group jsonfile.Node) bool {
		if !j.isForeign(group) {
			dropped = true
			return true
		}
		handlers := group.Get("hooks")
		before := len(handlers.Elements())
		handlers.DeleteElements(func(handler jsonfile.Node) bool { return !j.isForeign(handler) })
		after := len(handlers.Elements())
		dropped = dropped || after < before
		return before > 0 && after == 0
	})
	return dropped
}
