package explore

import (
	"context"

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
	sample := webpage.SearchSample{Key: search.Key, Word: search.Word}
	empty := open(ctx, Lead{URL: search.Empty})
	if empty == nil {
		return sample
	}
	isPassedOn := address.Bare(empty.URL) != address.Bare(search.Empty)
	if search.Found != nil {
		found := open(ctx, Lead{URL: search.Found})
		results := empty.URL
		if search.Word != "" {
			results = search.Found
		}
		if found != nil && address.Bare(found.URL) == address.Bare(results) { // some go straight to their only hit
			sample.Found = extract.New(found.URL, found.Header, found.Body)
		}
	}
	if isPassedOn && sample.Found == nil {
		return sample
	}
	if isPassedOn {
		sample.Asked = search.Found
	}
	sample.Empty = extract.New(empty.URL, empty.Header, empty.Body)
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
