// Package bounded keeps lists from growing with the session.
package bounded

// Push appends to a list that keeps only its last n entries.
func Push[T any](list []T, v T, n int) []T { return Last(append(list, v), n) }

// Last returns the last n entries of a list, or all if it has fewer.
func Last[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

// DropLast removes a list's last entry if it has more than keep, and reports whether it did.
func DropLast[T any](list *[]T, keep int) bool {
	if len(*list) <= keep {
		return false
	}
	*list = (*list)[:len(*list)-1]
	return true
}
