package setup

import (
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/graphql"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
)

// maxFoundDescription bounds a description that nobody asked for by name.
const maxFoundDescription = 4 << 20

// DraftOptions are a person's choices for a draft: its Name, BaseURL, Include and Lang.
type DraftOptions = draft.Options

// SiteName returns the name that a site at u gets unless the person gives one.
func SiteName(u *url.URL) string { return draft.SiteName(u) }

// DraftOpenAPI drafts from an OpenAPI document in a file or at an address.
func (m *Manager) DraftOpenAPI(ctx context.Context, source string, o draft.Options, p person.Person) (*Candidate, error) {
	d, err := m.draftOpenAPI(ctx, source, o)
	if err != nil {
		return nil, err
	}
	from := install.NewSources(o)
	if u, err := address.Parse(source); err == nil {
		from.Description = install.Shareable(u)
	} else if from.Description, err = filepath.Abs(source); err != nil {
		return nil, err
	}
	return install.FromDraft(d, from, p)
}

func (m *Manager) draftOpenAPI(ctx context.Context, source string, o draft.Options) (*draft.Draft, error) {
	data, err := m.readSource(ctx, source, o.Name, nil, openapi.MaxBytes)
	if err != nil {
		return nil, err
	}
	return openapi.Draft(data, source, o)
}

// DraftPages drafts from pages that open without signing in.
func (m *Manager) DraftPages(ctx context.Context, addresses []string, o draft.Options, p person.Person) (*Candidate, error) {
	var v *visit
	for _, typed := range addresses {
		u, err := address.Typed(typed)
		if err == nil && v == nil {
			v, err = m.newVisit(u, o, p)
		}
		if err == nil {
			v.public = false // the person named this address too
			err = v.open(ctx, u)
		}
		if err != nil {
			return nil, err
		}
	}
	if v == nil {
		return nil, types.Errorf(types.BadRequest, "no page was given").Fix("give the address of a page")
	}
	d, err := v.draftPages(ctx)
	if err != nil {
		return nil, err
	}
	return v.finish(d)
}

// draftPages drafts the pages that were opened, and the record, API description
// and GraphQL endpoints that they lead to.
func (v *visit) draftPages(ctx context.Context) (*draft.Draft, error) {
	summary := webpage.Summarize(v.pages[0])
	if summary.Record != nil && len(v.pages) == 1 { // one record shows what reading a record should return
		if resp, err := v.fetch(ctx, v.request(summary.Record)); err == nil && address.SameOrigin(resp.URL, summary.Record) {
			v.pages = append(v.pages, extract.New(resp.URL, resp.Header, resp.Body))
		}
	}
	d, err := webpage.Draft(v.pages, v.options)
	if err != nil {
		return nil, err
	}
	v.mergeDescription(ctx, d, webpage.Descriptions(v.pages))
	v.introspect(ctx, d, summary.GraphQL)
	v.signActions(d)
	return d, ctx.Err()
}

func (v *visit) finish(d *draft.Draft) (*Candidate, error) {
	for _, note := range v.notes {
		d.Notef("%s", note)
	}
	c, err := install.FromDraft(d, v.sources, v.person)
	if err != nil {
		return nil, err
	}
	c.Pages, c.Secrets, c.PublicOnly = v.pages, v.session, v.public
	return c, nil
}

// mergeDescription adds the reads of the API description that the pages point
// at, or else of /openapi.json. Every request waits its turn, so no other path is tried.
func (v *visit) mergeDescription(ctx context.Context, d *draft.Draft, pointers []webpage.Pointer) {
	get := func(u *url.URL) *extract.Answer {
		if u == nil {
			return nil
		}
		return v.document(ctx, u)
	}
	merge := func(a *extract.Answer, whateverItIs bool) bool {
		if a == nil || !whateverItIs && !openapi.Is(a.Body()) {
			return false
		}
		if len(a.Body()) > maxFoundDescription {
			d.LeaveOut("the API description at "+address.Bare(a.URL()),
				"it is larger than 4 MiB; to read it, "+remedy.Run("draft openapi").Blank("address").String())
		} else if openapi.MergeReads(d, a.Body(), install.Shareable(a.URL()), v.options) {
			v.sources.Description = install.Shareable(a.URL())
		}
		return true
	}
	if len(pointers) > 0 {
		best := pointers[0]
		switch a := get(best.URL); {
		case a == nil:
		case best.Kind == webpage.Catalog:
			if slices.ContainsFunc(webpage.CatalogEntries(a), func(u *url.URL) bool { return merge(get(u), false) }) {
				return
			}
		case a.IsHTML() && webpage.ViewedDocument(a) != nil:
			merge(get(webpage.ViewedDocument(a)), true)
			return
		case merge(a, best.Kind == webpage.ServiceDesc || best.Kind == webpage.DescriptionFile):
			return
		}
		if best.Kind != webpage.DescribedBy && best.Kind != webpage.Viewer {
			return
		}
	}
	merge(get(v.pages[0].URL().ResolveReference(&url.URL{Path: "/openapi.json"})), false)
}

// introspect asks GraphQL endpoints what they offer. One that does not say is no failure.
func (v *visit) introspect(ctx context.Context, d *draft.Draft, endpoints []*url.URL) {
	for _, u := range endpoints[:min(len(endpoints), 2)] {
		if slices.Contains(v.sources.GraphQL, address.Bare(u)) {
			continue
		}
		req := v.request(u)
		req.Method, req.Direct = http.MethodPost, true
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Accept", "application/json")
		req.Body = jsontree.Encode(jsontree.Object{{Key: "query", Value: jsontree.String(graphql.Introspection)}})
		if resp, err := v.fetch(ctx, req); err == nil && graphql.Add(d, u, resp.Body) {
			v.sources.GraphQL = append(v.sources.GraphQL, address.Bare(u))
		}
	}
}
