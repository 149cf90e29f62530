package explore

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
)

// UsualDescription returns where the site at u may keep an API description that
// no page points at. Every request waits its turn, so no other path is guessed
// without a sign of an API.
func UsualDescription(u *url.URL) *url.URL {
	return u.ResolveReference(&url.URL{Path: "/openapi.json"})
}

// Description returns the API description that pages point at, or else the one
// at the usual address, or nil. One that a page declares is returned even if it
// is no OpenAPI document, so that the draft can say what is wrong with it.
func (e *Explorer) Description(ctx context.Context, pages []*extract.Answer) *extract.Answer {
	if pointers := webpage.Descriptions(pages); len(pointers) > 0 {
		best := pointers[0]
		found := e.pointedAt(ctx, best)
		isOnlyHint := best.Kind == webpage.DescribedBy || best.Kind == webpage.Viewer
		if found != nil || !isOnlyHint {
			return found
		}
	}
	usual := e.openAPI(ctx, UsualDescription(pages[0].URL()))
	if usual == nil || openapi.SaysWhere(usual.Body()) {
		return usual
	}
	// An API that is mounted below /api may leave that out of a copy at the root.
	return cmp.Or(e.openAPI(ctx, usual.URL().ResolveReference(&url.URL{Path: "/api/openapi.json"})), usual)
}

// DescriptionBeside returns the description that the site at home keeps where the
// calls of its application go, or nil.
func (e *Explorer) DescriptionBeside(ctx context.Context, home *url.URL, calls []har.Entry) *extract.Answer {
	root := apiRoot(home, calls)
	if root == nil {
		return nil
	}
	for _, name := range []string{"openapi.json", "swagger.json", "schema/", "_openapi", "/api/openapi.json", "/docs/openapi.json", "/v3/api-docs"} {
		u := root.ResolveReference(&url.URL{Path: name})
		if isRepeated := name[0] == '/' && u.Path == root.Path+"openapi.json"; isRepeated {
			continue
		}
		if found := e.openAPI(ctx, u); found != nil {
			return found
		}
	}
	return nil
}

// apiRoot returns the start, such as /api/v1/, that most calls to home's origin have, or nil.
func apiRoot(home *url.URL, calls []har.Entry) *url.URL {
	counts, best := map[string]int{}, ""
	for _, call := range calls {
		u, err := address.Parse(call.Request.URL)
		if err != nil || !address.SameOrigin(u, home) {
			continue
		}
		segments, root := strings.Split(u.Path, "/"), ""
		for i := 1; i < len(segments)-1; i++ {
			if route.IsPrefix(segments[i], segments[i-1]) {
				root = strings.Join(segments[:i+1], "/") + "/"
			}
		}
		if counts[root]++; root != "" && (best == "" || counts[root] > counts[best]) {
			best = root
		}
	}
	if best == "" {
		return nil
	}
	return home.ResolveReference(&url.URL{Path: best})
}

func (e *Explorer) pointedAt(ctx context.Context, pointer webpage.Pointer) *extract.Answer {
	found := e.document(ctx, pointer.URL)
	switch {
	case found == nil:
		return nil
	case pointer.Kind == webpage.Catalog:
		for _, entry := range webpage.CatalogEntries(found) {
			if description := e.openAPI(ctx, entry); description != nil {
				return description
			}
		}
		return nil
	case found.IsHTML() && webpage.ViewedDocument(found) != nil:
		return e.document(ctx, webpage.ViewedDocument(found))
	case pointer.Kind == webpage.ServiceDesc, pointer.Kind == webpage.DescriptionFile, openapi.Is(found.Body()):
		return found
	}
	return nil
}

func (e *Explorer) openAPI(ctx context.Context, u *url.URL) *extract.Answer {
	found := e.document(ctx, u)
	if found == nil || !openapi.Is(found.Body()) {
		return nil
	}
	return found
}

// document returns what is at u, or nil if it cannot be had.
func (e *Explorer) document(ctx context.Context, u *url.URL) *extract.Answer {
	resp, err := e.Open(ctx, Lead{URL: u, Kind: Document})
	if err != nil {
		return nil
	}
	return extract.New(resp.URL, resp.Header, resp.Body)
}
