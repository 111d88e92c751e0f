package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/plumbing/textfile"
)

const mainFile = "session-health.json"

func catalystKeys() []string {
	return []string{"advertised_tokens", "effective_frac", "warn_frac", "strong_frac", "pattern_window"}
}

func (l *loader) numberKeys() (keys []string) {
	for _, n := range l.numbers() {
		keys = append(keys, n.key)
	}
	return keys
}

func (l *loader) readFile(path string, read func(file string, root jsonfile.Node)) {
	doc, err := jsonfile.Load(path, maxFileSize, jsonfile.Lenient)
	if bad := (*jsonfile.Error)(nil); errors.As(err, &bad) {
		source := l.shown(path)
		if bad.Line > 0 {
			source += fmt.Sprintf(":%d", bad.Line)
		}
		l.warn(source, bad.Cause, "fix the file or delete it; none of its settings are in force")
		if text, _, _ := textfile.Read(path, maxFileSize); strings.Contains(spelling(string(text)), spelling("second_opinion")) {
			l.doubtOpinion("")
		}
		return
	}
	read(l.shown(path), doc.Root())
}

func (l *loader) readMain(file string, root jsonfile.Node) {
	if l.own && root.Get("command").Exists() {
		l.doubtOpinion("command")
	}
	l.readObject(file, root, []string{"enabled_patterns", "disabled_patterns", "thresholds", "log_path", "alerts", "gate", "checkpoint_dir", "prices",
		"budget_usd", "second_opinion", "send_back", "notify", "notify_command"})
}

func (l *loader) readWatch(file string, root jsonfile.Node) {
	l.readObject(file, root, []string{"repeated_tool_call_count", "repeated_tool_call_window_turns", "stale_read_max_turns", "log_path"})
}

// The other sections of catalyst.json belong to other tools.
func (l *loader) readCatalyst(file string, root jsonfile.Node) {
	for _, m := range root.Members() {
		if spelling(m.Key) == spelling("session_health") && !m.IsNull() {
			l.readObject(file, m.Node, catalystKeys())
		}
	}
}

func (l *loader) readObject(file string, object jsonfile.Node, keys []string) {
	l.eachMember(file, object, keys, func(source, key string, value jsonfile.Node) { l.set(file, source, key, value) })
}

func (l *loader) eachMember(file string, object jsonfile.Node, keys []string, set func(source, key string, value jsonfile.Node)) {
	if !object.IsObject() {
		l.warn(fmt.Sprintf("%s:%d", file, object.Line()), fmt.Sprintf("%s is not an object", object.Text()), `write {"key": value}`)
	}
	var seen []string
	for _, m := range object.Members() {
		if m.IsNull() || isComment(m.Key) || len(l.Warnings) == maxWarnings {
			continue
		}
		source := fmt.Sprintf("%s:%d", file, m.Line())
		key, known := match(m.Key, keys)
		if !known {
			l.warn(source, fmt.Sprintf("unknown key %q", m.Key), l.keyMend(m.Key, keys))
			continue
		}
		if slices.Contains(seen, key) {
			l.warn(source, fmt.Sprintf("%q is set twice, and this one counts", key), "delete one of the two")
		}
		seen = append(seen, key)
		set(source, key, m.Node)
	}
}

func (l *loader) set(file, source, key string, value jsonfile.Node) {
	switch key {
	case "thresholds":
		l.readObject(file, value, append(l.numberKeys(), "log_path"))
	case "enabled_patterns":
		l.setList(source, key, value, &l.enabled)
	case "disabled_patterns":
		l.setList(source, key, value, &l.disabled)
	case "log_path", "checkpoint_dir":
		l.setPath(source, key, value.Text())
	case "prices":
		l.setPrices(file, source, value)
	case "alerts":
		l.setAlerts(source, value.Text())
	case "gate":
		l.setSwitch(source, key, value, &l.Gate)
	case "budget_usd":
		l.setDollars(source, key, value, &l.BudgetUSD)
	case "second_opinion":
		l.setSecondOpinion(file, source, value)
	case "send_back":
		l.setOwnSwitch(source, key, value, &l.SendBack)
	case "notify":
		if l.ownOnly(source, key) {
			l.setSwitch(source, key, value, &l.Notify)
		}
	case "notify_command":
		if l.ownOnly(source, key) {
			l.setCommand(source, key, value, &l.NotifyCommand)
		}
	default:
		l.setNumber(source, key, value.Text())
	}
}

// setList takes a list of pattern names, or names with commas between them in one string.
func (l *loader) setList(source, key string, value jsonfile.Node, list *[]string) {
	var given []string
	for _, element := range value.Elements() {
		given = append(given, element.Text())
	}
	if !value.IsArray() {
		given = strings.FieldsFunc(value.Text(), func(r rune) bool { return r == ',' || r == ' ' })
	}
	names := []string{}
	for _, text := range given {
		if name, known := match(text, l.patterns); known {
			names = append(names, name)
		} else {
			l.warn(source, fmt.Sprintf("%q names %q, which is no pattern", key, text), suggest(text, l.patterns, "`session-health patterns` lists them"))
		}
	}
	if len(names) > 0 || len(given) == 0 {
		*list, l.origins[key] = names, source
	}
}

func (l *loader) keyMend(key string, keys []string) string {
	if name, isNumber := match(key, l.numberKeys()); isNumber {
		return fmt.Sprintf(`put %q under "thresholds" in .claude/%s`, name, mainFile)
	}
	return suggest(key, keys, "delete it, or see docs/settings.md for the keys")
}

// match finds a name whatever its case and its separators.
func match(text string, names []string) (string, bool) {
	want := spelling(text)
	for _, name := range names {
		if spelling(name) == want {
			return name, true
		}
	}
	return "", false
}

func spelling(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// suggest offers the name that differs from text only in one short stretch.
func suggest(text string, names []string, otherwise string) string {
	a := spelling(text)
	for _, name := range names {
		b := spelling(name)
		head, tail, shorter := 0, 0, min(len(a), len(b))
		for head < shorter && a[head] == b[head] {
			head++
		}
		for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
			tail++
		}
		if max(len(a), len(b))-head-tail <= 2 {
			return fmt.Sprintf("did you mean %q?", name)
		}
	}
	return otherwise
}
