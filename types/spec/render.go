package spec

import (
	"bytes"
	"cmp"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/types"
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
type Upload struct {
	Path   string
	Offset int
}

// Render builds the request for v.Op. No value can change its origin or route.
func (s *Spec) Render(v Values) (*Request, error) {
	op := v.Op
	req := &Request{Method: op.Method, Header: http.Header{}}
	path := op.Path
	if page := op.PageInput(); page != nil && op.Pagination.First != "" && jsontree.Text(v.Of(page)) == jsontree.Text(page.Default) {
		path = op.Pagination.First
	}
	var err error
	if req.URL, err = v.address(s.BaseOf(op), path); err != nil {
		return nil, err
	}
	req.URL.RawQuery = v.urlEncode(op.Query)
	if op.Body != nil {
		v.renderBody(req)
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
func (v Values) fields(inputs []Input) []Pair {
	var fields []Pair
	for i := range inputs {
		in := &inputs[i]
		for _, value := range texts(items(in, v.sent(in, 0))) {
			fields = append(fields, Pair{in.WireName(), value})
		}
	}
	return fields
}

// encode writes s as a browser would in a form of the declared charset.
func (v Values) encode(s string) string {
	if v.Op.Body != nil {
		if charset, err := htmlindex.Get(v.Op.Body.Charset); err == nil {
			s, _ = encoding.HTMLEscapeUnsupported(charset.NewEncoder()).String(s) // it escapes what it cannot encode
		}
	}
	return s
}

func (v Values) urlEncode(inputs []Input) string {
	var pairs []string
	for _, f := range v.fields(inputs) {
		pairs = append(pairs, url.QueryEscape(v.encode(f.Name))+"="+url.QueryEscape(v.encode(f.Value)))
	}
	return strings.Join(pairs, "&")
}

func (v Values) renderBody(req *Request) {
	switch body := v.Op.Body; {
	case body.Multipart != nil:
		v.renderMultipart(req, body.Multipart)
	case body.Form != nil:
		req.Body = []byte(v.urlEncode(body.Form))
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	case body.JSONTemplate != nil:
		if filled, _ := v.fill(body.JSONTemplate); filled != nil {
			req.Body = jsontree.Encode(filled)
			req.Header.Set("Content-Type", "application/json")
		}
	case body.JSON != nil:
		var object jsontree.Object
		for i := range body.JSON {
			if value := v.sent(&body.JSON[i], 0); value != nil {
				object = append(object, jsontree.Member{Key: body.JSON[i].WireName(), Value: value})
			}
		}
		req.Body = jsontree.Encode(object)
		req.Header.Set("Content-Type", "application/json")
	}
}

// renderMultipart writes to memory, which cannot fail.
func (v Values) renderMultipart(req *Request, body *Multipart) {
	var buf bytes.Buffer
	w := multipart.NewWriter(&buf)
	for _, f := range v.fields(body.Fields) {
		_ = w.WriteField(v.encode(f.Name), v.encode(f.Value))
	}
	if body.File != nil {
		if given, ok := v.Given.Get(body.File.From); ok {
			path := jsontree.Text(given)
			_, _ = w.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {multipart.FileContentDisposition(v.encode(body.File.Name), v.encode(filepath.Base(path)))},
				"Content-Type":        {cmp.Or(mime.TypeByExtension(filepath.Ext(path)), "application/octet-stream")},
			})
			req.Upload = &Upload{Path: path, Offset: buf.Len()}
		}
	}
	_ = w.Close()
	req.Body = buf.Bytes()
	req.Header.Set("Content-Type", w.FormDataContentType())
}

// MultipartFields returns the text parts of a multipart body, a line each.
func (v Values) MultipartFields() string {
	var lines []string
	for _, f := range v.fields(v.Op.Body.Multipart.Fields) {
		lines = append(lines, f.Name+"="+string(jsontree.Encode(jsontree.String(f.Value))))
	}
	return strings.Join(lines, "\n")
}
