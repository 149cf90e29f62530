package recording

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/pagetoken"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// bearerNames are what pages call the token that their scripts send as Authorization.
var bearerNames = []string{"token", "apitoken", "accesstoken", "authtoken", "bearertoken", "jwt"}

// fetchPageToken has the preflight take a's token from the page that hands it to
// its scripts, and reports whether one does. Such a token is new with each visit,
// so no person could store it.
func (a *action) fetchPageToken() bool {
	t := a.last.token()
	if t == nil || t.IsBasic() || strings.HasPrefix(t.Value, hiddenInStorage) {
		return false
	}
	for _, c := range a.earlier() {
		if c.page == nil {
			continue
		}
		for _, meta := range c.page.metas {
			if name := attr(meta, "name"); isCalled(t, name) {
				placeholder := a.step(c, "token", "css:meta[name="+cssString(name)+"]@content")
				a.op.Headers = append(a.op.Headers, spec.Pair{Name: t.Header, Value: t.Prefix + placeholder})
				return true
			}
		}
	}
	return false
}

// isCalled reports whether a page's value of this name is likely to be t.
func isCalled(t *pagetoken.Token, name string) bool {
	if t.Header == "Authorization" {
		return slices.Contains(bearerNames, text.Fold(name))
	}
	return isEchoOf(t.Header, name)
}

// isEchoOf reports whether header is named after a cookie or a page's value, as
// X-CSRF-Token-7F3 is after CSRF-Token-7F3.
func isEchoOf(header, name string) bool {
	bare := func(s string) string { return text.Fold(strings.TrimPrefix(strings.ToLower(s), "x-")) }
	return bare(header) == bare(name)
}
