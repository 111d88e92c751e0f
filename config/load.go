package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sessionhealth/internal/plumbing/repo"
	"sessionhealth/internal/untrusted"
)

const (
	maxFileSize = 1 << 20
	maxWarnings = 20
)

// A loader applies the sources from the lowest to the highest.
type loader struct {
	*Settings
	// patterns names the rules, and listed those that enabled_patterns governs.
	patterns, listed []string
	// enabled is nil unless a file has enabled_patterns.
	enabled, disabled []string
	// own is set while the person's own file is read.
	own bool
}

// Load is LoadFor for rules that are known by name alone. enabled_patterns governs the first six.
func Load(project string, getenv func(string) string, patterns []string) Settings {
	const listed = 6
	var rules []Rule
	for i, name := range patterns {
		rules = append(rules, Rule{Name: name, Listed: i < listed})
	}
	return LoadFor(project, getenv, rules)
}

// LoadFor returns the settings of a project, for these rules.
func LoadFor(project string, getenv func(string) string, rules []Rule) Settings {
	s := Defaults()
	s.Dirs = findDirs(project, getenv)
	folders := s.Dirs.settingsFolders()
	s.Dirs.Project = folders[0]
	l := loader{Settings: &s}
	for _, r := range rules {
		l.addRule(r)
	}
	// A variable that points the host's folder at a project's does not make that file the person's.
	isProjects := func(folder string) bool {
		own, _ := filepath.Abs(s.Dirs.Claude)
		return own == filepath.Join(folder, ".claude") && folder != filepath.Clean(s.Dirs.Home)
	}
	l.own = !slices.ContainsFunc(folders, isProjects)
	l.readFile(s.Dirs.ownFile(), l.readMain)
	l.own = false
	for _, folder := range folders {
		dir := filepath.Join(folder, ".claude")
		if dir != s.Dirs.Claude {
			l.readFile(filepath.Join(dir, mainFile), l.readMain)
		}
		l.readFile(filepath.Join(dir, "session-health-watch.json"), l.readWatch)
		l.readFile(filepath.Join(dir, "catalyst.json"), l.readCatalyst)
	}
	l.applyLists()
	l.readEnvironment(getenv)
	l.defaultPaths()
	l.checkRelations()
	s.Host = readHost(s.Dirs, folders, getenv)
	return s
}

func (d Dirs) ownFile() string { return filepath.Join(d.Claude, mainFile) }

// settingsFolders lists the folders whose settings apply, from the project's down to the one that
// the session or the command started in.
func (d Dirs) settingsFolders() []string {
	if place := repo.Resolve(cmp.Or(d.Folder, d.Project), d.Home); place.Folder != place.Main {
		return place.Downwards()
	}
	return []string{d.Project}
}

// nearestWith returns the last of the folders that has a file, or else the first.
func nearestWith(folders []string, file ...string) string {
	for _, folder := range slices.Backward(folders[1:]) {
		if _, err := os.Stat(filepath.Join(folder, filepath.Join(file...))); err == nil {
			return folder
		}
	}
	return folders[0]
}

func findDirs(project string, getenv func(string) string) Dirs {
	d := Dirs{Project: project, Home: cmp.Or(getenv("HOME"), getenv("USERPROFILE"))}
	if filepath.Separator == '\\' { // Git Bash sets a HOME that the hosts do not use
		d.Home = cmp.Or(getenv("USERPROFILE"), d.Home)
	}
	if absolute, err := filepath.Abs(project); err == nil {
		d.Project = absolute
	}
	d.Folder = d.Project
	under := func(variable, parent, name string) string {
		dir := getenv(variable)
		if rest, ok := strings.CutPrefix(dir, "~/"); ok {
			return filepath.Join(d.Home, rest)
		}
		return filepath.Clean(cmp.Or(dir, filepath.Join(parent, name)))
	}
	d.Claude = under("CLAUDE_CONFIG_DIR", d.Home, ".claude")
	d.Codex = under("CODEX_HOME", d.Home, ".codex")
	d.State = under("SESSION_HEALTH_HOME", d.Claude, "session-health")
	d.Notes = under("SHOULD_COMPACT_HOME", d.Claude, "should-compact")
	return d
}

