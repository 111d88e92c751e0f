package untrusted_test

import (
	"testing"

	"sessionhealth/internal/untrusted"
)

func TestASecretOfTheCommandIsMaskedInItsOutput(t *testing.T) {
	const output = "hunter2 is wrong; try swordfish9, not hunter2"
	for command, want := range map[string]string{
		"login --password hunter2":                               "*** is wrong; try swordfish9, not ***",
		`DB_PASSWORD="swordfish9" curl -u admin:hunter2 -s host`: "*** is wrong; try ***, not ***",
		"echo hunter2":   output,
		"ls *** hunter2": output,
	} {
		if got := untrusted.MaskSecrets(output, untrusted.SecretsIn(command)); got != want {
			t.Errorf("after %q: %q", command, got)
		}
	}
}
