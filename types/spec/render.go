package spec

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form/formdata"
	"github.com/itda-go/itda/types/jsontree"
)

// A Request is an action with its values filled in, and no credential yet.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
	Upload *Upload // nil unless the body carries a file
}

// An Upload is a file whose bytes belong at Offset in a [Request]'s Body.
type Upload = formdata.Upload

// SetForm makes an encoded form the body of req.
func (req *Request) SetForm(body formdata.Body) {
	req.Body, req.Upload = body.Bytes, body.Upload
	req.Header.Set("Content-Type", body.ContentType)
}

// Render builds the request for v.Op. No value can change its origin, nor its
// route, except that an action with AnyPage gets the page that it is asked for.
func (s *Spec) Render(v Values) (*Request, error) {
	op := v.Op
	req := &Request{Method: op.Method, Header: http.Header{}}
	path := op.Path
	if v.asksFirstPage() {
		path = op.Pagination.First
	}
	var err error
	if req.URL, err = v.address(s.BaseOf(op), path); err != nil {
		return nil, err
	}
	req.URL.RawQuery = strings.TrimPrefix(formdata.Query(v.fields(op.Query), v.charset()), url.QueryEscape(NoKey)+"=")
	if op.AnyPage != "" {
		req.Method = http.MethodGet
		req.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
		if req.URL, err = s.PageAddress(v); err != nil {
			return nil, err
		}
	}
	if v.OpensList() {
		req.Method = http.MethodGet
	} else if op.Body != nil {
		v.renderBody(req)
	}
	if s.Defaults.UserAgent == AgentItda {
		req.Header.Set("User-Agent", "itda/"+types.Version)
	}
	for _, h := range slices.Concat(s.Defaults.Headers, op.Headers) {
		if value, present := v.fill(jsontree.String(h.Value)); present {
			req.Header.Set(h.Name, jsontree.Text(value))
		}
	}
	for _, f := range v.fields(op.HeaderParams) {
		req.Header.Add(f.Name, f.Value)
	}
	for name, values := range req.Header {
		if !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return nil, types.Errorf(types.BadRequest, "the value for the header %s holds a line break or a control character", name).
				Fix("give it as one line of plain text")
		}
	}
	return req, nil
}

// asksFirstPage reports whether v is for a first page that has a path of its own.
func (v Values) asksFirstPage() bool {
	page := v.Op.PageInput()
	return page != nil && v.Op.Pagination.First != "" && jsontree.Text(v.Of(page)) == jsontree.Text(page.Default)
}

// OpensList reports whether v is for the first page of a list whose later pages
// are posted to the same path. That page is a plain GET, and needs no preflight.
func (v Values) OpensList() bool { return v.asksFirstPage() && v.Op.Pagination.First == v.Op.Path }

// RenderStep builds the GET of a preflight step that has a path.
func (s *Spec) RenderStep(v Values, step Step) (*Request, error) {
	req, err := s.Render(Values{Op: &Operation{Method: http.MethodGet, Path: "/", BaseURL: v.Op.BaseURL}, Step: v.Step})
	if err != nil {
		return nil, err
	}
	path, query, _ := strings.Cut(step.Path, "?")
	if req.URL, err = v.address(s.BaseOf(v.Op), path); err != nil {
		return nil, err
	}
	for piece, isName := range pathPieces(query) {
		if isName {
			req.URL.RawQuery += url.QueryEscape(jsontree.Text(v.lookup(piece, 0)))
		} else {
			req.URL.RawQuery += escapeLiteral(piece)
		}
	}
	return req, nil
}

// fields returns the names and values that inputs send, in order.
func (v Values) fields(inputs []Input) []formdata.Entry {
	var fields []formdata.Entry
	for i := range inputs {
		in := &inputs[i]
		if v.clears(in) { // outside JSON, the empty value stands for null
			fields = append(fields, formdata.Entry{Name: in.WireName()})
		}
		for _, value := range texts(items(in, v.sent(in, 0))) {
			fields = append(fields, formdata.Entry{Name: in.WireName(), Value: value})
		}
	}
	return fields
}

func (v Values) charset() string {
	if v.Op.Body == nil {
		return ""
	}
	return v.Op.Body.Charset
}

func (v Values) renderBody(req *Request) {
	switch body := v.Op.Body; {
	case body.Multipart != nil:
		req.SetForm(formdata.Encode(v.parts(body.Multipart), formdata.Multipart, body.Charset))
	case body.Form != nil:
		req.SetForm(formdata.Encode(v.fields(body.Form), formdata.URLEncoded, body.Charset))
	case body.JSONTemplate != nil:
		if filled, _ := v.fill(body.JSONTemplate); filled != nil {
			req.Body = jsontree.Encode(filled)
			req.Header.Set("Content-Type", "application/json")
		}
	case body.JSON != nil:
		var object jsontree.Object
		for i := range body.JSON {
			if value := v.sent(&body.JSON[i], 0); value != nil || v.clears(&body.JSON[i]) {
				object = append(object, jsontree.Member{Key: body.JSON[i].WireName(), Value: value})
			}
		}
		req.Body = jsontree.Encode(object)
		req.Header.Set("Content-Type", "application/json")
	}
}

func (v Values) parts(body *Multipart) []formdata.Entry {
	parts := v.fields(body.Fields)
	if body.File == nil {
		return parts
	}
	if path, ok := v.Given.Get(body.File.From); ok {
		parts = append(parts, formdata.Entry{Name: body.File.Name, Value: jsontree.Text(path), IsFile: true})
	}
	return parts
}

// MultipartFields returns the text parts of a multipart body, a line each.
func (v Values) MultipartFields() string {
	return formdata.Lines(v.fields(v.Op.Body.Multipart.Fields))
}
