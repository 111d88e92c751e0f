package detect

import "sessionhealth/detect/internal/evidence"

// Verification says what has been checked since what was changed.
type Verification = evidence.Verification

// Verification returns that part of Status alone, which is much quicker.
func (s *State) Verification() Verification { return s.saved.Evidence.Verification() }
