// Package excerpt picks the turn around one line out of a session's events, masked and short enough
// for a person to read. It reads no file and judges nothing.
package excerpt
