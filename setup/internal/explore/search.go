package explore

import (
	"context"
	"net/url"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/address"
)

// TrySearch asks a site's search for something that it has and for something that
// it lacks. search may be nil.
func (e *Explorer) TrySearch(ctx context.Context, search *webpage.Search) webpage.SearchSample {
	if search == nil {
		return webpage.SearchSample{}
	}
	sample := webpage.SearchSample{Key: search.Key, Empty: e.results(ctx, search.Empty)}
	if search.Found != nil && sample.Empty != nil {
		sample.Found = e.results(ctx, search.Found)
	}
	return sample
}

// results returns the page at u, or nil if there is none or it is elsewhere: some
// searches go straight to their only hit.
func (e *Explorer) results(ctx context.Context, u *url.URL) *extract.Answer {
	resp, err := e.Open(ctx, Lead{URL: u})
	if err != nil || address.Bare(resp.URL) != address.Bare(u) {
		return nil
	}
	return extract.New(resp.URL, resp.Header, resp.Body)
}
