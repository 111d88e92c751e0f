package config

import (
	"errors"
	"fmt"
	"strings"

	"sessionhealth/internal/plumbing/jsonfile"
)

// SecondOpinion says whether and how a model is asked about each turn.
type SecondOpinion struct {
	Enabled bool
	// OffInProject is set if a project's file turned it off. `insights --deep` then leaves it out.
	OffInProject bool
	// Model is empty for the session's own.
	Model string
	// Threshold is the least concern that is a finding.
	Threshold     int
	WaitSeconds   float64
	DailyUSD      float64
	DailyRequests int
	// Command, if set, is run in place of the host's client.
	Command []string
}

var defaultSecondOpinion = SecondOpinion{Threshold: 60, WaitSeconds: 8, DailyUSD: 5, DailyRequests: 500}

// ownOnly reports whether the file being read is the person's own, and warns if it is not. What
// spends, sends or names a program is never taken from a project.
func (l *loader) ownOnly(source, key string) bool {
	if !l.own {
		l.warn(source, fmt.Sprintf("%q is not taken from a project's file", key), "move it to "+l.shown(l.Dirs.ownFile()))
	}
	return l.own
}

func (l *loader) setSwitch(source, key string, value jsonfile.Node, field *bool) {
	on, err := parseSwitch(value.Text())
	if l.record(source, key, value.Text(), "use true or false", err); err == nil {
		*field = on
	}
}

// setOwnSwitch is setSwitch for something that any file may turn off, and only the person's own on.
func (l *loader) setOwnSwitch(source, key string, value jsonfile.Node, field *bool) {
	if on, _ := parseSwitch(value.Text()); !on || l.ownOnly(source, key) {
		l.setSwitch(source, key, value, field)
	}
}

func (l *loader) setSecondOpinion(file, source string, value jsonfile.Node) {
	if !value.IsObject() { // "second_opinion": true can mean one thing only
		l.setOpinionKey(source, "enabled", value)
		return
	}
	keys := []string{"enabled", "model", "threshold", "wait_seconds", "daily_usd", "daily_requests", "command"}
	for _, m := range value.Members() {
		if _, known := match(m.Key, keys); !known && !isComment(m.Key) {
			l.doubtOpinion(m.Key)
		}
	}
	l.eachMember(file, value, keys, l.setOpinionKey)
}

// doubtOpinion is for a mistake in settings that may have been meant to keep a digest from the
// provider, as a project's switch or the person's own command. Nothing is sent until it is mended.
func (l *loader) doubtOpinion(key string) {
	switch o := &l.SecondOpinion; {
	case !l.own:
		o.Enabled, o.OffInProject = false, true
	case strings.HasPrefix(spelling(key), "c") && o.Command == nil:
		o.Command = []string{""}
	}
}

func (l *loader) setOpinionKey(source, key string, value jsonfile.Node) {
	o, name := &l.SecondOpinion, "second_opinion."+key
	if key == "enabled" {
		l.setOwnSwitch(source, name, value, &o.Enabled)
		if on, _ := parseSwitch(value.Text()); !on && !l.own {
			o.Enabled, o.OffInProject = false, true
		}
		return
	}
	if !l.ownOnly(source, name) {
		return
	}
	switch key {
	case "model":
		o.Model, l.origins[name] = strings.TrimSpace(value.Text()), source
	case "threshold":
		l.setBounded(source, name, strings.TrimSuffix(value.Text(), "%"), number{whole: &o.Threshold, low: 1, high: 100}, "use a concern such as 60")
	case "wait_seconds":
		l.setBounded(source, name, strings.TrimSuffix(value.Text(), "s"), number{fraction: &o.WaitSeconds, high: 120}, "use a number of seconds such as 8")
	case "daily_requests":
		l.setBounded(source, name, value.Text(), number{whole: &o.DailyRequests, high: 1e6}, "use a number of requests such as 500")
	case "daily_usd":
		l.setDollars(source, name, value, &o.DailyUSD)
	case "command":
		o.Command = []string{""} // if it cannot be read, the client must not be asked in its place
		l.setCommand(source, name, value, &o.Command)
	}
}

func (l *loader) setBounded(source, key, text string, n number, fix string) {
	n.standard = 1 // not a number that can be "auto"
	l.record(source, key, text, fix, n.set(text))
}

func (l *loader) setDollars(source, key string, value jsonfile.Node, field *float64) {
	text := strings.Trim(value.Text(), "$ ")
	// A comma may set off thousands or cents. Only a whole number has three digits after it.
	usd, err := parseWhole(text)
	if err != nil {
		usd, err = parseDecimal(text)
	}
	if err == nil && (usd < 0 || usd > 1e6) {
		err = errors.New("not from 0 to 1000000")
	}
	if l.record(source, key, value.Text(), "use an amount of dollars such as 5 or 2.50", err); err == nil {
		*field = usd
	}
}

// setCommand takes a list only: a string would need a shell to split it.
func (l *loader) setCommand(source, key string, value jsonfile.Node, field *[]string) {
	var words []string
	for _, element := range value.Elements() {
		word := element.Text()
		if rest, found := strings.CutPrefix(word, "~/"); found {
			word = l.Dirs.Home + "/" + rest
		}
		words = append(words, word)
	}
	var err error
	if !value.IsArray() || len(words) > 0 && words[0] == "" {
		err = errors.New("not a list that starts with a program")
	}
	if l.record(source, key, value.Text(), `write ["program", "argument"]`, err); err == nil {
		*field = words
	}
}

// ownValues lists the settings of this file for Values. A command's arguments may hold a token, so
// only its program is shown.
func (s *Settings) ownValues(add func(key, value string)) {
	program := func(command []string) string { return strings.Join(command[:min(len(command), 1)], "") }
	o := &s.SecondOpinion
	add("budget_usd", fmt.Sprint(s.BudgetUSD))
	add("send_back", fmt.Sprint(s.SendBack))
	add("notify", fmt.Sprint(s.Notify))
	add("notify_command", program(s.NotifyCommand))
	add("second_opinion.enabled", fmt.Sprint(o.Enabled))
	add("second_opinion.model", o.Model)
	add("second_opinion.threshold", fmt.Sprint(o.Threshold))
	add("second_opinion.wait_seconds", fmt.Sprint(o.WaitSeconds))
	add("second_opinion.daily_usd", fmt.Sprint(o.DailyUSD))
	add("second_opinion.daily_requests", fmt.Sprint(o.DailyRequests))
	add("second_opinion.command", program(o.Command))
}