func (l *loader) warn(source, cause, fix string) {
	if len(l.Warnings) < maxWarnings {
		l.Warnings = append(l.Warnings, Warning{untrusted.Path(source, 200), untrusted.Line(cause, 200), fix})
	}
}

// record notes the origin of a value that was taken, or warns of one that was not.
func (l *loader) record(source, key, text, fix string, err error) {
	if err != nil {
		l.warn(source, fmt.Sprintf("%q is %q, %v", key, untrusted.Line(text, 60), err), fix)
		return
	}
	l.origins[key] = source
}

func (l *loader) setNumber(source, key, text string) {
	numbers := l.numbers()
	n := numbers[slices.IndexFunc(numbers, func(n number) bool { return n.key == key })]
	l.record(source, key, text, n.fix(), n.set(text))
}

func (l *loader) setAlerts(source, text string) {
	mode := AlertMode(strings.ToLower(strings.TrimSpace(text)))
	err := errors.New("not an alert mode")
	if slices.Contains([]AlertMode{AlertsCalm, AlertsAll, AlertsPerson, AlertsOff}, mode) {
		l.Alerts, err = mode, nil
	}
	l.record(source, "alerts", text, "use calm, all, person or off", err)
}

func (l *loader) applyLists() {
	for _, name := range l.listed {
		if l.enabled != nil && !slices.Contains(l.enabled, name) {
			l.Disabled[name] = l.origins["enabled_patterns"]
		}
	}
	for _, name := range l.disabled {
		l.Disabled[name] = l.origins["disabled_patterns"]
	}
}

func (l *loader) readEnvironment(getenv func(string) string) {
	read := func(variable string, set func(text string)) {
		if text := getenv(variable); strings.TrimSpace(text) != "" {
			set(text)
		}
	}
	number := func(variable, key string) {
		read(variable, func(text string) { l.setNumber(variable, key, text) })
	}
	turnOff := func(variable string, patterns ...string) {
		read(variable, func(text string) {
			on, err := parseSwitch(text)
			l.record(variable, variable, text, "use 0 or 1", err)
			for _, name := range patterns {
				if err == nil && !on {
					l.Disabled[name] = variable
				}
			}
		})
	}
	for _, key := range catalystKeys() {
		number("CATALYST_SH_"+strings.ToUpper(key), key)
	}
	number("SHOULD_COMPACT_WINDOW_TOKENS", "compact_window_tokens")
	number("SHOULD_COMPACT_MIN_HEADROOM", "compact_min_headroom")
	number("SHOULD_COMPACT_THRESHOLD", "compact_threshold")
	read("SESSION_HEALTH_ALERTS", func(text string) { l.setAlerts("SESSION_HEALTH_ALERTS", text) })
	turnOff("TOKEN_OPTIMIZER_QUALITY_NUDGES", "quality-drop")
	turnOff("TOKEN_OPTIMIZER_LOOP_DETECTION", "retry-churn", "message-loop")
}

// checkRelations catches values that are each in range but cannot work together.
func (l *loader) checkRelations() {
	standard := Defaults()
	if l.WarnFrac > l.StrongFrac {
		l.warn(cmp.Or(l.origins["warn_frac"], l.origins["strong_frac"]),
			fmt.Sprintf(`"warn_frac" (%v) is above "strong_frac" (%v)`, l.WarnFrac, l.StrongFrac), "make warn_frac the lower of the two")
		l.WarnFrac, l.StrongFrac = standard.WarnFrac, standard.StrongFrac
		delete(l.origins, "warn_frac")
		delete(l.origins, "strong_frac")
	}
	if l.RepeatedCount > l.RepeatedWindow {
		l.warn(cmp.Or(l.origins["repeated_tool_call_count"], l.origins["repeated_tool_call_window_turns"]),
			fmt.Sprintf("%d repeated calls cannot fit in a window of %d", l.RepeatedCount, l.RepeatedWindow),
			"raise repeated_tool_call_window_turns")
		l.RepeatedWindow = l.RepeatedCount
	}
}
