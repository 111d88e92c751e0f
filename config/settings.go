package config

import "fmt"

// AlertMode says who hears alerts.
type AlertMode string

// The alert modes.
const (
	AlertsCalm   AlertMode = "calm"
	AlertsAll    AlertMode = "all"
	AlertsPerson AlertMode = "person"
	AlertsOff    AlertMode = "off"
)

// Settings are all the settings in force for one project.
type Settings struct {
	Thresholds
	Alerts AlertMode
	Gate   bool
	// BudgetUSD is what one session may cost with its subagents, or 0 for no budget.
	BudgetUSD float64
	// These spend, send or run a program, so only the person's own file turns them on.
	SecondOpinion    SecondOpinion
	SendBack, Notify bool
	NotifyCommand    []string
	// Disabled maps each pattern that is off to the source that turned it off.
	Disabled map[string]string
	// Prices are the person's own, by model.
	Prices map[string]Price
	// LogPath and CheckpointDir are real paths inside the project. Each is empty if not
	// even its default is safe to write to.
	LogPath, CheckpointDir string
	Host                   Host
	Dirs                   Dirs
	Warnings               []Warning

	origins map[string]string
	options []optionValue
}

// Thresholds are the numbers that the rules use.
type Thresholds struct {
	// AdvertisedTokens is the window, or 0 to detect it.
	AdvertisedTokens                    int
	EffectiveFrac, WarnFrac, StrongFrac float64

	PatternWindow         int
	RepeatedCount         int
	RepeatedWindow        int
	StaleReadCalls        int
	EditMismatchCount     int
	RecoverySpiralCount   int
	InstructionFadeCount  int
	LargeResultBytes      int
	RetryChurnCount       int
	SameErrorCount        int
	ComplaintCount        int
	ConfidenceFloor       float64
	CheckpointEveryTokens int
	LogMaxBytes           int

	CompactFloor int
	// WallTokens is the limit that should_compact measures against, or 0 for the window.
	WallTokens    int
	MinHeadroom   int
	GateThreshold int
}

// Host holds the hosts' own settings that move the window or the compaction.
type Host struct {
	// Model is the model asked for, which may end in [1m].
	Model     string
	Disable1M bool
	// NoAutoCompact is set if the host refuses prompts where it would otherwise compact.
	NoAutoCompact bool
	// AutoCompactWindow holds for every model, and ModelWindows for one each.
	AutoCompactWindow int
	ModelWindows      map[string]int
	CompactPercent    int
	// MaxContext is the window of a model that the host does not know.
	MaxContext int
	// TokenLimit is the size at which Codex compacts. The other fields are Claude Code's.
	TokenLimit int
}

// Dirs are the folders that are read and written.
type Dirs struct {
	// Project is the main checkout if Folder, where the session or the command started, is in a
	// git repository. Otherwise the two are the same.
	Project, Folder string
	Home            string
	// Claude and Codex are the hosts' own folders.
	Claude, Codex string
	// State is ours, and Notes holds the notes of should_compact.
	State, Notes string
}

// Warning is a setting that could not be used.
type Warning struct {
	// Source is a file with its line, or a variable.
	Source string
	Cause  string
	Mend   string
}

func (w Warning) String() string { return fmt.Sprintf("%s: %s; %s", w.Source, w.Cause, w.Mend) }

// Value is one setting as it is in force.
type Value struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Origin string `json:"origin"`
}

// Defaults returns the settings that hold when nothing is set, with no folders.
func Defaults() Settings {
	s := Settings{Alerts: AlertsCalm, SecondOpinion: defaultSecondOpinion, Disabled: map[string]string{}, origins: map[string]string{}}
	for _, n := range s.numbers() {
		n.assign(n.standard)
	}
	return s
}

// Values lists the settings in force.
func (s *Settings) Values() (values []Value) {
	add := func(key, value string) {
		origin, set := s.origins[key]
		if !set {
			origin = "default"
		}
		values = append(values, Value{key, value, origin})
	}
	for _, n := range s.numbers() {
		add(n.key, n.text())
	}
	add("alerts", string(s.Alerts))
	add("gate", fmt.Sprint(s.Gate))
	add("log_path", s.shown(s.LogPath))
	add("checkpoint_dir", s.shown(s.CheckpointDir))
	s.ownValues(add)
	return values
}
