// Package problem has the one error type of the product: a cause, with a hint that says what
// to do about it. It imports nothing of the rest.
package problem

import (
	"errors"
	"fmt"
	"strings"
)

// Error is a cause with its hint.
type Error struct {
	Cause error
	Hint  string
}

// New formats a cause, as fmt.Errorf does. WithHint completes it.
func New(format string, args ...any) *Error { return &Error{Cause: fmt.Errorf(format, args...)} }

// WithHint sets the hint, which replaces any that the cause had.
func (e *Error) WithHint(format string, args ...any) error {
	return &Error{e.Cause, fmt.Sprintf(format, args...)}
}

// Error puts the hint on a line of its own, after the cause.
func (e *Error) Error() string {
	cause, _ := Split(e.Cause)
	return cause + hintLine(e.Hint)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Split returns an error's message without its hint, and the hint, which is empty if no error
// in the chain has one.
func Split(err error) (cause, hint string) {
	e, found := errors.AsType[*Error](err)
	if !found {
		return err.Error(), ""
	}
	return strings.Replace(err.Error(), hintLine(e.Hint), "", 1), e.Hint
}

func hintLine(hint string) string {
	if hint == "" {
		return ""
	}
	return "\nhint: " + hint
}

// Inline returns an error's message with the hint after a semicolon, for a list of warnings.
func Inline(err error) string {
	text, hint := Split(err)
	if hint != "" {
		text += "; " + hint
	}
	return text
}
