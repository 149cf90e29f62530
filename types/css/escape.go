package css

import (
	"fmt"
	"strings"
	"unicode"
)

// Escape returns s as it stands between the double quotes of a selector's string.
// Braces are escaped too, since they would read as a definition's placeholder.
func Escape(s string) string {
	var escaped strings.Builder
	for _, r := range s {
		if strings.ContainsRune(`"'\{}`, r) || unicode.IsControl(r) {
			fmt.Fprintf(&escaped, `\%06x `, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
