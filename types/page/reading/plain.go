package reading

import (
	"cmp"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// readText returns the reading of what a site sent as Markdown or plain text.
func readText(s string) Reading {
	s = text.Visible(strings.ReplaceAll(s, "\r\n", "\n"))
	s = withoutSecrets(strings.TrimSpace(withoutComments(s)))
	r := Reading{Text: s, Menu: []Link{}, Forms: []Form{}}
	if match := firstTitle().FindStringSubmatch(s); match != nil {
		r.Title = strings.Trim(cmp.Or(match[1], match[2]), `"' `)
	}
	return r
}

// firstTitle finds the title in Markdown's front matter, or its first top heading.
var firstTitle = text.Pattern(`(?m)\A---\n(?:.+\n)*?title: (.+)$|^# (.+)$`)

// withoutComments drops the HTML comments outside code, which a rendered page would not show.
func withoutComments(markdown string) string {
	var kept strings.Builder
	backticks := 0 // an odd number of them has opened code
	for {
		before, rest, found := strings.Cut(markdown, "<!--")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		backticks += strings.Count(before, "`")
		if backticks%2 == 1 {
			kept.WriteString("<!--")
			markdown = rest
		} else {
			_, markdown, _ = strings.Cut(rest, "-->")
		}
	}
}
