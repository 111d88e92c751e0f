package insights

import (
	"fmt"
	"time"

	"sessionhealth/internal/host"
	"sessionhealth/internal/insights/digest"
)

const (
	// LeastSessions is how many separate sessions a suggestion needs.
	LeastSessions = 3
	// longestQuote is in characters.
	longestQuote = 200
	maxEvidence  = 10
)

// Session is one transcript.
type Session struct {
	ID, Path, Project string
	// Host says where that session's client keeps its settings.
	Host host.Advisor
	*digest.Digest
	// Parent is set for a subagent, which counts only for its cost and for what it used. It is the
	// ID of its session.
	Parent string
}

// Scope says what is being looked at.
type Scope struct {
	Since, Until time.Time
	// EveryProject is set if the sessions may be of several projects.
	EveryProject bool
	// ReadFile returns the text that a file of a project, or of a host's own folder, has now, or nothing.
	// The project is empty if only one is looked at.
	ReadFile func(project, file string) string
	// Instructions names, as ReadFile takes them, the files that match some patterns of a host.Advisor,
	// and those that they take in.
	Instructions func(project string, patterns []string) []string
	// IsGone reports whether a file that a session named, from its folder, is known to be there no longer.
	IsGone func(folder, file string) bool
	// Habits are those that a model has found in the sessions.
	Habits []Habit
}

// Before returns the start of the period before, which is as long.
func (s Scope) Before() time.Time {
	return time.Unix(2*s.Since.Unix()-s.Until.Unix(), 0)
}

// Result is what a history shows.
type Result struct {
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until"`
	Totals Totals    `json:"totals"`
	// Previous is for the period before, which is as long.
	Previous    Totals       `json:"previous"`
	Suggestions []Suggestion `json:"suggestions"`
	// WorstSessions are those with the most trouble.
	WorstSessions []Troubled `json:"worst_sessions"`
	// Note says why there is no suggestion.
	Note string `json:"note"`
	// Timeline has a step for every StepDays days, from the first session of the period on.
	StepDays int    `json:"step_days"`
	Timeline []Step `json:"timeline"`
}

// Suggestion is one change, with the reason for it.
type Suggestion struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
	// Sessions counts a session and its forks as one.
	Sessions int `json:"sessions"`
	// USD estimates what the change would have saved in the period. It is nil if no price is known.
	USD *float64 `json:"usd"`
	// Minutes estimates how much of the person's time it would have saved.
	Minutes float64 `json:"minutes"`
	// Evidence has one place in each of the latest sessions, after the one that is quoted.
	Evidence []Evidence `json:"evidence"`
	// Change is the text to paste or run, and Apply says where.
	Change string `json:"change"`
	Apply  string `json:"apply"`
	// Project is set if several were looked at, and the suggestion is for one of them.
	Project string `json:"project,omitempty"`
	// WrittenIn names the instructions file that has a habit's rule already.
	WrittenIn string `json:"written_in,omitempty"`

	cost int64
	// places are all that speak for it.
	places map[place]bool
	// everywhere is set if it is for several projects, and best if it is the best that some project has.
	everywhere, best bool
}

// Evidence is a line of a transcript.
type Evidence struct {
	SessionID string `json:"session_id"`
	Line      int    `json:"line"`
	// Quote is the command or the person's words there, or else the prompt of that turn.
	Quote string `json:"quote"`
}

func (s *Session) isSubagent() bool { return s.Parent != "" }

var rules = []func(*history) []Suggestion{
	missingPrograms, misusedPrograms, unquotedGlobs, strayShells, failedCommands,
	repeatedDirections, repeatedRequests, skippedChecks,
	unusedServers, unusedSkills, largeInstructions,
	coldCaches, commandModels, carriedContexts, largeOutputs, noisyHooks,
}

// Find sums the sessions up and makes the suggestions.
func Find(sessions []Session, scope Scope) Result {
	h := newHistory(sessions, scope)
	r := Result{
		Since: scope.Since, Until: scope.Until, Suggestions: h.choose(), WorstSessions: h.worstSessions(),
		Totals: h.totals(scope.Since, scope.Until), Previous: h.totals(scope.Before(), scope.Since),
	}
	r.StepDays, r.Timeline = h.timeline()
	switch n := r.Totals.Sessions; {
	case n < LeastSessions:
		r.Note = fmt.Sprintf("There is too little history: a suggestion needs evidence from %d sessions, and this period has %d.", LeastSessions, n)
	case len(r.Suggestions) == 0:
		r.Note = fmt.Sprintf("Nothing worth a change happened in %d or more of these sessions.", LeastSessions)
	}
	return r
}
