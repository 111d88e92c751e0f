// Package render writes results as text for a terminal and as an HTML page. It computes no
// figure of its own. What it is given from a transcript has already been made one clean line.
package render
