package extract

import (
	"net/url"
	"strings"

	"github.com/itda-go/itda/types/page"
)

// A Link is one entry of a Link header (RFC 8288).
type Link struct {
	URL *url.URL
	Rel []string // in lower case
}

// Links returns the http and https links in the answer's Link headers.
func (a *Answer) Links() []Link {
	var links []Link
	for _, rest := range a.header.Values("Link") {
		for {
			var target string
			var ok bool
			_, rest, _ = strings.Cut(rest, "<")
			if target, rest, ok = strings.Cut(rest, ">"); !ok {
				break
			}
			link := Link{URL: page.Resolve(a.url, target)}
			if link.Rel, rest = relations(rest); link.URL != nil {
				links = append(links, link)
			}
		}
	}
	return links
}

// relations reads one link's parameters, of which the first rel counts.
func relations(s string) (rel []string, rest string) {
	start, quoted := 0, false
	for i := 0; i <= len(s); i++ {
		switch {
		case i == len(s) || !quoted && (s[i] == ';' || s[i] == ','):
			name, value, _ := strings.Cut(strings.ToLower(s[start:i]), "=")
			if strings.TrimSpace(name) == "rel" && rel == nil {
				rel = strings.Fields(strings.Trim(value, "\" \t"))
			}
			if start = i + 1; i == len(s) || s[i] == ',' {
				return rel, s[i:]
			}
		case s[i] == '"':
			quoted = !quoted
		case s[i] == '\\' && quoted && i+1 < len(s):
			i++
		}
	}
	return rel, ""
}
