// Package opinion makes the request for a second opinion on a turn, checks the answer, and keeps
// every question to a model within the day's caps. A request is a pure function of the transcript
// up to a line. Who hears an answer is up to the alert policy in package detect.
package opinion
