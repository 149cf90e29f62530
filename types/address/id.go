package address

import (
	"strings"

	"github.com/itda-go/itda/types/text"
)

// minHexID is the length from which hexadecimal digits are an id and not a word.
const minHexID = 8

// IsID reports whether a part of an address is a number, a hash or a UUID.
func IsID(part string) bool {
	if text.IsDigits(part) {
		return true
	}
	isHex := strings.Trim(strings.ToLower(part), "0123456789abcdef-") == ""
	return isHex && len(part) >= minHexID && strings.ContainsAny(part, "0123456789")
}

// HasDate reports whether a path holds a year and a month, as an article's may.
func HasDate(path string) bool {
	segments := strings.Split(path, "/")
	for i := 1; i < len(segments); i++ {
		year, month := segments[i-1], segments[i]
		isYear := len(year) == 4 && text.IsDigits(year) && (year[:2] == "19" || year[:2] == "20")
		if isYear && len(month) <= 2 && text.IsDigits(month) {
			return true
		}
	}
	return false
}
