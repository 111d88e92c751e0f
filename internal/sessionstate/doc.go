// Package sessionstate says whether a session needs its person: it joins how the transcript ends
// with what a running client says. It judges nothing about the work itself.
package sessionstate
