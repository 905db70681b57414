// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import "strings"

// Closest returns the first of the candidates nearest to word, or "" if all
// are too far for a slip of the keyboard. Case does not count.
func Closest(word string, candidates []string) string {
	word = strings.ToLower(word)
	best, limit := "", min(len(word)/3, 3)+1
	for _, candidate := range candidates {
		if gap := len(word) - len(candidate); gap >= limit || -gap >= limit {
			continue
		}
		if d := distance(word, strings.ToLower(candidate)); d < limit {
			best, limit = candidate, d
		}
	}
	return best
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b string) int {
	beforeLast, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := last[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(last[j]+1, row[j-1]+1, replace)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], beforeLast[j-2]+1)
			}
		}
		beforeLast, last, row = last, row, beforeLast
	}
	return last[len(b)]
}
