package webpage

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/words"
)

// Ways returns all that a person could click to get to a form: the page's links,
// the buttons whose scripts open an address, and those of forms that ask nothing.
func (p *Page) Ways() []page.Evidence {
	if p.ways != nil || p.source.page == nil {
		return p.ways
	}
	p.ways = slices.Concat(p.Links(), p.source.page.Buttons())
	for _, f := range p.Forms() {
		p.ways = append(p.ways, waysThrough(f)...)
	}
	for i, way := range p.ways {
		if words.Of(way.Label).Is(showsEditor) {
			p.ways[i].URL = withoutTokens(way.URL)
		}
	}
	return p.ways
}

// showsEditor holds the labels that never save. "Update" and "Change" may.
var showsEditor = words.NewList(`edit modify bearbeiten editar`)

// waysThrough returns the buttons of f that only lead to a page. A site that posts
// a record's id to its Edit form mostly takes that in the address too.
func waysThrough(f *form.Form) []page.Evidence {
	if slices.ContainsFunc(f.Fields, func(field *form.Field) bool { return !field.Hidden }) {
		return nil
	}
	var ways []page.Evidence
	for _, b := range f.Buttons[:min(len(f.Buttons), maxButtons)] {
		sent, err := f.Submit(b)
		if err != nil || b.Kind != form.Save {
			continue
		}
		if sent.Method != http.MethodGet && (!words.Of(b.Label).Is(showsEditor) || f.MethodOverride() != "") {
			continue
		}
		ways = append(ways, page.ButtonTo(asGET(sent), b.Node))
	}
	return ways
}

// withoutTokens returns u less its guards against forgery. Some sites put one in
// every link, and showing a form needs none.
func withoutTokens(u *url.URL) *url.URL {
	bare := *u
	pairs := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return redact.IsFormToken(key) || strings.HasSuffix(strings.ToLower(key), "token")
	})
	bare.RawQuery = strings.Join(pairs, "&")
	return &bare
}
