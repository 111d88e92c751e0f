// Package detect holds every rule: the fold from events to a bounded State, the patterns,
// context pressure, quality, the brief, the compaction verdict, the audit and the choice of
// alert. It never touches files, the clock or the environment.
package detect
