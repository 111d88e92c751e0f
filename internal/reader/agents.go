package reader

// OnlyAgent makes a read pass over all but one subagent's lines. It is for a host that writes them
// into the session's own transcript.
func (f *File) OnlyAgent(id string) { f.agent = id }

// Agent returns what OnlyAgent was given.
func (f *File) Agent() string { return f.agent }

// narrow empties a record of another agent's. What it says of the session still holds.
func (f *File) narrow(r *record) {
	if f.agent != "" && r.AgentID != f.agent {
		r.Events, r.ID, r.Role = nil, "", 0
	}
}
