package explore

import (
	"context"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/address"
)

// TrySearch asks a site's search for something that it has and for something that
// it lacks. search may be nil. open returns nil for a page that cannot be had.
func TrySearch(
	ctx context.Context, search *webpage.Search, open func(context.Context, Lead) *net.Response,
) webpage.SearchSample {
	if search == nil {
		return webpage.SearchSample{}
	}
	results := func(u *url.URL) *extract.Answer {
		resp := open(ctx, Lead{URL: u})
		if resp == nil || address.Bare(resp.URL) != address.Bare(u) { // some searches go straight to their only hit
			return nil
		}
		return extract.New(resp.URL, resp.Header, resp.Body)
	}
	sample := webpage.SearchSample{Key: search.Key, Empty: results(search.Empty)}
	if search.Found != nil && sample.Empty != nil {
		sample.Found = results(search.Found)
	}
	return sample
}

// Page is [Explorer.Open] for a page that a draft can do without. It returns nil
// if the page cannot be had.
func (e *Explorer) Page(ctx context.Context, l Lead) *net.Response {
	resp, err := e.Open(ctx, l)
	if err != nil {
		return nil
	}
	return resp
}
