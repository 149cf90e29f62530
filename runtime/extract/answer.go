// Package extract checks a site's answer against a definition and takes the
// data out of it: JSON, a page's records, the data embedded in a page, a feed.
//
// Start with [New] and [Answer.Data]. Errors name the pointer or selector that
// failed and never repeat what the site said. Nothing here touches the network.
package extract

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/html/charset"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

const byteOrderMark = "\ufeff"

// An Answer is what a site sent back. It is parsed when first asked about, and
// only once. It is not safe for concurrent use.
type Answer struct {
	url     *url.URL
	header  http.Header
	body    []byte
	assumed string // the charset that InOwnCharset added to the header

	page     func() (*page.Page, error)
	pager    func() reading.Paging
	payloads func() []payload
	trees    map[string]parsed // the body as JSON, by the prefix stripped
}

// New returns the answer that came from u.
func New(u *url.URL, header http.Header, body []byte) *Answer {
	a := &Answer{url: u, header: header, body: body, trees: map[string]parsed{}}
	a.page = sync.OnceValues(func() (*page.Page, error) { return page.Parse(u, header.Get("Content-Type"), body) })
	a.pager = sync.OnceValue(a.findPager)
	a.payloads = sync.OnceValue(a.findPayloads)
	return a
}

// WithPage has a get its page from parse, for a caller that may have parsed it too.
func (a *Answer) WithPage(parse func() (*page.Page, error)) *Answer {
	a.page = parse
	return a
}

// URL returns the address that the answer came from.
func (a *Answer) URL() *url.URL { return a.url }

// Want says what a call expects of its answer.
type Want struct {
	Response   *spec.Response // nil, or no format, means any valid JSON
	Model      *spec.Model
	Filtered   bool     // the caller gave an input other than a page
	Redirected bool     // the answer is from another address than was asked
	MayBeEmpty bool     // a guessed next page, which may have no records
	Omit       []string // pointers into the whole JSON answer to leave out: page markers
}

// Data checks the answer and returns what w asks for. Of a page it returns
// every record, whatever html.limit says.
func (a *Answer) Data(w Want) (jsontree.Value, error) {
	if w.Response == nil {
		w.Response = &spec.Response{}
	}
	switch w.Response.Format {
	case spec.FormatHTML:
		return a.htmlData(w)
	case spec.FormatJSONLines:
		return a.linesData()
	case spec.FormatXML:
		return a.xmlData()
	case spec.FormatText:
		return a.textData()
	case spec.FormatEmpty:
		if len(bytes.TrimSpace(a.body)) > 0 {
			return nil, mismatch("the answer has a body, and none was expected")
		}
		return nil, nil
	}
	return a.jsonData(w)
}

// MediaType returns the answer's content type without parameters.
func (a *Answer) MediaType() string { return page.MediaType(a.header.Get("Content-Type"), a.body) }

// IsHTML reports whether the answer is a page.
func (a *Answer) IsHTML() bool { return page.IsHTML(a.header.Get("Content-Type"), a.body) }

// Charset returns the name of the encoding that the page is read in.
func (a *Answer) Charset() string {
	_, name, _ := charset.DetermineEncoding(a.body, a.header.Get("Content-Type"))
	return name
}

// InOwnCharset returns the answer as a definition that records its page's encoding
// will read it. [Answer.AssumedCharset] is then what to record.
func (a *Answer) InOwnCharset() *Answer {
	shown, contentType := a.HTML(), a.header.Get("Content-Type")
	if shown == nil {
		return a
	}
	name := shown.OwnCharset(contentType, a.body)
	if name == "" {
		return a
	}
	header := http.Header{}
	maps.Copy(header, a.header)
	header.Set("Content-Type", page.WithCharset(contentType, a.body, name))
	own := New(a.url, header, a.body)
	if own.assumed = name; name == shown.Charset {
		own.page = a.page
	}
	return own
}

// AssumedCharset returns the encoding that [Answer.InOwnCharset] found, or "".
func (a *Answer) AssumedCharset() string { return a.assumed }

func (a *Answer) textData() (jsontree.Value, error) {
	if !strings.HasPrefix(a.MediaType(), "text/") {
		return nil, mismatch("the answer is not text")
	}
	text := page.Decode(a.body, a.header.Get("Content-Type"))
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, mismatch("the answer is empty")
	}
	return jsontree.String(text), nil
}

func mismatch(format string, args ...any) error {
	return types.Errorf(types.ResponseMismatch, format, args...).
		Fix("the site may have changed; %s", remedy.Check(""))
}

func tooLarge(format string, args ...any) error {
	return types.Errorf(types.TooLarge, format, args...).Fix("ask the site for a smaller or simpler answer")
}

// Body returns the answer's bytes. Callers must not modify them.
func (a *Answer) Body() []byte { return a.body }
