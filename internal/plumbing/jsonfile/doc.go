// Package jsonfile parses settings files and edits them in place. An edit keeps the rest
// of the file byte for byte: its order, indentation, comments, line ends and encoding.
package jsonfile
