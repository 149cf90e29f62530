package route

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// maxLogged keeps a site from filling the log with long addresses.
const maxLogged = 200

// WithoutValues returns the path and the query's keys of a page that itda opens,
// as the audit log and the person are told them: /tasks/{id}?page. link may be nil.
func WithoutValues(u *url.URL, link *page.Evidence) string {
	segments := strings.Split(cmp.Or(u.EscapedPath(), "/"), "/")
	if link != nil {
		maskNames(segments, link)
	}
	masked := Mask(strings.Join(segments, "/"), Sampled) + "?" + strings.Join(QueryKeys(u.RawQuery), "&")
	return text.Line(strings.TrimSuffix(masked, "?"), maxLogged)
}

// maskNames masks the segments that a link shows to be its record's name: those
// in which a like link differs, or else those that its label spells.
func maskNames(segments []string, link *page.Evidence) {
	var others []string
	if link.Sibling != nil {
		others = strings.Split(link.Sibling.EscapedPath(), "/")
	}
	label := text.Words(link.Label)
	for i, segment := range segments {
		words := text.Words(segment)
		isSpelled := link.Role == page.Record && len(words) > 0 && slices.Contains(label, words[0])
		if len(others) == len(segments) && others[i] != segment || others == nil && isSpelled {
			segments[i] = "{id}"
		}
	}
}
