package detect

import "sessionhealth/detect/internal/evidence"

// Verification says what has been checked since what was changed. It is that part of Status
// alone, which is much quicker.
func (s *State) Verification() evidence.Verification { return s.saved.Evidence.Verification() }
