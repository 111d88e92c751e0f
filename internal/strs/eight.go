package strs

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
	size, i := min(len(s), 64), 0
	for ; i+8 <= size; i += 8 {
		differences := Eight(s, i) ^ ones*uint64(c)
		same := ^(differences&^highs + (highs - ones) | differences) & highs
		const gather = 0x0002040810204081 // moves the highest bit of each byte into the last byte
		places |= same * gather >> 56 << i
	}
	for ; i < size; i++ {
		if s[i] == c {
			places |= 1 << i
		}
	}
	return places
}
