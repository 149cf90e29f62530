package recording

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// An action is the samples of one request, on their way into the draft.
type action struct {
	*drafter
	samples []*call
	last    *call  // the latest sample, which is the likeliest to be signed in
	subject string // as a note names it

	op         spec.Operation
	names      draft.InputNames
	omitted    *draft.Omissions
	submission *submission // of the last sample, if a recorded form sent it
	sources    []*call     // what each preflight step reads
}

// addCalls drafts each request once, in the order that they were first seen.
func (r *drafter) addCalls() {
	r.samplesOf = map[string][]*call{}
	var order []string
	calls, operations := map[string][]*call{}, map[string][]operation{}
	for _, c := range r.calls {
		isFormsOwn := !c.isGET() && !c.signsIn && r.isDraftedFromPage(r.submissionOf(c))
		if !c.isAPI() || isFormsOwn || r.isChangeByGET(c) {
			continue
		}
		template, _ := r.tables.pathOf(c.url)
		key := c.method() + " " + address.Origin(c.url) + template + "?" + encodePairs(r.routing(c))
		if c.operations == nil || c.signsIn {
			key = keyOfForm(key, c, calls)
			order, calls[key] = append(order, key), append(calls[key], c)
			continue
		}
		r.noteEndpoint(c.url)
		for _, op := range c.answeredOperations() {
			if key := key + " " + cmp.Or(op.Name, op.Document); !op.failed() {
				order, operations[key] = append(order, key), append(operations[key], op)
			}
		}
	}
	for _, key := range order {
		if calls[key] != nil {
			r.addCall(calls[key])
		} else if operations[key] != nil {
			r.addOperation(operations[key])
		}
		calls[key], operations[key] = nil, nil
	}
	r.AddCurrent(func(read string) jsontree.Value { return shape.Union(answersOf(r.samplesOf[read])...) })
}

// keyOfForm returns the key under which c joins the samples so far. Forms that go
// to one address are samples of one only if they have most of their fields in common.
func keyOfForm(key string, c *call, samples map[string][]*call) string {
	for len(samples[key]) > 0 && !isSameForm(samples[key][0].form, c.form) {
		key += "+"
	}
	return key
}

func isSameForm(a, b []har.Param) bool {
	ours, theirs := ownFields(a), ownFields(b)
	shared := 0
	for name := range ours {
		if theirs[name] {
			shared++
		}
	}
	fewer := min(len(ours), len(theirs))
	return fewer == 0 || 2*shared > fewer
}

// ownFields returns the names of a form's fields, but for those that any form may have.
func ownFields(form []har.Param) map[string]bool {
	names := map[string]bool{}
	for _, p := range form {
		if !redact.IsFormToken(p.Name) && !route.IsRoutingKey(p.Name) && p.Name != "id" {
			names[p.Name] = true
		}
	}
	return names
}

func (op operation) failed() bool {
	data, _ := jsontree.Child(op.answer, "data")
	return op.answer != nil && data == nil && op.call.Response.Status != http.StatusNoContent
}

// method returns the method that the site takes c for, which a form can only name in a field.
func (c *call) method() string {
	asked := c.Request.Header.Get("X-Http-Method-Override")
	c.sent(func(name, value string) {
		if name == "_method" {
			asked = value
		}
	})
	if asked = strings.ToUpper(asked); c.Request.Method == http.MethodPost && slices.Contains([]string{"PUT", "PATCH", "DELETE"}, asked) {
		return asked
	}
	return c.Request.Method
}

// routing returns the fields that choose what c does, sorted.
func (r *capture) routing(c *call) []har.Param {
	var fixed []har.Param
	for _, f := range slices.Concat(formFields(c.query), formFields(c.form), jsonFields(c.json)) {
		if r.isFixed(f) {
			fixed = append(fixed, har.Param{Name: f.name, Value: jsontree.Text(f.value)})
		}
	}
	slices.SortFunc(fixed, func(a, b har.Param) int { return strings.Compare(a.Name, b.Name) })
	return fixed
}

func (r *drafter) newAction(samples []*call) *action {
	a := &action{drafter: r, samples: samples, last: samples[len(samples)-1], names: draft.InputNames{}, omitted: &draft.Omissions{}}
	if !a.last.isGET() {
		a.submission = r.submissionOf(a.last)
	}
	template, params := r.tables.pathOf(a.last.url)
	for _, c := range samples {
		_, theirs := r.tables.pathOf(c.url)
		for i, in := range theirs {
			if a.names[in.Name] = true; in.Type != spec.Int {
				params[i].Type = ""
			}
		}
	}
	a.op = spec.Operation{Method: a.last.method(), Path: template, Params: params, Effect: types.Write}
	a.subject = a.op.Method + " " + template
	return a
}

func (r *drafter) addCall(samples []*call) {
	a := r.newAction(samples)
	switch {
	case a.last.signsIn:
		r.LeaveOut(a.subject, "it handles a sign-in, which is for a person and never for an agent")
		return
	case a.last.unusable != nil:
		r.noteEndpoint(a.last.url)
		r.LeaveOut(a.subject, a.last.unusable.Error())
		return
	}
	a.op.Query = a.inputs(func(c *call) []field { return formFields(c.query) })
	if err := a.addBody(); err != nil {
		r.LeaveOut(a.subject, err.Error())
		return
	}
	named := a.op.Path
	for _, p := range r.routing(a.last) {
		if !slices.Contains([]string{"format", "jsonrpc", "api-version"}, p.Name) {
			named += "/" + strings.ReplaceAll(p.Value, ".", "-")
		}
	}
	common := shape.Common(answersOf(samples)...)
	isRead := a.op.Method == http.MethodGet || a.onlySelects(named, common)
	method := a.op.Method
	if isRead && a.isWatched { // it only asks, which its name must say
		method = http.MethodGet
	}
	if a.op.Name = draft.NameOf(method, named, isRead && shape.IsList(common)); isRead {
		a.addResponse(common)
	} else if a.op.Body != nil && a.op.Body.JSON == nil && !slices.ContainsFunc(samples, func(c *call) bool { return !c.redirected() }) {
		a.op.Response = &spec.Response{Redirects: true}
	}
	a.op.Desc = draft.Phrase(a.op.Name)
	r.add(a)
}

