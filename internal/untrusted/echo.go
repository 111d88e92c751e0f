package untrusted

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

const (
	// A shorter value would mask ordinary words, and a longer one is masked by its own shape.
	shortest, longest = 5, 200
	most              = 8
)

// Secret identifies a secret without holding it, so that it may be stored.
type Secret struct {
	Size   int
	Digest uint32
}

// SecretsIn returns the secrets that masking would take out of a command.
func SecretsIn(command string) (secrets []Secret) {
	kept := strings.Split(Text(command), mask)
	rest, found := strings.CutPrefix(command, kept[0])
	for i := 1; found && i < len(kept) && len(secrets) < most; i++ {
		var secret string
		switch {
		case kept[i] == "":
			secret, found = rest, false
		case i == len(kept)-1:
			secret = strings.TrimSuffix(rest, kept[i])
		default:
			secret, rest, found = strings.Cut(rest, kept[i])
		}
		if secret = strings.Trim(secret, `"'`); shortest <= len(secret) && len(secret) <= longest {
			secrets = append(secrets, Secret{len(secret), uint32(xxhash.Sum64String(secret))})
		}
	}
	return secrets
}

// MaskSecrets returns a text without the secrets.
func MaskSecrets(text string, secrets []Secret) string {
	for _, s := range secrets {
		var out strings.Builder
		start := 0
		for i := 0; i+s.Size <= len(text); i++ {
			if i >= start && uint32(xxhash.Sum64String(text[i:i+s.Size])) == s.Digest {
				out.WriteString(text[start:i] + mask)
				start = i + s.Size
			}
		}
		text = out.String() + text[start:]
	}
	return text
}
