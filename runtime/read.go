package runtime

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

func (c *call) read(ctx context.Context) (*Result, error) {
	if c.op.Format() == spec.FormatFile {
		return c.download(ctx)
	}
	p, rest, err := c.readJoined(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.checkFilters(p.Records()); err != nil {
		return nil, err
	}
	result, err := c.present(ctx, p.Data, p.List, rest)
	if err != nil {
		return nil, err
	}
	return result, c.noteRead(ctx, p)
}

// readPage fetches the page at the call's position, and says what follows it. A
// page past the end of the list has no records.
func (c *call) readPage(ctx context.Context) (*paging.Page, paging.Sequel, error) {
	p, err := c.fetch(ctx)
	at := c.position
	switch status := c.refusalOfGuess(err); {
	case status == http.StatusNotFound:
		return c.noRecords(), at.Missing("HTTP 404"), nil
	case status == http.StatusBadRequest:
		return c.noRecords(), at.Unclear("HTTP 400"), nil
	case err != nil:
		return nil, paging.Sequel{}, err
	case p.Repeats():
		return c.noRecords(), at.Missing("an earlier one"), nil
	case !p.IsEmptyList():
		sequel := c.sequel(p)
		sequel.Incomplete = cmp.Or(p.Doubt, sequel.Incomplete)
		return p, sequel, nil
	}
	if err := c.vouchForEmpty(ctx, p); err != nil {
		return nil, paging.Sequel{}, err
	}
	sequel := c.sequel(p)
	if at.Guessed {
		sequel = at.Missing("no records")
	}
	sequel.Incomplete = cmp.Or(sequel.Incomplete, p.Doubt)
	return p, sequel, nil
}

// refusalOfGuess returns the status with which the site refused a page that it
// had never said was there, or 0.
func (c *call) refusalOfGuess(err error) int {
	e := types.AsError(err)
	if e == nil || e.Preflight != "" || !c.position.Guessed || c.position.Promised {
		return 0
	}
	return e.UpstreamStatus
}

// noRecords returns a page with an empty list where the pages before had theirs.
func (c *call) noRecords() *paging.Page {
	var data jsontree.Value = jsontree.Array{}
	for _, key := range slices.Backward(jsontree.Split(c.position.List)) {
		data = jsontree.Object{{Key: key, Value: data}}
	}
	return &paging.Page{Values: c.values, At: c.position, Data: data, List: c.position.List}
}

// sequel returns what follows p, less a marker with which the request would not be this read.
func (c *call) sequel(p *paging.Page) paging.Sequel {
	sequel := p.Next()
	if sequel.Page == nil {
		return sequel
	}
	if given, err := sequel.Page.Apply(c.op, c.given); err == nil {
		_, verdict, err := c.render(spec.Values{Op: c.op, Given: given})
		if err == nil && verdict.Effect == types.Read {
			return sequel
		}
	}
	return paging.Sequel{Incomplete: "the list goes on, but the site's marker for its next page does not fit this read"}
}

// readRequest runs preflight and renders the request, which must still be a read.
func (c *call) readRequest(ctx context.Context) (req *net.Request, isGraphQL bool, err error) {
	if !c.values.OpensList() {
		if err := c.preflight(ctx, false); err != nil {
			return nil, false, err
		}
	}
	rendered, verdict, err := c.render(c.values)
	if err != nil {
		return nil, false, err
	}
	if verdict.Effect != types.Read {
		return nil, false, effectChanged(verdict.Reason)
	}
	req = c.outgoing(rendered)
	req.Action = c.op.Name
	if c.op.Response != nil {
		req.MaxBytes = c.op.Response.MaxBytes
		req.DrawsForms = c.op.Response.HTML != nil && c.op.Response.HTML.Scripted && req.Method == http.MethodGet
	}
	return req, verdict.GraphQL, nil
}

func effectChanged(reason string) error {
	return types.Errorf(types.EffectChanged, "with its values filled in, this read is not one: %s", reason).
		Fix("if it is meant to change the site, declare it with effect: write; it was not sent")
}

// fetchOnce sends the read and checks its answer. The page is not yet redacted, and may
// come with an error.
func (c *call) fetchOnce(ctx context.Context) (*paging.Page, error) {
	req, isGraphQL, err := c.readRequest(ctx)
	if err != nil {
		return nil, err
	}
	asked := req.URL
	req.URL = cmp.Or(c.position.Link(c.op), asked)
	var p, doubted *paging.Page
	resp, err := c.readInRoom(ctx, req, func(resp *net.Response) (err error) {
		p = &paging.Page{Values: c.values, Asked: asked, At: c.position}
		p.Answer = answerOf(resp)
		if p.Data, err = c.check(resp, p.Answer, isGraphQL); err != nil {
			return err
		}
		if p.List = c.findList(p.Data); !p.IsEmptyList() {
			return nil
		}
		if err = c.checkEmpty(resp, p); p.Doubt != "" {
			doubted = p
		}
		return err
	})
	if doubted != nil && types.CodeOf(err) == types.ResponseMismatch { // no browser could settle it
		p, err = doubted, nil
	}
	return p, c.answered(resp, err)
}

// findList returns the pointer to the records in data. What the definition
// says of them counts for more than which list is longest.
func (c *call) findList(data jsontree.Value) string {
	r := cmp.Or(c.op.Response, &spec.Response{})
	switch before, _ := jsontree.Find(data, c.position.List); {
	case c.position.Marker != "" && jsontree.Kind(before) == "array":
		return c.position.List
	case r.HTML != nil && r.HTML.Items != "":
		return "/items"
	}
	_, pointer, _ := shape.Records(data, r.RequiredPointers...)
	return pointer
}

// readFor runs another read of the site on this call's behalf, as its account.
// The page is checked, but neither redacted nor cut, and a refusal pauses nothing.
func (c *call) readFor(ctx context.Context, name string, args jsontree.Object) (*paging.Page, error) {
	op := c.spec.Operation(name) // the definition was validated
	given, err := op.Bind(args)
	if err != nil {
		return nil, err
	}
	read := &call{
		Parts: c.Parts, req: Request{Account: c.req.Account}, spec: c.spec, op: op, stage: types.StageSetup,
		unsaved: c.unsaved, publicOnly: c.publicOnly,
		given: given, values: spec.Values{Op: op, Given: given}, redactor: c.redactor,
	}
	c.leaveRoom()
	defer read.leaveRoom()
	if err := read.signIn(ctx); err != nil {
		return nil, err
	}
	return read.fetch(ctx)
}
