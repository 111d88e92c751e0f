package host

// An OutputSaver is a host that keeps large outputs in files of their own.
type OutputSaver interface {
	// SavedOutputs returns the folder that has those of a transcript.
	SavedOutputs(transcript string) string
}
