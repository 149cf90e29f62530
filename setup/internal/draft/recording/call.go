package recording

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// A call is an entry, taken apart.
type call struct {
	har.Entry
	index int // in its recording
	url   *url.URL
	query []har.Param

	encoding string         // of the body: one of the three types, another type, or "" without one
	form     []har.Param    // of a form or a multipart body
	json     jsontree.Value // of a JSON body

	format     string        // of the answer, as a definition names it; "" for what is no data, such as a script
	answerJSON []byte        // if it is a JSON object or list, and was kept
	page       *recordedPage // if it is HTML, and was kept

	operations []operation // of a GraphQL call
	unusable   error       // why a call to a GraphQL endpoint has none

	signsIn bool // or out, or in some other way handles a password
	session bool // it carried the signed-in session
}

// newCall returns nil for an entry that no definition could repeat.
func newCall(e har.Entry) *call {
	u, err := url.Parse(e.Request.URL)
	if err != nil {
		return nil
	}
	u.User = nil
	if u, err = address.Parse(u.String()); err != nil || e.Request.Method == http.MethodOptions || e.Request.Method == http.MethodConnect {
		return nil
	}
	u = address.WithoutSession(u)
	u.Path = cmp.Or(u.Path, "/")
	c := &call{Entry: e, url: u, query: pairs(u.RawQuery)}
	c.Request.Method = cmp.Or(e.Request.Method, http.MethodGet)
	c.readBody()
	c.readAnswer()
	c.operations, c.unusable = c.graphQL()
	return c
}

func (c *call) isGET() bool { return c.Request.Method == http.MethodGet }

// succeeded also accepts a 304, whose body a browser records from its cache.
func (c *call) succeeded() bool {
	return c.Response.Status/100 == 2 || c.Response.Status == http.StatusNotModified || c.redirected()
}

func (c *call) redirected() bool {
	return c.Response.Status == http.StatusFound || c.Response.Status == http.StatusSeeOther
}

func (c *call) isPage() bool { return c.isGET() && c.format == spec.FormatHTML }

// isAPI reports whether c is drafted from its own shape, rather than as a page.
func (c *call) isAPI() bool {
	return c.Request.Method != http.MethodHead && (!c.isGET() || c.format != "" && c.format != spec.FormatHTML)
}

// pairs reads a query or a form in order, keeping what does not decode.
func pairs(encoded string) []har.Param {
	var all []har.Param
	for pair := range strings.SplitSeq(encoded, "&") {
		if key, value, _ := strings.Cut(pair, "="); key != "" {
			all = append(all, har.Param{Name: unescape(key), Value: unescape(value)})
		}
	}
	return all
}

func unescape(s string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		return plain
	}
	return s
}

func encodePairs(all []har.Param) string {
	encoded := make([]string, len(all))
	for i, p := range all {
		encoded[i] = url.QueryEscape(p.Name) + "=" + url.QueryEscape(p.Value)
	}
	return strings.Join(encoded, "&")
}

func (c *call) readBody() {
	body := c.Request.Body
	if c.isGET() {
		return
	}
	// Scripts often send JSON under a form's label.
	if c.json = structured(body.Data); c.json != nil {
		c.encoding = jsonType
		return
	}
	switch c.encoding = body.MediaType(); {
	case c.encoding == "application/graphql":
		c.encoding, c.json = jsonType, jsontree.Object{{Key: "query", Value: jsontree.String(body.Data)}}
	case c.encoding == multipartType:
		if c.form = parts(body); c.form == nil {
			c.form = c.Request.Params
		}
	case c.encoding == formType && len(body.Data) > 0:
		c.form = pairs(string(body.Data))
	case c.Request.Params != nil:
		c.encoding = formType
		for _, p := range c.Request.Params {
			c.form = append(c.form, har.Param{Name: unescape(p.Name), Value: unescape(p.Value)})
		}
	case len(body.Data) > 0:
		c.encoding = "raw " + c.encoding
	case strings.Trim(c.Request.Header.Get("Content-Length"), "0") == "":
		c.encoding = ""
	}
}

