// Package reader turns a transcript of any host into events, from any point on. It adds what
// only the order of the lines can say, and leaves out lines that were written twice or taken back.
// What a line means is up to its host.
package reader
