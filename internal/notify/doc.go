// Package notify reaches a person who is away from the terminal: by a desktop notice, or through a
// command of their own. It chooses nothing about what is worth a notice.
package notify
