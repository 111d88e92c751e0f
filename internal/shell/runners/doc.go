// Package runners knows the test runners, compilers and linters of the widely used languages: what
// they are called, what they print, and how a test is written and skipped. It runs nothing.
package runners
