package recording

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/spec"
)

// addPages drafts the pages seen, apart for each origin and each way that they were signed in to.
func (r *drafter) addPages() {
	type group struct {
		origin, auth string
	}
	var order []group
	seen := map[group][]*extract.Answer{}
	for _, c := range r.pages {
		if r.chosen && !under(c.url, r.base) || r.isChangeByGET(c) {
			continue
		}
		g := group{address.Origin(c.url), r.authOf(c)}
		if seen[g] == nil {
			order = append(order, g)
		}
		answer := r.withoutSession(c)
		seen[g] = append(seen[g], answer)
		for _, endpoint := range webpage.Summarize(answer).GraphQL {
			r.noteEndpoint(endpoint)
		}
	}
	// A page seen both ways is drafted signed in, which shows more.
	slices.SortStableFunc(order, func(a, b group) int { return min(len(b.auth), 1) - min(len(a.auth), 1) })
	for _, g := range order {
		opts := r.options
		opts.BaseURL = ""
		d, err := webpage.DraftShapes(seen[g], opts)
		if err != nil {
			r.LeaveOut("the pages of "+g.origin, err.Error())
			continue
		}
		r.trim(d)
		first := len(r.Spec.Operations)
		r.Merge(d)
		for i := first; i < len(r.Spec.Operations); i++ {
			if op := &r.Spec.Operations[i]; g.auth != "" {
				op.Auth = g.auth
			}
		}
	}
}

// trim takes out of a draft of pages what would be noise beside the calls.
func (r *drafter) trim(d *draft.Draft) {
	isUseful := func(op spec.Operation) bool { return op.Effect == types.Read && !webpage.ChecksTitleOnly(&op) }
	if slices.ContainsFunc(r.Spec.Operations, isUseful) || slices.ContainsFunc(d.Spec.Operations, isUseful) {
		webpage.DropTitleChecks(d)
	}
	d.Header = nil
	d.Spec.Operations = r.settleForms(d.Spec.Operations)
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		return strings.Contains(op.Path, blanked) || strings.Contains(op.Path, textID)
	})
}

// withoutSession returns c's page as if the session were not in its address and links.
func (r *drafter) withoutSession(c *call) *extract.Answer {
	u, body := *c.url, c.Response.Body.Data
	if r.queryKey != "" {
		u.RawQuery = encodePairs(slices.DeleteFunc(slices.Clone(c.query), func(p har.Param) bool { return p.Name == r.queryKey }))
		pair := url.QueryEscape(r.queryKey) + "=" + url.QueryEscape(hidden)
		for _, spelled := range []string{pair + "&amp;", "&amp;" + pair, "?" + pair} {
			body = bytes.ReplaceAll(body, []byte(spelled), nil)
		}
	}
	return extract.New(&u, http.Header{"Content-Type": {c.Response.Body.Type}, "Link": c.Response.Header["Link"]}, body)
}
