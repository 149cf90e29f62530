package explore

import (
	"context"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/route"
)

// Load opens u in the hidden browser, where its scripts can read but change nothing,
// and hands use the page as they drew it.
func (e *Explorer) Load(ctx context.Context, u *url.URL, use func(*net.Tab)) error {
	if e.refusal != nil {
		return e.refusal
	}
	if e.Trace != nil {
		e.Trace("GET " + route.WithoutValues(u, nil) + ": loading in the hidden browser")
	}
	req := e.Request(Lead{URL: u})
	req.Storage, req.Cookies = e.Storage, e.Cookies
	err := e.Parts.Net.Watch(ctx, &req, use)
	e.Observe(err)
	return err
}