func (a *action) addResponse(common jsontree.Value) {
	a.op.Effect, a.op.Response = types.Read, &spec.Response{Format: a.last.format}
	switch a.last.format {
	case spec.FormatFile:
		seen := map[string]bool{}
		for _, c := range a.samples {
			seen[cmp.Or(c.Response.Body.MediaType(), "*/*")] = true
		}
		a.op.Response.MediaTypes = slices.Sorted(maps.Keys(seen))
		a.op.Response.MediaTypes = a.op.Response.MediaTypes[:min(len(seen), 20)]
	case spec.FormatJSON:
		a.op.Response.RequiredPointers = draft.Checks(common)
		a.paginate()
	}
}

// paginate declares the paging, whose inputs are optional even if every sample had them.
func (a *action) paginate() {
	var required []*spec.Input
	for _, in := range a.op.Inputs() {
		if in.Required {
			required, in.Required = append(required, in), false
		}
	}
	headers := map[string]bool{}
	for _, c := range a.samples {
		for name := range c.Response.Header {
			headers[name] = true
		}
	}
	draft.Paginate(&a.op, shape.Union(answersOf(a.samples)...), slices.Sorted(maps.Keys(headers)))
	marker := a.op.PageInput()
	for _, in := range required {
		in.Required = marker == nil || in != marker && !route.IsPageSizeKey(in.WireName())
	}
	if marker != nil && a.op.Pagination.Style == spec.StylePage && slices.ContainsFunc(a.samples, func(c *call) bool {
		return slices.Contains(slices.Concat(formFields(c.query), formFields(c.form)), field{name: marker.WireName(), value: jsontree.Number("0")})
	}) {
		marker.Default = jsontree.Int(0) // or the page after the first would be taken for page 2
	}
}

func (r *drafter) add(a *action) {
	a.addHeaders()
	hasPageToken := a.fetchPageToken()
	if err := a.omitted.Err(); err != nil {
		r.LeaveOut(a.subject, err.Error())
		return
	}
	if hasPageToken {
		a.op.Auth = r.sessionOf(a.last)
	} else {
		a.op.Auth = r.authOf(a.last)
	}
	a.op.Evidence = fmt.Sprintf("%s answered %d in %s", a.subject, a.last.Response.Status, text.Count(len(a.samples), "recorded call"))
	r.place(&a.op, address.Origin(a.last.url))
	if name := r.Add(a.op); name != "" {
		r.samplesOf[name] = a.samples
		a.omitted.Note(r.Draft, name)
	}
}

// place makes op's paths, which start at origin, relative to the site's address if all lie under it.
func (r *drafter) place(op *spec.Operation, origin string) {
	prefix, sameOrigin := strings.CutPrefix(r.Spec.Site.BaseURL+"/", origin+"/")
	prefix = "/" + prefix
	if !sameOrigin || !strings.HasPrefix(op.Path, prefix) || slices.ContainsFunc(op.Preflight, func(s spec.Step) bool { return !strings.HasPrefix(s.Path, prefix) }) {
		op.BaseURL = origin
		return
	}
	op.Path = op.Path[len(prefix)-1:]
	for i, step := range op.Preflight {
		op.Preflight[i].Path = step.Path[len(prefix)-1:]
	}
}

// tracingWords mark the headers that follow a request through a site's servers.
var tracingWords = strings.Fields("trace request correlation b forwarded client newrelic datadog sentry amzn override")

func (a *action) addHeaders() {
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(a.last.Request.Header)) {
		value, t := a.last.Request.Header.Get(name), a.last.token()
		switch {
		case name == "X-Requested-With" && value == "XMLHttpRequest", name == "Accept" && strings.HasPrefix(value, "application/vnd.") && !strings.Contains(value, ","):
			a.op.Headers = append(a.op.Headers, spec.Pair{Name: name, Value: value})
		case name == "Accept" && strings.HasPrefix(value, jsonType) && !strings.Contains(a.last.url.Host+a.op.Path, "api") && a.last.operations == nil:
			a.op.Headers = append(a.op.Headers, spec.Pair{Name: name, Value: jsonType}) // the same address may also serve a page
		case redact.IsFormToken(name):
			if placeholder := a.fetch(name); placeholder != "" {
				a.op.Headers = append(a.op.Headers, spec.Pair{Name: name, Value: placeholder})
			} else {
				a.omitted.Add(name, false, noSource)
			}
		case value == hidden && !redact.IsFormToken(name) && (t == nil || t.Header != name) &&
			!slices.ContainsFunc(text.Words(name), func(word string) bool { return slices.Contains(tracingWords, word) }):
			unknown = append(unknown, name)
		}
	}
	if unknown != nil {
		a.Notef("Calls also sent %s, whose values are not copied; add them under defaults.headers if the site needs them.", listed(unknown))
	}
}
