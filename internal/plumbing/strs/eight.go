package strs

import "unsafe"

// ones has the lowest bit of each byte set, and highs the highest.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// Eight returns the eight bytes of s from i on as one number, with the first as its lowest byte.
func Eight(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Matches returns 0 if none of eight bytes is c. Otherwise its lowest bit is in the first that is.
func Matches(eight uint64, c byte) uint64 {
	differences := eight ^ ones*uint64(c)
	return (differences - ones) &^ differences & highs
}

// Places returns a bit for each of the first 64 bytes of s that is c.
func Places(s string, c byte) (places uint64) {
	if len(s) < 64 {
		var padded [64]byte
		copy(padded[:], s)
		return Places(unsafe.String(&padded[0], 64), c) & (1<<len(s) - 1)
	}
	s, all := s[:64], ones*uint64(c)
	return zeros(Eight(s, 0)^all) | zeros(Eight(s, 8)^all)<<8 | zeros(Eight(s, 16)^all)<<16 | zeros(Eight(s, 24)^all)<<24 |
		zeros(Eight(s, 32)^all)<<32 | zeros(Eight(s, 40)^all)<<40 | zeros(Eight(s, 48)^all)<<48 | zeros(Eight(s, 56)^all)<<56
}

// zeros returns a bit for each of eight bytes that is 0.
func zeros(eight uint64) uint64 {
	const gather = 0x0002040810204081 // moves the highest bit of each byte into the last byte
	return highs &^ (eight&^highs + (highs - ones) | eight) * gather >> 56
}
