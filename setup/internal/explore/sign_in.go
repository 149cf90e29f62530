package explore

import (
	"context"
	"net/url"

	"github.com/itda-go/itda/types"
)

// maxProbes is how many addresses [Explorer.Admits] tries.
const maxProbes = 3

// Admits reports whether the walk's sign-in opens an API's addresses. Only one
// that is closed without it can tell, and isKnown is false if none of them did.
func (e *Explorer) Admits(ctx context.Context, addresses []*url.URL) (admits, isKnown bool) {
	for _, u := range addresses[:min(len(addresses), maxProbes)] {
		lead := Lead{URL: u, Kind: Document}
		anonymous := e.Request(lead)
		anonymous.Credential = nil
		if _, err := e.Send(ctx, lead, anonymous); !isDenial(err) {
			continue
		}
		_, err := e.Open(ctx, lead)
		if err == nil || types.CodeOf(err) == types.AuthRequired {
			return err == nil, true
		}
	}
	return false, false
}

func isDenial(err error) bool {
	code := types.CodeOf(err)
	return code == types.AuthRequired || code == types.APIDenied
}
