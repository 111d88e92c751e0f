package limits

import (
	"testing"

	"sessionhealth/config"
	"sessionhealth/internal/event"
)

func TestTheWindowOfAModelAsEachProviderNamesIt(t *testing.T) {
	for id, want := range map[string]int{
		"claude-3-5-sonnet-20241022":                 standardWindow,
		"claude-sonnet-4-20250514":                   standardWindow, // the date is no minor version
		"claude-sonnet-4-6[1m]":                      LargeWindow,
		"claude-opus-4-7":                            LargeWindow,
		"claude-opus-4-10":                           LargeWindow,
		"claude-opus-5":                              LargeWindow,
		"claude-haiku-4-5@20251001":                  standardWindow,
		"us.anthropic.claude-opus-4-1-20250805-v1:0": standardWindow,
		"anthropic/claude-opus-4.7":                  LargeWindow,
		"qwen3-coder-480b":                           0,
	} {
		if got := Of(event.Model{ID: id}, &config.Host{}).Window; got != want {
			t.Errorf("%s has a window of %d, want %d", id, got, want)
		}
	}
}

func TestAModelsOwnCompactionWindowWins(t *testing.T) {
	settings := &config.Host{AutoCompactWindow: 300_000, ModelWindows: map[string]int{"claude-opus-4-7": 150_000, "claude-opus-5": 0}}
	for id, want := range map[string]int{"eu.anthropic.claude-opus-4-7-v1:0": 150_000, "claude-opus-5": 0, "claude-sonnet-5": 300_000} {
		if got := Of(event.Model{ID: id}, settings).CompactWindow; got != want {
			t.Errorf("%s is compacted by %d, want %d", id, got, want)
		}
	}
}

func TestClientVersionsAreComparedAsNumbers(t *testing.T) {
	for client, want := range map[string]bool{"": false, "2.1.99": false, "2.1.328": false, "2.1.1000": true, "3.0.0": true} {
		if got := ChoosesItsWindow(client); got != want {
			t.Errorf("ChoosesItsWindow(%q) is %v", client, got)
		}
	}
}
