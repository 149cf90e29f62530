// Package formdata turns a form's names and values into the bytes of a query or
// a request body. A page's forms and a definition's actions both go through it.
//
// Start with [Query] or [Encode].
package formdata

import (
	"bytes"
	"cmp"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/types/jsontree"
)

// An Encoding is the media type of a form's body.
type Encoding string

// The encodings that a form's enctype can name.
const (
	URLEncoded Encoding = "application/x-www-form-urlencoded"
	Multipart  Encoding = "multipart/form-data"
	PlainText  Encoding = "text/plain"
)

// An Entry is one name and value of a form.
type Entry struct {
	Name, Value string
	IsFile      bool // Value is a file's path, or "" if no file was chosen
}

// A Body is an encoded form.
type Body struct {
	ContentType string
	Bytes       []byte
	Upload      *Upload // nil unless it carries a file
}

// An Upload is a file whose bytes belong at Offset in a body.
type Upload struct {
	Path   string
	Offset int
}

// Query returns entries as a query string. An empty charset means UTF-8.
func Query(entries []Entry, charset string) string {
	pairs := make([]string, len(entries))
	for i, e := range inCharset(entries, charset) {
		pairs[i] = url.QueryEscape(e.Name) + "=" + url.QueryEscape(e.Value)
	}
	return strings.Join(pairs, "&")
}

// Lines returns entries for a person to read: one a line, with its value in quotes.
func Lines(entries []Entry) string {
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = e.Name + "=" + string(jsontree.Encode(jsontree.String(e.Value)))
	}
	return strings.Join(lines, "\n")
}

// Encode returns entries as a body. At most one of them may name a file.
func Encode(entries []Entry, as Encoding, charset string) Body {
	switch as {
	case Multipart:
		return encodeParts(entries, charset)
	case PlainText:
		var lines []byte
		for _, e := range inCharset(entries, charset) {
			lines = append(lines, e.Name+"="+e.Value+"\r\n"...)
		}
		return Body{ContentType: string(PlainText), Bytes: lines}
	}
	return Body{ContentType: string(URLEncoded), Bytes: []byte(Query(entries, charset))}
}

// encodeParts writes to memory, which cannot fail.
func encodeParts(entries []Entry, charset string) Body {
	var body Body
	var buf bytes.Buffer
	w := multipart.NewWriter(&buf)
	quote := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A") // as browsers do
	for i, e := range inCharset(entries, charset) {
		disposition := `form-data; name="` + quote.Replace(e.Name) + `"`
		if !e.IsFile {
			part, _ := w.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}})
			_, _ = part.Write([]byte(e.Value))
			continue
		}
		path := entries[i].Value
		_, _ = w.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {disposition + `; filename="` + quote.Replace(e.Value) + `"`},
			"Content-Type":        {cmp.Or(mime.TypeByExtension(filepath.Ext(path)), "application/octet-stream")},
		})
		if path != "" {
			body.Upload = &Upload{Path: path, Offset: buf.Len()}
		}
	}
	_ = w.Close()
	body.ContentType = w.FormDataContentType()
	body.Bytes = bytes.TrimPrefix(buf.Bytes(), []byte("\r\n")) // which the writer starts with if there is no part
	return body
}

// inCharset returns entries as the site gets them: in its charset, and with a
// file's name in place of its path.
func inCharset(entries []Entry, charset string) []Entry {
	encoded := make([]Entry, len(entries))
	for i, e := range entries {
		if e.IsFile && e.Value != "" {
			e.Value = filepath.Base(e.Value)
		}
		encoded[i] = Entry{Name: Recode(e.Name, charset), Value: Recode(e.Value, charset), IsFile: e.IsFile}
	}
	return encoded
}

// Recode returns the bytes of s in charset. As in a browser, a character that
// the charset lacks becomes a reference such as "&#8364;".
func Recode(s, charset string) string {
	if charset == "" {
		return s
	}
	target, err := htmlindex.Get(charset)
	if err != nil {
		return s
	}
	s, _ = encoding.HTMLEscapeUnsupported(target.NewEncoder()).String(s) // it escapes what it cannot encode
	return s
}
