package form

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/bidi"

	"github.com/itda-go/itda/types/page"
)

// hasDirection reports whether a control of this kind honours dirname.
func hasDirection(kind string) bool {
	switch kind {
	case "textarea", "text", "search", "tel", "url", "email", "password", "hidden":
		return true
	}
	return false
}

// direction returns which way the text of the control n runs: "ltr" or "rtl".
func direction(n *html.Node, value string) string {
	for ; n != nil; n = n.Parent {
		switch dir := strings.ToLower(page.Attr(n, "dir")); dir {
		case "ltr", "rtl":
			return dir
		case "auto":
			return directionOfText(value)
		}
	}
	return "ltr"
}

func directionOfText(s string) string {
	for _, r := range s {
		properties, _ := bidi.LookupRune(r)
		switch properties.Class() {
		case bidi.L:
			return "ltr"
		case bidi.R, bidi.AL:
			return "rtl"
		}
	}
	return "ltr"
}
