package detect

import "sessionhealth/internal/untrusted"

// Secrets returns those that the session has shown so far, for masking text that is to be kept or sent.
func (s *State) Secrets() *untrusted.Known { return &s.saved.Secrets.Known }
