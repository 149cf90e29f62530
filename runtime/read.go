package runtime

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

const defaultHTMLLimit = 100

// A fetched is one checked answer to a read, not yet redacted.
type fetched struct {
	paging.Page
	data jsontree.Value
	list string // the pointer to its records
}

func (c *call) read(ctx context.Context) (*Result, error) {
	if c.op.Format() == spec.FormatFile {
		return c.download(ctx)
	}
	p, err := c.fetch(ctx)
	// A page that the site never promised may be past the end of the list.
	if c.position.Guessed != "" {
		e := types.AsError(err)
		if e == nil && p.Digest == c.position.Guessed ||
			e != nil && e.Preflight == "" && (e.UpstreamStatus == http.StatusBadRequest || e.UpstreamStatus == http.StatusNotFound) {
			return &Result{Data: c.noRecords()}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return c.present(ctx, p)
}

// noRecords returns an empty list where the pages before had theirs.
func (c *call) noRecords() jsontree.Value {
	var data jsontree.Value = jsontree.Array{}
	for _, key := range slices.Backward(jsontree.Split(c.position.List)) {
		data = jsontree.Object{{Key: key, Value: data}}
	}
	return data
}

// readRequest runs preflight and renders the request, which must still be a read.
func (c *call) readRequest(ctx context.Context) (req *net.Request, isGraphQL bool, err error) {
	if err := c.preflight(ctx, false); err != nil {
		return nil, false, err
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
	return req, verdict.GraphQL, nil
}

func effectChanged(reason string) error {
	return types.Errorf(types.EffectChanged, "with its values filled in, this read is not one: %s", reason).
		Fix("if it is meant to change the site, declare it with effect: write; it was not sent")
}

// fetch sends the read and checks its answer.
func (c *call) fetch(ctx context.Context) (*fetched, error) {
	req, isGraphQL, err := c.readRequest(ctx)
	if err != nil {
		return nil, err
	}
	p := &fetched{Page: paging.Page{Values: c.values, Asked: req.URL, At: c.position}}
	resp, err := c.Net.Read(ctx, req, func(resp *net.Response) (err error) {
		p.Answer = extract.New(resp.URL, resp.Header, resp.Body)
		p.data, err = c.check(resp, p.Answer, isGraphQL)
		return err
	})
	if err = c.answered(resp, err); err != nil {
		return nil, err
	}
	p.list = c.findList(p.data)
	if p.Records = len(p.records()); c.op.Pagination != nil {
		p.Digest = c.DB.Digest(string(jsontree.Encode(p.records())))
	}
	return p, nil
}

// findList returns the pointer to the records in data. What the definition
// says of them counts for more than which list is longest.
func (c *call) findList(data jsontree.Value) string {
	r := cmp.Or(c.op.Response, &spec.Response{})
	switch before, _ := jsontree.Find(data, c.position.List); {
	case c.req.Next != "" && jsontree.Kind(before) == "array":
		return c.position.List
	case r.HTML != nil && r.HTML.Items != "":
		return "/items"
	}
	_, pointer, _ := shape.Records(data, r.RequiredPointers...)
	return pointer
}

func (p *fetched) records() jsontree.Array {
	found, _ := jsontree.Find(p.data, p.list)
	records, _ := found.(jsontree.Array)
	return records
}

// answered takes note of an answer, and adds its facts to err.
func (c *call) answered(resp *net.Response, err error) error {
	if resp == nil {
		return err
	}
	c.record.HTTPStatus = resp.Status
	c.hide(resp.Cookies)
	if e := types.AsError(err); e != nil {
		if e.UpstreamStatus = cmp.Or(e.UpstreamStatus, resp.Status); e.Code == types.SiteRejected {
			e.Inputs = namedInputs(c.op, resp)
		}
		return e
	}
	return nil
}

// check returns the data of a 2xx answer, or the failure that it really is.
func (c *call) check(resp *net.Response, answer *extract.Answer, isGraphQL bool) (jsontree.Value, error) {
	declared := c.op.Response
	if err := answer.Failure(declared); err != nil {
		return nil, err
	}
	if isGraphQL && answer.HasQueryErrors() {
		return nil, types.Errorf(types.QueryFailed, "the site answered the GraphQL request with errors").
			Fix("check the inputs; if the site's schema has changed, %s", remedy.Refresh(c.spec.Site.Name))
	}
	data, err := answer.Data(c.want())
	if err != nil || !proves(declared, data) {
		if refusal := resp.Disguise(); refusal != nil {
			return nil, refusal
		}
	}
	if whole, ok := answer.JSON(declared); ok && err == nil && (c.op.Model != "" || declared != nil && declared.ExtractPointer != "") {
		c.redactor.Note(whole)
	}
	return data, err
}

// proves reports whether passing r's checks rules out a refusal in disguise. A
// page proves itself by the records that it yields, since any page has a title.
func proves(r *spec.Response, data jsontree.Value) bool {
	if r != nil && r.HTML != nil {
		records, _, _ := shape.Records(data)
		return len(records) > 1
	}
	return r != nil && (r.SSRJSON != "" || r.ExtractPointer != "" || len(r.RequiredPointers) > 0)
}

func (c *call) want() extract.Want {
	want := extract.Want{Response: c.op.Response, Model: c.spec.Model(c.op.Model), MayBeEmpty: c.position.Guessed != ""}
	pager := c.op.PageInput()
	want.Filtered = slices.ContainsFunc(c.given, func(m jsontree.Member) bool { return pager == nil || m.Key != pager.Name })
	if pager != nil && strings.HasPrefix(c.op.Pagination.Next, "/") {
		want.Omit = []string{c.op.Pagination.Next}
	}
	return want
}

// present gives the caller its part of a page, and a handle for the rest.
func (c *call) present(ctx context.Context, p *fetched) (*Result, error) {
	data, records := p.data, p.records()
	from, to := min(c.position.Skip, len(records)), len(records)
	if r := c.op.Response; r != nil && r.HTML != nil && r.HTML.Items != "" {
		to = min(to, from+cmp.Or(r.HTML.Limit, defaultHTMLLimit))
	}
	if to-from < len(records) {
		data = jsontree.Replace(data, p.list, records[from:to])
	}
	result, kept, err := c.shape(data, p.list)
	if err != nil {
		return nil, err
	}
	if kept > 0 {
		to = from + kept
	}
	next, more := c.nextPage(p)
	if to < len(records) {
		next, more = c.position, true
		next.Skip = to
	}
	result.Meta.Total, next.List = p.Total(), p.list
	if more && c.stage == types.StageCall {
		result.Meta.Next, err = c.handles.Issue(ctx, c.binding(), next)
	}
	return result, err
}

// nextPage drops a marker with which the request would not be this read.
func (c *call) nextPage(p *fetched) (paging.Position, bool) {
	next, more := p.Next()
	if !more {
		return next, false
	}
	given, err := next.Apply(c.op, c.given)
	if err != nil {
		return next, false
	}
	_, verdict, err := c.render(spec.Values{Op: c.op, Given: given})
	return next, err == nil && verdict.Effect == types.Read
}

// shape is the one way out for a site's data: it redacts, picks fields and cuts.
// kept is how many records of the list at pointer stay, if it dropped any.
func (c *call) shape(data jsontree.Value, pointer string) (result *Result, kept int, err error) {
	result = &Result{Data: c.redactor.JSON(data)}
	if len(c.req.Fields) > 0 {
		picked, err := extract.Pick(result.Data, c.req.Fields)
		if err == nil {
			result.Data = picked
		} else if c.record.Effect == types.Read { // a slip here must not hide that a change landed
			return nil, 0, err
		}
	}
	if c.req.MaxBytes > 0 {
		result.Data, kept, result.Truncated = paging.Cut(result.Data, pointer, c.req.MaxBytes)
	}
	return result, kept, nil
}