// structured returns the JSON object or list in data, or nil.
func structured(data []byte) jsontree.Value {
	if data = unguarded(data); data == nil {
		return nil
	}
	v, _ := jsontree.Parse(data)
	return v
}

// unguarded returns data from where its JSON object or list starts, or nil.
func unguarded(data []byte) []byte {
	for _, guard := range []string{"\ufeff", ")]}',", ")]}'", "while(1);", "for(;;);"} {
		data = bytes.TrimPrefix(data, []byte(guard))
	}
	if data = bytes.TrimSpace(data); len(data) == 0 || data[0] != '{' && data[0] != '[' {
		return nil
	}
	return data
}

// answer parses c's JSON answer, and returns nil for any other. It is not kept:
// parsed, a recording's answers take ten times their size.
func (c *call) answer() jsontree.Value { return structured(c.answerJSON) }

// parts reads as much of a multipart body as the browser kept.
func parts(body har.Body) []har.Param {
	_, params, _ := mime.ParseMediaType(body.Type)
	var all []har.Param
	for reader := multipart.NewReader(bytes.NewReader(body.Data), params["boundary"]); ; {
		part, err := reader.NextPart()
		if err != nil {
			return all
		}
		p := har.Param{Name: part.FormName()}
		if strings.Contains(part.Header.Get("Content-Disposition"), "filename") {
			p.FileName = cmp.Or(part.FileName(), noFile)
		} else {
			value, _ := io.ReadAll(part) // a cut part fails the next NextPart
			p.Value = string(value)
		}
		all = append(all, p)
	}
}

var (
	assetKinds      = strings.Fields("script stylesheet image font media manifest texttrack websocket eventsource")
	assetExtensions = strings.Fields(".js .mjs .css .map .svg .ico .wasm .webmanifest")
)

func (c *call) readAnswer() {
	mediaType := c.Response.Body.MediaType()
	disposition := strings.ToLower(strings.TrimSpace(c.Response.Header.Get("Content-Disposition")))
	isAsset := slices.Contains(assetKinds, c.Kind) || slices.Contains(assetExtensions, path.Ext(c.url.Path)) || path.Base(c.url.Path) == "manifest.json"
	if isAsset || c.redirected() {
		return
	}
	if data := unguarded(c.Response.Body.Data); jsontree.IsValid(data) {
		c.answerJSON = data
	}
	switch {
	// Some JSON APIs call every answer an attachment, to keep browsers from showing it.
	case strings.HasPrefix(disposition, "attachment") && (c.answerJSON == nil || c.Kind != "xhr" && c.Kind != "fetch"), mediaType == "application/pdf":
		c.format, c.answerJSON = spec.FormatFile, nil
	case c.answerJSON != nil || strings.HasSuffix(mediaType, "json"):
		c.format = spec.FormatJSON
	case mediaType == "text/html" || mediaType == "application/xhtml+xml":
		c.format = spec.FormatHTML
	case strings.HasSuffix(mediaType, "xml") && !strings.HasPrefix(mediaType, "image/"):
		c.format = spec.FormatXML
	case mediaType == "text/plain" || mediaType == "text/csv":
		c.format = spec.FormatText
	}
}

// sent visits every name and value of c's query and body.
func (c *call) sent(visit func(name, value string)) {
	for _, p := range slices.Concat(c.query, c.form) {
		if p.FileName != noFile {
			visit(p.Name, cmp.Or(p.FileName, p.Value))
		}
	}
	jsontree.Walk(c.json, func(key string, v jsontree.Value) {
		if s, ok := v.(jsontree.String); ok {
			visit(key, string(s))
		}
	})
}

// cookies returns the names and values of a Cookie or Set-Cookie header's cookies,
// also those that net/http finds invalid.
func cookies(h http.Header, name string) []har.Param {
	var all []har.Param
	for _, line := range h.Values(name) {
		for pair := range strings.SplitSeq(line, ";") {
			if key, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
				all = append(all, har.Param{Name: key, Value: value})
			}
			if name == "Set-Cookie" { // its attributes follow
				break
			}
		}
	}
	return all
}
