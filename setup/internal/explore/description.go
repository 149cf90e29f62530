package explore

import (
	"context"
	"net/url"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
)

// UsualDescription returns where the site at u may keep an API description that
// no page points at. Every request waits its turn, so no other path is guessed.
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
	return e.openAPI(ctx, UsualDescription(pages[0].URL()))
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
