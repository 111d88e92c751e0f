package install

import (
	"slices"
	"strings"

	"sessionhealth/internal/jsonfile"
)

// Both hosts lay their hooks out alike: hooks → event → groups → hooks → handler.
type hookGroup struct {
	Hooks []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	// Timeout is in seconds. It is only a backstop for the hook's own limit.
	Timeout int  `json:"timeout"`
	Async   bool `json:"async,omitempty"`
}

// A hookEvent is an event with the handler to register for it.
type hookEvent struct {
	name    string
	handler hookHandler
}

// handlerProgram returns the program of a handler that is ours.
func (i *Installer) handlerProgram(handler jsonfile.Node) (string, bool) {
	words := []string{handler.Get("command").Text()}
	for _, arg := range handler.Get("args").Elements() {
		words = append(words, arg.Text())
	}
	return i.ourProgram(strings.Join(words, " "), "hook")
}

func handlersOf(groups jsonfile.Node) (handlers []jsonfile.Node) {
	for _, group := range groups.Elements() {
		handlers = append(handlers, group.Get("hooks").Elements()...)
	}
	return handlers
}

func (i *Installer) isForeign(handler jsonfile.Node) bool {
	_, ours := i.handlerProgram(handler)
	return !ours
}

// setHooks makes our hooks in a file exactly those given.
func (j *job) setHooks(e *jsonEdit, events []hookEvent) {
	for _, event := range events {
		groups, ok := e.ensure(true, "hooks", event.name)
		if !ok {
			return
		}
		if ours := slices.DeleteFunc(handlersOf(groups), j.isForeign); len(ours) != 1 || !holds(ours[0], event.handler) {
			j.dropHandlers(groups)
			groups.Append(hookGroup{[]hookHandler{event.handler}})
		}
	}
	var emptied []string
	for _, m := range e.doc.Root().Get("hooks").Members() {
		if !slices.ContainsFunc(events, func(event hookEvent) bool { return event.name == m.Key }) && j.dropHandlers(m.Node) {
			emptied = append(emptied, m.Key)
		}
	}
	for _, event := range emptied {
		e.prune("hooks", event)
	}
}

// dropHandlers removes our handlers from an event's groups, and the groups that held nothing else.
func (j *job) dropHandlers(groups jsonfile.Node) (dropped bool) {
	groups.DeleteElements(func(group jsonfile.Node) bool {
		handlers := group.Get("hooks")
		before := len(handlers.Elements())
		handlers.DeleteElements(func(handler jsonfile.Node) bool { return !j.isForeign(handler) })
		after := len(handlers.Elements())
		dropped = dropped || after < before
		return before > 0 && after == 0
	})
	return dropped
}
