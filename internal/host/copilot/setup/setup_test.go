package setup

import (
	"os"
	"path/filepath"
	"testing"

	"sessionhealth/config"
)

func TestHomeTakesTheVariableAsPeopleTypeIt(t *testing.T) {
	for value, want := range map[string]string{"": "/me/.copilot", "~/work/copilot": "/me/work/copilot", "/opt/copilot/": "/opt/copilot"} {
		if got := Home(config.Dirs{Home: "/me"}, func(string) string { return value }); got != filepath.FromSlash(want) {
			t.Errorf("with %q, the home is %s", value, got)
		}
	}
}

func TestAFileWithoutOurHookSilencesNoOtherCopy(t *testing.T) {
	for text, wantPluginServes := range map[string]bool{"": true, `{"version": 1}`: true, `{"command": "session-health hook"}`: false} {
		home := t.TempDir()
		folder := filepath.Join(home, ".copilot", "hooks")
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name+".json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		env := map[string]string{"COPILOT_PROJECT_DIR": t.TempDir(), "COPILOT_HOOK_DIR": t.TempDir()}
		if got := Serves(config.Dirs{Home: home}, func(key string) string { return env[key] }); got != wantPluginServes {
			t.Errorf("beside %q, the plugin's hook serves: %v", text, got)
		}
	}
}
