package runtime

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

func answerOf(resp *net.Response) *extract.Answer {
	return extract.New(resp.URL, resp.Header, resp.Body).WithPage(resp.Page)
}

// answered takes note of an answer, and adds its facts to err.
func (c *call) answered(resp *net.Response, err error) error {
	if resp == nil {
		return err
	}
	c.record.HTTPStatus = resp.Status
	c.hide(resp.Cookies)
	e := types.AsError(err)
	if e == nil {
		c.lastPage = resp
		return nil
	}
	isPlainRefusal := e.Code == types.APIDenied || e.Code == types.NotFound || e.Code == types.SiteRejected
	if declared := extract.Refusal(c.op.Response, resp.Status); declared != nil && isPlainRefusal {
		e = declared
	}
	e.UpstreamStatus = cmp.Or(e.UpstreamStatus, resp.Status)
	if e.Code == types.SiteRejected {
		c.explain(e, resp)
	}
	return e
}

// check returns the data of a 2xx answer, or the failure that it really is.
func (c *call) check(resp *net.Response, answer *extract.Answer, isGraphQL bool) (jsontree.Value, error) {
	if err := c.reportedFailure(answer, isGraphQL); err != nil {
		return nil, err
	}
	data, err := c.extract(resp, answer)
	if err != nil || !proves(c.op.Response, data) {
		if refusal := resp.RefusalInBody(); refusal != nil {
			return nil, refusal
		}
	}
	return data, err
}

// reportedFailure returns the failure that an answer states in a declared way.
func (c *call) reportedFailure(answer *extract.Answer, isGraphQL bool) error {
	if err := answer.Failure(c.op.Response); err != nil {
		return err
	}
	if isGraphQL && answer.HasQueryErrors() {
		return types.Errorf(types.QueryFailed, "the site answered the GraphQL request with errors").
			Fix("check the inputs; if the site's schema has changed, %s", remedy.Refresh(c.spec.Site.Name))
	}
	return nil
}

// extract returns the data that the definition asks for.
func (c *call) extract(resp *net.Response, answer *extract.Answer) (jsontree.Value, error) {
	declared := c.op.Response
	want := c.want()
	want.Redirected = len(resp.Redirects) > 0
	data, err := answer.Data(want)
	losesKeys := c.op.Model != "" || declared != nil && declared.ExtractPointer != ""
	if whole, ok := answer.JSON(declared); ok && err == nil && losesKeys {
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
	want := extract.Want{Response: c.op.Response, Model: c.spec.Model(c.op.Model), MayBeEmpty: c.position.Guessed}
	pager := c.op.PageInput()
	isFilter := func(m jsontree.Member) bool { return pager == nil || m.Key != pager.Name }
	want.Filtered = slices.ContainsFunc(c.given, isFilter)
	if pager != nil && strings.HasPrefix(c.op.Pagination.Next, "/") {
		want.Omit = []string{c.op.Pagination.Next}
	}
	return want
}
