package runtime

import (
	"cmp"
	"context"
	"strconv"

	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const (
	maxPages = 50
	// maxJoinedBytes is the JSON in hand after which no further page is asked for.
	maxJoinedBytes = 8 << 20
)

func pagesOption() option {
	return option{
		input:     spec.Input{Name: "pages", Type: spec.Int, Desc: "Pages to join, up to 50"},
		appliesTo: func(op *spec.Operation, isRead bool) bool { return op.HasPages() && isRead },
		isFor:     "a list with pages",
		isSet:     func(r *Request) bool { return r.Pages != 0 },
		set: func(r *Request, given jsontree.Value) error {
			r.Pages, _ = strconv.Atoi(jsontree.Text(given)) // too large a number gives the largest
			return nil
		},
	}
}

func checkPages(pages int) error {
	if pages < 0 || pages > maxPages {
		return types.Errorf(types.BadRequest, "pages must be between 1 and %d", maxPages).
			Fix("give %d, and go on with next if the list is longer", maxPages)
	}
	return nil
}

// readJoined reads as many pages as the request asks and has time for. It returns
// them as one, and what follows.
func (c *call) readJoined(ctx context.Context) (*paging.Page, paging.Rest, error) {
	steps := c.newSteps()
	steps.mayBegin()
	p, rest, err := c.readOn(ctx, paging.Rest{})
	if err != nil || c.req.Pages <= 1 || p.Records() == nil {
		return p, rest, err
	}
	var joined paging.Joined
	joined.Add(p)
	status := c.record.HTTPStatus // not that of a page past the end
	for n := 1; n < c.req.Pages && rest.Page != nil && joined.Bytes < maxJoinedBytes && steps.mayBegin(); n++ {
		if err := c.moveTo(*rest.Page); err != nil {
			return nil, rest, err
		}
		p, rest, err = c.readOn(ctx, rest)
		if err != nil && ctx.Err() == nil && mayPass(err) {
			rest.Incomplete = "the next page failed with " + string(types.CodeOf(err)) + "; go on with next later"
			break
		}
		if types.CodeOf(err) == types.ResponseMismatch { // the pager may be that of another table
			rest.Page, rest.Incomplete = nil, "the site's next page lacks the list, or shows it in another way"
			break
		}
		if err != nil {
			return nil, rest, err
		}
		joined.Add(p)
	}
	c.record.HTTPStatus = status
	return joined.Page(), rest, nil
}

// readOn reads the page at the call's position. If that fails, rest still stands.
func (c *call) readOn(ctx context.Context, rest paging.Rest) (*paging.Page, paging.Rest, error) {
	p, sequel, err := c.readPage(ctx)
	if err != nil {
		return nil, rest, err
	}
	return p, paging.Rest{
		Page:       sequel.Page,
		Incomplete: cmp.Or(sequel.Incomplete, rest.Incomplete),
		Total:      cmp.Or(p.Total(), c.position.Total),
	}, nil
}

// moveTo makes the call one for the page at a position.
func (c *call) moveTo(at paging.Position) (err error) {
	c.position = at
	c.values.Given, err = at.Apply(c.op, c.given)
	return err
}

// mayPass reports whether a later try may not meet err, so that the pages before
// it are worth keeping.
func mayPass(err error) bool {
	code := types.CodeOf(err)
	return code == types.SiteRateLimited || code == types.Timeout || code == types.RequestFailed
}
