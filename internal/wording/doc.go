// Package wording holds the rules about language, as pure functions of text: what is prose and
// what is pasted, and what a sentence decides, orders, claims or complains of. It keeps no state
// and knows no host. Its word lists are English, but for a few phrases, and they are frozen: they
// hold what any speaker would say, and do not grow to catch one more session.
package wording
